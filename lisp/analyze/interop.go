package analyze

import (
	"strings"

	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
)

// Java's methods, statics and constructors are builtins named .method, Class/member and
// Class., so the forms here only respell a call.

// memberCall respells (. receiver member args...), where member may be a list that holds the args.
func (a *Analyzer) memberCall(form, receiver, member *syntax.Node, args []syntax.Node) (syntax.Node, bool) {
	call := syntax.Node{Kind: syntax.List, Pos: member.Pos, Start: member.Start, End: member.End}
	if member.Kind == syntax.List && len(member.Items) > 0 && len(args) == 0 {
		member, args = &member.Items[0], member.Items[1:]
	}
	if member.Kind != syntax.Symbol {
		a.misused(form, member, "needs the name of a method, not "+describe(member))
		return call, false
	}
	call.Items = append(a.newForms(len(args) + 2)[:0], *member)
	if a.isClass(receiver) {
		call.Items[0].Text = receiver.Text + "/" + member.Text
	} else {
		call.Items[0].Text = "." + member.Text
		call.Items = append(call.Items, *receiver)
	}
	call.Items = append(call.Items, args...)
	return call, true
}

func (a *Analyzer) isClass(n *syntax.Node) bool {
	if n.Kind != syntax.Symbol || isQualified(n.Text) || a.locals.find(n.Text) != nil {
		return false
	}
	simple := n.Text[strings.LastIndexByte(n.Text, '.')+1:]
	return !a.isGlobal(n.Text) && simple != "" && 'A' <= simple[0] && simple[0] <= 'Z'
}

func (a *Analyzer) dot(n *syntax.Node, _ position) ir.Node {
	if len(n.Items) < 3 {
		return a.misused(n, n, "needs a value and a method")
	}
	call, ok := a.memberCall(n, &n.Items[1], &n.Items[2], n.Items[3:])
	if !ok {
		return ir.Node{}
	}
	return a.expr(&call, notTail)
}

func (a *Analyzer) dotDot(n *syntax.Node, _ position) ir.Node {
	if len(n.Items) < 3 {
		return a.misused(n, n, "needs a value and a method")
	}
	call, ok := n.Items[1], true
	for i := 2; i < len(n.Items); i++ {
		if call, ok = a.memberCall(n, &call, &n.Items[i], nil); !ok {
			return ir.Node{}
		}
	}
	return a.expr(&call, notTail)
}

func (a *Analyzer) newForm(n *syntax.Node, _ position) ir.Node {
	if len(n.Items) < 2 || n.Items[1].Kind != syntax.Symbol {
		return a.misused(n, n, "needs the name of a class")
	}
	call := *n
	call.Items = append(a.newForms(len(n.Items) - 1)[:0], n.Items[1:]...)
	call.Items[0].Text += "."
	return a.expr(&call, notTail)
}

// throw is fail, since nothing can catch. There are no exception values, so one that is
// made on the spot becomes data.
func (a *Analyzer) throw(n *syntax.Node, _ position) ir.Node {
	if len(n.Items) != 2 {
		return a.misused(n, n, "takes one value")
	}
	return a.callBuiltin(builtinFail, n.Pos, a.exception(&n.Items[1]))
}

func (a *Analyzer) exception(n *syntax.Node) ir.Node {
	if n.Kind != syntax.List || len(n.Items) == 0 || n.Items[0].Kind != syntax.Symbol || a.locals.find(n.Items[0].Text) != nil {
		return a.expr(n, notTail)
	}
	name, args := n.Items[0].Text, n.Items[1:]
	switch {
	case a.isGlobal(name):
	case name == "ex-info" && len(args) == 2:
		return a.node(ir.Map, n.Pos, ir.Node{Op: ir.Keyword, Text: "message"}, a.expr(&args[0], notTail),
			ir.Node{Op: ir.Keyword, Text: "data"}, a.expr(&args[1], notTail))
	case len(args) == 1 && (strings.HasSuffix(name, "Exception.") || strings.HasSuffix(name, "Error.")):
		return a.expr(&args[0], notTail)
	}
	return a.expr(n, notTail)
}
