package builtin

import (
	"math/big"
	"strconv"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// There is no decimal type. These methods of BigDecimal work exactly on the digits that
// a float prints, and give the float nearest to the result, which is exact to 15 digits.

var decimals = family{"Rounding decimals", inNone, []entry{
	{usage: "(bigdec x)", fn: toDecimal, in: inCore, doc: "A number, or the one that a string spells. There is no decimal type: it is an integer or a float."},
	{usage: "(BigDecimal. x)", fn: toDecimal, doc: "The same as bigdec."},
	{usage: "(BigDecimal/valueOf x)", fn: toDecimal, doc: "The same as bigdec."},
	{usage: "BigDecimal/ZERO", doc: "0.", fn: func(*context, []val) val { return value.Int(0) }},
	{usage: "BigDecimal/ONE", doc: "1.", fn: func(*context, []val) val { return value.Int(1) }},
	{usage: "BigDecimal/ROUND_HALF_UP", doc: "The same as RoundingMode/HALF_UP.",
		fn: func(c *context, _ []val) val { return roundingEnum.member(c, roundingHalfUp) }},
	{usage: "BigDecimal/ROUND_HALF_EVEN", doc: "The same as RoundingMode/HALF_EVEN.",
		fn: func(c *context, _ []val) val { return roundingEnum.member(c, roundingHalfEven) }},
	{usage: "(.setScale x places) (.setScale x places mode)",
		doc: "x rounded to so many decimal places, by the digits that it prints: 2.675 goes half up to 2.68. To show trailing zeros, use format.",
		fn:  func(c *context, args []val) val { return roundDecimal(c, decimalArg(args[0]), args[1:]) }},
	{usage: "(.add x y)", doc: "The sum of two numbers, by their decimal digits: 0.1 and 0.2 give 0.3.",
		fn: func(c *context, args []val) val { return decimalOperation(c, args, (*big.Rat).Add) }},
	{usage: "(.subtract x y)", doc: "x less y, by their decimal digits.",
		fn: func(c *context, args []val) val { return decimalOperation(c, args, (*big.Rat).Sub) }},
	{usage: "(.multiply x y)", doc: "The product of two numbers, by their decimal digits.",
		fn: func(c *context, args []val) val { return decimalOperation(c, args, (*big.Rat).Mul) }},
	{usage: "(.divide x y) (.divide x y places mode)", fn: divideDecimals, doc: "x divided by y, by their decimal digits, and rounded as by .setScale."},
	{usage: "(.negate x)", fn: subtractAll, doc: "A number with the other sign."},
}}

const (
	roundingUp = iota
	roundingDown
	roundingCeiling
	roundingFloor
	roundingHalfUp
	roundingHalfDown
	roundingHalfEven
)

var roundingEnum = javaEnum{class: "RoundingMode", doc: "A way to round, for .setScale and .divide.",
	members: []string{"UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN"}}

// maxDecimalPlaces is beyond the digits of any float.
const maxDecimalPlaces = 400

func toDecimal(c *context, args []val) val {
	s, ok := args[0].AsString()
	if !ok {
		return numberArg(args[0])
	}
	if n, ok := readBigInteger(c, s); ok {
		return n
	}
	return javaParseFloat(c, args)
}

func decimalArg(v val) *big.Rat {
	f := floatArg(v)
	if !isFinite(f) {
		panic(value.Expected("a number within the range of floats", v))
	}
	if n, ok := v.AsBig(); ok {
		return new(big.Rat).SetInt(n)
	}
	exact, _ := new(big.Rat).SetString(strconv.FormatFloat(f, 'e', -1, 64))
	return exact
}

func decimalValue(c *context, exact *big.Rat, asInteger bool) val {
	if asInteger && exact.IsInt() {
		return c.Big(exact.Num())
	}
	f, _ := exact.Float64()
	return value.Float(f)
}

func decimalOperation(c *context, args []val, op func(result, a, b *big.Rat) *big.Rat) val {
	return decimalValue(c, op(new(big.Rat), decimalArg(args[0]), decimalArg(args[1])), isInteger(args[0]) && isInteger(args[1]))
}

func divideDecimals(c *context, args []val) val {
	if signOf(args[1]) == 0 {
		checkDivisor(args[0], value.Int(0))
	}
	if len(args) == 2 {
		return decimalOperation(c, args, (*big.Rat).Quo)
	}
	return roundDecimal(c, new(big.Rat).Quo(decimalArg(args[0]), decimalArg(args[1])), args[2:])
}

// roundDecimal takes the places and then the mode, without which no digit may be lost.
func roundDecimal(c *context, x *big.Rat, how []val) val {
	places := min(max(indexArg(how[0]), -maxDecimalPlaces), maxDecimalPlaces)
	step, _ := new(big.Rat).SetString("1e" + strconv.Itoa(-places))
	x.Quo(x, step)
	steps, rest := new(big.Int).QuoRem(x.Num(), x.Denom(), new(big.Int))
	if len(how) == 1 && rest.Sign() != 0 {
		panic(diag.Errorf(diag.ArithmeticError, "the number has more than %d decimal places", places).
			Hintf("say how to round: (.setScale x %d RoundingMode/HALF_UP)", places))
	}
	if len(how) == 2 {
		half := rest.Lsh(rest, 1).CmpAbs(x.Denom())
		away := [...]bool{
			roundingUp: true, roundingDown: false, roundingCeiling: x.Sign() > 0, roundingFloor: x.Sign() < 0,
			roundingHalfUp: half >= 0, roundingHalfDown: half > 0, roundingHalfEven: half > 0 || half == 0 && steps.Bit(0) == 1,
		}[roundingEnum.arg(how[1])]
		if away {
			steps.Add(steps, big.NewInt(int64(rest.Sign())))
		}
	}
	return decimalValue(c, x.Mul(x.SetInt(steps), step), places <= 0)
}
