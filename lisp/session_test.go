package lisp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/lisp"
)

func preludeOf(t testing.TB, source string) *lisp.Prelude {
	prelude, err := lisp.Load(artifactOf(t, source))
	require.NoError(t, err)
	return prelude
}

func valueOf(t testing.TB, session *lisp.Session, program string) string {
	t.Helper()
	result, err := session.Run(t.Context(), program)
	require.NoError(t, err, program)
	return result.Value.String()
}

func errorOf(t testing.TB, session *lisp.Session, program string) *lisp.Error {
	t.Helper()
	result, err := session.Run(t.Context(), program)
	var failure *lisp.Error
	require.ErrorAs(t, err, &failure, "%s gave %v", program, result.Value)
	return failure
}

func TestBindingsAndHistoryLastUntilARunFails(t *testing.T) {
	session := newSession(t, lisp.Config{})
	assert.Equal(t, "1", valueOf(t, session, "(def a 1) a"))
	assert.Equal(t, "2", valueOf(t, session, "(defn next-a [] (inc a)) (next-a)"))
	assert.Equal(t, "fail", errorOf(t, session, "(def a 10) (def b 20) (fail :no)").Code)
	assert.Equal(t, "[1 2 2 1 nil]", valueOf(t, session, "[a (next-a) *1 *2 *3]"))
	assert.Equal(t, "unbound_symbol", errorOf(t, session, "b").Code)

	session.Forget("next-a")
	assert.Equal(t, []lisp.Binding{{Name: "a", Preview: "1"}}, session.Bindings())
	assert.Len(t, session.History(), 3)
	session.ClearHistory()
	assert.Equal(t, "nil", valueOf(t, session, "*1"))
}

func TestRunOptions(t *testing.T) {
	session := newSession(t, lisp.Config{Data: map[string]any{"a": 1, "tax_rate": json.RawMessage("0.25")}})
	result, err := session.RunWith(t.Context(), "(def x 1) [data/a data/tax-rate data/none]", lisp.RunOptions{Data: map[string]any{"a": 2}})
	require.NoError(t, err)
	assert.Equal(t, "[2 0.25 nil]", result.Value.String())
	assert.Equal(t, []string{"x"}, result.Defined)

	refusal := errors.New("too many")
	_, err = session.RunWith(t.Context(), "(def x 2)", lisp.RunOptions{Accept: func(*lisp.Result, []lisp.Binding) error { return refusal }})
	assert.ErrorIs(t, err, refusal)
	assert.Equal(t, "[1 1]", valueOf(t, session, "[x data/a]"))
}

func TestBadConfigIsRefused(t *testing.T) {
	_, err := lisp.NewSession(lisp.Config{Data: map[string]any{"rows": make(chan int)}})
	assert.ErrorContains(t, err, "data/rows")
	_, err = lisp.NewSession(lisp.Config{Limits: lisp.Limits{Memory: -1}})
	assert.ErrorContains(t, err, "negative")
}

func TestErrorsSayWhereAndThroughWhat(t *testing.T) {
	session := newSession(t, lisp.Config{Prelude: preludeOf(t, `(ns shop)
(defn- price [item]
  (* (:cents item) 2))
(defn total {:signature "(items [:map]) -> :int"} [items]
  (reduce + (map price items)))`)})
	result, err := session.Run(t.Context(), "(println \"before\")\n(inc (shop/total [{:name \"pen\"}]))")
	assert.Equal(t, []string{"before"}, result.Prints)
	var failure *lisp.Error
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, []int{2, 6}, []int{failure.Line, failure.Column})
	assert.Equal(t, []lisp.Frame{{Ref: "shop/total", Line: 5}, {Ref: "shop/price", Line: 3}}, failure.Trace)
	assert.Equal(t, "*: expected a number, got nil", failure.Message)
	assert.NotEmpty(t, failure.Hint)

	assert.Equal(t, "contract_violation", errorOf(t, session, "(map shop/total [[1]])").Code)
	assert.Equal(t, "contract_violation", errorOf(t, session, "(apply shop/total [[{:cents 0.5}]])").Code)
	private, absent := errorOf(t, session, "shop/price"), errorOf(t, session, "shop/prize")
	assert.Equal(t, absent.Error(), strings.ReplaceAll(private.Error(), "price", "prize"))
	assert.Contains(t, errorOf(t, session, "(total [])").Hint, "shop/total")
}

