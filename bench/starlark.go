package main

import (
	"bytes"
	"errors"

	"go.starlark.net/lib/json"
	"go.starlark.net/lib/math"
	"go.starlark.net/lib/time"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

const (
	starlarkName = "starlark-go"
	starlarkFile = "program.star"
)

type starlarkEngine struct {
	thread *starlark.Thread
	data   starlark.Value
}

func newStarlark() engine {
	return &starlarkEngine{thread: new(starlark.Thread), data: starlark.None}
}

func (e *starlarkEngine) call(fn, arg starlark.Value) (starlark.Value, error) {
	return starlark.Call(e.thread, fn, starlark.Tuple{arg}, nil)
}

func (e *starlarkEngine) load(text string) (err error) {
	e.data, err = e.call(json.Module.Members["decode"], starlark.String(text))
	return err
}

func (e *starlarkEngine) compile(source string) (program, error) {
	options := &syntax.FileOptions{Set: true, While: true, Recursion: true}
	globals, err := starlark.ExecFileOptions(options, e.thread, starlarkFile, source,
		starlark.StringDict{"json": json.Module, "math": math.Module, "time": time.Module})
	if err != nil {
		return nil, err
	}
	main, ok := globals["main"]
	if !ok {
		return nil, errors.New("no main function")
	}
	return func() (exporter, error) {
		result, err := e.call(main, e.data)
		return func() ([]byte, error) {
			text, err := e.call(json.Module.Members["encode"], result)
			if err != nil {
				return nil, err
			}
			return []byte(text.(starlark.String)), nil
		}, err
	}, nil
}

// starlarkCompiler returns programs that compile and serialise source, and load what was last compiled.
func starlarkCompiler(source []byte) (compile, load program) {
	options := &syntax.FileOptions{Set: true, While: true, Recursion: true, GlobalReassign: true}
	predeclared := func(name string) bool { return !starlark.Universe.Has(name) }
	var stored bytes.Buffer
	compile = func() (exporter, error) {
		_, compiled, err := starlark.SourceProgramOptions(options, starlarkFile, source, predeclared)
		if err != nil {
			return nil, err
		}
		stored.Reset()
		return nil, compiled.Write(&stored)
	}
	load = func() (exporter, error) {
		_, err := starlark.CompiledProgram(bytes.NewReader(stored.Bytes()))
		return nil, err
	}
	return compile, load
}
