package eval

import (
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

func (l *linker) control(n *ir.Node, u use) code {
	switch n.Op {
	case ir.If:
		return l.conditional(n, u)
	case ir.Do:
		return l.sequence(n, u)
	case ir.Let:
		return l.let(n, u)
	case ir.LetFn:
		return l.letFn(n, u)
	case ir.Loop:
		return l.loop(n, u)
	case ir.Recur:
		return l.recur(n)
	}
	return l.shortCircuit(n, u)
}

func (l *linker) conditional(n *ir.Node, u use) code {
	s := l.fn
	after := s.live
	otherwise := l.expr(&n.Kids[2], u).code()
	s.live, after = after, s.live
	then := l.expr(&n.Kids[1], u).code()
	s.live.join(&after)
	condition := l.test(&n.Kids[0])
	return func(f *frame) value.Value {
		if condition(f) {
			return then(f)
		}
		return otherwise(f)
	}
}

func (l *linker) sequence(n *ir.Node, u use) code {
	last := l.expr(&n.Kids[len(n.Kids)-1], u).code()
	statements, first := codes(l.exprs(n.Kids[:len(n.Kids)-1], borrowing)), l.fn.next
	return func(f *frame) value.Value {
		for _, statement := range statements {
			f.t.context.Step()
			statement(f)
			clear(f.slots[first:]) // the statement's locals are garbage now
		}
		return last(f)
	}
}

func (l *linker) shortCircuit(n *ir.Node, u use) code {
	last := l.expr(&n.Kids[len(n.Kids)-1], u).code()
	others, stopAt := make([]code, len(n.Kids)-1), n.Op == ir.Or
	for i := len(others) - 1; i >= 0; i-- {
		if n.Op == ir.And && l.isSeq(&n.Kids[i]) {
			others[i] = trueOrNil(l.test(&n.Kids[i]))
		} else {
			others[i] = l.expr(&n.Kids[i], u).code()
		}
	}
	return func(f *frame) value.Value {
		for _, operand := range others {
			if v := operand(f); v.Truthy() == stopAt {
				return v
			}
		}
		return last(f)
	}
}

// isSeq reports whether n gives nil for an empty collection, and otherwise its items.
func (l *linker) isSeq(n *ir.Node) bool {
	b := l.callee(n)
	return b != nil && (b.Name == "seq" || b.Name == "not-empty")
}

func trueOrNil(condition test) code {
	return func(f *frame) value.Value {
		if condition(f) {
			return value.True
		}
		return value.Nil
	}
}

// test links an expression of which only the truth is wanted.
func (l *linker) test(n *ir.Node) test {
	if !l.plain {
		l.fn.nesting++
		special := l.specialTest(n)
		if l.fn.nesting--; special != nil {
			return special
		}
	}
	run := l.expr(n, borrowing).code()
	return func(f *frame) bool { return run(f).Truthy() }
}

func (l *linker) specialTest(n *ir.Node) test {
	if l.isSeq(n) {
		b, operand, at := l.callee(n), l.expr(&n.Kids[1], borrowing).code(), l.site(n)
		return func(f *frame) bool {
			coll := operand(f)
			if s, ok := coll.AsString(); ok {
				return s != ""
			}
			return coll.Len() > 0 || f.general(b, at, coll).Truthy()
		}
	}
	if n.Op != ir.And && n.Op != ir.Or {
		condition, _ := l.predicate(n)
		return condition
	}
	tests, stopAt := make([]test, len(n.Kids)), n.Op == ir.Or
	for i := len(tests) - 1; i >= 0; i-- {
		tests[i] = l.test(&n.Kids[i])
	}
	return func(f *frame) bool {
		for _, operand := range tests {
			if operand(f) == stopAt {
				return stopAt
			}
		}
		return !stopAt
	}
}

// A recurTarget is a loop or a clause, whose bindings have the slots from first on.
type recurTarget struct {
	first int
	used  bool
}

func (l *linker) loop(n *ir.Node, u use) code {
	s := l.fn
	binds, outer := n.Kids[:len(n.Kids)-1], s.target
	target, outerSlots := &recurTarget{first: s.next}, s.slots
	s.target, s.slots = target, s.next
	s.loops++
	for i := range binds {
		l.bind(binds[i].Int)
	}
	body := l.expr(&n.Kids[len(binds)], u).code()
	s.target = outer
	s.loops--
	for i := range binds {
		l.bindings[binds[i].Int].loops = s.loops // for the later initialisers, which run once
	}
	inits, _ := l.initialisers(binds, target.first)
	end := s.slots
	s.slots = max(outerSlots, end)
	return thenBody(target.first, end, inits, repeat(body))
}

func repeat(body code) code {
	return func(f *frame) value.Value {
		for {
			result := body(f)
			if !f.recur {
				return result
			}
			f.recur = false
			f.t.context.Step()
		}
	}
}

// recur stores each value straight in its binding, unless a later one still reads the old.
func (l *linker) recur(n *ir.Node) code {
	type assignment struct {
		run  code
		slot int
	}
	type move struct{ from, to int }
	s, first := l.fn, l.fn.next
	s.target.used = true
	var assignments []assignment
	var moves []move
	for range n.Kids {
		s.reserve()
	}
	for i := len(n.Kids) - 1; i >= 0; i-- {
		slot, kid := s.target.first+i, &n.Kids[i]
		if kid.Op == ir.Local && l.bindings[kid.Int].scope == s && l.bindings[kid.Int].slot == slot {
			// A binding that is passed on to itself, and to nothing after, needs no store.
			if e := l.expr(kid, owning); !e.freeze {
				continue
			}
		}
		if s.live.of(slot) != 0 {
			moves, slot = append(moves, move{first + i, slot}), first+i
		}
		assignments = append(assignments, assignment{l.expr(kid, owning).code(), slot})
	}
	s.next = first
	return func(f *frame) value.Value {
		for i := len(assignments) - 1; i >= 0; i-- {
			f.slots[assignments[i].slot] = assignments[i].run(f)
		}
		for _, m := range moves {
			f.slots[m.to] = f.slots[m.from]
		}
		f.recur = true
		return value.Nil
	}
}
