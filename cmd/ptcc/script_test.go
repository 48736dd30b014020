package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/testdata/golden"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"ptcc": main,
	})
}

// TestScripts runs testdata/script/*.txtar. $EXAMPLES is the folder of examples, and
// UPDATE_GOLDEN=1 rewrites the files that cmp compares with.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	require.NoError(t, err)
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: golden.Updating(),
		Setup: func(env *testscript.Env) error {
			env.Setenv("EXAMPLES", examples)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":   assertStatus,
			"unescape": writeUnescaped,
		},
	})
}

// assertStatus is the script command `status N PROGRAM ARGS...`: exec with an exact exit status.
func assertStatus(script *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		script.Fatalf("usage: status N PROGRAM ARGS...")
	}
	status, err := 0, script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	script.Check(err)
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// writeUnescaped is the script command `unescape FILE TEXT`. TEXT is the inside of a Go
// string, which can spell bytes that a script cannot hold.
func writeUnescaped(script *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		script.Fatalf("usage: unescape FILE TEXT")
	}
	text, err := strconv.Unquote(`"` + args[1] + `"`)
	script.Check(err)
	script.Check(os.WriteFile(script.MkAbs(args[0]), []byte(text), 0o600))
}

func TestEveryCommandShowsAnExample(t *testing.T) {
	for _, command := range commands() {
		assert.Regexp(t, `(?s)Examples?:\n.*ptcc `+command.Name, command.Description, command.Name)
	}
}
