package eval

import (
	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// A scope is the linker's state within one clause of a function.
type scope struct {
	free        *[]capture // the bindings that the function captures
	next, slots int        // the first unused slot, and the most ever used
	live        liveness
	ended       slotSet // the locals whose last read has been linked lately
	loops       int     // how many loops stand around the node being linked
	nesting     int32
	target      *recurTarget
}

// A capture is a binding that a function reads from outside, and its place in the function around that.
type capture struct {
	number int64
	outer  place
}

// A place is an index among the captures of one function.
type place struct {
	in    *[]capture
	index int
}

// maxCaptures bounds linking, since a local is captured by every fn between its binding and its use.
const maxCaptures = 1 << 19

// reserve takes a slot until the caller resets scope.next.
func (s *scope) reserve() int {
	s.next++
	s.slots = max(s.slots, s.next)
	return s.next - 1
}

func (l *linker) bind(number int64) int {
	b := &l.bindings[number]
	b.scope, b.slot, b.loops = l.fn, l.fn.reserve(), l.fn.loops
	return b.slot
}

// written notes that a slot is set here, so what it held before is not read later.
func (s *scope) written(slot int) { s.live.set(slot, 0) }

func (l *linker) local(n *ir.Node, u use) expr {
	s, b := l.fn, &l.bindings[n.Int]
	if b.scope != s {
		if b.captured.in != s.free {
			*s.free = append(*s.free, capture{n.Int, b.captured})
			b.captured = place{s.free, len(*s.free) - 1}
		}
		return expr{isCaptured: true, leaf: true, slot: b.captured.index}
	}
	if b.alias != nil {
		return l.expr(b.alias, u)
	}
	return expr{isLocal: true, leaf: true, slot: b.slot, freeze: u.freezes(s.read(b, whole))}
}

func (l *linker) let(n *ir.Node, u use) code {
	last, first, outerSlots := len(n.Kids)-1, l.fn.next, l.fn.slots
	l.fn.slots = first
	binds := make([]ir.Node, 0, 4)
	for i := range n.Kids[:last] {
		bind := &n.Kids[i]
		b := &l.bindings[bind.Int]
		if l.isAlias(bind) {
			b.scope, b.slot, b.alias = l.fn, -1, &bind.Kids[0]
			continue
		}
		l.bind(bind.Int)
		binds, b.ordered = append(binds, *bind), calls(&bind.Kids[0], "ptc.core/as-seq", 1)
	}
	body := l.expr(&n.Kids[last], u).code()
	inits, calls := l.initialisers(binds, first)
	end := l.fn.slots
	if l.fn.slots = max(outerSlots, end); !calls {
		end = first
	}
	return thenBody(first, end, inits, body)
}

// initialisers links the values of bindings whose slots start at first, and gives the slots up.
// It reports whether any of them calls a function.
func (l *linker) initialisers(binds []ir.Node, first int) (all []code, calls bool) {
	s, ended := l.fn, l.fn.ended
	inits := make([]initialiser, len(binds))
	for i := len(binds) - 1; i >= 0; i-- {
		inits[i].unread = s.live.of(first+i) == 0
		s.written(first + i)
		s.next, s.ended = first+i, 0
		inits[i].expr = l.expr(&binds[i].Kids[0], owning)
		ended |= s.ended
		if !l.plain {
			inits[i].ends = s.ended & slotsBelow(first+i)
		}
	}
	s.next, s.ended = first, ended
	return forgetting(inits)
}

// thenBody sets slots from first on, runs body, and then empties those up to end.
func thenBody(first, end int, inits []code, body code) code {
	switch len(inits) {
	case 0:
		return body
	case 1:
		init := inits[0]
		return func(f *frame) value.Value {
			f.slots[first] = init(f)
			result := body(f)
			f.forget(first, end)
			return result
		}
	}
	return func(f *frame) value.Value {
		for i, init := range inits {
			f.slots[first+i] = init(f)
		}
		result := body(f)
		f.forget(first, end)
		return result
	}
}

// letFn makes every closure before it fills in what they capture, which may be each other.
func (l *linker) letFn(n *ir.Node, u use) code {
	s := l.fn
	binds, first := n.Kids[:len(n.Kids)-1], s.next
	for i := range binds {
		l.bind(binds[i].Int)
	}
	body := l.expr(&n.Kids[len(binds)], u).code()
	functions, captures := make([]*function, len(binds)), make([][]code, len(binds))
	for i := range binds {
		functions[i], captures[i] = l.function(&binds[i].Kids[0])
	}
	for i := range binds {
		s.written(first + i)
	}
	s.next = first
	return func(f *frame) value.Value {
		for i, fn := range functions {
			f.slots[first+i] = value.Of(f.t.newClosure(fn, len(captures[i])))
		}
		for i := range functions {
			f.slots[first+i].Payload().(*closure).capture(f, captures[i])
		}
		return body(f)
	}
}

func (l *linker) closure(n *ir.Node) expr {
	fn, captures := l.function(n)
	if len(captures) == 0 {
		return constantExpr(l.literal(value.Of(&closure{function: fn})))
	}
	return expr{leaf: true, run: func(f *frame) value.Value {
		c := f.t.newClosure(fn, len(captures))
		c.capture(f, captures)
		return value.Of(c)
	}}
}

func (t *Thread) newClosure(fn *function, captures int) *closure {
	base := t.context.NewFunction(captures)
	c, slots := value.WithSlots[closure](captures)
	c.FunctionBase, c.function, c.captured = base, fn, slots[:captures]
	return c
}

func (c *closure) capture(f *frame, captures []code) {
	for i, read := range captures {
		c.captured[i] = read(f)
	}
}

// function links a Fn, and the reads of what it captures.
func (l *linker) function(n *ir.Node) (*function, []code) {
	outer := l.fn
	if outer == &l.top && l.isProgram() {
		l.code = value.NewCode(linkedBytes(n))
	}
	fn := &function{name: n.Text, clauses: make([]clause, len(n.Kids)), code: l.code}
	var free []capture
	for i := range n.Kids {
		l.fn = &scope{free: &free}
		fn.clauses[i] = l.clause(&n.Kids[i])
	}
	l.fn = outer
	if fn.direct = fn.clauses[0]; len(fn.clauses) > 1 || fn.direct.variadic {
		fn.direct.params = -1
	}
	if l.captures += len(free); l.captures > maxCaptures {
		panic(diag.Errorf(diag.InvalidForm, "nested fns use too many locals from outside them").At(n.Pos, 0).
			Hintf("pass the values in one map or vector"))
	}
	captures := make([]code, len(free))
	for i, c := range free {
		l.bindings[c.number].captured = c.outer
		captures[i] = l.local(&ir.Node{Op: ir.Local, Int: c.number}, plainly).code()
	}
	return fn, captures
}

func (l *linker) clause(n *ir.Node) clause {
	params := n.Kids[:len(n.Kids)-1]
	l.fn.target = &recurTarget{first: l.fn.next}
	for i := range params {
		l.bind(params[i].Int)
	}
	body := l.expr(&n.Kids[len(params)], owning).code()
	if l.fn.target.used {
		body = repeat(body)
	}
	return clause{params: len(params), variadic: n.Int == 1, slots: l.fn.slots, body: body}
}
