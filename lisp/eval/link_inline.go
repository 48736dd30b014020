package eval

import (
	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// isWrittenFn reports whether n is a fn of just so many parameters, whose body can run in the caller's frame.
func isWrittenFn(n *ir.Node, params int) bool {
	return n.Op == ir.Fn && len(n.Kids) == 1 && len(n.Kids[0].Kids) == params+1 && n.Kids[0].Int == 0
}

// recurs reports whether a Recur stands in tail position in n.
func recurs(n *ir.Node) bool {
	switch n.Op {
	case ir.If:
		return recurs(&n.Kids[1]) || recurs(&n.Kids[2])
	case ir.Do, ir.Or, ir.And, ir.Let, ir.LetFn:
		return recurs(&n.Kids[len(n.Kids)-1])
	}
	return n.Op == ir.Recur
}

// overItems links map, filter and remove with a fn that is written in the call. The
// builtin still makes the result, but the fn needs no closure and no frame for each item.
func (l *linker) overItems(b *builtin.Builtin, n *ir.Node) (expr, bool) {
	maps, wanted := b.Name == "map" || b.Name == "mapv", b.Name != "remove"
	sifts := b.Name == "filter" || b.Name == "filterv" || b.Name == "remove"
	if !maps && !sifts || !isWrittenFn(&n.Kids[1], 1) {
		return expr{}, false
	}
	s, clause := l.fn, n.Kids[1].Kids[0].Kids
	if recurs(&clause[1]) {
		return expr{}, false
	}
	var body code
	var keeps test
	s.loops++
	s.nesting += callWeight
	slot := l.bind(clause[0].Int)
	if maps {
		body = l.expr(&clause[1], plainly).code()
	} else {
		keeps = l.test(&clause[1])
	}
	s.loops--
	s.written(slot)
	s.next = slot
	at := l.site(n)
	s.nesting -= callWeight
	coll := l.expr(&n.Kids[2], plainly).code()
	return expr{run: func(f *frame) (result value.Value) {
		c, item := &f.t.context, &f.slots[slot]
		held, all := c.Held(), coll(f)
		items := f.items(all, at, &b.Native)
		if maps {
			result = builtin.MapItems(c, items, func(x value.Value) value.Value {
				*item = x
				return body(f)
			})
		} else {
			result = builtin.Sift(c, all, items, func(x value.Value) bool {
				*item = x
				return keeps(f) == wanted
			})
		}
		*item = value.Nil
		c.Release(held)
		return result
	}}, true
}