func TestPrintsAreCut(t *testing.T) {
	result, err := newSession(t, lisp.Config{Limits: lisp.Limits{PrintLength: 4}}).Run(t.Context(), `(print "åä") (println "öxyz") (print "end")`)
	require.NoError(t, err)
	assert.Equal(t, []string{"åäöx… (4 of 6 characters shown)", "end"}, result.Prints)
}

func TestProgramTextAsPeopleSaveIt(t *testing.T) {
	session := newSession(t, lisp.Config{})
	assert.Equal(t, `"a\nb"`, valueOf(t, session, "\ufeff; note\r\"a\r\nb\""))
	assert.Equal(t, "nil", valueOf(t, session, ""))
	assert.Contains(t, errorOf(t, session, strings.Repeat(" ", lisp.MaxProgramBytes+1)).Message, "limit")
}

func TestCancellingStopsARun(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	session := newSession(t, lisp.Config{Tools: map[string]lisp.Tool{"go": func(context.Context, map[string]any) (any, error) {
		go cancel()
		return nil, nil
	}}})
	_, err := session.Run(ctx, "(tool/go {}) (loop [] (recur))")
	assert.ErrorContains(t, err, "cancelled")
	assert.Equal(t, "2", valueOf(t, session, "(+ 1 1)"))
}

func TestMemoryMeansLiveMemory(t *testing.T) {
	var page strings.Builder
	for i := range 200 {
		fmt.Fprintf(&page, `,{"id":%d,"amount":1,"note":"%s"}`, i, strings.Repeat("x", 200))
	}
	session := newSession(t, lisp.Config{Limits: lisp.Limits{ToolCalls: 5000}, Tools: map[string]lisp.Tool{
		"page": func(context.Context, map[string]any) (any, error) {
			return json.RawMessage("[" + page.String()[1:] + "]"), nil
		},
	}})
	assert.Equal(t, "600000", valueOf(t, session, "(reduce (fn [n i] (+ n (sum-by :amount (tool/page {:n i})))) 0 (range 3000))"))
	assert.Equal(t, "3000", valueOf(t, session, "(count (for [i (range 3000)] (first (tool/page {:n i}))))"))
	assert.Equal(t, "memory_exceeded", errorOf(t, session, "(count (mapv #(tool/page {:n %}) (range 3000)))").Code)
	assert.Equal(t, "memory_exceeded", errorOf(t, session, "(loop [all []] (recur (into all (tool/page {}))))").Code)
	assert.Equal(t, "200", valueOf(t, session, "(count (tool/page {}))"))
}

func TestHostDataIsNotLiveMemory(t *testing.T) {
	rows, err := lisp.Convert(make([]int, 200_000))
	require.NoError(t, err)
	session := newSession(t, lisp.Config{Limits: lisp.Limits{Memory: 1 << 20}, Data: map[string]any{"rows": rows}})
	assert.Equal(t, "200000", valueOf(t, session, "(def kept data/rows) (reduce (fn [n x] (+ n (count (str [x n])) 1 (- (count (str [x n]))))) 0 kept)"))
}

func TestSessionsThatShareAPreludeSeeNothingOfEachOther(t *testing.T) {
	prelude := preludeOf(t, `(ns desk)
(def defaults {:tags ["a"] :seen (set (range 50))})
(def tagged (memoize (fn [_] data/me)))
(defn- note [m who] (-> m (update :tags conj who) (update :seen conj who)))
(defn visit [who] (def visitor who) (note defaults (:name (tool/who {:name who}))))`)
	var sessions sync.WaitGroup
	start := make(chan struct{})
	for i := range 1000 {
		me := fmt.Sprint("agent-", i)
		session := newSession(t, lisp.Config{Prelude: prelude, Data: map[string]any{"me": me}, Tools: map[string]lisp.Tool{
			"who": func(_ context.Context, args map[string]any) (any, error) { return args, nil },
		}})
		sessions.Go(func() {
			<-start
			first, err := session.Run(t.Context(), "(def mine (desk/visit data/me)) mine")
			assert.NoError(t, err)
			printed := make(chan string)
			go func() { printed <- first.Value.String() }()
			second, err := session.Run(t.Context(), `(def more (-> mine (update :seen conj :x) (update :tags conj :x)))
				[(:tags more) (count (:seen more)) visitor (desk/tagged 1)]`)
			assert.NoError(t, err)
			assert.Equal(t, fmt.Sprintf(`[["a" %q :x] 52 %[1]q %[1]q]`, me), second.Value.String())
			assert.Equal(t, 2, strings.Count(<-printed, "agent-"))
		})
	}
	close(start)
	sessions.Wait()
}
