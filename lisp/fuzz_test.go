package lisp_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/lisp"
)

// runsCleanly fails the test if a program meets a bug of ours, or gives what cannot be printed.
func runsCleanly(t *testing.T, config lisp.Config, program string) {
	config.Limits = lisp.Limits{Timeout: 20 * time.Millisecond, Memory: 1 << 20}
	result, err := newSession(t, config).Run(t.Context(), program)
	if failure, ok := errors.AsType[*lisp.Error](err); ok {
		require.NotEqual(t, "internal", failure.Code, "%s: %v", program, err)
		return
	}
	require.NoError(t, err)
	_ = result.Value.String()
	if text, err := result.Value.MarshalJSON(); err == nil {
		require.True(t, json.Valid(text), "%s: %s", program, text)
	}
}

func FuzzRun(f *testing.F) {
	for _, c := range scriptCases(f, languageCases) {
		f.Add(c.program)
	}
	f.Fuzz(func(t *testing.T, program string) {
		runsCleanly(t, lisp.Config{Tools: map[string]lisp.Tool{"echo": echo, "s/echo": echo}}, program)
	})
}
