package model

import (
	"strings"
	"sync/atomic"

	"github.com/ptcc-dev/ptcc/lisp/analyze"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
)

// A worker is one goroutine's share of a build.
type worker struct {
	reporter
	lean    bool // no syntax is kept
	total   *totals
	scope   scope
	secrets []heldBack

	// Memory that each form reuses.
	parser   syntax.Parser
	form     syntax.Node
	syntax   Syntax
	analyzer analyze.Analyzer
	tree     ir.Definition
	facts    ir.Facts
	encoder  ir.Encoder
	scratch  []byte

	// Memory from which the results are cut.
	definitions arena[Definition]
	texts       arena[string]
	refs        arena[int]
	kept        strings.Builder
}

// totals count, for all workers together, what a build has limits on.
type totals struct {
	forms, stored atomic.Int64
}

// An arena cuts many small slices from few allocations.
type arena[T any] struct {
	free []T
	used int
}

func (a *arena[T]) cut(count int) []T {
	if count > len(a.free) {
		a.free = make([]T, max(count, min(16+a.used/4, 1024)))
	}
	items := a.free[:count:count]
	a.free, a.used = a.free[count:], a.used+count
	return items
}

// keep returns text as a string that shares an allocation with others.
func (w *worker) keep(text []byte) string {
	if room := w.kept.Cap(); len(text) > room-w.kept.Len() {
		w.kept.Reset()
		w.kept.Grow(max(len(text), min(2048+room, 64<<10)))
	}
	w.kept.Write(text)
	return w.kept.String()[w.kept.Len()-len(text):]
}
