// Package manual reads the README and docs/, so that tests can run their samples.
package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/testdata/golden"
)

var fence = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

// Pages returns the paths of the Markdown files at the top of the module and in docs/.
func Pages(t testing.TB) []string {
	root := "."
	for _, err := os.Stat("go.mod"); err != nil; _, err = os.Stat(filepath.Join(root, "go.mod")) {
		root = filepath.Join(root, "..")
		require.Less(t, len(root), 100, "the test runs outside the module")
	}
	top, _ := filepath.Glob(filepath.Join(root, "*.md")) // the patterns are sound
	docs, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	return append(top, docs...)
}

// Prose returns a page without its blocks.
func Prose(t testing.TB, page string) string {
	return fence.ReplaceAllString(golden.Read(t, page), "")
}

// A Block is a fenced sample, and the page and line where it starts.
type Block struct{ Place, Text string }

// Blocks returns the samples in one language, in order. There must be some.
func Blocks(t testing.TB, language string) []Block {
	var blocks []Block
	for _, page := range Pages(t) {
		text := golden.Read(t, page)
		for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
			if text[at[2]:at[3]] == language {
				place := fmt.Sprintf("%s:%d", filepath.Base(page), 1+strings.Count(text[:at[0]], "\n"))
				blocks = append(blocks, Block{place, text[at[4]:at[5]]})
			}
		}
	}
	require.NotEmpty(t, blocks, language)
	return blocks
}
