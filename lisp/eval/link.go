package eval

import (
	"strings"

	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

type (
	code func(*frame) value.Value
	test func(*frame) bool
)

// A use says what will become of an expression's value, and so whether it may be owned.
type use uint8

const (
	plainly   use = iota // it may be kept or read again: it must be frozen
	owning               // its one reference is handed on
	borrowing            // it is only looked into, before anything else runs
)

// freezes reports whether a value that a local holds must be frozen for this use.
func (u use) freezes(lastRead bool) bool { return u == plainly || u == owning && !lastRead }

// An expr is a linked expression. Constants and locals get a closure only if one is needed.
type expr struct {
	run        code
	constant   value.Value
	isConstant bool
	isLocal    bool // slot holds it, and freeze says whether to freeze it
	freeze     bool
	isCaptured bool // slot is its place in the closure
	// leaf says that it calls no function of the program, so
	// what was computed before it need not be kept in a slot.
	leaf bool
	// hashings is how many levels of maps and sets a constant has.
	hashings uint8
	slot     int
}

func constantExpr(v value.Value) expr { return expr{constant: v, isConstant: true, leaf: true} }

func (e expr) code() code {
	switch slot, constant := e.slot, e.constant; {
	case e.isConstant:
		return func(*frame) value.Value { return constant }
	case e.isCaptured:
		return func(f *frame) value.Value { return f.closure.captured[slot] }
	case e.isLocal && e.freeze:
		return func(f *frame) value.Value { return f.slots[slot].Freeze() }
	case e.isLocal:
		return func(f *frame) value.Value { return f.slots[slot] }
	}
	return e.run
}

// A linker links one definition. It takes every tree from the last thing that runs to the
// first, so on reaching a local it already knows whether anything reads that local later.
type linker struct {
	unit      *unit
	variables *Variables // nil in a prelude, whose code serves many sessions
	plain     bool
	bindings  []binding
	fn        *scope
	top       scope
	literals  *value.Context
	code      *value.Code // of the outermost fn around the node being linked, in a program
	captures  int
	calls     int // how many expressions so far are not leaves
}

func newLinker(d *ir.Definition, variables *Variables, plain bool) *linker {
	l := &linker{unit: &unit{d.Ref}, variables: variables, plain: plain, bindings: make([]binding, d.Bindings)}
	l.fn = &l.top
	if l.isProgram() {
		detach(&d.Body)
	}
	l.markEdited(&d.Body)
	return l
}

// isProgram reports whether the code belongs to one session, whose live memory it is if it is kept.
func (l *linker) isProgram() bool { return l.variables != nil }

// detach copies the texts of a tree, so that one which is kept does not keep the whole source.
func detach(n *ir.Node) {
	if n.Op != ir.Builtin {
		n.Text = strings.Clone(n.Text)
	}
	for i := range n.Kids {
		detach(&n.Kids[i])
	}
}

// linkedBytes is about how much memory the code of a tree takes.
func linkedBytes(n *ir.Node) int {
	const nodeBytes = 64
	bytes := nodeBytes + len(n.Text)
	for i := range n.Kids {
		bytes += linkedBytes(&n.Kids[i])
	}
	return bytes
}

func (l *linker) site(n *ir.Node) *site { return &site{l.unit, n.Pos, l.fn.nesting + callWeight} }

// topLevel links a program. Each form is the site of faults that have no nearer one.
func (l *linker) topLevel(n *ir.Node) Program {
	forms := []ir.Node{*n}
	if n.Op == ir.Do {
		forms = n.Kids
	}
	type step struct {
		site site
		run  code
	}
	steps := make([]step, len(forms))
	for i := len(forms) - 1; i >= 0; i-- {
		steps[i] = step{site{unit: l.unit, pos: firstPos(&forms[i])}, l.expr(&forms[i], plainly).code()}
	}
	body := func(f *frame) (result value.Value) {
		for i := range steps {
			f.site = &steps[i].site
			f.t.context.Step()
			clear(f.slots)
			result = steps[i].run(f)
		}
		return result
	}
	return Program{l.unit, clause{slots: l.fn.slots, body: body}, &steps[len(steps)-1].site}
}

func firstPos(n *ir.Node) diag.Pos {
	for n.Pos.Line == 0 && len(n.Kids) > 0 {
		n = &n.Kids[0]
	}
	return n.Pos
}

func (l *linker) expr(n *ir.Node, u use) expr {
	if l.plain {
		u = plainly
	}
	l.fn.nesting++
	e := l.dispatch(n, u)
	if l.fn.nesting--; !e.leaf {
		l.calls++
	}
	return e
}

func (l *linker) dispatch(n *ir.Node, u use) expr {
	switch n.Op {
	case ir.Local:
		return l.local(n, u)
	case ir.Call:
		return l.call(n, u)
	case ir.Builtin:
		b, _ := builtin.Lookup(n.Text)
		return constantExpr(b.Value)
	case ir.Ref, ir.Var, ir.Data, ir.Tool:
		return l.global(n)
	case ir.Def:
		return l.def(n)
	case ir.Vector, ir.Map, ir.Set:
		return l.collection(n, u)
	case ir.Fn:
		return l.closure(n)
	case ir.For:
		return l.comprehension(n)
	case ir.If, ir.Do, ir.Or, ir.And, ir.Let, ir.LetFn, ir.Loop, ir.Recur:
		if u == borrowing {
			u = owning
		}
		before := l.calls
		run := l.control(n, u)
		return expr{run: run, leaf: l.calls == before && (n.Op == ir.If || n.Op == ir.Or || n.Op == ir.And)}
	}
	return l.atom(n)
}

// exprs links nodes that run in order.
func (l *linker) exprs(nodes []ir.Node, u use) []expr {
	linked := make([]expr, len(nodes))
	for i := len(nodes) - 1; i >= 0; i-- {
		linked[i] = l.expr(&nodes[i], u)
	}
	return linked
}

func codes(exprs []expr) []code {
	all := make([]code, len(exprs))
	for i, e := range exprs {
		all[i] = e.code()
	}
	return all
}

// fail ends the run with a fault at s.
func (f *frame) fail(s *site, fault *diag.Diagnostic) {
	f.t.push(0, s)
	panic(fault)
}
