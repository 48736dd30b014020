package lisp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/lisp"
)

// A scriptCase is a program from testdata/cases, with the answer written after it:
// ";=> printed value", or ";! code text that the message or the hint holds".
type scriptCase struct {
	file    string
	line    int
	program string
	fails   bool
	want    string
}

const languageCases = "testdata/cases/*.ptc"

func scriptCases(t testing.TB, pattern string) []scriptCase {
	paths, err := filepath.Glob(pattern)
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	answer := regexp.MustCompile(`(?:^|\s);(=>|!) (.*)$`)
	var cases []scriptCase
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		program := ""
		for i, line := range strings.Split(string(text), "\n") {
			at := answer.FindStringSubmatchIndex(line)
			if at == nil {
				program += line + "\n"
				continue
			}
			cases = append(cases, scriptCase{filepath.Base(path), i + 1, program + line[:at[0]], line[at[2]] == '!', line[at[4]:]})
			program = ""
		}
		require.Empty(t, strings.TrimSpace(program), "%s ends with a program that has no answer", path)
	}
	return cases
}

// patient keeps a busy machine from failing a test that is not about time.
var patient = lisp.Limits{Timeout: time.Minute}

func newSession(t testing.TB, config lisp.Config) *lisp.Session {
	if config.Limits.Timeout == 0 {
		config.Limits.Timeout = patient.Timeout
	}
	session, err := lisp.NewSession(config)
	require.NoError(t, err)
	return session
}

func TestCases(t *testing.T) { runCases(t, languageCases, lisp.Config{}) }

func runCases(t *testing.T, pattern string, base lisp.Config) {
	for _, c := range scriptCases(t, pattern) {
		t.Run(fmt.Sprintf("%s:%d", c.file, c.line), func(t *testing.T) {
			config := base
			if strings.HasPrefix(c.want, "timeout") {
				config.Limits.Timeout = 50 * time.Millisecond
			}
			result, err := newSession(t, config).Run(t.Context(), c.program)
			if !c.fails {
				require.NoError(t, err, c.program)
				assert.Equal(t, c.want, result.Value.String(), c.program)
				return
			}
			var failure *lisp.Error
			require.ErrorAs(t, err, &failure, "%s gave %v", c.program, result.Value)
			code, text, _ := strings.Cut(c.want, " ")
			assert.Equal(t, code, failure.Code, "%s: %v", c.program, err)
			assert.Contains(t, failure.Message+"\n"+failure.Hint, text, c.program)
		})
	}
}
