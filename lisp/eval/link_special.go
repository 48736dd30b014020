package eval

import (
	"math"
	"slices"

	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// specialCall links the calls that programs make most without a frame for their arguments.
// Each handles only the commonest operands itself, and hands all others to the builtin.
func (l *linker) specialCall(b *builtin.Builtin, n *ir.Node, u use) (expr, bool) {
	if condition, leaf := l.predicate(n); condition != nil {
		return expr{leaf: leaf, run: func(f *frame) value.Value { return value.Bool(condition(f)) }}, true
	}
	switch args := n.Kids[1:]; {
	case isItem(n):
		return l.item(b, n, u), true
	case b.Name == "assoc" && len(args)%2 == 1:
		return l.assoc(b, n, u), true
	case b.Name == "conj" && len(args) == 2:
		return l.conj(b, n, u), true
	case len(args) == 1 && (b.Name == "inc" || b.Name == "dec"):
		return l.step(b, n), true
	case b.Name == "get-in" && args[1].Op == ir.Vector:
		return expr{run: l.pathCall(b, builtin.GetIn, args[1].Kids, n, u)}, true
	case len(args) == 1 && (b.Name == "count" || b.Name == "first") && l.isKeysOrVals(&args[0]):
		return l.ofKeysOrVals(b, n), true
	case len(args) == 1:
		return l.unaryCall(b, n, u)
	case b.Name == "select-keys" && areKeywords(&args[1]):
		return l.selectKeys(b, n), true
	case len(args) == 2 && args[0].Op == ir.Fn:
		return l.overItems(b, n)
	case len(args) == 2:
		return l.binaryCall(b, n)
	case len(args) == 0:
	case b.Name == "get" && isSimple(&args[2]):
		return l.getOr(n), true
	case chains(b.Name) && !slices.ContainsFunc(args[2:], func(arg ir.Node) bool { return !isSimple(&arg) }) && len(args) < 8:
		last := len(n.Kids) - 1
		inner := ir.Node{Op: ir.Call, Pos: n.Pos, Kids: n.Kids[:last]}
		return l.binaryCall(b, &ir.Node{Op: ir.Call, Pos: n.Pos, Kids: []ir.Node{n.Kids[0], inner, n.Kids[last]}})
	case b.Name == "merge-with" && isSimple(&args[0]):
		maps := codes(l.operands(args[1:], owning, plainly))
		operands := append([]code{l.expr(&args[0], plainly).code()}, maps...)
		return expr{run: nativeCall(b, builtin.MergeWith, operands, l.site(n), u)}, true
	case b.Name == "reduce":
		return expr{run: l.reduce(b, n, u)}, true
	case b.Name == "update":
		return expr{run: l.pathCall(b, builtin.UpdateIn, args[1:2], n, u)}, true
	case b.Name == "update-in" && args[1].Op == ir.Vector:
		return expr{run: l.pathCall(b, builtin.UpdateIn, args[1].Kids, n, u)}, true
	case b.Name == "assoc-in" && args[1].Op == ir.Vector:
		return expr{run: l.pathCall(b, builtin.AssocIn, args[1].Kids, n, u)}, true
	}
	return expr{}, false
}

// chains reports whether (f a b c) is (f (f a b) c).
func chains(name string) bool {
	return name == "+" || name == "-" || name == "*" || name == "/" || name == "min" || name == "max"
}

// isSimple reports whether n has no effect and cannot fail, so that it does not matter when it runs.
func isSimple(n *ir.Node) bool {
	for isField(n) {
		n = &n.Kids[1]
	}
	return n.Op == ir.Local || n.Op == ir.Builtin || n.Op <= ir.Set && len(n.Kids) == 0
}

func (l *linker) getOr(n *ir.Node) expr {
	fallback := l.expr(&n.Kids[3], plainly).code()
	node := l.binary(nil, &ir.Node{Op: ir.Call, Kids: n.Kids[:3]})
	return expr{leaf: node.leaf(), run: func(f *frame) value.Value {
		if found, ok := f.t.context.Get(node.left(f), node.right(f)); ok {
			return found
		}
		return fallback(f)
	}}
}

func (l *linker) unaryCall(b *builtin.Builtin, n *ir.Node, u use) (expr, bool) {
	var quick func(value.Value) (value.Value, bool)
	switch b.Name {
	case "count":
		return l.count(b, n), true
	case "abs", "Math/abs":
		quick = func(v value.Value) (value.Value, bool) {
			x, ok := v.AsFloat()
			return value.Float(math.Abs(x)), ok
		}
	case "peek":
		quick = func(v value.Value) (value.Value, bool) { return item(v, int64(v.Len())-1) }
	case "val":
		quick = func(v value.Value) (value.Value, bool) {
			found, ok := item(v, 1)
			return found, ok && v.Len() == 2
		}
	case "first":
		quick = func(v value.Value) (value.Value, bool) { return item(v, 0) }
	case "second":
		quick = func(v value.Value) (value.Value, bool) { return item(v, 1) }
	case "ptc.core/as-map", "ptc.core/as-seq":
		return l.patternValue(b, n, u), true
	default:
		return expr{}, false
	}
	operand, at := l.expr(&n.Kids[1], borrowing), l.site(n)
	run := operand.code()
	return expr{leaf: operand.leaf, run: func(f *frame) value.Value {
		v := run(f)
		if result, ok := quick(v); ok {
			return result
		}
		return f.general(b, at, v)
	}}, true
}

// patternValue hands on what a pattern takes apart, unless it must first be converted or refused.
func (l *linker) patternValue(b *builtin.Builtin, n *ir.Node, u use) expr {
	operand, at, wantsVector := l.expr(&n.Kids[1], min(u, owning)), l.site(n), b.Name == "ptc.core/as-seq"
	run, slot, isMoved := operand.code(), operand.slot, operand.isLocal && !operand.freeze
	return expr{leaf: operand.leaf, run: func(f *frame) (v value.Value) {
		if isMoved {
			v = f.slots[slot]
		} else {
			v = run(f)
		}
		if v.IsVector() == wantsVector {
			return v
		}
		return f.general(b, at, v)
	}}
}

func (l *linker) count(b *builtin.Builtin, n *ir.Node) expr {
	operand, at := l.expr(&n.Kids[1], borrowing), l.site(n)
	run := operand.code()
	return expr{leaf: operand.leaf, run: func(f *frame) value.Value {
		v := run(f)
		if _, isText := v.AsString(); isText {
			return value.Int(f.t.context.CharacterCount(v))
		}
		if size := v.Len(); size > 0 {
			return value.Int(size)
		}
		return f.general(b, at, v)
	}}
}

func (l *linker) isKeysOrVals(n *ir.Node) bool {
	b := l.callee(n)
	return b != nil && (b.Name == "keys" || b.Name == "vals")
}

// ofKeysOrVals links (count (keys m)), (first (vals m)) and their like, which need no list of a map.
func (l *linker) ofKeysOrVals(b *builtin.Builtin, n *ir.Node) expr {
	inner := &n.Kids[1]
	list, operand, at := l.callee(inner), l.expr(&inner.Kids[1], borrowing).code(), l.site(inner)
	counts, side := b.Name == "count", 0
	if list.Name == "vals" {
		side = 1
	}
	return expr{run: func(f *frame) value.Value {
		switch m := operand(f); {
		case m.Kind() != value.KindMap || m.Len() == 0:
			return f.general(b, at, f.general(list, at, m))
		case counts:
			return value.Int(m.Len())
		default:
			return f.general(b, at, m).At(side)
		}
	}}
}

// step links inc and dec.
func (l *linker) step(b *builtin.Builtin, n *ir.Node) expr {
	by := int64(1)
	if b.Name == "dec" {
		by = -1
	}
	operand, at := l.expr(&n.Kids[1], borrowing), l.site(n)
	run, slot, isLocal := operand.code(), operand.slot, operand.isLocal
	return expr{leaf: operand.leaf, run: func(f *frame) value.Value {
		var v value.Value
		if isLocal {
			v = f.slots[slot]
		} else {
			v = run(f)
		}
		x, isInt := v.AsInt()
		if sum, fits := value.AddInts(x, by); isInt && fits {
			return value.Int(sum)
		}
		return f.general(b, at, v)
	}}
}

func item(v value.Value, i int64) (value.Value, bool) {
	found, ok := v.Item(i)
	return found.Freeze(), ok
}

// general is the builtin's own answer, for operands that a special call does not handle.
func (f *frame) general(b *builtin.Builtin, at *site, operands ...value.Value) value.Value {
	g := f.t.push(len(operands), at)
	for i, operand := range operands {
		if g.slots[i] = operand; b.Traits&builtin.Borrows == 0 {
			operand.Freeze()
		}
	}
	g.native = &b.Native
	return f.t.callNative(b.Fn, g)
}
