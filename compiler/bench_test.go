package compiler_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ptcc-dev/ptcc/compiler"
)

// realistic returns copies of the benchmark preludes, each file under a namespace name of its own.
func realistic(t testing.TB, copies int) (files []string) {
	paths, err := filepath.Glob("../bench/preludes/*.ptc")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	name := regexp.MustCompile(`(?m)^\(ns\s+[^\s)]+`)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		for i := range copies {
			files = append(files, name.ReplaceAllString(string(text), fmt.Sprintf("$0-%d", i)))
		}
	}
	return files
}

// shapes write preludes of n steps that stress the call graph. In a step, %[1]d is its number and %[2]d the next.
var shapes = map[string]func(n int) string{
	"wide": repeated(`(ns wide)`, `(defn- key-%[1]d [id] (str "k%[2]d" id))
(defn get-%[1]d "Fetch." {:effect :read} [id] (tool/fetch-%[1]d {:id (key-%[1]d id)}))`, `(def size %d)`),
	"chain": repeated(`(ns chain) (defn start [x] (step-0 x))`,
		`(defn- step-%[1]d [x] (step-%[2]d (tool/t%[1]d x)))`, `(defn- step-%d [x] x)`),
	"diamond": repeated(`(ns diamond) (defn start [x] (left-0 x))`,
		`(defn- left-%[1]d [x] (if x (left-%[2]d x) (right-%[2]d x)))
(defn- right-%[1]d [x] (if x (left-%[2]d x) (right-%[2]d x)))`,
		`(defn- left-%[1]d [x] (tool/left x)) (defn- right-%[1]d [x] (tool/right x))`),
	"constants": repeated(`(ns constants)`, `(def k-%[1]d (inc k-%[2]d))`, `(def k-%d 0)`),
}

func repeated(first, step, last string) func(n int) string {
	return func(n int) string {
		var text strings.Builder
		text.WriteString(first + "\n")
		for i := range n {
			fmt.Fprintf(&text, step+"\n", i, i+1)
		}
		fmt.Fprintf(&text, last+"\n", n)
		return text.String()
	}
}

func sourcesOf(texts ...string) []compiler.Source {
	sources := make([]compiler.Source, len(texts))
	for i, text := range texts {
		sources[i] = compiler.Source{Name: fmt.Sprintf("%d.ptc", i), Data: []byte(text)}
	}
	return sources
}

func BenchmarkCompile(b *testing.B) {
	run := func(name string, texts ...string) {
		sources := sourcesOf(texts...)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(strings.Join(texts, ""))))
			b.ReportAllocs()
			for b.Loop() {
				_, err := compiler.Compile(sources, compiler.Options{})
				require.NoError(b, err)
			}
		})
	}
	run("real-1", strings.Join(realistic(b, 1), "\n"))
	run("real-100", strings.Join(realistic(b, 100), "\n"))
	run("real-100-files", realistic(b, 100)...)
	for _, name := range []string{"wide", "chain", "diamond", "constants"} {
		for _, n := range []int{5_000, 50_000} {
			run(fmt.Sprintf("%s-%d", name, n), shapes[name](n))
		}
	}
}
