// Package host is what the commands that run programs share: the flags
// that make a lisp.Config, and the ways to show how a run went.
package host

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/files"
	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/fixtures"
	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/frame"
	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/prelude"
	"github.com/ptcc-dev/ptcc/lisp"
)

// Flags returns the flags that Config reads.
func Flags() []cli.Flag {
	return append([]cli.Flag{
		PreludeFlag("attach `PRELUDE`, an artifact or sources"),
		prelude.CatalogFlag(),
		&cli.StringFlag{Name: "data", Usage: "make each key of the JSON object in `FILE` readable as data/KEY"},
		&cli.StringFlag{Name: "tools", Usage: "answer tool calls from the canned rows in `FILE`"},
		&cli.BoolFlag{Name: "prelude-only", Usage: "let only the prelude's own code call tools"},
	}, LimitFlags()...)
}

// PreludeFlag returns the --prelude flag.
func PreludeFlag(usage string) cli.Flag {
	return &cli.StringFlag{Name: "prelude", Aliases: []string{"p"}, Usage: usage}
}

// LimitFlags returns the flags that Limits reads.
func LimitFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "timeout", Usage: "stop a program that evaluates for `DURATION`, waits for tools aside", DefaultText: "1s"},
		&cli.StringFlag{Name: "max-memory", Usage: "stop a program whose live memory passes `SIZE`", DefaultText: "64MiB"},
		&cli.IntFlag{Name: "max-tool-calls", Base: 10, Usage: "stop a program that calls tools more than `N` times", DefaultText: "1000"},
		&cli.IntFlag{Name: "max-print-length", Base: 10, Usage: "cut each print at `N` characters", DefaultText: "2000"},
	}
}

// Config reads the files that the flags name. Missing tools are allowed until a program needs one.
func Config(c *cli.Context) (lisp.Config, error) {
	config := lisp.Config{PreludeOnly: c.Bool("prelude-only"), AllowMissingTools: true}
	inputs := append(c.Args().Slice(), c.String("prelude"), c.String("data"), c.String("tools"))
	if first := slices.Index(inputs, files.Stdin); first >= 0 && slices.Contains(inputs[first+1:], files.Stdin) {
		return config, frame.Usagef(c, "only one input can be standard input")
	}
	var err error
	config.Limits, err = Limits(c)
	if err == nil && c.IsSet("prelude") {
		config.Prelude, err = LoadPrelude(c, c.String("prelude"))
	}
	if err == nil && c.IsSet("data") {
		config.Data, err = fixtures.Data(c.String("data"))
	}
	if err == nil && c.IsSet("tools") {
		config.Tools, err = fixtures.Tools(c.String("tools"))
	}
	return config, err
}

// LoadPrelude loads a PRELUDE argument.
func LoadPrelude(c *cli.Context, path string) (*lisp.Prelude, error) {
	data, err := prelude.Load(c, path)
	if err != nil {
		return nil, err
	}
	loaded, err := lisp.Load(data)
	return loaded, prelude.Refused(path, err)
}

// Limits returns the limits that the flags set. The rest are zero, which means the default.
func Limits(c *cli.Context) (limits lisp.Limits, err error) {
	for _, name := range []string{"max-tool-calls", "max-print-length"} {
		if c.IsSet(name) && c.Int(name) < 1 {
			return limits, frame.Usagef(c, "--%s must be at least 1", name)
		}
	}
	limits.ToolCalls, limits.PrintLength = c.Int("max-tool-calls"), c.Int("max-print-length")
	if text := c.String("timeout"); c.IsSet("timeout") {
		if limits.Timeout, err = time.ParseDuration(text); err != nil || limits.Timeout <= 0 {
			return limits, frame.Usagef(c, "--timeout takes a duration such as 500ms or 10s, not %q", text)
		}
	}
	if text := c.String("max-memory"); c.IsSet("max-memory") {
		if limits.Memory = bytesOf(text); limits.Memory < 1 {
			return limits, frame.Usagef(c, "--max-memory takes a size such as 64MiB, 1GB or 500000 (bytes), not %q", text)
		}
	}
	return limits, nil
}

// bytesOf reads a size, and gives 0 for anything else.
func bytesOf(size string) int64 {
	size = strings.ToLower(size)
	number := strings.TrimRight(size, "kmgib")
	unit := map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30,
	}[size[len(number):]]
	count, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if bytes := count * unit; err == nil && bytes >= 1 && bytes < math.MaxInt64/16 {
		return int64(bytes)
	}
	return 0
}
