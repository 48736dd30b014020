package ir

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// The stored form, which docs/artifact-format.md specifies, is each tree in
// prefix order. It leaves out what the grammar implies, so that most ill-formed
// trees cannot be written down at all: a binder has no number, and a Local says
// which of the bindings in scope it reads, counted from the outermost.

// An EncodeError names a definition that has no stored form, such as a constant nested too deeply.
type EncodeError struct {
	Index  int // as given to Encode
	Reason string
}

func (e *EncodeError) Error() string { return e.Reason }

// Encode returns the stored form of some of count definitions. Kept lists their
// indexes in the order of their refs, and must include all that they refer to.
// A definition's stored index is its place in kept, and nothing of the others is stored.
func Encode(count int, kept []int, definition func(index int) *Definition) (string, *EncodeError) {
	e := encoder{stored: make([]int32, count), builtinIndex: make(map[string]int, 128)}
	for place, index := range kept {
		e.stored[index] = int32(place) + 1
	}
	code := make([]byte, 0, 128*len(kept))
	previous := ""
	for _, index := range kept {
		d := definition(index)
		e.definition(d)
		if d.Ref <= previous {
			e.fault = "definitions are not in the order of their refs"
		}
		if e.fault != "" {
			return "", &EncodeError{index, e.fault}
		}
		previous = d.Ref
		code = appendFlag(appendText(code, d.Ref), d.Constant)
		code = appendText(appendText(code, d.Signature), e.out)
	}
	header := appendCount(nil, len(e.builtins))
	for _, name := range e.builtins {
		header = appendText(header, name)
	}
	header = appendCount(header, len(kept))
	return string(header) + string(code), nil
}

type encoder struct {
	stored       []int32 // by definition, 1 + its stored index
	builtins     []string
	builtinIndex map[string]int

	out         []byte
	line        int32
	expressions int
	scope       []int64 // the numbers of the bindings in scope
	level       []int   // by binding number, its place in scope
	fault       string
}

func appendCount(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendText[T string | []byte](out []byte, text T) []byte {
	return append(appendCount(out, len(text)), text...)
}

func appendFlag(out []byte, set bool) []byte {
	if set {
		return append(out, 1)
	}
	return append(out, 0)
}

func (e *encoder) definition(d *Definition) {
	e.out, e.line, e.scope, e.expressions = e.out[:0], 0, e.scope[:0], 0
	e.level = slices.Grow(e.level[:0], d.Bindings)[:d.Bindings]
	e.expression(&d.Body, 1)
	if e.expressions > maxExpressions {
		e.fault = fmt.Sprintf("it has more than %d expressions or elements", maxExpressions)
	}
}

func (e *encoder) count(n int)      { e.out = appendCount(e.out, n) }
func (e *encoder) text(text string) { e.out = appendText(e.out, text) }
func (e *encoder) flag(n *Node)     { e.out = appendFlag(e.out, n.Int != 0) }

func (e *encoder) position(n *Node) {
	e.out = binary.AppendVarint(e.out, int64(n.Pos.Line-e.line))
	e.line = n.Pos.Line
}

func (e *encoder) bind(binder *Node) {
	e.level[binder.Int] = len(e.scope)
	e.scope = append(e.scope, binder.Int)
}

func (e *encoder) expression(n *Node, depth int) {
	if depth > MaxDepth {
		e.fault = fmt.Sprintf("it is nested more than %d deep", MaxDepth)
		return
	}
	e.expressions++
	e.out = append(e.out, byte(n.Op))
	switch n.Op {
	case Nil, True, False, If:
	case Int:
		e.out = binary.AppendVarint(e.out, n.Int)
	case Float:
		e.out = binary.LittleEndian.AppendUint64(e.out, uint64(n.Int))
	case BigInt, String, Keyword, Symbol, Regex, Data:
		e.text(n.Text)
	case Vector, Set, Do, Or, And, Recur:
		e.count(len(n.Kids))
	case Map:
		e.count(len(n.Kids) / 2)
	case Local:
		level := e.level[n.Int]
		if level >= len(e.scope) || e.scope[level] != n.Int {
			e.fault = "it reads a local that is not in scope"
		}
		e.count(level)
	case Builtin:
		e.builtin(n.Text)
	case Ref:
		if e.stored[n.Int] == 0 {
			e.fault = "it refers to a definition that is not kept"
		}
		e.count(int(e.stored[n.Int]) - 1)
	case Tool:
		e.position(n)
		e.text(n.Text)
	case Var, Def:
		e.position(n)
		e.flag(n)
		e.text(n.Text)
	case Call:
		e.position(n)
		e.count(len(n.Kids) - 1)
	case Let, LetFn, Loop, For:
		e.block(n, depth)
		return
	case Fn:
		e.function(n, depth)
		return
	default:
		e.fault = fmt.Sprintf("a node of kind %d stands where an expression belongs", n.Op)
	}
	for i := range n.Kids {
		e.expression(&n.Kids[i], depth+1)
	}
}

func (e *encoder) builtin(name string) {
	index, known := e.builtinIndex[name]
	if !known {
		index = len(e.builtins)
		e.builtinIndex[name] = index
		e.builtins = append(e.builtins, name)
	}
	e.count(index)
}

// block writes a form whose kids are steps and then a body.
func (e *encoder) block(n *Node, depth int) {
	outer, steps := len(e.scope), n.Kids[:len(n.Kids)-1]
	if n.Op == For {
		e.flag(n)
	}
	e.count(len(steps))
	if n.Op == LetFn {
		for i := range steps {
			e.bind(&steps[i])
		}
	}
	for i := range steps {
		step := &steps[i]
		if n.Op == For {
			e.out = append(e.out, byte(step.Op))
		}
		if step.Op == Each {
			e.position(step)
		}
		e.expression(&step.Kids[0], depth+2)
		if n.Op != LetFn && (step.Op == Bind || step.Op == Each) {
			e.bind(step)
		}
	}
	e.expression(&n.Kids[len(steps)], depth+1)
	e.scope = e.scope[:outer]
}

func (e *encoder) function(n *Node, depth int) {
	e.position(n)
	e.text(n.Text)
	e.count(len(n.Kids))
	outer := len(e.scope)
	for i := range n.Kids {
		clause := &n.Kids[i]
		params := len(clause.Kids) - 1
		e.count(params)
		e.expressions += params
		for p := range params {
			e.out = appendFlag(e.out, clause.Int != 0 && p == params-1)
			e.bind(&clause.Kids[p])
		}
		e.expression(&clause.Kids[params], depth+2)
		e.scope = e.scope[:outer]
	}
}
