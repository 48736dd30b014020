package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// shownSteps is how much of a long path a Misfit shows, from its end.
const shownSteps = 12

// A Misfit is an error about one part of a nested value. The walk that
// finds it adds the path on its way out, so success costs nothing.
type Misfit struct {
	steps   []string // innermost first
	problem string
}

// Misfitf returns a Misfit with an empty path.
func Misfitf(format string, args ...any) *Misfit {
	return &Misfit{problem: fmt.Sprintf(format, args...)}
}

// Under puts an index or a key before the path, and returns m.
func (m *Misfit) Under(key Value) *Misfit {
	if len(m.steps) >= shownSteps {
		m.steps = append(m.steps[:shownSteps], "…")
	} else if name, ok := key.AsName(); ok && isPlainField(name) {
		m.steps = append(m.steps, "."+name)
	} else {
		m.steps = append(m.steps, "["+Brief(key)+"]")
	}
	return m
}

func isPlainField(name string) bool {
	return name != "" && len(name) < briefBytes && !strings.ContainsFunc(name, func(r rune) bool {
		return !strconv.IsPrint(r) || strings.ContainsRune(` .[]"`, r)
	})
}

// Error reads like `at [2].id: expected :int, got nil`.
func (m *Misfit) Error() string {
	if len(m.steps) == 0 {
		return m.problem
	}
	steps := slices.Clone(m.steps)
	slices.Reverse(steps)
	return "at " + strings.Join(steps, "") + ": " + m.problem
}

// Err returns m as an error that is nil if m is.
func (m *Misfit) Err() error {
	if m == nil {
		return nil
	}
	return m
}
