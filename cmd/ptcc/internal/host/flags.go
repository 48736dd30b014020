// Package host is what the commands that run programs share: the flags
// that make a lisp.Config, and the ways to show how a run went.
package host

import (
	"cmp"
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

// Flags returns the flags that Config and Connect read.
func Flags() []cli.Flag {
	return slices.Concat([]cli.Flag{
		PreludeFlag("attach `PRELUDE`, an artifact or sources"),
		prelude.CatalogFlag(),
		&cli.StringFlag{Name: "data", Usage: "make each key of the JSON object in `FILE` readable as data/KEY"},
		&cli.StringFlag{Name: "tools", Usage: "answer tool calls from the canned rows in `FILE`"},
		&cli.BoolFlag{Name: "prelude-only", Usage: "let only the prelude's own code call tools"},
	}, LimitFlags(), upstreamFlags())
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
	inputs := append(c.Args().Slice(), c.String("prelude"), c.String("data"), c.String("tools"), c.String("mcp-config"))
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
	err = cmp.Or(
		ReadCount(c, "max-tool-calls", &limits.ToolCalls), ReadCount(c, "max-print-length", &limits.PrintLength),
		ReadDuration(c, "timeout", &limits.Timeout), ReadSize(c, "max-memory", &limits.Memory),
	)
	return limits, err
}

// ReadCount sets a limit from a flag, if it was given.
func ReadCount(c *cli.Context, name string, limit *int) error {
	if c.IsSet(name) {
		if *limit = c.Int(name); *limit < 1 {
			return frame.Usagef(c, "--%s must be at least 1", name)
		}
	}
	return nil
}

// ReadDuration is ReadCount for a duration.
func ReadDuration(c *cli.Context, name string, limit *time.Duration) (err error) {
	if text := c.String(name); c.IsSet(name) {
		if *limit, err = time.ParseDuration(text); err != nil || *limit <= 0 {
			return frame.Usagef(c, "--%s takes a duration such as 500ms or 10s, not %q", name, text)
		}
	}
	return nil
}

// ReadSize is ReadCount for a number of bytes.
func ReadSize[Bytes int | int64](c *cli.Context, name string, limit *Bytes) error {
	if text := c.String(name); c.IsSet(name) {
		if *limit = Bytes(bytesOf(text)); *limit < 1 {
			return frame.Usagef(c, "--%s takes a size such as 64MiB, 1GB or 500000 (bytes), not %q", name, text)
		}
	}
	return nil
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
