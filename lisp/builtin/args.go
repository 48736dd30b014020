package builtin

import (
	"math"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

// The two types that every builtin's signature names.
type (
	context = value.Context
	val     = value.Value
)

// optional returns argument i, or nil if there is none.
func optional(args []val, i int) val {
	if i < len(args) {
		return args[i]
	}
	return value.Nil
}

// stringArg returns the text of a string.
func stringArg(v val) string {
	s, ok := v.AsString()
	if !ok {
		panic(value.Expected("a string", v))
	}
	return s
}

// floatArg returns any number as a float.
func floatArg(v val) float64 {
	f, ok := v.ToFloat()
	if !ok {
		panic(value.Expected("a number", v))
	}
	return f
}

// intArg returns an integer of at most 64 bits.
func intArg(v val) int64 {
	n, ok := v.AsInt()
	if !ok {
		panic(value.Expected("an integer of at most 64 bits", v))
	}
	return n
}

// indexArg returns any number as an index or a count. It drops a
// fraction, and clamps so that sums and products of two cannot overflow.
func indexArg(v val) int {
	if n, ok := v.AsInt(); ok {
		return int(min(max(n, -math.MaxInt32), math.MaxInt32))
	}
	f := floatArg(v)
	if math.IsNaN(f) {
		return 0
	}
	return int(min(max(f, -math.MaxInt32), math.MaxInt32))
}

// mapArg returns a map, taking nil as the empty one.
func mapArg(v val) val {
	switch v.Kind() {
	case value.KindNil:
		return value.EmptyMap
	case value.KindMap:
		return v
	}
	panic(value.Expected("a map", v))
}

// fieldNamed is (:name m), for a map of options or any other.
func fieldNamed(c *context, m val, name string) val {
	found, _ := c.Get(m, value.Keyword(name))
	return found
}
