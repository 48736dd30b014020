package lisp_test

import (
	"context"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/lisp"
)

func heapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestSmallResultsDoNotKeepLargeOperandsAlive(t *testing.T) {
	for _, small := range []string{
		`(- (+ huge 100000000000000000000) huge)`,
		`(mod (+ huge 100000000000000000000) huge)`,
		`(name (keyword long (.repeat "n" 70)))`,
		`(namespace (symbol (.repeat "n" 70) long))`,
		`(stringify-keys {(keyword long (.repeat "n" 70)) 1})`,
	} {
		session, before := newSession(t, lisp.Config{}), heapInUse()
		_, err := session.Run(t.Context(), `(def huge (bit-shift-left 1 1000000)) (def long (.repeat "a" 125000))
			(def kept (for [_ (range 200)] `+small+`))`)
		require.NoError(t, err)
		assert.Less(t, heapInUse()-before, int64(8<<20), small)
		runtime.KeepAlive(session)
	}
}

func TestTheLedgersArgumentsCountAsMemory(t *testing.T) {
	tools := map[string]lisp.Tool{"t": func(context.Context, map[string]any) (any, error) { return nil, nil }}
	session := newSession(t, lisp.Config{Tools: tools, Limits: lisp.Limits{Memory: 4 << 20}})
	result, err := session.Run(t.Context(), `(dotimes [_ 100] (tool/t {:rows (repeat 1000 {:a 1})}))`)
	require.ErrorContains(t, err, "memory_exceeded")
	assert.Less(t, len(result.ToolCalls), 20)
}

// The race detector is what checks this one.
func TestAResultIsConvertedWhileItsSessionIsMeasured(t *testing.T) {
	session := newSession(t, lisp.Config{})
	result, err := session.Run(t.Context(), `(def x [{:a "b"} #{1} (LocalDate/of 2024 1 2) #"a"]) x`)
	require.NoError(t, err)
	var both sync.WaitGroup
	both.Go(func() { assert.NotEmpty(t, session.Bindings()) })
	other := newSession(t, lisp.Config{Data: map[string]any{"x": result.Value}})
	copied, err := other.Run(t.Context(), `(def y (conj (pop data/x) (peek data/x))) y`)
	require.NoError(t, err)
	assert.NotEmpty(t, other.Bindings())
	assert.Equal(t, result.Value.String(), copied.Value.String())
	both.Wait()
}
