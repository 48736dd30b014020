package value

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// IsNumber reports whether v is an integer, a float or a decimal.
func (v Value) IsNumber() bool {
	switch v.payload.(type) {
	case intTag, floatTag, *bigInt, *decimalNumber:
		return true
	}
	return false
}

// ToFloat returns the float nearest to any number.
func (v Value) ToFloat() (float64, bool) {
	switch p := v.payload.(type) {
	case intTag:
		return float64(v.word), true
	case *bigInt:
		f, _ := p.n.Float64()
		return f, true
	case *decimalNumber:
		return p.nearest, true
	}
	return v.AsFloat()
}

// AddInts returns a+b, and whether it fits in 64 bits.
func AddInts(a, b int64) (int64, bool) {
	sum := a + b
	return sum, (sum^a)&(sum^b) >= 0
}

// SubtractInts returns a-b, and whether it fits in 64 bits.
func SubtractInts(a, b int64) (int64, bool) {
	difference := a - b
	return difference, (a^b)&(a^difference) >= 0
}

// MultiplyInts returns a*b, and whether it fits in 64 bits.
func MultiplyInts(a, b int64) (int64, bool) {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return int64(low), int64(high)-a>>63&b-b>>63&a == int64(low)>>63
}

// CompareNumbers orders two numbers exactly, whatever their kinds. They are not
// ordered if either is NaN, which then counts as the smallest.
func CompareNumbers(a, b Value) (order int, ordered bool) {
	if x, ok := a.AsInt(); ok {
		if y, ok := b.AsInt(); ok {
			return cmp.Compare(x, y), true
		}
	}
	x, _ := a.ToFloat()
	y, _ := b.ToFloat()
	// Rounding keeps order, so only a tie with a decimal or between large numbers needs more care.
	if x == y && (a.IsDecimal() || b.IsDecimal()) {
		return compareDecimals(a, b), true
	}
	if x != y || math.Abs(x) < 1<<53 {
		return cmp.Compare(x, y), !math.IsNaN(x) && !math.IsNaN(y)
	}
	return exactly(a).Cmp(exactly(b)), true
}

func exactly(number Value) *big.Float {
	if n, ok := number.AsBig(); ok {
		return new(big.Float).SetInt(n)
	}
	f, _ := number.AsFloat()
	return big.NewFloat(f)
}
