package analyze

import (
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
)

// The forms here wrap their arguments in one builtin, or in nothing.

func (a *Analyzer) comment(n *syntax.Node, _ position) ir.Node { return ir.Node{Pos: n.Pos} }

func (a *Analyzer) assert(n *syntax.Node, _ position) ir.Node {
	if len(n.Items) != 2 && len(n.Items) != 3 {
		return a.misused(n, n, "takes a test and perhaps a message")
	}
	test := &n.Items[1]
	holds := a.expr(test, notTail)
	message := ir.Node{Op: ir.String, Pos: n.Pos, Text: "the test does not hold"}
	switch {
	case len(n.Items) == 3:
		message = a.expr(&n.Items[2], notTail)
	case test.Kind == syntax.Symbol:
		message.Text = test.Text
	case test.Kind == syntax.List && len(test.Items) > 0 && test.Items[0].Kind == syntax.Symbol:
		message.Text = "(" + test.Items[0].Text + " ...)"
	}
	return a.node(ir.If, n.Pos, holds, ir.Node{}, a.callBuiltin(builtinAssertFailed, n.Pos, message))
}

func (a *Analyzer) lazySeq(n *syntax.Node, _ position) ir.Node {
	return a.callBuiltin(builtinConcat, n.Pos, a.body(n.Items[1:], notTail))
}

func (a *Analyzer) lazyCat(n *syntax.Node, _ position) ir.Node {
	return a.callBuiltin(builtinConcat, n.Pos, a.exprs(n.Items[1:], notTail)...)
}

func (a *Analyzer) time(n *syntax.Node, _ position) ir.Node {
	if len(n.Items) != 2 {
		return a.misused(n, n, "takes one expression")
	}
	return a.expr(&n.Items[1], notTail)
}

func (a *Analyzer) withOutStr(n *syntax.Node, _ position) ir.Node {
	clause := a.node(ir.Clause, n.Pos, a.body(n.Items[1:], notTail))
	return a.callBuiltin(builtinCapturePrints, n.Pos, a.node(ir.Fn, n.Pos, clause))
}
