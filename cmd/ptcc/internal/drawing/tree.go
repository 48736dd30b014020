package drawing

import (
	"strings"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/terminal"
)

// deepestBranch is where a tree breaks off and goes on as one of its own, or a long
// chain would need room for its indentation as the square of its length.
const deepestBranch = 16

type state uint8

const (
	unseen  state = iota
	waiting       // has a tree of its own, further down
	drawn
)

type tree struct {
	*Drawing
	out    *terminal.Stream
	text   strings.Builder
	states []state
	later  []int // branches that broke off
}

// Tree returns a tree for each root, painted for out. What a definition calls is listed only once.
func (d *Drawing) Tree(out *terminal.Stream) string {
	t := tree{Drawing: d, out: out, states: make([]state, len(d.nodes))}
	for _, root := range d.roots {
		t.states[root] = waiting
	}
	for _, root := range d.roots {
		t.line("", root, "")
		t.branches(root, "", 1)
		for i := 0; i < len(t.later); i++ {
			t.line("", t.later[i], "continued")
			t.branches(t.later[i], "", 1)
		}
		t.later = t.later[:0]
	}
	return t.text.String()
}

func (t *tree) branches(from int, indent string, depth int) {
	t.states[from] = drawn
	targets := t.targets(from)
	for i, to := range targets {
		fork, below := "├── ", "│   "
		if i == len(targets)-1 {
			fork, below = "└── ", "    "
		}
		if t.states[to] == unseen && depth == deepestBranch && !t.isLeaf(to) {
			t.states[to] = waiting
			t.later = append(t.later, to)
		}
		switch {
		case t.isLeaf(to):
			t.line(indent+fork, to, "")
		case t.states[to] == drawn:
			t.line(indent+fork, to, "see above")
		case t.states[to] == waiting:
			t.line(indent+fork, to, "see below")
		default:
			t.line(indent+fork, to, "")
			t.branches(to, indent+below, depth+1)
		}
	}
}

func (t *tree) isLeaf(index int) bool { return len(t.edges.Callees(index)) == 0 }

func (t *tree) line(indent string, index int, note string) {
	label := terminal.SafeLine(t.nodes[index].label())
	switch t.nodes[index].kind {
	case export:
		label = t.out.Paint(terminal.Bold, label)
	case tool:
		label = t.out.Paint(terminal.Yellow, label)
	case helper:
		label += t.out.Paint(terminal.Dim, " (private)")
	}
	if note != "" {
		label += t.out.Paint(terminal.Dim, " ("+note+")")
	}
	t.text.WriteString(indent + label + "\n")
}
