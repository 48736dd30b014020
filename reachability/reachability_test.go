package reachability_test

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/ptcc-dev/ptcc/reachability"
	"github.com/ptcc-dev/ptcc/testdata/golden"
)

func graphOf(n int, callees func(node int) []int) *reachability.Graph {
	g := reachability.NewGraph(n)
	for node := range n {
		g.Add(callees(node))
	}
	return g
}

// drawGraph gives graphs with cycles, and acyclic ones, whose nodes have more distinct sets.
func drawGraph(t *rapid.T) *reachability.Graph {
	n, acyclic := rapid.IntRange(1, 40).Draw(t, "nodes"), rapid.Bool().Draw(t, "acyclic")
	return graphOf(n, func(node int) []int {
		if acyclic {
			return rapid.SliceOfN(rapid.IntRange(node, min(node+4, n-1)), 0, 3).Draw(t, "callees")
		}
		return rapid.SliceOfN(rapid.IntRange(0, n-1), 0, 3).Draw(t, "callees")
	})
}

const far = 1 << 20

// distances is the plain and slow answer: Floyd and Warshall's.
func distances(g *reachability.Graph) [][]int {
	d := make([][]int, g.Len())
	for from := range d {
		d[from] = slices.Repeat([]int{far}, g.Len())
		for _, to := range g.Callees(from) {
			d[from][to] = 1
		}
		d[from][from] = 0
	}
	for via := range d {
		for from := range d {
			for to := range d {
				d[from][to] = min(d[from][to], d[from][via]+d[via][to])
			}
		}
	}
	return d
}

func TestSearchFindsShortestPaths(t *testing.T) {
	golden.Property(t, func(t *rapid.T) {
		g := drawGraph(t)
		paths, callers := g.Search(nil, nil), g.Reverse()
		all := distances(g)
		for from, row := range all {
			paths = paths.Again([]int{from}, nil)
			back := callers.Search([]int{from}, nil)
			require.True(t, slices.IsSortedFunc(paths.Nodes(), func(a, b int) int { return row[a] - row[b] }))
			for to, distance := range row {
				require.Equal(t, all[to][from] < far, back.Reached(to))
				path := paths.To(to)
				if distance == far {
					require.Nil(t, path)
					continue
				}
				require.Equal(t, []int{from, to, distance}, []int{path[0], path[len(path)-1], len(path) - 1})
				for i := range distance {
					require.Contains(t, g.Callees(path[i]), path[i+1])
				}
			}
		}
	})
}

func TestSearchKeepsOut(t *testing.T) {
	g := graphOf(5, func(node int) []int { return [][]int{{1, 2}, {4}, {3}, {4}, nil}[node] })
	assert.Equal(t, []int{0, 2, 3, 4}, g.Search([]int{0, 1}, func(node int) bool { return node != 1 }).To(4))
}

func TestComponentsAreCyclesWithCalleesFirst(t *testing.T) {
	golden.Property(t, func(t *rapid.T) {
		g := drawGraph(t)
		c, d := g.Components(), distances(g)
		for a := range d {
			require.Contains(t, c.Members(c.Of(a)), a)
			for b := range d {
				require.Equal(t, d[a][b] < far && d[b][a] < far, c.Of(a) == c.Of(b))
				require.False(t, d[a][b] < far && c.Of(b) > c.Of(a))
			}
		}
	})
}

func TestFactsAreTheUnionOfAllThatIsReached(t *testing.T) {
	golden.Property(t, func(t *rapid.T) {
		g := drawGraph(t)
		own := rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 500), 0, 12), g.Len(), g.Len()).Draw(t, "facts")
		facts, d := reachability.Gather(g.Components(), func(node int) []int { return own[node] }), distances(g)
		for _, from := range rapid.SliceOfN(rapid.IntRange(0, g.Len()-1), 20, 20).Draw(t, "questions") {
			var want []int
			for to := range d {
				if d[from][to] < far {
					want = append(want, own[to]...)
				}
			}
			slices.Sort(want)
			require.True(t, slices.Equal(slices.Compact(want), facts.Of(from)))
		}
	})
}

// shapes give the callees of a node in a graph of n, in all of which node 0 reaches every other.
var shapes = map[string]func(node, n int) []int{
	"chain":   func(node, n int) []int { return []int{min(node+1, n-1)} },
	"ring":    func(node, n int) []int { return []int{(node + 1) % n} },
	"diamond": func(node, n int) []int { return []int{min(node+1, n-1), min(node+2, n-1)} },
}

func gatherAll(shape string, n int) []int {
	g := graphOf(n, func(node int) []int { return shapes[shape](node, n) })
	return reachability.Gather(g.Components(), func(node int) []int { return []int{node} }).Of(0)
}

// Copying each node's set would take 160 GB here, and following each path for ever.
func TestEveryNodeOfADeepGraphHasItsOwnFact(t *testing.T) {
	for shape := range shapes {
		assert.Len(t, gatherAll(shape, 200_000), 200_000, shape)
	}
}

// Whatever the length of a chain, many helpers above it must not each get a copy of its facts.
func TestManyCallersShareOneLargeSet(t *testing.T) {
	const callers = 1000
	for length := 200; length < 400; length++ {
		g := graphOf(length+callers, func(node int) []int { return []int{min(max(node, 1), length) - 1} })
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		facts := reachability.Gather(g.Components(), func(node int) []int { return []int{node} })
		runtime.ReadMemStats(&after)
		require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(1000*g.Len()), length)
		require.Len(t, facts.Of(length), length+1)
	}
}

func BenchmarkGather(b *testing.B) {
	for _, shape := range []string{"chain", "ring", "diamond"} {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(shape, "-", n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					gatherAll(shape, n)
				}
			})
		}
	}
}
