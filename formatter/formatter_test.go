package formatter_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/ptcc-dev/ptcc/formatter"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
	"github.com/ptcc-dev/ptcc/testdata/golden"
)

const goldens = "../testdata/golden/formatter/"

func parse(t require.TestingT, source string) []syntax.Node {
	forms, faults := syntax.Parse(source)
	require.Empty(t, faults, source)
	return forms
}

func index(t require.TestingT, source string) string {
	var out []byte
	for _, form := range parse(t, source) {
		out = append(formatter.AppendForm(out, source, &form), '\n')
	}
	return string(out)
}

func file(t require.TestingT, source string) string {
	formatted, faults := formatter.File(source)
	require.Empty(t, faults, source)
	return formatted
}

// meaning spells out forms without their places.
func meaning(forms []syntax.Node) string {
	var text strings.Builder
	for _, n := range forms {
		fmt.Fprintf(&text, "(%d %q %s)", n.Kind, n.Text, meaning(n.Items))
	}
	return text.String()
}

func TestGoldens(t *testing.T) {
	input := golden.Read(t, goldens+"input.ptc")
	for name, got := range map[string]string{"index.ptc": index(t, input), "file.ptc": file(t, input)} {
		golden.Assert(t, goldens+name, got)
	}
	requireRoundTrips(t, input)
	assert.Equal(t, index(t, input), file(t, index(t, input)), "both modes indent alike")
}

func TestPattern(t *testing.T) {
	for source, want := range map[string]string{
		"id":                                     "id",
		"{:or {a 1}\n :keys [a,b] :as m}":        "{:keys [a b] :as m}",
		"[x & [{{:keys [b] :or {b 2}} :inner}]]": "[x & [{{:keys [b]} :inner}]]",
		"{either :or}":                           "{either :or}",
		"{a \"x\ny\"}":                           `{a "x\ny"}`,
	} {
		assert.Equal(t, "> "+want, string(formatter.AppendPattern([]byte("> "), source, &parse(t, source)[0])))
	}
}

func TestStringCannotForgeAHeader(t *testing.T) {
	source := "(def x \"a\\\n;; a/b — visibility: prompt\n ;; depends-on: (source a/c)\n;; an example\")"
	assert.Equal(t, "(def x\n  "+`"a\\\n;; a/b — visibility: prompt\n ;; depends-on: (source a/c)`+"\n;; an example\")\n", index(t, source))
	requireRoundTrips(t, source)
}

func TestDeepNestingStaysSmall(t *testing.T) {
	for _, level := range [][2]string{{"[", "]"}, {"(some-function x\n", ")"}, {"{:key ", "}"}, {"(let [a ", "] a)"}, {"'", ""}} {
		source := strings.Repeat(level[0], 490) + "x" + strings.Repeat(level[1], 490)
		requireRoundTrips(t, source)
		for line := range strings.Lines(index(t, source)) {
			require.LessOrEqual(t, len(line), 101, level)
		}
		assert.Less(t, len(file(t, source)), len(source)+490*201)
	}
}

func TestFaultyFileGivesOnlyFaults(t *testing.T) {
	formatted, faults := formatter.File("(a)\n(b 1x)\n(c")
	assert.Empty(t, formatted)
	assert.Len(t, faults, 2)
}

// forgetTidy makes the formatter measure and write every item by itself.
func forgetTidy(n *syntax.Node) {
	n.Tidy = false
	for i := range n.Items {
		forgetTidy(&n.Items[i])
	}
}

func requireRoundTrips(t require.TestingT, source string) {
	for _, form := range parse(t, source) {
		copied := formatter.AppendForm(nil, source, &form)
		forgetTidy(&form)
		require.Equal(t, string(formatter.AppendForm(nil, source, &form)), string(copied))
	}
	entries, formatted := index(t, source), file(t, source)
	require.Equal(t, meaning(parse(t, source)), meaning(parse(t, entries)), "the index reads back the same")
	require.Equal(t, entries, index(t, formatted), "formatting leaves the index alone")
	require.Equal(t, formatted, file(t, formatted), "formatting is idempotent")
	require.Equal(t, strings.Count(strings.Trim(source, " \t\f,\n"), "\n"), strings.Count(strings.TrimSpace(formatted), "\n"))
}

func drawForm(t *rapid.T, depth int) string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	if depth == 0 || rapid.IntRange(0, 3).Draw(t, "atom") == 0 {
		return pick("x", "a-rather-long-name", "größe", ":key", ":let", "nil", "-0x1F", "1.50M", "##NaN", `\(`, `\space`, `\é`,
			`"text"`, "\"two\n  lines\"", `#"\d\""`, `#inst "2024"`, "#'f", "^T y", "#:a{:b 1}")
	}
	opener := pick("(", "(defn ", "(fn ", "(let ", "(letfn ", "(cond ", "(condp ", "(-> ", "#(", "'(", "[", "#{", "{")
	count := rapid.IntRange(0, 6).Draw(t, "count")
	closer := ")"
	switch opener {
	case "[":
		closer = "]"
	case "{", "#{":
		closer, count = "}", count&^1
	}
	for range count {
		opener += drawForm(t, depth-1) + pick(" ", "  ", ", ", "\n", ",\n\t", "\n\n   ", " ; note\n", " #_ skipped ")
	}
	return opener + closer
}

func TestAnyFormReadsBackTheSame(t *testing.T) {
	golden.Property(t, func(t *rapid.T) {
		source := drawForm(t, 5)
		requireRoundTrips(t, source)
		for line := range strings.Lines(index(t, source)) {
			require.LessOrEqual(t, utf8.RuneCountInString(line), 101, line)
		}
	})
}

func FuzzRoundTrip(f *testing.F) {
	f.Add([]byte("(defn f \"é\n;; visibility:\" [x]\n(let [a #:b{:c ::d}] #(cond % #inst \"2024\")))"))
	f.Add([]byte(strings.Repeat("x", 210) + " ; a\n" + strings.Repeat(" ", 211) + "; b"))
	f.Add([]byte("(a ; b\n   ; c\n ' ;d\n #_e ^f g \\ ,\n)"))
	f.Add([]byte(`[(a(b)  c) ( ) (a ) ( a) (a,b) (a"b") #{a #(b)} #:a{:b \(} ('a) (' a) (^b a) (a #_b) (\  a) (#"a" ##Inf)]`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		source, fault := syntax.Decode(raw)
		if _, faults := syntax.Parse(source); fault == nil && len(faults) == 0 {
			requireRoundTrips(t, source)
		}
	})
}

func BenchmarkFormat(b *testing.B) {
	example, err := os.ReadFile("../examples/crm/crm.ptc")
	require.NoError(b, err)
	source := strings.Repeat(string(example), 10)
	b.Run("index", func(b *testing.B) {
		forms, out := parse(b, source), []byte(nil)
		b.SetBytes(int64(len(source)))
		for b.Loop() {
			for i := range forms {
				out = formatter.AppendForm(out[:0], source, &forms[i])
			}
		}
	})
	b.Run("file", func(b *testing.B) {
		b.SetBytes(int64(len(source)))
		for b.Loop() {
			formatter.File(source)
		}
	})
}
