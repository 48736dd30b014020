package lisp_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/lisp"
	"github.com/ptcc-dev/ptcc/testdata/manual"
)

func TestManualShowsRealAnswers(t *testing.T) {
	folder := t.TempDir()
	for _, block := range manual.Blocks(t, "clojure") {
		if strings.Contains(block.Text, ";=>") || strings.Contains(block.Text, ";!") {
			require.NoError(t, os.WriteFile(filepath.Join(folder, strings.ReplaceAll(block.Place, ":", "+")), []byte(block.Text), 0o600))
		}
	}
	read := func(context.Context, map[string]any) (any, error) {
		return map[string]any{"content": "# Kickoff ..."}, nil
	}
	runCases(t, filepath.Join(folder, "*"), lisp.Config{Tools: map[string]lisp.Tool{"fs/read_text_file": read}})
}
