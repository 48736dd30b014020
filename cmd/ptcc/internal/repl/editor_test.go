package repl

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/lisp"
)

// Completion needs a terminal, so no script reaches it.
func TestCompletion(t *testing.T) {
	config := lisp.Config{Data: map[string]any{"orders": 1}}
	session, err := lisp.NewSession(config)
	require.NoError(t, err)
	_, err = session.Run(t.Context(), "(def zebra 1)")
	require.NoError(t, err)
	for word, want := range map[string]string{"zeb": "zebra", "data/": "data/orders", "str/uppe": "str/upper-case", "dose": "doseq"} {
		head, matches, tail := complete(names(config, session), `("é" (`+word+" x)", 6+len(word))
		assert.Equal(t, []string{want}, matches)
		assert.Equal(t, `("é" (| x)`, head+"|"+tail)
	}
}
