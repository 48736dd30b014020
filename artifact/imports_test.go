package artifact_test

import (
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestReadingAnArtifactLinksNoEvaluator(t *testing.T) {
	packages, err := exec.Command("go", "list", "-deps").Output()
	require.NoError(t, err)
	ours := regexp.MustCompile(`github\.com/ptcc-dev/\S+`).FindAllString(string(packages), -1)
	assert.Equal(t, []string{"github.com/ptcc-dev/ptcc/artifact"}, ours)
}
