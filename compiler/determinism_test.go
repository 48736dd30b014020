package compiler_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/ptcc-dev/ptcc/compiler"
	"github.com/ptcc-dev/ptcc/testdata/golden"
)

// drawFiles draws a namespace a file. Each may use the exports of those before it.
func drawFiles(t *rapid.T) (files []string) {
	expressions := []string{"x", "(inc x)", "(str/trim x)", "(count x)", "(tool/a x)", "\"two\nlines é\"",
		`(tool/call {:server "s" :tool "t"})`, "(for [y x] (first y))", "(f0 x)", "k"}
	for _, name := range rapid.SliceOfNDistinct(rapid.StringMatching(`n[a.-]{0,2}`), 1, 5, rapid.ID).Draw(t, "namespaces") {
		text := fmt.Sprintf("(ns %s \"Doc\n  of %[1]s.\")\n(def k (frequencies [:b :a :b]))\n(defn f0 [x] x)\n", name)
		for i := range rapid.IntRange(0, 4).Draw(t, "functions") {
			text += fmt.Sprintf("(%s f%d %s [x]\n  %s)\n", rapid.SampledFrom([]string{"defn", "defn-"}).Draw(t, "kind"), i+1,
				rapid.SampledFrom([]string{"", "{:effect :read}", "{:effect :write}"}).Draw(t, "metadata"),
				strings.Join(rapid.SliceOfN(rapid.SampledFrom(expressions), 1, 4).Draw(t, "body"), "\n  "))
		}
		files, expressions = append(files, text), append(expressions, "("+name+"/f0 x)")
	}
	return files
}

func TestBytesDependOnlyOnTheText(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	bulk := shapes["wide"](1500) // enough for the work to be shared out
	golden.Property(t, func(t *rapid.T) {
		files := drawFiles(t)
		if rapid.IntRange(0, 4).Draw(t, "large") == 4 {
			files = append(files, bulk)
		}
		runtime.GOMAXPROCS(1)
		want, err := compiler.Compile(sourcesOf(files...), compiler.Options{})
		require.NoError(t, err)

		var resaved []compiler.Source
		for _, text := range rapid.Permutation(files).Draw(t, "order") {
			text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end"))
			switch rapid.IntRange(0, 2).Draw(t, "encoding") {
			case 1:
				text = "\ufeff" + text
			case 2:
				text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
				require.NoError(t, err)
			}
			resaved = append(resaved, compiler.Source{Name: rapid.String().Draw(t, "name"), Data: []byte(text)})
		}
		runtime.GOMAXPROCS(rapid.IntRange(1, 8).Draw(t, "cores"))
		got, err := compiler.Compile(resaved, compiler.Options{})
		require.NoError(t, err)
		require.Equal(t, want, got)
	})
}
