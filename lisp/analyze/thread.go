package analyze

import (
	"strings"

	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
)

// heldKind marks a form that the analyzer made to stand for a temporary. Its binding
// number is in Start, and in End so that it spans no text.
const heldKind syntax.Kind = 255

func heldForm(local ir.Node) syntax.Node {
	return syntax.Node{Kind: heldKind, Pos: local.Pos, Start: int32(local.Int), End: int32(local.Int)}
}

// newForms returns room for n forms, which lasts until the definition is done.
func (a *Analyzer) newForms(n int) []syntax.Node {
	if cap(a.scratch)-len(a.scratch) < n {
		a.scratch = make([]syntax.Node, 0, max(n, 2*cap(a.scratch), 8))
	}
	start := len(a.scratch)
	a.scratch = a.scratch[:start+n]
	return a.scratch[start:]
}

// threaded returns the call that a step makes with value as its first or its last argument.
func (a *Analyzer) threaded(step, value *syntax.Node, last bool) syntax.Node {
	items := a.newForms(max(len(step.Items), 1) + 1)
	switch {
	case step.Kind != syntax.List || len(step.Items) == 0:
		items = append(items[:0], *step, *value)
	case last:
		items[copy(items, step.Items)] = *value
	default:
		items[0], items[1] = step.Items[0], *value
		copy(items[2:], step.Items[1:])
	}
	return syntax.Node{Kind: syntax.List, Pos: step.Pos, Start: step.Start, End: step.End, Items: items}
}

func threadsLast(n *syntax.Node) bool { return strings.HasSuffix(n.Items[0].Text, ">>") }

// thread analyses -> and ->>.
func (a *Analyzer) thread(n *syntax.Node, at position) ir.Node {
	if len(n.Items) < 2 {
		return a.misused(n, n, "needs a value")
	}
	form, last := a.newForms(1), threadsLast(n)
	form[0] = n.Items[1]
	for i := 2; i < len(n.Items); i++ {
		form[0] = a.threaded(&n.Items[i], &form[0], last)
	}
	return a.expr(&form[0], at)
}

// step analyses a step on the value of a Local.
func (a *Analyzer) step(step *syntax.Node, local ir.Node, last bool, at position) ir.Node {
	form, value := a.newForms(1), heldForm(local)
	form[0] = a.threaded(step, &value, last)
	return a.expr(&form[0], at)
}

// someThread analyses some-> and some->>.
func (a *Analyzer) someThread(n *syntax.Node, at position) ir.Node {
	if len(n.Items) < 2 {
		return a.misused(n, n, "needs a value")
	}
	b := a.open()
	value := a.expr(&n.Items[1], notTail)
	for i := 2; i < len(n.Items); i++ {
		held, step := a.hold(value), &n.Items[i]
		next := a.step(step, held, threadsLast(n), at && i == len(n.Items)-1)
		value = a.node(ir.If, step.Pos, a.callBuiltin(builtinIsNil, step.Pos, held), ir.Node{}, next)
	}
	return a.close(b, ir.Let, n.Pos, value)
}

// condThread analyses cond-> and cond->>.
func (a *Analyzer) condThread(n *syntax.Node, at position) ir.Node {
	if len(n.Items)%2 != 0 {
		return a.misused(n, n, "needs a value, then a step for each test")
	}
	b := a.open()
	value := a.expr(&n.Items[1], notTail)
	for i := 2; i < len(n.Items); i += 2 {
		held := a.hold(value)
		test := a.expr(&n.Items[i], notTail)
		value = a.node(ir.If, n.Items[i].Pos, test, a.step(&n.Items[i+1], held, threadsLast(n), at && i == len(n.Items)-2), held)
	}
	return a.close(b, ir.Let, n.Pos, value)
}

func (a *Analyzer) asThread(n *syntax.Node, at position) ir.Node {
	if len(n.Items) < 3 {
		return a.misused(n, n, "needs a value and a name")
	}
	b := a.open()
	value := a.expr(&n.Items[1], notTail)
	for i := 3; i < len(n.Items); i++ {
		a.bindAgain(&n.Items[2], a.hold(value))
		value = a.expr(&n.Items[i], at && i == len(n.Items)-1)
	}
	return a.close(b, ir.Let, n.Pos, value)
}

func (a *Analyzer) doto(n *syntax.Node, _ position) ir.Node {
	if len(n.Items) < 2 {
		return a.misused(n, n, "needs a value")
	}
	outer := a.open()
	made, rest := a.setUpFormat(a.expr(&n.Items[1], notTail), n.Items[2:])
	if len(rest) == 0 {
		return a.close(outer, ir.Let, n.Pos, made)
	}
	held := a.hold(made)
	steps := a.open()
	for i := range rest {
		a.push(a.step(&rest[i], held, false, notTail))
	}
	return a.close(outer, ir.Let, n.Pos, a.close(steps, ir.Do, n.Pos, held))
}
