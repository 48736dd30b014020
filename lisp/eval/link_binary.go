package eval

import (
	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// A binary is a special call with two operands, of which the left is only borrowed.
type binary struct {
	left, right expr
	temp        int // keeps the left operand while the right one runs, or -1
	builtin     *builtin.Builtin
	site        site
}

func (l *linker) binary(b *builtin.Builtin, n *ir.Node) *binary {
	s := l.fn
	temp := s.reserve()
	operands := l.operands(n.Kids[1:], borrowing, plainly)
	s.next = temp
	if operands[1].leaf || operands[0].run == nil {
		temp = -1
	}
	return &binary{operands[0], operands[1], temp, b, *l.site(n)}
}

func (n *binary) leaf() bool { return n.left.leaf && n.right.leaf }

func (n *binary) operands(f *frame) (a, b value.Value) {
	switch {
	case n.left.isLocal:
		a = f.slots[n.left.slot]
	case n.left.run != nil:
		a = n.left.run(f)
	case n.left.isCaptured:
		a = f.closure.captured[n.left.slot]
	default:
		a = n.left.constant
	}
	switch {
	case n.right.isConstant:
		return a, n.right.constant
	case n.right.isLocal:
		return a, f.slots[n.right.slot].Freeze()
	case n.right.isCaptured:
		return a, f.closure.captured[n.right.slot]
	}
	if _, isInt := a.AsInt(); isInt || n.temp < 0 {
		return a, n.right.run(f)
	}
	f.slots[n.temp] = a
	b = n.right.run(f)
	f.slots[n.temp] = value.Nil
	return a, b
}

func (n *binary) general(f *frame, a, b value.Value) value.Value {
	return f.general(n.builtin, &n.site, a, b)
}

// localAndInt reports whether the call has the form (op local 2), as counters do.
func (n *binary) localAndInt() (slot int, y int64, ok bool) {
	y, ok = n.right.constant.AsInt()
	return n.left.slot, y, ok && n.left.isLocal
}

func ints(a, b value.Value) (x, y int64, ok bool) {
	x, aOK := a.AsInt()
	y, bOK := b.AsInt()
	return x, y, aOK && bOK
}

// floats reports whether arithmetic on a and b is in floats, and neither is a big integer.
func floats(a, b value.Value) (x, y float64, ok bool) {
	x, aFloat := a.AsFloat()
	y, bFloat := b.AsFloat()
	if n, isInt := a.AsInt(); isInt {
		return float64(n), y, bFloat
	}
	if n, isInt := b.AsInt(); isInt {
		return x, float64(n), aFloat
	}
	return x, y, aFloat && bFloat
}

func (l *linker) binaryCall(b *builtin.Builtin, n *ir.Node) (expr, bool) {
	var specialise func(*binary) code
	switch b.Name {
	case "+":
		specialise = add
	case "-":
		specialise = subtract
	case "*":
		specialise = multiply
	case "/":
		specialise = divide
	case "quot", "rem", "mod":
		specialise = divideWhole
	case "min", "max":
		specialise = extreme
	case "nth":
		specialise = nth
	case "get":
		specialise = get
	default:
		return expr{}, false
	}
	node := l.binary(b, n)
	return expr{leaf: node.leaf(), run: specialise(node)}, true
}

func add(n *binary) code {
	return func(f *frame) value.Value {
		a, b := n.operands(f)
		if x, y, ok := ints(a, b); ok {
			if sum, fits := value.AddInts(x, y); fits {
				return value.Int(sum)
			}
		} else if x, y, ok := floats(a, b); ok {
			return value.Float(x + y)
		}
		return n.general(f, a, b)
	}
}

func subtract(n *binary) code {
	anyOperands := func(f *frame) value.Value {
		a, b := n.operands(f)
		if x, y, ok := ints(a, b); ok {
			if difference, fits := value.SubtractInts(x, y); fits {
				return value.Int(difference)
			}
		} else if x, y, ok := floats(a, b); ok {
			return value.Float(x - y)
		}
		return n.general(f, a, b)
	}
	slot, y, ok := n.localAndInt()
	if !ok {
		return anyOperands
	}
	return func(f *frame) value.Value {
		x, isInt := f.slots[slot].AsInt()
		if difference, fits := value.SubtractInts(x, y); isInt && fits {
			return value.Int(difference)
		}
		return anyOperands(f)
	}
}

func multiply(n *binary) code {
	return func(f *frame) value.Value {
		a, b := n.operands(f)
		if x, y, ok := ints(a, b); ok {
			if product, fits := value.MultiplyInts(x, y); fits {
				return value.Int(product)
			}
		} else if x, y, ok := floats(a, b); ok {
			return value.Float(x * y)
		}
		return n.general(f, a, b)
	}
}

func divide(n *binary) code {
	return func(f *frame) value.Value {
		a, b := n.operands(f)
		if x, y, ok := floats(a, b); ok && y != 0 {
			return value.Float(x / y)
		}
		return n.general(f, a, b)
	}
}

// divideWhole takes positive operands, for which rem and mod agree.
func divideWhole(n *binary) code {
	quotient := n.builtin.Name == "quot"
	return func(f *frame) value.Value {
		a, b := n.operands(f)
		x, y, ok := ints(a, b)
		switch {
		case !ok || x < 0 || y <= 0:
			return n.general(f, a, b)
		case quotient:
			return value.Int(x / y)
		}
		return value.Int(x % y)
	}
}

func extreme(n *binary) code {
	least := n.builtin.Name == "min"
	return func(f *frame) value.Value {
		a, b := n.operands(f)
		x, y, ok := ints(a, b)
		switch {
		case !ok:
			return n.general(f, a, b)
		case least:
			return value.Int(min(x, y))
		}
		return value.Int(max(x, y))
	}
}

func nth(n *binary) code {
	return func(f *frame) value.Value {
		coll, index := n.operands(f)
		if i, ok := index.AsInt(); ok {
			if found, ok := coll.Item(i); ok {
				return found.Freeze()
			}
		}
		return n.general(f, coll, index)
	}
}

func get(n *binary) code {
	return func(f *frame) value.Value {
		found, _ := f.t.context.Get(n.operands(f))
		return found
	}
}
