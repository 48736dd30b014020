package main

// An engine is one instance of an interpreter.
type engine interface {
	// load converts JSON text to the engine's values, which later programs receive.
	load(text string) error
	// compile prepares a source text that defines main(data).
	compile(source string) (program, error)
}

// A program does the timed work once. Its result stays in the engine's own form
// until export is called, so that exporting is not timed.
type program func() (export exporter, err error)

// An exporter renders a result as JSON.
type exporter func() ([]byte, error)

// A rival is a kind of engine that a host could embed in place of ptcc.
type rival struct {
	name  string
	file  string // its source file in a workload's folder
	start func() engine
}

var rivals = []rival{
	{starlarkName, starlarkFile, newStarlark},
	{"goja", "program.js", newGoja},
	{"gopher-lua", "program.lua", newLua},
}

// coldStart returns a program that starts an engine and parses source on every run.
func (r rival) coldStart(source string) program {
	return func() (exporter, error) {
		run, err := r.start().compile(source)
		if err != nil {
			return nil, err
		}
		return run()
	}
}
