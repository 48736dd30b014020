package host

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/frame"
	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/report"
	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/terminal"
	"github.com/ptcc-dev/ptcc/lisp"
	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// An Outcome is how a run of a program went.
type Outcome struct {
	File, Program string
	Result        *lisp.Result
	Failure       *lisp.Error // nil after a success
}

// Run runs a program as it was saved. Messages call it file.
func Run(ctx context.Context, session *lisp.Session, file string, saved []byte) Outcome {
	program, fault := syntax.Decode(saved)
	if fault != nil {
		return Outcome{file, program, new(lisp.Result), &lisp.Error{
			Code: string(fault.Code), Message: fault.Message, Hint: fault.Hint, Line: int(fault.Pos.Line), Column: int(fault.Pos.Column),
		}}
	}
	result, err := session.Run(ctx, program)
	failure, _ := errors.AsType[*lisp.Error](err)
	return Outcome{file, program, result, failure}
}

// Print shows the prints and then the value, or on standard error the failure.
func (o Outcome) Print(c *cli.Context) {
	for _, text := range o.Result.Prints {
		frame.Stdout(c).Println(terminal.Safe(text))
	}
	if o.Failure != nil {
		report.WriteText(frame.Stderr(c), Finding(o.File, o.Program, o.Failure))
	} else {
		frame.Stdout(c).Println(terminal.Safe(o.Result.Value.String()))
	}
}

// Finding words the failure of a program, with the prelude's calls that led to it.
func Finding(file, program string, failure *lisp.Error) report.Finding {
	var message strings.Builder
	message.WriteString(failure.Message)
	for _, call := range failure.Trace {
		fmt.Fprintf(&message, "\nin %s, line %d", call.Ref, call.Line)
	}
	return report.Finding{File: file, Text: program, Diagnostic: diag.Diagnostic{
		Severity: diag.SeverityError, Code: diag.Code(failure.Code), Message: message.String(), Hint: failure.Hint,
		Pos: diag.Pos{Line: int32(failure.Line), Column: int32(failure.Column)},
	}}
}

type jsonOutcome struct {
	OK        bool            `json:"ok"`
	Value     json.RawMessage `json:"value,omitempty"`
	EDN       *string         `json:"edn,omitempty"`
	Error     *jsonFailure    `json:"error,omitempty"`
	Prints    []string        `json:"prints"`
	ToolCalls []jsonCall      `json:"tool_calls"`
	Usage     jsonUsage       `json:"usage"`
}

type jsonFailure struct {
	Code    string          `json:"code"`
	Message string          `json:"message"`
	Line    int             `json:"line"`
	Column  int             `json:"column"`
	Hint    string          `json:"hint,omitempty"`
	Trace   []jsonFrame     `json:"trace,omitempty"`
	Value   json.RawMessage `json:"value,omitempty"`
}

type jsonFrame struct {
	Ref  string `json:"ref"`
	Line int    `json:"line"`
}

type jsonCall struct {
	Name  string  `json:"name"`
	Args  any     `json:"args"`
	Error *string `json:"error"`
}

type jsonUsage struct {
	TimeMS    float64 `json:"time_ms"`
	ToolCalls int     `json:"tool_calls"`
}

// PrintJSON shows all of the outcome as one object.
func (o Outcome) PrintJSON(c *cli.Context) {
	object := jsonOutcome{OK: o.Failure == nil, Prints: append([]string{}, o.Result.Prints...), ToolCalls: []jsonCall{}}
	object.Usage = jsonUsage{float64(o.Result.Usage.Time.Microseconds()) / 1000, len(o.Result.ToolCalls)}
	for _, call := range o.Result.ToolCalls {
		shown := jsonCall{Name: call.Name, Args: withPoints(call.Args)}
		if call.Error != "" {
			shown.Error = &call.Error
		}
		object.ToolCalls = append(object.ToolCalls, shown)
	}
	if f := o.Failure; f != nil {
		object.Error = &jsonFailure{Code: f.Code, Message: f.Message, Line: f.Line, Column: f.Column, Hint: f.Hint}
		for _, call := range f.Trace {
			object.Error.Trace = append(object.Error.Trace, jsonFrame{call.Ref, call.Line})
		}
		if !f.Value.IsNil() {
			object.Error.Value = jsonIfAny(f.Value)
		}
	} else {
		object.Value, object.EDN = jsonIfAny(o.Result.Value), new(o.Result.Value.String())
	}
	report.JSONLine(frame.Stdout(c), object)
}

// jsonIfAny returns nil for a value that has no JSON form, or one too deep for encoding/json.
func jsonIfAny(v lisp.Value) json.RawMessage {
	if text, err := v.MarshalJSON(); err == nil && json.Valid(text) {
		return text
	}
	return nil
}

// withPoints copies a tool's arguments so that 1.0 is still a float when it is marshalled.
func withPoints(x any) any {
	switch x := x.(type) {
	case float64:
		return json.Number(value.AppendFloat(nil, x))
	case []any:
		items := make([]any, len(x))
		for i, item := range x {
			items[i] = withPoints(item)
		}
		return items
	case map[string]any:
		object := make(map[string]any, len(x))
		for key, item := range x {
			object[key] = withPoints(item)
		}
		return object
	}
	return x
}
