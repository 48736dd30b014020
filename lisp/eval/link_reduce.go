package eval

import (
	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// reduce lets an owned start stay owned, so that a reduce within a reduce edits one accumulator.
func (l *linker) reduce(b *builtin.Builtin, n *ir.Node, u use) code {
	if isWrittenFn(&n.Kids[1], 2) {
		return l.reduceInPlace(n, u)
	}
	start, source := l.startAndSource(n)
	args, at := []code{l.expr(&n.Kids[1], plainly).code(), start}, l.site(n)
	return func(f *frame) value.Value {
		t, c := f.t, &f.t.context
		g, held := f.arguments(args, at), c.Held()
		items, numbers := source(f, at)
		step, result, stop := g.slots[0], g.slots[1], false
		g.native, g.slots[1] = &b.Native, value.Nil
		result = builtin.Fold(c, step, result, items)
		for i := numbers.from; numbers.has(i) && !stop; i += numbers.step {
			result, stop = t.Edit2(step, result, value.Int(i)).AsReduced()
		}
		c.Release(held)
		t.pop(g)
		return frozenIf(u == plainly, result)
	}
}

func (l *linker) startAndSource(n *ir.Node) (start code, items source) {
	if isPlace(&n.Kids[2]) {
		start = l.expr(&n.Kids[2], owning).code()
		return start, l.source(&n.Kids[3])
	}
	items = l.source(&n.Kids[3])
	return l.expr(&n.Kids[2], owning).code(), items
}

// reduceInPlace links a reduce whose fn is written in the call as a loop over the fn's body.
func (l *linker) reduceInPlace(n *ir.Node, u use) code {
	s := l.fn
	outer, first := s.target, s.next
	s.loops++
	body := l.clause(&n.Kids[1].Kids[0]).body
	s.target, s.loops = outer, s.loops-1
	s.written(first)
	s.written(first + 1)
	start, source := l.startAndSource(n)
	s.next = first
	at := l.site(n)
	return func(f *frame) value.Value {
		c, stop := &f.t.context, false
		held, result, item := c.Held(), &f.slots[first], &f.slots[first+1]
		*result = start(f)
		items, numbers := source(f, at)
		for i := 0; i < len(items) && !stop; i++ {
			c.Step()
			*item = items[i]
			*result, stop = body(f).AsReduced()
		}
		for i := numbers.from; numbers.has(i) && !stop; i += numbers.step {
			c.Step()
			*item = value.Int(i)
			*result, stop = body(f).AsReduced()
		}
		c.Release(held)
		reduced := *result
		clear(f.slots[first:])
		return frozenIf(u == plainly, reduced)
	}
}
