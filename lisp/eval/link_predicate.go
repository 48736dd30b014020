package eval

import (
	"cmp"

	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// orders is the set of results of a comparison that make it true.
type orders uint8

const (
	less orders = 1 << iota
	same
	greater
)

func (o orders) hold(order int) bool { return o>>uint(order+1)&1 != 0 }

// predicate links a call that gives a boolean so that no value is made of it.
// It returns nil if n is no such call, and otherwise whether it is a leaf.
func (l *linker) predicate(n *ir.Node) (condition test, leaf bool) {
	b := l.callee(n)
	switch {
	case b == nil:
		return nil, false
	case len(n.Kids) == 2 && b.Name == "not":
		operand := l.test(&n.Kids[1])
		return func(f *frame) bool { return !operand(f) }, false
	case len(n.Kids) == 2 && (b.Name == "nil?" || b.Name == "some?"):
		operand, wanted := l.expr(&n.Kids[1], borrowing), b.Name == "nil?"
		run := operand.code()
		return func(f *frame) bool { return run(f).IsNil() == wanted }, operand.leaf
	case len(n.Kids) == 2:
		wanted := signOrders(b.Name)
		if wanted == 0 {
			return nil, false
		}
		operand, at := l.expr(&n.Kids[1], plainly), l.site(n)
		run := operand.code()
		return func(f *frame) bool {
			v := run(f)
			if x, ok := v.AsInt(); ok {
				return wanted.hold(cmp.Compare(x, 0))
			}
			return f.general(b, at, v).Truthy()
		}, operand.leaf
	case len(n.Kids) == 3 && b.Name == "contains?":
		node := l.binary(b, n)
		return func(f *frame) bool {
			coll, key := node.left(f), node.right(f)
			if kind := coll.Kind(); kind == value.KindMap || kind == value.KindSet {
				return f.t.context.Find(coll, key, value.Reading).Found
			}
			return node.general(f, coll, key).Truthy()
		}, node.leaf()
	case len(n.Kids) == 3 && comparisonOrders(b.Name) != 0:
		node := l.binary(b, n)
		return comparison(node, comparisonOrders(b.Name)), node.leaf()
	}
	return nil, false
}

func signOrders(name string) orders {
	switch name {
	case "zero?":
		return same
	case "pos?":
		return greater
	case "neg?":
		return less
	}
	return 0
}

func comparisonOrders(name string) orders {
	switch name {
	case "<":
		return less
	case "<=":
		return less | same
	case "=":
		return same
	case "not=":
		return less | greater
	case ">=":
		return greater | same
	case ">":
		return greater
	}
	return 0
}

// shortText is the length below which comparing a string is no work worth a look at the clock.
const shortText = 1 << 8

func comparison(n *binary, wanted orders) test {
	isEquality := wanted == same || wanted == less|greater
	holds := func(f *frame, a, b value.Value) bool {
		if isEquality {
			f.t.context.Step() // they may be long
			return f.t.context.Equal(a, b) == (wanted == same)
		}
		if a.IsNumber() && b.IsNumber() {
			order, ordered := value.CompareNumbers(a, b)
			return ordered && wanted.hold(order)
		}
		return n.general(f, a, b).Truthy()
	}
	if y, ok := n.rightExpr.constant.AsString(); ok && isEquality && len(y) < shortText {
		return func(f *frame) bool {
			x, ok := n.left(f).AsString()
			return (ok && x == y) == (wanted == same)
		}
	}
	operands, ok := n.counters()
	if y, isInt := n.rightExpr.constant.AsInt(); isInt && !ok {
		return func(f *frame) bool {
			a := n.left(f)
			if x, ok := a.AsInt(); ok {
				return wanted.hold(cmp.Compare(x, y))
			}
			return holds(f, a, value.Int(y))
		}
	}
	anyOperands := func(f *frame) bool {
		a, b := n.left(f), n.right(f)
		if x, y, ok := ints(a, b); ok {
			return wanted.hold(cmp.Compare(x, y))
		}
		return holds(f, a, b)
	}
	if !ok {
		return anyOperands
	}
	return func(f *frame) bool {
		if x, y, isInt := operands.ints(f.slots); isInt {
			return wanted.hold(cmp.Compare(x, y))
		}
		return anyOperands(f)
	}
}
