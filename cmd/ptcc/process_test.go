//go:build unix

package main

import (
	"bufio"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/files"
)

func TestClosedPipeIsReported(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	var stderr strings.Builder
	command := exec.Command("ptcc", "source", "../../examples/crm")
	command.Stdout, command.Stderr = writer, &stderr
	require.Error(t, command.Run())
	assert.Equal(t, 2, command.ProcessState.ExitCode())
	assert.Contains(t, stderr.String(), "broken pipe")
}

func TestWatchCompilesOnEveryChange(t *testing.T) {
	folder := t.TempDir()
	save := func(name, text string) { require.NoError(t, files.Write(filepath.Join(folder, name), []byte(text))) }
	save("a.ptc", "(ns a) (defn f [] 1)")

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "ptcc", "compile", folder, "--watch", "-o", filepath.Join(folder, "out.ptca"))
	output, err := command.StdoutPipe()
	require.NoError(t, err)
	command.Stderr = command.Stdout
	require.NoError(t, command.Start())
	lines := bufio.NewScanner(output)
	nextRound := func() (text string) {
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "watching") {
			text += lines.Text() + "\n"
		}
		return text
	}

	first := nextRound()
	assert.Contains(t, first, "wrote")
	save("a.ptc", "(ns a) (defn f [] (b/g))")
	assert.Contains(t, nextRound(), "b/g is not defined")
	require.NoError(t, os.Mkdir(filepath.Join(folder, "new"), 0o700))
	save("new/b.ptc", "(ns b) (defn g [] 2)")
	last := nextRound()
	assert.Contains(t, last, "wrote")
	assert.NotEqual(t, first, last)

	require.NoError(t, command.Process.Signal(os.Interrupt))
	assert.Empty(t, nextRound(), "its own output is no change")
	assert.NoError(t, command.Wait())
}
