package testrun

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/files"
	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
)

// Folders returns each path that is a folder, and the folder of each other.
func Folders(paths []string) []string {
	folders := slices.Clone(paths)
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			folders[i] = filepath.Dir(path)
		}
	}
	return folders
}

// testFiles returns the tests that paths name or hold. A prelude stands for its test.
func testFiles(paths []string) ([]string, error) {
	paths = slices.Clone(paths)
	for i, path := range paths {
		beside := stem(path) + "_test" + filepath.Ext(path)
		if _, err := os.Stat(beside); err == nil && files.IsPrelude(path) {
			paths[i] = beside
		}
	}
	found, err := files.Find(paths, files.IsTest)
	return slices.DeleteFunc(found, func(path string) bool { return !files.IsTest(path) }), err
}

// stem is a test file's path without _test and its extension.
func stem(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, filepath.Ext(file)), "_test")
}

// An outline is the namespaces that a file declares, and those that it names.
type outline struct{ declares, names []string }

func outlineOf(forms []syntax.Node) (o outline) {
	named := map[string]bool{"tool": true, "data": true}
	var visit func(forms []syntax.Node)
	visit = func(forms []syntax.Node) {
		for i := range forms {
			namespace, symbol, _ := strings.Cut(forms[i].Text, "/")
			if forms[i].Kind == syntax.Symbol && symbol != "" && !named[namespace] && !builtin.IsNamespace(namespace) {
				named[namespace], o.names = true, append(o.names, namespace)
			}
			visit(forms[i].Items)
		}
	}
	visit(forms)
	for i := range forms {
		if head(&forms[i]) == "ns" && len(forms[i].Items) > 1 {
			o.declares = append(o.declares, forms[i].Items[1].Text)
		}
	}
	return o
}

// A finder finds the preludes that tests need. It reads a file at most once.
type finder struct {
	folders  []string // searched after a test's own
	outlines map[string]outline
	used     map[string]bool // by real path
}

// outline leaves any fault in a file to the compiler, which meets it if the file is needed.
func (f *finder) outline(path string) outline {
	o, known := f.outlines[path]
	if !known {
		saved, _ := files.Read(path, syntax.MaxSource)
		text, _ := syntax.Decode(saved)
		forms, _ := syntax.Parse(text)
		o = outlineOf(forms)
		f.outlines[path] = o
	}
	return o
}

// sources returns NAME.ptc beside the test, and the files that declare the other namespaces which it
// or the test names, and so on. The nearest file wins, so a folder may hold unrelated preludes.
func (f *finder) sources(s *suite) ([]string, error) {
	folder := filepath.Dir(s.file)
	candidates, err := files.Find(append([]string{folder}, f.folders...), files.IsPrelude)
	if err != nil {
		return nil, err
	}
	var sources, beside []string
	wanted, declared := outlineOf(s.forms).names, map[string]bool{}
	add := func(path string) {
		f.used[files.RealPath(path)] = true
		sources, wanted = append(sources, path), append(wanted, f.outline(path).names...)
		for _, namespace := range f.outline(path).declares {
			declared[namespace] = true
		}
	}
	for _, path := range candidates {
		if strings.TrimSuffix(path, filepath.Ext(path)) == filepath.Clean(stem(s.file)) {
			add(path)
		} else if filepath.Dir(path) == folder {
			beside = append(beside, path)
		}
	}
	candidates = append(beside, candidates...)
	for i := 0; i < len(wanted); i++ {
		if declared[wanted[i]] {
			continue
		}
		declared[wanted[i]] = true
		if at := slices.IndexFunc(candidates, func(path string) bool { return slices.Contains(f.outline(path).declares, wanted[i]) }); at >= 0 {
			add(candidates[at])
		}
	}
	return sources, nil
}
