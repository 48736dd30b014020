package analyze_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/lisp/analyze"
	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
	"github.com/ptcc-dev/ptcc/testdata/golden"
)

// A golden file holds programs of one line, each followed by its outcome, indented.
// To add a case, add its line and run with UPDATE_GOLDEN=1.
func goldenFiles(t testing.TB) map[string]string {
	paths, err := filepath.Glob("../../testdata/golden/analyze/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	files := map[string]string{}
	for _, path := range paths {
		files[path] = golden.Read(t, path)
	}
	return files
}

func isProgram(line string) bool { return line != "\n" && line[0] != ' ' && line[0] != ';' }

func TestGolden(t *testing.T) {
	for path, want := range goldenFiles(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var got strings.Builder
			var reused analyze.Analyzer
			for line := range strings.Lines(want) {
				if line[0] != ' ' {
					got.WriteString(line)
				}
				if isProgram(line) {
					d, faults := reused.Program(parse(t, line), newScope())
					got.WriteString("    " + strings.ReplaceAll(outcome(t, d, faults), "\n", "\n    ") + "\n")
					reused.Release()
				}
			}
			golden.Assert(t, path, got.String())
		})
	}
}

func TestPreludeBodies(t *testing.T) {
	for body, want := range map[string]string{
		"(helper x)":               "(FN f (CLAUSE $0 (REF:0 $0)))",
		"(def n x) n":              "(FN f (CLAUSE $0 (DO (DEF n $0) VAR:n)))",
		"(def helper x) helper":    "(FN f (CLAUSE $0 (DO (DEF helper $0) REF:0)))",
		"(if x (recur (dec x)) 0)": "(FN f (CLAUSE $0 (IF $0 (RECUR (dec $0)) 0)))",
		"(or missing x)":           "1:9 unbound_symbol: missing is not defined",
		"*1":                       "(FN f (CLAUSE $0 VAR:*1))",
	} {
		forms := parse(t, "[x] "+body)
		d, faults := new(analyze.Analyzer).Function("f", &forms[0], forms[1:], newScope())
		assert.Equal(t, want, outcome(t, d, faults), body)
	}
}

func TestConstant(t *testing.T) {
	d, faults := new(analyze.Analyzer).Constant(&parse(t, "{:a (let [x 1] x)}")[0], newScope())
	assert.Equal(t, "{:a (LET $0=1 $0)}", outcome(t, d, faults))
	assert.True(t, d.Constant)
}

func TestTreesOutliveReuse(t *testing.T) {
	var a analyze.Analyzer
	first, _ := a.Program(parse(t, "(->> [1 2] (map #(inc %)) (cond-> true count))"), newScope())
	want := dump(&first.Body)
	for range 100 {
		a.Program(parse(t, "(let [[a b] [3 4]] (-> a (+ b) dec))"), newScope())
	}
	assert.Equal(t, want, dump(&first.Body))
}

func TestPositions(t *testing.T) {
	d, faults := new(analyze.Analyzer).Program(parse(t, "(-> saved\n    inc\n    (+ 1))"), newScope())
	require.Empty(t, faults)
	inner := &d.Body.Kids[1]
	assert.Equal(t, []diag.Pos{{Line: 3, Column: 5}, {Line: 2, Column: 5}, {Line: 1, Column: 5}},
		[]diag.Pos{d.Body.Pos, inner.Pos, inner.Kids[1].Pos})
}

func TestEveryListedFormIsSpecial(t *testing.T) {
	forms := slices.Collect(analyze.Forms())
	assert.True(t, slices.IsSortedFunc(forms, func(a, b analyze.Form) int { return strings.Compare(a.Name, b.Name) }))
	for _, form := range forms {
		found, ok := analyze.FindForm("clojure.core/" + form.Name)
		assert.True(t, ok && found == form && strings.HasPrefix(form.Usage, "("+form.Name+" "), form.Name)
		_, faults := new(analyze.Analyzer).Program(parse(t, "("+form.Name+")"), scope{})
		for _, fault := range faults {
			assert.NotContains(t, fault.Message, "not a value", form.Name)
		}
	}
}

func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(format, "N+1", fmt.Sprint(i+1)), "N", fmt.Sprint(i)) + " ")
	}
	return text.String()
}

func TestLongFlatFormsStayLow(t *testing.T) {
	const n = 3 * ir.MaxDepth
	for name, source := range map[string]string{
		"let":    "(let [x0 0 " + repeat(n, "xN+1 (+ xN x0)") + "] x1)",
		"cond":   "(loop [i 0] (cond " + repeat(n, "(= i N) (recur N+1)") + "))",
		"case":   "(case saved " + repeat(n, "N :kN") + ")",
		"condp":  "(condp = saved " + repeat(n, "N :kN") + ")",
		"and":    "(and " + repeat(n, "N") + ")",
		"some->": "(some-> 1 " + repeat(n, "inc") + ")",
		"cond->": "(cond-> 1 " + repeat(n, "saved inc") + ")",
		"as->":   "(as-> 1 x " + repeat(n, "(inc x)") + ")",
		"map":    "{" + repeat(n, ":kN N") + "}",
		":or":    "(let [{:keys [" + repeat(n, "kN") + "] :or {" + repeat(n, "kN N") + "}} saved] k7)",
	} {
		d, faults := new(analyze.Analyzer).Program(parse(t, source), newScope())
		require.Empty(t, faults, name)
		requireStorable(t, d)
	}
}

