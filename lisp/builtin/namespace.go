package builtin

import (
	"strings"
	"sync"
)

// namespaces is a set of the library's namespaces. Most builtins have an unqualified name
// and can also be written under these. One that must be qualified, because its bare name
// means something else, has the full namespace in its name: "clojure.string/reverse".
type namespaces uint8

const (
	inCore namespaces = 1 << iota
	inString
	inSet
	inWalk
	inMath
	inRegex
	// inNone is for an entry that differs from its family in having no namespace.
	inNone
)

// resolveNamespace returns the full name of a namespace or the simple name of a class.
func resolveNamespace(written string) (string, namespaces) {
	switch written {
	case "clojure.core", "core":
		return "clojure.core", inCore
	case "clojure.string", "str", "string":
		return "clojure.string", inString
	case "clojure.set", "set":
		return "clojure.set", inSet
	case "clojure.walk", "walk":
		return "clojure.walk", inWalk
	case "clojure.math", "math":
		return "clojure.math", inMath
	case "clojure.edn", "edn":
		return "clojure.edn", 0
	case "regex":
		return "regex", inRegex
	}
	return simpleClassName(written), 0
}

// simpleClassName drops the package of a Java class or constructor.
func simpleClassName(name string) string {
	if !strings.HasPrefix(name, "java.") {
		return name
	}
	return name[strings.LastIndexByte(name[:len(name)-1], '.')+1:]
}

// IsNamespace reports whether name is a namespace of the library, an alias of one, or a class.
func IsNamespace(name string) bool {
	namespace, flag := resolveNamespace(name)
	return flag != 0 || qualifiers()[namespace]
}

// Namespaces returns the full names of the namespaces under which b can be written.
func (b *Builtin) Namespaces() []string {
	if namespace, name, _ := strings.Cut(b.Name, "/"); name != "" {
		return []string{namespace}
	}
	var names []string
	for _, alias := range []string{"core", "string", "set", "walk", "math", "regex"} {
		if name, flag := resolveNamespace(alias); b.in&flag != 0 {
			names = append(names, name)
		}
	}
	return names
}

var qualifiers = sync.OnceValue(func() map[string]bool {
	seen := map[string]bool{}
	for b := range All() {
		if namespace, name, _ := strings.Cut(b.Name, "/"); name != "" {
			seen[namespace] = true
		}
	}
	return seen
})
