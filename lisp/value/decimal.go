package value

import (
	"math"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/internal/decimal"
)

type decimalNumber struct {
	header
	decimal.Number
	nearest float64
}

func (*decimalNumber) kind() Kind { return KindDecimal }

// Decimal returns the decimal d, if it is within the limits.
func (c *Context) Decimal(d decimal.Number) Value {
	CheckDecimal(d.Bits(), d.Scale)
	c.Alloc(2*objectBytes + d.Bits()/8)
	return Value{payload: &decimalNumber{c.born, d, d.Float()}}
}

// CheckDecimal refuses a decimal of that many bits and that scale, if it is beyond the limits.
func CheckDecimal(bits, scale int) {
	if bits > decimal.MaxBits || scale > decimal.MaxScale || scale < -decimal.MaxScale {
		panic(diag.Errorf(diag.MemoryExceeded, "a decimal may have %d bits of digits, and a scale of %d either way", decimal.MaxBits, decimal.MaxScale).
			Hintf("round as you go, with (.setScale x 2 RoundingMode/HALF_UP), or work in floats"))
	}
}

// AsDecimal returns the number of a decimal; see ToDecimal for any number.
func (v Value) AsDecimal() (decimal.Number, bool) {
	if p, ok := v.payload.(*decimalNumber); ok {
		return p.Number, true
	}
	return decimal.Number{}, false
}

// IsDecimal reports whether v is a decimal.
func (v Value) IsDecimal() bool {
	_, ok := v.payload.(*decimalNumber)
	return ok
}

// ToDecimal returns any finite number as a decimal. A float gives the digits that it prints.
func (v Value) ToDecimal() (decimal.Number, bool) {
	if n, ok := v.AsBig(); ok {
		return decimal.Number{Unscaled: n}, true
	}
	if f, ok := v.AsFloat(); ok && isFinite(f) {
		return decimal.Shortest(f), true
	}
	return v.AsDecimal()
}

// compareDecimals takes a float for the digits that it prints, so that 0.1 equals 0.1M. A large one
// stands for its exact value instead, as it does beside an integer, which keeps the order transitive.
func compareDecimals(a, b Value) int {
	var sides [2]decimal.Number
	for i, v := range [...]Value{a, b} {
		switch f, isFloat := v.AsFloat(); {
		case isFloat && math.IsInf(f, 0):
			return int(math.Copysign(1, f)) * (1 - 2*i)
		case isFloat && math.Abs(f) >= 1<<53:
			sides[i] = decimal.Exactly(f)
		default:
			sides[i], _ = v.ToDecimal()
		}
	}
	return sides[0].Compare(sides[1])
}
