// Package golden makes tests give the same verdict in every run: it compares what a test
// got with a saved file, such as those beside it, and fixes the cases of a property.
//
// With UPDATE_GOLDEN=1 in the environment, as make golden sets it, the files are
// rewritten instead.
//
// It is for this module's tests, and is not part of the supported API.
package golden

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Updating reports whether saved files are to be rewritten.
func Updating() bool { return os.Getenv("UPDATE_GOLDEN") == "1" }

// Read returns the text of a file.
func Read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

// Assert fails the test unless the file holds got.
func Assert(t testing.TB, path, got string) {
	t.Helper()
	if Updating() {
		require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
	}
	assert.Equal(t, Read(t, path), got, "if the change to %s is meant, run make golden", path)
}
