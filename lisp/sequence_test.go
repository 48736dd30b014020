package lisp_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/ptcc-dev/ptcc/lisp"
	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/testdata/golden"
)

// Each paragraph of the file is a namespace of Clojure 1.11 followed by its public names.
func TestEveryNameOfClojureWorksOrHasAnAlternative(t *testing.T) {
	text, err := os.ReadFile("testdata/clojure-names.txt")
	require.NoError(t, err)
	session := newSession(t, lisp.Config{})
	for paragraph := range strings.SplitSeq(string(text), "\n\n") {
		names := strings.Fields(paragraph)
		for _, name := range names[1:] {
			if names[0] != "clojure.core" {
				name = names[0] + "/" + name
			}
			_, err := session.Run(t.Context(), "(when false ("+name+"))")
			var fault *lisp.Error
			if errors.As(err, &fault) && fault.Code == "unbound_symbol" {
				assert.NotEmpty(t, builtin.Alternative(name), name)
			}
		}
	}
}

// requireSame checks that two programs print the same value.
func requireSame(t *rapid.T, session *lisp.Session, want, got string) {
	var printed [2]string
	for i, program := range []string{want, got} {
		result, err := session.Run(t.Context(), program)
		require.NoError(t, err, program)
		printed[i] = result.Value.String()
	}
	require.Equal(t, printed[0], printed[1], got)
}

func TestTransducersAgreeWithSequenceFunctions(t *testing.T) {
	session := newSession(t, lisp.Config{})
	steps := rapid.SampledFrom(strings.Split("map vector,map-indexed list,mapcat #(list % 0),filter number?,remove #{1},"+
		"keep #{0 2},keep-indexed #(when (odd? %1) %2),take 0,take 3,drop 2,take-nth 2,take-while #{0 1 2},drop-while #{0 1},"+
		"distinct,dedupe,interpose 1,partition-all 2,partition-by #{0}", ","))
	golden.Property(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.IntRange(0, 3)).Draw(t, "items")
		calls := "(" + strings.Join(rapid.SliceOfN(steps, 1, 4).Draw(t, "steps"), ") (") + ")"
		requireSame(t, session, fmt.Sprintf("(->> %v %s)", items, calls), fmt.Sprintf("(into [] (comp %s) %v)", calls, items))
	})
}

// A comparator written as a fn takes none of the short cuts that sort has for the builtin ones.
func TestSortAgreesWithItsComparator(t *testing.T) {
	session := newSession(t, lisp.Config{})
	scalars := []string{"#(- % 5)", "#(/ % -4)", "#(if (odd? %) (/ % 2) (quot % 2))", `#(str "id-0000000" %)`, "str"}
	golden.Property(t, func(t *rapid.T) {
		key, order := rapid.SampledFrom(scalars).Draw(t, "key"), rapid.SampledFrom([]string{"<", ">", "compare"}).Draw(t, "order")
		if order == "compare" && rapid.Bool().Draw(t, "composite") {
			key = "(juxt even? " + key + ")"
		}
		count := rapid.SampledFrom([]int{2, 20, 200}).Draw(t, "count")
		rows := fmt.Sprint("(map-indexed vector ", rapid.SliceOfN(rapid.IntRange(0, 30), count, count).Draw(t, "items"), ")")
		requireSame(t, session,
			fmt.Sprintf("(sort-by (comp %s second) (fn [a b] (%s a b)) %s)", key, order, rows),
			fmt.Sprintf("(sort-by (comp %s second) %s %s)", key, order, rows))
	})
}
