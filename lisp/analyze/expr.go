package analyze

import (
	"fmt"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
)

// A position says whether a form gives the value of the nearest loop or fn, and so may recur.
type position bool

const (
	notTail position = false
	tail    position = true
)

func (a *Analyzer) expr(n *syntax.Node, at position) ir.Node {
	switch n.Kind {
	case syntax.Symbol:
		return a.symbol(n)
	case syntax.Keyword:
		return ir.Node{Op: ir.Keyword, Pos: n.Pos, Text: n.Text}
	case heldKind:
		return ir.Node{Op: ir.Local, Pos: n.Pos, Int: int64(n.Start)}
	}
	if n.Kind < syntax.List {
		return a.atom(n)
	}
	if !a.descend(n.Pos) {
		return ir.Node{}
	}
	var result ir.Node
	switch n.Kind {
	case syntax.List:
		result = a.list(n, at)
	case syntax.ShortFn:
		result = a.shortFn(n)
	case syntax.Quote:
		result = a.quoted(&n.Items[0])
	case syntax.VarQuote:
		result = a.varQuote(&n.Items[0])
	default:
		result = a.collection(n, a.exprs(n.Items, notTail))
	}
	a.depth--
	return result
}

// exprs analyses forms in turn, of which only the last may be in tail position.
func (a *Analyzer) exprs(forms []syntax.Node, last position) []ir.Node {
	kids := a.slab.cut(len(forms))
	for i := range forms {
		kids[i] = a.expr(&forms[i], last && i == len(forms)-1)
	}
	return kids
}

// body analyses the forms of an implicit do.
func (a *Analyzer) body(forms []syntax.Node, at position) ir.Node {
	switch len(forms) {
	case 0:
		return ir.Node{}
	case 1:
		return a.expr(&forms[0], at)
	}
	return ir.Node{Op: ir.Do, Pos: forms[0].Pos, Kids: a.exprs(forms, at)}
}

func (a *Analyzer) list(n *syntax.Node, at position) ir.Node {
	if len(n.Items) == 0 {
		return ir.Node{Op: ir.Vector, Pos: n.Pos}
	}
	head := &n.Items[0]
	if head.Kind != syntax.Symbol {
		a.checkCallable(n)
		return a.call(n, a.expr(head, notTail))
	}
	if l := a.locals.find(head.Text); l != nil {
		return a.call(n, a.useLocal(l, head.Pos))
	}
	target, found := a.global(head.Text)
	if !found || target.Op == ir.Builtin {
		if analyse := specialForm(head.Text); analyse != nil {
			return analyse(a, n, at)
		}
	}
	if !found {
		if a.refuseForm(head) {
			return ir.Node{}
		}
		return a.call(n, a.awaitDef(head))
	}
	a.checkArity(n, &target)
	if target.Op == ir.Builtin && len(n.Items) > 1 && takesRef(target.Name) {
		b := a.open()
		a.push(target.node(head.Pos))
		last := a.refArgument(&n.Items[1])
		for i := 2; i < len(n.Items); i++ {
			a.push(last)
			last = a.expr(&n.Items[i], notTail)
		}
		return a.close(b, ir.Call, n.Pos, last)
	}
	return a.call(n, target.node(head.Pos))
}

// call applies callee to the arguments of the list n.
func (a *Analyzer) call(n *syntax.Node, callee ir.Node) ir.Node {
	kids := a.slab.cut(len(n.Items))
	kids[0] = callee
	for i := 1; i < len(kids); i++ {
		kids[i] = a.expr(&n.Items[i], notTail)
	}
	return ir.Node{Op: ir.Call, Pos: n.Pos, Kids: kids}
}

func (a *Analyzer) checkCallable(n *syntax.Node) {
	switch head := &n.Items[0]; {
	case head.Kind == syntax.Keyword:
		if given := len(n.Items) - 1; given < 1 || given > 2 {
			name := ":" + head.Text
			a.reportArity(n, name, &Target{MinArgs: 1, MaxArgs: 2, Usage: fmt.Sprintf("(%s map) or (%[1]s map default)", name)})
		}
	case head.Kind < syntax.Keyword:
		a.invalid(head, "%s cannot be called", describe(head)).
			Hintf("a list is a call, so it starts with a function; write data as a vector, [1 2 3]")
	}
}

func (a *Analyzer) checkArity(n *syntax.Node, target *Target) {
	if given := len(n.Items) - 1; given < target.MinArgs || target.MaxArgs != unbounded && given > target.MaxArgs {
		a.reportArity(n, n.Items[0].Text, target)
	}
}

func (a *Analyzer) reportArity(n *syntax.Node, name string, target *Target) {
	var takes string
	switch {
	case target.MaxArgs == unbounded:
		takes = "at least " + count(target.MinArgs, "argument")
	case target.MaxArgs == target.MinArgs:
		takes = count(target.MinArgs, "argument")
	case target.MaxArgs == target.MinArgs+1:
		takes = fmt.Sprintf("%d or %d arguments", target.MinArgs, target.MaxArgs)
	default:
		takes = fmt.Sprintf("%d to %d arguments", target.MinArgs, target.MaxArgs)
	}
	fault := diag.Errorf(diag.ArityMismatch, "%s takes %s, but is given %d", name, takes, len(n.Items)-1)
	if target.Usage != "" {
		fault.Hintf("write %s", target.Usage)
	}
	a.report(fault.At(n.Pos, n.End-n.Start))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
