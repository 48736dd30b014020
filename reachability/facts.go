package reachability

import (
	"cmp"
	"slices"
)

// Facts holds, for each node, the union of its own facts and those of all that
// it reaches. It is not safe for concurrent use.
//
// Nodes that add nothing to a callee's set share it. A node that does add to a
// large set only points at it, until the pointers to follow outnumber the facts
// to copy. So a chain in which every helper has a fact of its own stays linear too.
type Facts[T cmp.Ordered] struct {
	components *Components
	setOf      []int // by component, an index in sets; sets[0] is empty
	sets       []set[T]
	credit     int // the copying that the graph so far has paid for
	visit      int
	stack      []int
	gathered   []T
	room       []T // from which small sets are cut
}

// A set is the union of its items and its parts. With no parts it is flat, and its items are sorted and distinct.
type set[T any] struct {
	items   []T
	parts   []int
	atLeast int // a lower bound on its size
	debt    int // work put off, along the longest way through its parts
	visited int
}

const (
	// alwaysFlat is the size up to which copying a set is cheaper than pointing at it.
	alwaysFlat = 16
	// creditPerStep is the copying that each fact and edge pays for, which keeps Gather linear on any graph.
	creditPerStep = 16
)

// Gather collects the facts of every node of a graph. It calls own once for each node,
// and copies the result, which may be in any order and may have repeats.
func Gather[T cmp.Ordered](components *Components, own func(node int) []T) *Facts[T] {
	f := &Facts[T]{components: components, setOf: make([]int, components.Len()), sets: make([]set[T], 1, 16)}
	var items []T
	var parts []int
	for component := range components.Len() {
		items, parts = items[:0], parts[:0]
		f.visit++
		for _, node := range components.Members(component) {
			items = append(items, own(node)...)
			for _, callee := range components.graph.Callees(node) {
				if part := f.setOf[components.Of(callee)]; part != 0 && f.sets[part].visited != f.visit {
					f.sets[part].visited = f.visit
					parts = append(parts, part)
				}
			}
		}
		f.setOf[component] = f.union(items, parts)
	}
	return f
}

// Of returns the facts of a node, sorted and distinct. Nodes share the slice: the caller must not change it.
func (f *Facts[T]) Of(node int) []T {
	s := &f.sets[f.setOf[f.components.Of(node)]]
	if len(s.parts) > 0 {
		*s = flat(slices.Clone(f.flatten(s.items, s.parts)))
	}
	return slices.Clip(s.items)
}

func flat[T any](items []T) set[T] { return set[T]{items: items, atLeast: len(items)} }

func (f *Facts[T]) keep(items []T) []T {
	const roomSize = 8 * alwaysFlat
	if len(items) > alwaysFlat {
		return slices.Clone(items)
	}
	if len(items) > cap(f.room)-len(f.room) {
		f.room = make([]T, 0, roomSize)
	}
	f.room = append(f.room, items...)
	return f.room[len(f.room)-len(items):]
}

// union returns the index of a set that holds the items and the parts.
func (f *Facts[T]) union(items []T, parts []int) int {
	if len(items) == 0 && len(parts) <= 1 {
		if len(parts) == 0 {
			return 0
		}
		return parts[0]
	}
	var s set[T]
	for _, part := range parts {
		s.atLeast, s.debt = max(s.atLeast, f.sets[part].atLeast), max(s.debt, f.sets[part].debt)
	}
	s.debt += len(items) + len(parts)
	f.credit += creditPerStep * (len(items) + len(parts))
	if s.atLeast > max(alwaysFlat, s.debt) || f.credit < 0 {
		s.items, s.parts = f.keep(items), slices.Clone(parts)
	} else {
		all := f.flatten(items, parts)
		for _, part := range parts {
			if len(f.sets[part].parts) == 0 && len(f.sets[part].items) == len(all) {
				return part
			}
		}
		s = flat(f.keep(all))
	}
	f.sets = append(roomFor(f.sets, 1), s)
	return len(f.sets) - 1
}

// flatten returns the sorted union, in a buffer that the next call reuses.
func (f *Facts[T]) flatten(items []T, parts []int) []T {
	f.visit++
	f.gathered = append(f.gathered[:0], items...)
	f.stack = append(f.stack[:0], parts...)
	for len(f.stack) > 0 {
		s := &f.sets[f.stack[len(f.stack)-1]]
		f.stack = f.stack[:len(f.stack)-1]
		if s.visited != f.visit {
			s.visited = f.visit
			f.gathered = append(f.gathered, s.items...)
			f.stack = append(f.stack, s.parts...)
			f.credit -= len(s.items) + len(s.parts)
		}
	}
	slices.Sort(f.gathered)
	return slices.Compact(f.gathered)
}
