package analyze

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ptcc-dev/ptcc/lisp/builtin"
)

func TestTheLibrarySaysWhatToWriteForEachAbsentMacro(t *testing.T) {
	for _, name := range absentMacros {
		assert.NotEmpty(t, builtin.Alternative(name), name)
	}
}
