package reference_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/reference"
)

func TestTheManualHasTheCurrentReference(t *testing.T) {
	const page = "../../../../docs/functions.md"
	if os.Getenv("UPDATE_GOLDEN") == "1" {
		require.NoError(t, os.WriteFile(page, []byte(reference.Language()), 0o644))
	}
	saved, err := os.ReadFile(page)
	require.NoError(t, err)
	require.True(t, string(saved) == reference.Language(), "docs/functions.md is stale: run this test with UPDATE_GOLDEN=1")
}
