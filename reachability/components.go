package reachability

// Components are the strongly connected components of a graph: the largest
// groups of nodes that all reach one another. They are numbered callees first,
// so an edge never leads to a component with a higher number.
type Components struct {
	graph   *Graph
	of      []int
	members Graph
}

// Len is the number of components.
func (c *Components) Len() int { return c.members.Len() }

// Of returns the component of a node.
func (c *Components) Of(node int) int { return c.of[node] }

// Members returns the nodes of a component. The caller must not change them.
func (c *Components) Members(component int) []int { return c.members.Callees(component) }

// Components groups the nodes with Tarjan's algorithm, on a stack of its own.
func (g *Graph) Components() *Components {
	const unassigned = -1
	n := g.Len()
	space := make([]int, 4*n)
	c := &Components{graph: g, of: space[:n], members: Graph{ends: space[n : n : 2*n], callees: space[2*n : 2*n : 3*n]}}
	// open holds the visited nodes that have no component yet, and place is 1 + where a node stands in it.
	var open []int
	place := space[3*n:]
	type visit struct{ node, edge, lowest int }
	var visits []visit
	enter := func(node int) {
		open = append(roomFor(open, 1), node)
		place[node], c.of[node] = len(open), unassigned
		visits = append(roomFor(visits, 1), visit{node, g.start(node), len(open)})
	}
	for root := range n {
		if place[root] == 0 {
			enter(root)
		}
		for len(visits) > 0 {
			v := &visits[len(visits)-1]
			if v.edge < g.ends[v.node] {
				callee := g.callees[v.edge]
				if place[callee] == 0 {
					enter(callee)
					continue
				}
				if c.of[callee] == unassigned {
					v.lowest = min(v.lowest, place[callee])
				}
				v.edge++
				continue
			}
			visits = visits[:len(visits)-1]
			if v.lowest < place[v.node] {
				caller := &visits[len(visits)-1]
				caller.lowest = min(caller.lowest, v.lowest)
				continue
			}
			members := open[v.lowest-1:]
			for _, member := range members {
				c.of[member] = c.Len()
			}
			c.members.Add(members)
			open = open[:v.lowest-1]
		}
	}
	return c
}
