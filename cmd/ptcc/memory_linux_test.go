//go:build !race

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestLimitsHoldInTwoGigabytes is left out under the race detector, which needs more than that to start.
func TestLimitsHoldInTwoGigabytes(t *testing.T) {
	prelude := func(count int, body string) string {
		var text strings.Builder
		text.WriteString("(ns a)\n")
		for i := range count {
			fmt.Fprintf(&text, "(defn f%d [x] %s)\n", i, body)
		}
		return text.String()
	}
	for _, c := range []struct{ command, source, want string }{
		{"compile", prelude(249_999, "x"), "wrote"},
		{"check", prelude(249_999, "x"), "more than 10000 warnings"},
		{"inspect --json", prelude(249_999, "x"), `"a/f249998"`},
		{"compile", prelude(250_000, "x"), "at most 250000 top-level forms"},
		{"check", prelude(200_000, "["+strings.Repeat("x ", 150)+"]"), "limit of 80 MiB"},
		{"fmt", prelude(100, strings.Repeat("(a ", 90)+strings.Repeat("\n1", 200_000)+strings.Repeat(")", 90)), "limit of 64 MiB"},
	} {
		path := filepath.Join(t.TempDir(), "a.ptc")
		require.NoError(t, os.WriteFile(path, []byte(c.source), 0o600))
		output, _ := exec.Command("sh", "-c", `ulimit -v 2000000 && GOMAXPROCS=32 exec ptcc $1 "$2"`, "sh", c.command, path).CombinedOutput()
		assert.True(t, strings.Contains(string(output), c.want), "%s should say %q: %.500s", c.command, c.want, output)
	}
}
