// Package drawing shows a prelude's exports, helpers and tools as a tree for the terminal,
// or as a Mermaid or DOT graph. Each node is drawn once, so the output grows as the prelude
// does, and an author's names stay text in all three.
package drawing

import (
	"slices"
	"strings"

	"github.com/ptcc-dev/ptcc/artifact"
	"github.com/ptcc-dev/ptcc/compiler/callgraph"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/reachability"
)

type kind uint8

const (
	export kind = iota
	helper
	tool
)

// dynamicCall is the name of the one node that stands for every tool/call with no literal target.
const dynamicCall = "tool/call (dynamic)"

type node struct {
	kind   kind
	name   string
	effect artifact.Effect // of an export
}

// label is the name, and the effect if it is known.
func (n node) label() string {
	if n.effect == artifact.Read || n.effect == artifact.Write {
		return n.name + " [" + string(n.effect) + "]"
	}
	return n.name
}

// A Drawing is a graph of definitions and tools, and the part of it to show.
type Drawing struct {
	nodes []node // the prelude's definitions at their own indexes, then the tools
	edges *reachability.Graph
	tools map[string]int
	roots []int
	keep  func(node int) bool
}

// New returns a drawing of all the exports.
func New(p *callgraph.Prelude) *Drawing {
	d := &Drawing{
		nodes: make([]node, len(p.Definitions)), edges: reachability.NewGraph(len(p.Definitions)),
		tools: map[string]int{}, keep: func(int) bool { return true },
	}
	var targets []int
	for i, definition := range p.Definitions {
		d.nodes[i] = node{kind: helper, name: definition.Ref}
		if definition.Export != nil {
			d.nodes[i].kind, d.nodes[i].effect = export, definition.Export.Effect
			d.roots = append(d.roots, i)
		}
		targets = append(targets[:0], p.Calls.Callees(i)...)
		for _, id := range definition.Needs {
			targets = append(targets, d.tool(id))
		}
		if definition.Dynamic > 0 {
			targets = append(targets, d.tool(dynamicCall))
		}
		d.edges.Add(targets)
	}
	for range d.tools {
		d.edges.Add(nil)
	}
	return d
}

func (d *Drawing) tool(name string) int {
	index, known := d.tools[name]
	if !known {
		index = len(d.nodes)
		d.tools[name] = index
		d.nodes = append(d.nodes, node{kind: tool, name: name})
	}
	return index
}

// From narrows the drawing to what one definition reaches.
func (d *Drawing) From(definition int) { d.roots = []int{definition} }

// To narrows the drawing to the paths that end at a tool, and reports whether the prelude has it.
// The tool is named by its id, as a host names it, or as a program does.
func (d *Drawing) To(name string) bool {
	spellings := []string{name, ir.ToolPrefix + name, ir.UpstreamPrefix + name, ir.ToolPrefix + strings.TrimPrefix(name, "tool/")}
	if name == ir.ToolCall || name == "tool/"+ir.ToolCall {
		spellings = []string{dynamicCall}
	}
	for _, id := range spellings {
		if target, found := d.tools[id]; found {
			d.keep = d.edges.Reverse().Search([]int{target}, nil).Reached
			d.roots = slices.DeleteFunc(d.roots, func(root int) bool { return !d.keep(root) })
			return true
		}
	}
	return false
}

// IsEmpty reports whether there is nothing to draw.
func (d *Drawing) IsEmpty() bool { return len(d.roots) == 0 }

// ToolNames returns the tools' names as a host gives them.
func (d *Drawing) ToolNames() (names []string) {
	for _, n := range d.nodes {
		if _, name, isID := strings.Cut(n.name, ":"); n.kind == tool && isID {
			names = append(names, name)
		}
	}
	return names
}

// shown returns the nodes to draw, in order.
func (d *Drawing) shown() []int {
	return slices.Sorted(slices.Values(d.edges.Search(d.roots, d.keep).Nodes()))
}

// targets returns the shown nodes that a shown node leads to.
func (d *Drawing) targets(from int) []int {
	return slices.DeleteFunc(slices.Clone(d.edges.Callees(from)), func(to int) bool { return !d.keep(to) })
}

// MayBeUpstream reports whether a name given to To is spelt as an upstream tool's.
func MayBeUpstream(name string) bool {
	return strings.Contains(name, "/") && !strings.HasPrefix(name, "tool/")
}
