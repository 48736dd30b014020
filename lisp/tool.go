package lisp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/eval"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// A ToolFailure is an error with which an upstream Tool chooses the :reason of
// {:ok false ...}, such as "timeout". Any other error has the reason "tool_error".
type ToolFailure struct {
	Reason, Message string
}

func (f *ToolFailure) Error() string { return f.Message }

func (h *host) CallTool(t *eval.Thread, name string, args []Value) Value {
	c := t.Context()
	switch name {
	case ir.ToolServers:
		return h.Discover(c, "tool/servers", args)
	case ir.ToolCall:
		return h.callUpstream(t, args)
	}
	if !(*Session)(h).hasDirectTool(name) {
		panic((*Session)(h).unknownTool(name, false))
	}
	result, err := h.invoke(t, name, argumentMap(c, args), nil)
	if err != nil {
		panic(diag.Errorf(diag.ToolError, "tool/%s failed: %.2000s", name, err))
	}
	return result
}

// argumentMap reads one map, or keyword arguments.
func argumentMap(c *value.Context, args []Value) Value {
	if len(args) == 1 && args[0].Kind() == value.KindMap {
		return args[0]
	}
	m := c.Build(value.EmptyMap)
	for ; len(args) > 0; args = args[2:] {
		if len(args) == 1 || args[0].Kind() != value.KindKeyword {
			panic(value.Expected("one map or keyword arguments", args[0]).Hintf("name each argument, as in {:id 1}"))
		}
		m.Put(args[0], args[1])
	}
	return c.Hold(m.Done())
}

// invoke calls a granted tool and enters the call in the ledger.
func (h *host) invoke(t *eval.Thread, name string, arguments Value, required []string) (Value, error) {
	c, limits := t.Context(), h.config.Limits
	if len(h.calls) == limits.ToolCalls {
		panic(diag.Errorf(diag.ToolLimitExceeded, "the program made more than %d tool calls", limits.ToolCalls).
			Hintf("ask for larger pages, and check that the loop over them ends"))
	}
	t.Retain(c.Publish(arguments))
	args, err := c.ToolArguments(arguments)
	if err != nil {
		panic(diag.Errorf(diag.TypeError, "%v", err))
	}
	for _, key := range required {
		if _, given := args[key]; !given {
			panic(diag.Errorf(diag.TypeError, "%s requires the argument %q", name, key).Hintf("(doc %s) shows its arguments", name))
		}
	}
	// The ledger has a copy of its own: the tool may change its arguments, even after the run.
	recorded, _ := c.ToolArguments(arguments)
	entry := len(h.calls)
	h.calls = append(h.calls, ToolCall{Name: name, Args: recorded})

	var answer any
	var stopped *diag.Diagnostic
	started := time.Now()
	t.Wait(func(ctx context.Context) {
		if answer, err = await(ctx, h.config.Tools[name], args, limits.ToolTimeout); ctx.Err() != nil {
			stopped = eval.Cancellation(ctx)
		}
	})
	h.calls[entry].Duration = time.Since(started)
	h.calls[entry].note(err)
	if stopped != nil {
		panic(stopped)
	}
	if err != nil {
		return value.Nil, err
	}
	result, err := c.FromGo(answer)
	if err != nil {
		err = fmt.Errorf("its result cannot be converted: %w", err)
	}
	h.calls[entry].note(err)
	return c.Hold(result), err
}

func (call *ToolCall) note(err error) {
	if err != nil {
		call.Error = cmp.Or(err.Error(), "failed")
	}
}

// await runs a tool on its own goroutine, which it abandons if the tool outlasts its time.
func await(ctx context.Context, tool Tool, args map[string]any, timeout time.Duration) (any, error) {
	type answer struct {
		result any
		err    error
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	toolCtx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	answered := make(chan answer, 1)
	go func() {
		a := answer{err: errors.New("the tool exited without an answer")}
		defer func() {
			if cause := recover(); cause != nil {
				a.err = fmt.Errorf("the tool panicked: %v", cause)
			}
			answered <- a
		}()
		a.result, a.err = tool(toolCtx, args)
	}()
	select {
	case a := <-answered:
		if a.err == nil || toolCtx.Err() == nil {
			return a.result, a.err
		}
	case <-toolCtx.Done():
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	return nil, &ToolFailure{"timeout", fmt.Sprintf("no answer within %v", timeout)}
}
