// Package reachability answers questions about a call graph: what a definition
// reaches, by which shortest path, which definitions call one another in a
// cycle, and which facts each one inherits from all that it reaches.
//
// Nodes are the integers from 0, so the package knows nothing of the language.
// Nothing here recurses or visits a node once for each path to it: a chain of
// 100,000 helpers, or as many layers of diamonds, costs time in proportion to its size.
//
// It is not part of the supported API.
package reachability

import "slices"

// A Graph is a directed graph, built a node at a time. The zero value is empty.
type Graph struct {
	ends    []int // of each node's run in callees
	callees []int
}

// NewGraph returns an empty graph with room for the given number of nodes.
func NewGraph(nodes int) *Graph {
	return &Graph{ends: make([]int, 0, nodes), callees: make([]int, 0, 2*nodes)}
}

// Add appends node number Len, and copies its edges. They may repeat, and may
// lead to nodes that are added later.
func (g *Graph) Add(callees []int) {
	g.callees = append(g.callees, callees...)
	g.ends = append(g.ends, len(g.callees))
}

// Len is the number of nodes.
func (g *Graph) Len() int { return len(g.ends) }

// Callees returns the edges of a node as they were added. The caller must not change them.
func (g *Graph) Callees(node int) []int {
	return g.callees[g.start(node):g.ends[node]:g.ends[node]]
}

func (g *Graph) start(node int) int {
	if node == 0 {
		return 0
	}
	return g.ends[node-1]
}

// Reverse returns the graph with every edge turned round. Searching it from
// some nodes finds everything that reaches them.
func (g *Graph) Reverse() *Graph {
	ends := make([]int, g.Len())
	for _, callee := range g.callees {
		ends[callee]++
	}
	total := 0
	for node, count := range ends {
		ends[node] = total // the start of the run, until the run is filled
		total += count
	}
	callers := make([]int, total)
	for node := range g.Len() {
		for _, callee := range g.Callees(node) {
			callers[ends[callee]] = node
			ends[callee]++
		}
	}
	return &Graph{ends: ends, callees: callers}
}

// Paths holds a shortest path to each node that a search reached.
type Paths struct {
	graph    *Graph
	previous []int // 1 + the node before; a root has itself, and 0 is not reached
	order    []int
}

// Search finds the nodes that the roots reach, the roots included. If enter is
// not nil, the search keeps out of the nodes for which it is false, roots too.
func (g *Graph) Search(roots []int, enter func(node int) bool) Paths {
	return Paths{graph: g, previous: make([]int, g.Len())}.Again(roots, enter)
}

// Again is a new Search of the same graph in p's memory, after which p must not be used.
// It costs only what the two searches reach, however large the graph.
func (p Paths) Again(roots []int, enter func(node int) bool) Paths {
	for _, node := range p.order {
		p.previous[node] = 0
	}
	p.order = p.order[:0]
	visit := func(node, from int) {
		if p.previous[node] == 0 && (enter == nil || enter(node)) {
			p.previous[node] = from + 1
			p.order = append(roomFor(p.order, 1), node)
		}
	}
	for _, root := range roots {
		visit(root, root)
	}
	for i := 0; i < len(p.order); i++ {
		for _, callee := range p.graph.Callees(p.order[i]) {
			visit(callee, p.order[i])
		}
	}
	return p
}

// Nodes returns the nodes that were reached, nearest first. The caller must not change them.
func (p Paths) Nodes() []int { return p.order }

// Reached reports whether the search reached the node.
func (p Paths) Reached(node int) bool { return p.previous[node] != 0 }

// Previous returns the node before a reached node on its path. A root gives itself.
func (p Paths) Previous(node int) int { return p.previous[node] - 1 }

// To returns a shortest path from a root to the node, both included, or nil if there is none.
func (p Paths) To(node int) []int {
	if !p.Reached(node) {
		return nil
	}
	path := []int{node}
	for p.Previous(node) != node {
		node = p.Previous(node)
		path = append(path, node)
	}
	slices.Reverse(path)
	return path
}

// roomFor doubles a slice that is too short for more items. Append would grow a long one by
// a quarter at a time, and so allocate five times its size in all.
func roomFor[T any](items []T, more int) []T {
	if more <= cap(items)-len(items) {
		return items
	}
	return slices.Grow(items, max(more, len(items), 32))
}
