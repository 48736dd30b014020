package model

import (
	"slices"
	"strings"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/reachability"
)

// checkCycles reports each group of namespaces that depend on one another, once.
func (b *builder) checkCycles() {
	graph := reachability.NewGraph(len(b.Namespaces))
	var used []int
	for _, ns := range b.Namespaces {
		used = used[:0]
		for _, d := range ns.Definitions {
			for _, ref := range d.Refs {
				if other := b.Definitions[ref].Namespace; other != ns {
					used = append(used, other.index)
				}
			}
		}
		graph.Add(used)
	}
	components := graph.Components()
	for component := range components.Len() {
		if members := components.Members(component); len(members) > 1 {
			b.reportCycle(shortestCycle(graph, members))
		}
	}
}

// shortestCycle returns a shortest cycle through the first of a component's members. It
// searches a copy of the component alone, so that many small cycles cost linear time.
func shortestCycle(graph *reachability.Graph, members []int) []int {
	members = slices.Sorted(slices.Values(members))
	component := reachability.NewGraph(len(members))
	for _, member := range members {
		var edges []int
		for _, callee := range graph.Callees(member) {
			if place, within := slices.BinarySearch(members, callee); within {
				edges = append(edges, place)
			}
		}
		component.Add(edges)
	}
	cycle := append([]int{0}, component.Search(component.Callees(0), nil).To(0)...)
	for i, place := range cycle {
		cycle[i] = members[place]
	}
	return cycle
}

func (b *builder) reportCycle(cycle []int) {
	var names, uses []string
	for i, index := range cycle {
		names = append(names, b.Namespaces[index].Name)
		if i > 0 {
			caller, callee := b.firstUse(b.Namespaces[cycle[i-1]], b.Namespaces[index])
			uses = append(uses, caller.Ref+" uses "+callee.Ref)
		}
	}
	caller, _ := b.firstUse(b.Namespaces[cycle[0]], b.Namespaces[cycle[1]])
	b.blame(caller, diag.NamespaceCycle, "namespaces may not form a cycle: %s", strings.Join(names, " → ")).
		Hintf("%s; move what they share into a namespace of its own", strings.Join(uses, ", "))
}

func (b *builder) firstUse(from, to *Namespace) (caller, callee *Definition) {
	for _, d := range from.Definitions {
		for _, ref := range d.Refs {
			if b.Definitions[ref].Namespace == to {
				return d, b.Definitions[ref]
			}
		}
	}
	panic("an edge between namespaces has no reference")
}
