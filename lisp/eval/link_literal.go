package eval

import (
	"math"
	"math/big"
	"slices"

	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// shared returns the context in which literals are made, once for all runs.
func (l *linker) shared() *value.Context {
	if l.literals == nil && l.isProgram() {
		l.literals = value.NewLiterals()
	} else if l.literals == nil {
		l.literals = value.NewShared()
	}
	return l.literals
}

// literal finishes a value that was made without a context.
func (l *linker) literal(v value.Value) value.Value {
	if l.isProgram() {
		return value.Literal(v)
	}
	return v
}

func (l *linker) atom(n *ir.Node) expr {
	var v value.Value
	switch n.Op {
	case ir.True, ir.False:
		v = value.Bool(n.Op == ir.True)
	case ir.Int:
		v = value.Int(n.Int)
	case ir.BigInt:
		l.shared().AllocBits(3 * len(n.Text)) // before reading, which takes quadratic time
		number, _ := new(big.Int).SetString(n.Text, 10)
		v = l.shared().Big(number)
	case ir.Float:
		v = value.Float(math.Float64frombits(uint64(n.Int)))
	case ir.String:
		v = l.literal(value.String(n.Text))
	case ir.Keyword:
		v = l.literal(value.Keyword(n.Text))
	case ir.Symbol:
		v = l.shared().Symbol(n.Text)
	case ir.Regex:
		v = builtin.Regex(l.shared(), n.Text)
	}
	return constantExpr(v)
}

// constants returns the values of every step-th expression, if all are constant.
func constants(exprs []expr, step int) ([]value.Value, bool) {
	for i := 0; i < len(exprs); i += step {
		if !exprs[i].isConstant {
			return nil, false
		}
	}
	values := make([]value.Value, len(exprs)/step)
	for i := range values {
		values[i] = exprs[i*step].constant
	}
	return values, true
}

func (l *linker) collection(n *ir.Node, u use) expr {
	s := l.fn
	temp := s.reserve()
	// A vector or a record that is handed on may hand on its items too.
	adopts := u == owning && (n.Op == ir.Vector || n.Op == ir.Map && hasNamedKeys(n))
	itemUse := plainly
	if adopts {
		itemUse = owning
	}
	items := l.exprs(n.Kids, itemUse)
	s.next = temp
	build := [...]func(*value.Context, []value.Value) value.Value{buildVector, buildMap, buildSet}[n.Op-ir.Vector]
	if values, ok := constants(items, 1); ok {
		if hashings, ok := foldable(n, items); ok {
			folded := constantExpr(build(l.shared(), values))
			folded.hashings = hashings
			return folded
		}
	}
	leaf := !slices.ContainsFunc(items, func(e expr) bool { return !e.leaf })
	if leaf {
		temp = -1
	}
	if n.Op == ir.Vector {
		return expr{leaf: leaf, run: vectorLiteral(codes(items), temp, adopts)}
	}
	if keys, ok := constants(items, 2); ok && n.Op == ir.Map && !l.plain {
		if template, ok := l.shared().NewTemplate(keys); ok {
			return expr{leaf: leaf, run: recordLiteral(template, items, temp, adopts)}
		}
	}
	operands, at := codes(items), l.site(n)
	return expr{run: func(f *frame) value.Value { return f.t.callNative(build, f.arguments(operands, at)) }}
}

// foldable reports whether a collection of constants may be made while linking. No clock
// runs yet, so it must not be hashed over and over as a key within a key.
func foldable(n *ir.Node, items []expr) (hashings uint8, ok bool) {
	const mostHashings = 16
	for _, item := range items {
		hashings = max(hashings, item.hashings)
	}
	if n.Op != ir.Vector {
		hashings++
	}
	return hashings, hashings <= mostHashings
}

func hasNamedKeys(n *ir.Node) bool {
	for i := 0; i < len(n.Kids); i += 2 {
		if op := n.Kids[i].Op; op != ir.Keyword && op != ir.String {
			return false
		}
	}
	return true
}

func buildVector(c *value.Context, items []value.Value) value.Value { return c.Vector(items...) }

func buildMap(c *value.Context, items []value.Value) value.Value {
	m := c.Build(value.EmptyMap)
	for i := 0; i < len(items); i += 2 {
		m.Put(items[i], items[i+1].Freeze())
	}
	return m.Done()
}

func buildSet(c *value.Context, items []value.Value) value.Value {
	set := c.Build(value.EmptySet)
	for _, item := range items {
		set.Conj(item)
	}
	return set.Done()
}

// keep puts v in a temporary slot, where it counts as live memory, if there is such a slot.
func (f *frame) keep(temp int, v value.Value) {
	if temp >= 0 {
		f.slots[temp] = v
	}
}

func vectorLiteral(items []code, temp int, adopts bool) code {
	return func(f *frame) value.Value {
		vector, slots := f.t.context.NewVector(len(items))
		f.keep(temp, vector)
		for i, item := range items {
			slots[i] = item(f)
		}
		if f.keep(temp, value.Nil); adopts {
			return vector.Adopt(slots)
		}
		return vector
	}
}

func recordLiteral(template value.Template, items []expr, temp int, adopts bool) code {
	fields := make([]code, len(items)/2)
	for i := range fields {
		fields[i] = items[2*i+1].code()
	}
	return func(f *frame) value.Value {
		record, slots := f.t.context.NewRecord(&template)
		f.keep(temp, record)
		for i, field := range fields {
			slots[template.Slots[i]] = field(f)
		}
		if f.keep(temp, value.Nil); adopts {
			return record.Adopt(slots)
		}
		return record
	}
}
