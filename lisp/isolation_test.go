package lisp_test

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/lisp"
)

func resultOf(t testing.TB, session *lisp.Session, program string) lisp.Value {
	t.Helper()
	result, err := session.Run(t.Context(), program)
	require.NoError(t, err, program)
	return result.Value
}

func TestNoFunctionPassesFromOneSessionToAnother(t *testing.T) {
	session := newSession(t, lisp.Config{
		Prelude: preludeOf(t, `(ns a) (defn- secret [] 1) (def handlers {:on [(fn [] (secret))]}) (defn all [] [[(partial + 1)]])`),
		Tools:   map[string]lisp.Tool{"echo": echo},
	})
	for _, program := range []string{"[tool/echo]", "(def mine 1) {:read (fn [] mine)}", "a/handlers", "(a/all)", "#{inc}"} {
		_, err := lisp.NewSession(lisp.Config{Data: map[string]any{"x": resultOf(t, session, program)}})
		assert.ErrorContains(t, err, "a function cannot be passed", program)
	}
}

// This one is for the race detector.
func TestAResultCanBePassedOnWhileItsSessionRuns(t *testing.T) {
	source := newSession(t, lisp.Config{})
	passed := resultOf(t, source, `(def rows (mapv (fn [i] {:id (str "n" i) :on (LocalDate/of 2020 1 (inc i)) :tags (conj #{} i)}) (range 3))) rows`)
	var other sync.WaitGroup
	other.Go(func() {
		assert.Equal(t, `{:id "n2" :tags #{2}}`, valueOf(t, newSession(t, lisp.Config{Data: map[string]any{"rows": passed}}), "(dissoc (last data/rows) :on)"))
	})
	assert.Len(t, source.Bindings(), 1)
	other.Wait()
}

func TestAWorkerPrintsWhereItsPmapDoes(t *testing.T) {
	second := make(chan struct{})
	session := newSession(t, lisp.Config{Tools: map[string]lisp.Tool{
		"wait": func(context.Context, map[string]any) (any, error) { return <-second, nil },
		"go": func(context.Context, map[string]any) (any, error) {
			close(second)
			return nil, nil
		},
	}})
	result, err := session.Run(t.Context(), `(pcalls #(with-out-str (print "a") (tool/wait {})) #(do (println "b") (tool/go {})))`)
	require.NoError(t, err)
	assert.Equal(t, `["a" nil]`, result.Value.String())
	assert.Equal(t, []string{"b"}, result.Prints)
}

func TestAResultPrintsWithoutTheKeysThatItLost(t *testing.T) {
	const program = "(let [a (sorted-set-by > 1 2) b (sorted-set-by > 3 4)] (disj (hash-set 1 2 a b) a b))"
	assert.Equal(t, "#{1 2}", valueOf(t, newSession(t, lisp.Config{}), program))
}
