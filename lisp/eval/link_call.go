package eval

import (
	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

func (l *linker) call(n *ir.Node, u use) expr {
	if isField(n) && !l.plain {
		return l.field(n, u)
	}
	b := l.callee(n)
	if b == nil {
		return expr{run: l.dynamicCall(n, u)}
	}
	if e, ok := l.specialCall(b, n, u); ok {
		return e
	}
	args := l.operands(n.Kids[1:], firstUse(b), plainly)
	if b.Traits&builtin.Combines != 0 {
		if values, ok := constants(args, 1); ok {
			return constantExpr(b.Fn(l.shared(), values))
		}
	}
	return expr{run: nativeCall(b, b.Fn, codes(args), l.site(n), u)}
}

// firstUse is what a builtin does with its first argument.
func firstUse(b *builtin.Builtin) use {
	switch {
	case b.Traits&builtin.Edits != 0:
		return owning
	case b.Traits&builtin.Borrows != 0:
		return borrowing
	}
	return plainly
}

// callee returns the builtin function that n calls with a right number of arguments, or nil.
func (l *linker) callee(n *ir.Node) *builtin.Builtin {
	if l.plain || n.Op != ir.Call || n.Kids[0].Op != ir.Builtin {
		return nil
	}
	if b, _ := builtin.Lookup(n.Kids[0].Text); b.Accepts(len(n.Kids) - 1) {
		return b
	}
	return nil
}

// operands links the arguments of a call. One that only names a local, or a field of one, is
// not looked at until the call, so it counts as read after the others: in
// (assoc m k (get m j)) it is assoc that reads m last.
func (l *linker) operands(nodes []ir.Node, first, others use) []expr {
	linked := make([]expr, len(nodes))
	for _, late := range [...]bool{true, false} {
		for i := len(nodes) - 1; i >= 0; i-- {
			u := others
			if i == 0 {
				u = first
			}
			if late == (u != plainly && isPlace(&nodes[i])) {
				linked[i] = l.expr(&nodes[i], u)
			}
		}
	}
	return linked
}

// arguments pushes a frame and evaluates args into it, where they count as live memory.
func (f *frame) arguments(args []code, at *site) *frame {
	g := f.t.push(len(args), at)
	for i, arg := range args {
		g.slots[i] = arg(f)
	}
	return g
}

func nativeCall(b *builtin.Builtin, fn func(*value.Context, []value.Value) value.Value, args []code, at *site, u use) code {
	native := &b.Native
	return func(f *frame) value.Value {
		t := f.t
		g := t.push(len(args), at)
		for i, arg := range args {
			g.slots[i] = arg(f)
		}
		g.native = native
		return frozenIf(u == plainly, t.callNative(fn, g))
	}
}

func (l *linker) dynamicCall(n *ir.Node, u use) code {
	s := l.fn
	temp := s.reserve()
	operands := codes(l.operands(n.Kids, borrowing, owning))
	s.next = temp
	head, args, at := operands[0], operands[1:], l.site(n)
	readsConstant := n.Kids[0].Op == ir.Ref && len(args) == 0
	return func(f *frame) (result value.Value) {
		t, callee := f.t, head(f)
		if c, ok := callee.Payload().(*closure); ok && c.direct.params == len(args) {
			g := t.push(c.direct.slots, at)
			g.closure = c
			for i, arg := range args {
				g.slots[i] = arg(f)
			}
			result = c.direct.body(g)
			t.pop(g)
		} else if readsConstant && callee.Kind() != value.KindFunction {
			return callee
		} else {
			f.slots[temp] = callee
			result = t.apply(callee, f.arguments(args, at))
			f.slots[temp] = value.Nil
		}
		return frozenIf(u == plainly, result)
	}
}
