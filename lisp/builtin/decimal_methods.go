package builtin

import (
	"math/big"
	"strconv"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

var bigNumbers = family{"BigDecimal and BigInteger", inNone, []entry{
	{usage: "BigDecimal/TEN", doc: "10.", fn: func(*context, []val) val { return value.Int(10) }},
	{usage: "BigInteger/ZERO", doc: "0.", fn: func(*context, []val) val { return value.Int(0) }},
	{usage: "BigInteger/ONE", doc: "1.", fn: func(*context, []val) val { return value.Int(1) }},
	{usage: "(BigInteger. x)", fn: toBigInteger, doc: "The same as bigint."},
	{usage: "(BigInteger/valueOf x)", fn: toBigInteger, doc: "The same as bigint."},
	{usage: "(.toBigInteger x)", fn: toBigInteger, doc: "The same as bigint."},
	{usage: "(.min x y)", fn: minimum, doc: "The same as min."},
	{usage: "(.max x y)", fn: maximum, doc: "The same as max."},
	{usage: "(.mod x y)", fn: mod, doc: "The same as mod."},
	{usage: "(.gcd x y)", fn: greatestDivisor, doc: "The greatest common divisor of two integers."},
	{usage: "(.pow x n)", fn: decimalPower, doc: "x to a whole power, by its decimal digits."},
	{usage: "(.movePointRight x n)", doc: "x times 10 to the power of n, by its decimal digits: 19.99 and 2 give 1999.",
		fn: func(c *context, args []val) val { return movePoint(c, args[0], indexArg(args[1])) }},
	{usage: "(.movePointLeft x n)", doc: "x divided by 10 to the power of n, by its decimal digits.",
		fn: func(c *context, args []val) val { return movePoint(c, args[0], -indexArg(args[1])) }},
	{usage: "(.stripTrailingZeros x)", doc: "x, as an integer if it is whole.",
		fn: func(c *context, args []val) val { return movePoint(c, args[0], 0) }},
	{usage: "(.toPlainString x)", fn: plainDigits, doc: "The digits of x, with no exponent. To show trailing zeros, use format."},
	{usage: "(MathContext. digits) (MathContext. digits mode)", fn: newMathContext, doc: "So many significant digits, for .round; halves round up unless a RoundingMode is given."},
	{usage: "(.round x math-context)", fn: roundSignificant, doc: "x rounded to the significant digits of a MathContext."},
}}

// maxDivisorBits keeps one GCD, which is quadratic and cannot be interrupted, short.
const maxDivisorBits = 1 << 16

func greatestDivisor(c *context, args []val) val {
	a, b := bigArg(args[0]), bigArg(args[1])
	if min(a.BitLen(), b.BitLen()) > maxDivisorBits {
		panic(value.Expected("an integer of at most "+strconv.Itoa(maxDivisorBits)+" bits", args[1]))
	}
	return c.Big(compact(new(big.Int).GCD(nil, nil, a, b)))
}

func decimalPower(c *context, args []val) val {
	x, n := decimalArg(args[0]), indexArg(args[1])
	if n < 0 {
		panic(value.Expected("a power of 0 or more", args[1]).Hintf("(Math/pow x n) takes any"))
	}
	c.AllocBits((max(x.Num().BitLen(), x.Denom().BitLen()) - 1) * n)
	power := big.NewInt(int64(n))
	above, below := new(big.Int).Exp(x.Num(), power, nil), new(big.Int).Exp(x.Denom(), power, nil)
	if isInteger(args[0]) {
		return c.Big(above)
	}
	f, _ := new(big.Float).SetPrec(53).Quo(new(big.Float).SetInt(above), new(big.Float).SetInt(below)).Float64()
	return value.Float(f)
}

func movePoint(c *context, x val, places int) val {
	factor, _ := new(big.Rat).SetString("1e" + strconv.Itoa(min(max(places, -2*maxDecimalPlaces), 2*maxDecimalPlaces)))
	return decimalValue(c, factor.Mul(factor, decimalArg(x)), true)
}

func plainDigits(c *context, args []val) val {
	x := decimalArg(args[0])
	places, _ := x.FloatPrec()
	return c.String(x.FloatString(places))
}

type mathContext struct {
	namedObject
	digits, mode int
}

func newMathContext(c *context, args []val) val {
	digits, mode := indexArg(args[0]), roundingHalfUp
	if digits < 1 {
		panic(value.Expected("1 digit or more", args[0]))
	}
	if len(args) == 2 {
		mode = roundingEnum.arg(args[1])
	}
	text := "precision=" + strconv.Itoa(digits) + " roundingMode=" + roundingEnum.members[mode]
	return value.Of(&mathContext{newNamedObject(c, "MathContext", text), digits, mode})
}

func roundSignificant(c *context, args []val) val {
	how, ok := args[1].Payload().(*mathContext)
	if !ok {
		panic(value.Expected("a MathContext", args[1]).Hintf("for two decimal places, write (.setScale x 2 RoundingMode/HALF_UP)"))
	}
	x := decimalArg(args[0])
	return roundDecimal(c, x, []val{value.Int(how.digits - digitsOf(nil, args[0]).point), roundingEnum.member(c, how.mode)})
}
