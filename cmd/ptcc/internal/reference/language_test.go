package reference_test

import (
	"testing"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/reference"
	"github.com/ptcc-dev/ptcc/testdata/golden"
)

func TestTheManualHasTheCurrentReference(t *testing.T) {
	golden.Assert(t, "../../../../docs/functions.md", reference.Language())
}
