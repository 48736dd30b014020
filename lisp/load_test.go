package lisp_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vmihailenco/msgpack/v5"
	"github.com/zeebo/blake3"

	"github.com/ptcc-dev/ptcc/artifact"
	"github.com/ptcc-dev/ptcc/compiler"
	"github.com/ptcc-dev/ptcc/lisp"
)

const shopPrelude = `(ns shop "A shop.")
(defn buy {:signature "(id :int) -> :any"} [id] (log (inc id)) (fetch id))
(defn- fetch [id] (let [request {:server "erp" :tool "get" :args {:id id}}] (tool/call request)))
(defn- log [x] (when (pos? x) (buy 0)) (tool/audit {:x x}))
(def rates {:vat 0.25 :big 99999999999999999999 :tags #{"a" 'b}})
(defn sum [x & more] (loop [total x [n & ns] more] (if n (recur (+ total n) ns) total)))
(defn words [ws] (letfn [(ok? [w] (re-find #"\w" w))] (for [w ws :when (ok? w)] w)))`

func artifactOf(t testing.TB, source string) []byte {
	data, err := compiler.Compile([]compiler.Source{{Name: "test.ptc", Data: []byte(source)}}, compiler.Options{})
	require.NoError(t, err)
	return data
}

func TestLoadKeepsNothingOfItsArgument(t *testing.T) {
	data := artifactOf(t, shopPrelude)
	want, err := artifact.Decode(slices.Clone(data))
	require.NoError(t, err)
	prelude, err := lisp.Load(data)
	require.NoError(t, err)
	clear(data)
	assert.Equal(t, want, prelude.Artifact())
	assert.Equal(t, []string{"tool:audit", "upstream:erp/get"}, prelude.Requires())
}

func TestLoadRefusesForgeriesWithARightHash(t *testing.T) {
	const buy, rates, sum = 0, 1, 2
	for _, c := range []struct {
		forge func(a *artifact.Artifact)
		want  string
	}{
		{func(a *artifact.Artifact) { a.Exports[buy].Requires = []string{"tool:audit"} }, `"shop/buy" reaches "upstream:erp/get", which its requires leave out`},
		{func(a *artifact.Artifact) { a.Exports[buy].Requires = []string{"upstream:erp/get"} }, `reaches "tool:audit"`},
		{func(a *artifact.Artifact) { a.Exports[buy].ToolRefs = []string{"audit"} }, `"tool/call", which its tool_refs leave out`},
		{func(a *artifact.Artifact) { a.Code = strings.Replace(a.Code, "audit", "erase", 1) }, `reaches "tool:erase"`},
		{func(a *artifact.Artifact) { a.Exports[sum].Requires = []string{"audit"} }, "no tool's id"},
		{func(a *artifact.Artifact) { a.Exports[buy].Arity = 2 }, "not that of its code"},
		{func(a *artifact.Artifact) { a.Exports[buy].Signature = "" }, "not that of its code"},
		{func(a *artifact.Artifact) { a.Exports[sum].MinArity = 0 }, "not that of its code"},
		{func(a *artifact.Artifact) { a.Exports[rates].Kind = artifact.Function }, "not that of its code"},
		{func(a *artifact.Artifact) { a.Sources = slices.Delete(a.Sources, 1, 2) }, "different definitions"},
		{func(a *artifact.Artifact) { a.Code = a.Code[:len(a.Code)-1] }, "cut short"},
	} {
		a, err := artifact.Decode(artifactOf(t, shopPrelude))
		require.NoError(t, err)
		c.forge(a)
		data, err := artifact.Encode(a)
		require.NoError(t, err)
		_, err = lisp.Load(data)
		assert.ErrorIs(t, err, artifact.ErrDamaged, c.want)
		assert.ErrorContains(t, err, c.want)
	}
}

func TestLoadNamesABuiltinThatItLacks(t *testing.T) {
	a, err := artifact.Decode(artifactOf(t, shopPrelude))
	require.NoError(t, err)
	a.Code = strings.Replace(a.Code, "\x03inc", "\x05later", 1)
	data, err := artifact.Encode(a)
	require.NoError(t, err)
	_, err = lisp.Load(data)
	assert.ErrorIs(t, err, lisp.ErrUnknownBuiltin)
	assert.ErrorContains(t, err, `"later"`)
}

// FuzzLoad mutates the body and mends the hash, as anyone can.
func FuzzLoad(f *testing.F) {
	var envelope struct {
		Body []byte `msgpack:"body"`
	}
	require.NoError(f, msgpack.Unmarshal(artifactOf(f, shopPrelude), &envelope))
	f.Add(envelope.Body)
	f.Fuzz(func(t *testing.T, body []byte) {
		hash := blake3.Sum256(body)
		data, err := msgpack.Marshal(map[string]any{"format": artifact.Format, "version": artifact.Version, "hash": hash[:], "body": body})
		require.NoError(t, err)
		prelude, err := lisp.Load(data)
		if err != nil {
			return
		}
		file, err := artifact.Open(data)
		require.NoError(t, err)
		for _, want := range prelude.Artifact().Sources {
			text, _, err := file.Source(want.Ref)
			require.NoError(t, err)
			require.Equal(t, want.Text, text)
		}
		callEveryExport(t, prelude)
	})
}

// callEveryExport lets a call fail, but not by a fault of ours, nor reach a tool that is not required.
func callEveryExport(t *testing.T, prelude *lisp.Prelude) {
	tool := func(context.Context, map[string]any) (any, error) { return 1, nil }
	session, err := lisp.NewSession(lisp.Config{
		Prelude: prelude, Tools: map[string]lisp.Tool{"audit": tool, "erp/get": tool}, AllowMissingTools: true,
		Limits: lisp.Limits{Timeout: 20 * time.Millisecond, Memory: 1 << 20, ToolCalls: 5},
	})
	require.NoError(t, err)
	for _, e := range prelude.Artifact().Exports {
		for _, argument := range []string{" -1", ` ["a"]`} {
			result, err := session.Run(t.Context(), "("+e.Ref+strings.Repeat(argument, e.MinArity)+")")
			if failure, failed := errors.AsType[*lisp.Error](err); failed {
				require.NotEqual(t, "internal", string(failure.Code), failure.Message)
			}
			if slices.ContainsFunc(result.ToolCalls, func(call lisp.ToolCall) bool { return call.Name == "audit" }) {
				require.Contains(t, prelude.Requires(), "tool:audit")
			}
		}
	}
}

func BenchmarkLoad(b *testing.B) {
	paths, err := filepath.Glob("../bench/preludes/*.ptc")
	require.NoError(b, err)
	require.NotEmpty(b, paths)
	namespace := regexp.MustCompile(`(?m)^\(ns\s+[^\s)]+`)
	for _, copies := range []int{1, 100} {
		var source strings.Builder
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(b, err)
			for i := range copies {
				source.WriteString(namespace.ReplaceAllString(string(text), fmt.Sprintf("$0-%d", i)) + "\n")
			}
		}
		data := artifactOf(b, source.String())
		b.Run(fmt.Sprint("real-", copies), func(b *testing.B) {
			b.SetBytes(int64(source.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := lisp.Load(data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
