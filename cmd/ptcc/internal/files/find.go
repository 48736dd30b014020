// Package files finds the sources that a command line names, reads files within a size
// limit, and replaces files so that a failure leaves the old one whole.
package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// IsLisp reports whether a file's name is that of a prelude or of a test.
func IsLisp(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return extension == ".ptc" || extension == ".clj"
}

// IsTest reports whether a file's name is that of a test.
func IsTest(name string) bool {
	return IsLisp(name) && strings.HasSuffix(strings.TrimSuffix(name, filepath.Ext(name)), "_test")
}

// IsPrelude reports whether a file's name is that of a prelude.
func IsPrelude(name string) bool { return IsLisp(name) && !IsTest(name) }

// isHidden reports whether a search skips a name, as it does .git and editors' lock files.
func isHidden(name string) bool { return strings.HasPrefix(filepath.Base(name), ".") }

// Find returns the files that paths name, each once. A file or Stdin is taken as it is;
// a folder gives the wanted files at any depth, in name order. It may find none.
func Find(paths []string, wanted func(name string) bool) ([]string, error) {
	s, err := search(paths, wanted)
	return s.files, err
}

// Folders returns every folder that Find looks into.
func Folders(paths []string) ([]string, error) {
	s, err := search(paths, func(string) bool { return false })
	return s.folders, err
}

type searcher struct {
	wanted         func(name string) bool
	seen           map[string]bool // by real path, so that links neither repeat a file nor loop
	files, folders []string
}

func search(paths []string, wanted func(name string) bool) (*searcher, error) {
	s := &searcher{wanted: wanted, seen: map[string]bool{}}
	for _, path := range paths {
		if path == Stdin {
			s.addFile(path, path)
			continue
		}
		info, err := os.Stat(path)
		if err != nil {
			return s, cannot("read", path, err)
		}
		if !info.IsDir() {
			s.addFile(path, RealPath(path))
		} else if err := s.addFolder(path, RealPath(path)); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (s *searcher) addFile(path, identity string) {
	if !s.seen[identity] {
		s.seen[identity] = true
		s.files = append(s.files, path)
	}
}

func (s *searcher) addFolder(folder, identity string) error {
	if s.seen[identity] {
		return nil
	}
	s.seen[identity] = true
	s.folders = append(s.folders, folder)
	entries, err := os.ReadDir(folder)
	if err != nil {
		return cannot("read", folder, err)
	}
	for _, entry := range entries {
		if isHidden(entry.Name()) {
			continue
		}
		path, target, isFolder := filepath.Join(folder, entry.Name()), filepath.Join(identity, entry.Name()), entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			info, err := os.Stat(path)
			target, isFolder = RealPath(path), err == nil && info.IsDir()
		}
		if isFolder {
			if err := s.addFolder(path, target); err != nil {
				return err
			}
		} else if s.wanted(entry.Name()) {
			s.addFile(path, target)
		}
	}
	return nil
}

// RealPath resolves links as far as it can. Whoever opens the path reports what is wrong with it.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Same reports whether two paths lead to one existing file.
func Same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
