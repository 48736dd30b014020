package main

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/ptcc-dev/ptcc/compiler"
	"github.com/ptcc-dev/ptcc/lisp"
)

const (
	ptccName = "ptcc"
	ptccFile = "program.ptc"
	// fetchedPrefix stands where data/ does, for the fields that came from a tool.
	fetchedPrefix = "fetched-"
)

// newSession raises the limits to fit the largest dataset. They are still enforced.
func newSession(config lisp.Config) (*lisp.Session, error) {
	config.Limits = lisp.Limits{Timeout: time.Minute, Memory: 8 << 30}
	return lisp.NewSession(config)
}

// newFetchedSession returns a session that has called a tool for each field, and
// bound the answer to the field's name after fetchedPrefix.
func newFetchedSession(fields object) (*lisp.Session, error) {
	tools, source := map[string]lisp.Tool{}, ""
	for name, value := range fields {
		tools[name] = func(context.Context, map[string]any) (any, error) { return value, nil }
		source += fmt.Sprintf("(def %s%s (tool/%[2]s {}))\n", fetchedPrefix, name)
	}
	session, err := newSession(lisp.Config{Tools: tools})
	if err != nil {
		return nil, err
	}
	_, err = ptccProgram(session, source)()
	return session, err
}

// ptccProgram reads and analyses source on every run, as it would an agent's program.
func ptccProgram(session *lisp.Session, source string) program {
	return func() (exporter, error) {
		result, err := session.Run(context.Background(), source)
		return func() ([]byte, error) { return json.Marshal(result.Value) }, err
	}
}

// ptccColdStart returns a program that makes a session on every run.
func ptccColdStart(config lisp.Config, source string) program {
	return func() (exporter, error) {
		session, err := newSession(config)
		if err != nil {
			return nil, err
		}
		return ptccProgram(session, source)()
	}
}

// compilePrelude returns the bytes of the artifact.
func compilePrelude(source []byte) ([]byte, error) {
	return compiler.Compile([]compiler.Source{{Name: "bench.ptc", Data: source}}, compiler.Options{})
}

func loadPrelude(source []byte) (*lisp.Prelude, error) {
	stored, err := compilePrelude(source)
	if err != nil {
		return nil, err
	}
	return lisp.Load(stored)
}

// ptccCompiler returns programs that compile source, and load what was last compiled.
func ptccCompiler(source []byte) (compile, load program) {
	var stored []byte
	compile = func() (_ exporter, err error) {
		stored, err = compilePrelude(source)
		return nil, err
	}
	load = func() (exporter, error) {
		_, err := lisp.Load(stored)
		return nil, err
	}
	return compile, load
}
