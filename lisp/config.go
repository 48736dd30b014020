package lisp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ptcc-dev/ptcc/lisp/discovery"
	"github.com/ptcc-dev/ptcc/lisp/eval"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// A Config says what a session may use. The zero Config has no prelude, tools or data.
type Config struct {
	Prelude *Prelude
	// Tools are called as (tool/NAME ...). A name with a slash, "server/tool", is an upstream
	// tool, called through (tool/call ...). The map must not change while a session uses it.
	Tools map[string]Tool
	// Data is read as data/KEY. It takes what encoding/json can marshal, json.RawMessage,
	// and the result of Convert. It is converted once, and is not counted as live memory.
	Data   map[string]any
	Limits Limits
	// PreludeOnly lets only the prelude's own code name a tool.
	PreludeOnly bool
	// AllowMissingTools admits a prelude that requires tools which are not
	// in Tools. A program that needs one is still refused before it runs.
	AllowMissingTools bool
	// Upstreams describe upstream tools to the discovery forms, and name their required arguments.
	Upstreams []Upstream
}

// A Tool is a function of the host. Its result is converted as Config.Data is.
//
// It runs on a goroutine of its own, and pmap may call it concurrently. It should return
// once ctx is done; if it does not, the run goes on without it. A panic counts as an error.
type Tool func(ctx context.Context, args map[string]any) (any, error)

// An Upstream is a server of tools.
type Upstream = discovery.Upstream

// An UpstreamTool describes one tool of an Upstream.
type UpstreamTool = discovery.UpstreamTool

// Limits bound each run. A zero field means the default.
type Limits struct {
	Timeout     time.Duration // of evaluation, not counting waits for tools; default 1 s
	ToolTimeout time.Duration // of one tool call; default 1 min
	Memory      int64         // live bytes, bindings included and Data not; default 64 MiB
	ToolCalls   int           // default 1,000
	PrintLength int           // characters of one print; default 2,000
}

// MaxProgramBytes is the size of the longest program that Run takes.
const MaxProgramBytes = 1 << 20

// DefaultLimits returns the limits that zero fields stand for.
func DefaultLimits() Limits {
	d := &eval.DefaultLimits
	return Limits{Timeout: d.Timeout, ToolTimeout: time.Minute, Memory: d.Memory, ToolCalls: 1000, PrintLength: d.PrintLength}
}

func (l Limits) orDefaults() (Limits, error) {
	if min(int64(l.Timeout), int64(l.ToolTimeout), l.Memory, int64(l.ToolCalls), int64(l.PrintLength)) < 0 {
		return l, errors.New("a limit must not be negative")
	}
	d := DefaultLimits()
	return Limits{
		Timeout:     cmp.Or(l.Timeout, d.Timeout),
		ToolTimeout: cmp.Or(l.ToolTimeout, d.ToolTimeout),
		Memory:      cmp.Or(l.Memory, d.Memory),
		ToolCalls:   cmp.Or(l.ToolCalls, d.ToolCalls),
		PrintLength: cmp.Or(l.PrintLength, d.PrintLength),
	}, nil
}

// Convert turns host data into a Value that any number of sessions can
// take as Data, or from a Tool, without converting or copying it again.
func Convert(data any) (v Value, err error) {
	defer catch(&err)
	return value.NewShared().FromGo(data)
}

func convertData(data map[string]any) (Value, error) {
	if len(data) == 0 {
		return value.Nil, nil
	}
	converted := value.NewShared().Build(value.EmptyMap)
	for key, item := range data {
		v, err := Convert(item)
		if err != nil {
			return value.Nil, fmt.Errorf("data/%s: %w", key, err)
		}
		converted.Put(value.String(key), v)
	}
	return converted.Done(), nil
}