func TestLongChainPicksEachResult(t *testing.T) {
	const n = 300
	d, faults := new(analyze.Analyzer).Program(parse(t, "(cond "+repeat(n, "saved :kN")+":else :other)"), newScope())
	require.Empty(t, faults)
	for chosen, test := range d.Body.Kids[0].Kids[0].Kids {
		number, want := test.Int, "other"
		if chosen < n {
			number, want = test.Kids[1].Int, fmt.Sprint("k", chosen)
		}
		at := &d.Body.Kids[1]
		for at.Op == ir.If {
			if number < at.Kids[0].Kids[2].Int {
				at = &at.Kids[1]
			} else {
				at = &at.Kids[2]
			}
		}
		assert.Equal(t, want, at.Text)
	}
}

func TestShadowingAmongManyLocals(t *testing.T) {
	d, faults := new(analyze.Analyzer).Program(parse(t, "(let ["+repeat(50, "xN N")+"] [(let [x1 0 x40 0 y 0] [x1 x40]) x1 x40])"), newScope())
	require.Empty(t, faults)
	assert.Equal(t, "[(LET $50=0 $51=0 $52=0 [$50 $51]) $1 $40]", dump(&d.Body.Kids[50]))
}

func TestRunawayExpansionIsRefused(t *testing.T) {
	for source, want := range map[string]string{
		"(-> 1 " + repeat(100_000, "inc") + ")":                                 "nests more than 4000",
		"(.. saved " + repeat(100_000, "trim") + ")":                            "nests more than 4000",
		"(condp some saved " + repeat(10_000, "N :>> inc") + ")":                "nests more than 4000",
		repeat(60, "(loop [{:keys [a] :or {a") + "1" + repeat(60, "}} 1 b 2])"): "expand to more than",
	} {
		_, faults := new(analyze.Analyzer).Program(parse(t, source), newScope())
		require.NotEmpty(t, faults, want)
		assert.Contains(t, faults[0].Message, want)
	}
}

func TestHeightLimitIsExact(t *testing.T) {
	d, faults := new(analyze.Analyzer).Program(parse(t, "(-> 1 "+repeat(ir.MaxDepth-2, "inc")+")"), newScope())
	require.Empty(t, faults)
	requireStorable(t, d)
	_, faults = new(analyze.Analyzer).Program(parse(t, "(->> 1 "+repeat(ir.MaxDepth/2, "(fn [])")+")"), newScope())
	require.Len(t, faults, 1)
	assert.Contains(t, faults[0].Message, "nests more than")
}

func TestFaultsAreBounded(t *testing.T) {
	_, faults := new(analyze.Analyzer).Program(parse(t, repeat(5000, "nopeN")), newScope())
	assert.Len(t, faults, 100)
}

// FuzzProgram checks that any text gets faults with positions, or a tree that the loader accepts.
func FuzzProgram(f *testing.F) {
	for _, text := range goldenFiles(f) {
		for line := range strings.Lines(text) {
			if isProgram(line) {
				f.Add(line)
			}
		}
	}
	names := newScope()
	f.Fuzz(func(t *testing.T, source string) {
		forms, faults := syntax.Parse(source)
		if len(faults) > 0 {
			return
		}
		d, faults := new(analyze.Analyzer).Program(forms, names)
		for _, fault := range faults {
			require.Positive(t, fault.Pos.Line, fault.Message)
		}
		if len(faults) == 0 {
			requireStorable(t, d)
		}
	})
}

func BenchmarkTrivialProgram(b *testing.B) {
	forms, names := parse(b, "(let [xs [1 2 3]]\n  {:count (count xs) :first (first xs)})"), newScope()
	b.Run("fresh", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			new(analyze.Analyzer).Program(forms, names)
		}
	})
	b.Run("reused", func(b *testing.B) {
		b.ReportAllocs()
		var a analyze.Analyzer
		for b.Loop() {
			a.Program(forms, names)
			a.Release()
		}
	})
}

func BenchmarkFunctions(b *testing.B) {
	const source = `[{:keys [rows limit] :or {limit 10}} label]
  (let [total (->> rows (map :amount) (map #(+ % 1)) count)]
    (cond (< total limit) (str "few " label ": " total)
          :else (for [row rows :when (:active row)] (assoc row :label (helper label)))))`
	forms, names := parse(b, source), newScope()
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	var a analyze.Analyzer
	for b.Loop() {
		a.Function("f", &forms[0], forms[1:], names)
		a.Release()
	}
}
