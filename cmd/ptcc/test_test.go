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

	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/files"
)

func TestWatchTestsAgainWhenCannedToolsChange(t *testing.T) {
	folder := t.TempDir()
	test, tools := filepath.Join(folder, "a_test.ptc"), filepath.Join(folder, "a.tools.json")
	require.NoError(t, files.Write(test, []byte("(deftest a (is (tool/ready)))")))
	require.NoError(t, files.Write(tools, []byte(`{"ready": [{"result": false}]}`)))

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, "ptcc", "test", test, "--watch")
	output, err := command.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, command.Start())
	for lines := bufio.NewScanner(output); lines.Scan() && !strings.HasSuffix(lines.Text(), "all passed"); {
		if strings.HasSuffix(lines.Text(), "1 failed") {
			require.NoError(t, files.Write(tools, []byte(`{"ready": [{"result": true}]}`)))
		}
	}
	require.NoError(t, ctx.Err(), "the test never passed")
	require.NoError(t, command.Process.Signal(os.Interrupt))
	require.NoError(t, command.Wait())
}
