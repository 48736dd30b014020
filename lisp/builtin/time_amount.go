package builtin

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

// A timeSpan is an exact amount of time. Its nanoseconds are never negative.
type timeSpan struct {
	seconds int64
	nanos   int32
}

func (d timeSpan) plus(e timeSpan) timeSpan {
	nanos := d.nanos + e.nanos
	seconds := mustFit(value.AddInts(d.seconds, e.seconds))
	return timeSpan{mustFit(value.AddInts(seconds, int64(nanos/nanosPerSecond))), nanos % nanosPerSecond}
}

func (d timeSpan) negated() timeSpan {
	if d.nanos == 0 {
		return timeSpan{seconds: mustFit(value.SubtractInts(0, d.seconds))}
	}
	return timeSpan{-1 - d.seconds, nanosPerSecond - d.nanos}
}

func (d timeSpan) times(n int64) timeSpan {
	switch n {
	case 1:
		return d
	case -1:
		return d.negated()
	}
	return spanOfNanos(new(big.Int).Mul(d.totalNanos(), big.NewInt(n)))
}

func (d timeSpan) totalNanos() *big.Int {
	total := new(big.Int).Mul(big.NewInt(d.seconds), big.NewInt(nanosPerSecond))
	return total.Add(total, big.NewInt(int64(d.nanos)))
}

func spanOfNanos(total *big.Int) timeSpan {
	seconds, nanos := new(big.Int).DivMod(total, big.NewInt(nanosPerSecond), new(big.Int))
	return timeSpan{mustFit(seconds.Int64(), seconds.IsInt64()), int32(nanos.Int64())}
}

// count returns the whole units in d, rounding towards zero.
func (d timeSpan) count(u timeUnit) int64 {
	if d.seconds < 0 {
		return -d.negated().floor(u)
	}
	return d.floor(u)
}

func (d timeSpan) floor(u timeUnit) int64 {
	if u >= unitSeconds {
		whole, _ := floorDivide(d.seconds, u.times(1).seconds)
		return whole
	}
	return mustFit(value.AddInts(mustFit(value.MultiplyInts(d.seconds, nanosPerSecond/u.size())), int64(d.nanos)/u.size()))
}

type durationObject struct {
	value.ObjectBase
	timeSpan
}

func (d timeSpan) value(c *context) val {
	return value.Of(&durationObject{c.NewObject(timeObjectBytes), d})
}

func (d *durationObject) Class() string   { return "Duration" }
func (d *durationObject) Literal() string { return objectLiteral(d) }
func (d *durationObject) Hash() uint64    { return uint64(d.seconds) ^ uint64(d.nanos)<<34 }
func (d *durationObject) Bytes() int      { return timeObjectBytes }

func (d *durationObject) Compare(other value.Object) int {
	e := other.(*durationObject)
	return cmp.Or(cmp.Compare(d.seconds, e.seconds), cmp.Compare(d.nanos, e.nanos))
}

func (d *durationObject) Text() string {
	// In a negative duration every part is negative.
	seconds, nanos := d.seconds, d.nanos
	if seconds < 0 && nanos > 0 {
		seconds, nanos = seconds+1, nanosPerSecond-nanos
	}
	text := appendAmount(appendAmount([]byte("PT"), seconds/3600, 'H'), seconds/60%60, 'M')
	if seconds %= 60; seconds == 0 && nanos == 0 && len(text) > len("PT") {
		return string(text)
	}
	if seconds == 0 && d.seconds < 0 {
		text = append(text, '-')
	}
	return string(appendFraction(strconv.AppendInt(text, seconds, 10), nanos, 1)) + "S"
}

func appendAmount(dst []byte, n int64, letter byte) []byte {
	if n == 0 {
		return dst
	}
	return append(strconv.AppendInt(dst, n, 10), letter)
}

func spanArg(v val) timeSpan {
	d, ok := v.Payload().(*durationObject)
	if !ok {
		panic(value.Expected("a Duration", v))
	}
	return d.timeSpan
}

func durationOf(c *context, args []val, u timeUnit) val { return u.times(longArg(c, args[0])).value(c) }

// secondsAndNanos reads seconds and, if they follow, nanoseconds.
func secondsAndNanos(c *context, args []val) timeSpan {
	span := unitSeconds.times(longArg(c, args[0]))
	if len(args) > 1 {
		return span.plus(unitNanos.times(longArg(c, args[1])))
	}
	return span
}

// wholeSeconds is what Java's toDays, toHours and toMinutes divide: it is rounded down, and then they round towards zero.
func wholeSeconds(args []val, per timeUnit) int64 { return spanArg(args[0]).seconds / per.size() }

func durationBetween(c *context, args []val) val {
	start := stampArg(args[0])
	if start.class == classLocalDate {
		panic(value.Expected("a time", args[0]).Hintf("count between dates with (.between ChronoUnit/DAYS start end)"))
	}
	start.onCalendar(unitSeconds)
	return start.spanTo(start.alike(stampArg(args[1]))).value(c)
}

func divideDuration(c *context, args []val) val {
	total := c.Big(spanArg(args[0]).totalNanos())
	if by, ok := args[1].Payload().(*durationObject); ok {
		return truncatedDivision.apply(c, total, c.Big(by.totalNanos()))
	}
	return spanOfNanos(bigArg(truncatedDivision.apply(c, total, value.Int(longArg(c, args[1]))))).value(c)
}

// A period is an amount of the calendar. Each part fits in 32 bits.
type period struct{ years, months, days int64 }

func (p period) checked() period {
	mustFit(0, max(p.years, p.months, p.days) <= math.MaxInt32 && min(p.years, p.months, p.days) >= math.MinInt32)
	return p
}

func periodOf(n int64, u timeUnit) period {
	switch u {
	case unitYears:
		return period{years: n}.checked()
	case unitMonths:
		return period{months: n}.checked()
	case unitWeeks:
		return period{days: 7}.times(n)
	case unitDays:
		return period{days: n}.checked()
	}
	panic(value.Expected("a unit of a Period, from days to years", value.String(unitEnum.members[u])))
}

func (p period) plus(q period) period {
	return period{p.years + q.years, p.months + q.months, p.days + q.days}.checked()
}

func (p period) times(n int64) period {
	period{days: n}.checked()
	return period{p.years * n, p.months * n, p.days * n}.checked()
}

func (p period) totalMonths() int64 { return p.years*12 + p.months }

func (p period) addTo(s stamp) stamp {
	if s.class.has(hasZone) {
		return s.showing(p.addTo(s.cutTo(classLocalDateTime)))
	}
	if p.months != 0 {
		s = s.plus(p.totalMonths(), unitMonths)
	} else if p.years != 0 {
		s = s.plus(p.years, unitYears)
	}
	if p.days != 0 {
		s = s.plus(p.days, unitDays)
	}
	return s
}

type periodObject struct {
	namedObject
	period
}

func (p period) value(c *context) val {
	text := "P0D"
	if p != (period{}) {
		text = string(appendAmount(appendAmount(appendAmount([]byte("P"), p.years, 'Y'), p.months, 'M'), p.days, 'D'))
	}
	return value.Of(&periodObject{newNamedObject(c, "Period", text), p})
}

func periodArg(v val) period {
	p, ok := v.Payload().(*periodObject)
	if !ok {
		panic(value.Expected("a Period", v))
	}
	return p.period
}

func periodBetween(c *context, args []val) val {
	start, end := stampArg(args[0]).as(classLocalDate), stampArg(args[1]).as(classLocalDate)
	months := start.until(end, unitMonths)
	days := start.plus(months, unitMonths).until(end, unitDays)
	if from, to := start.civil(), end.civil(); end.wall < start.wall {
		// Going back, Java counts from the day of the month, even where a month lacks it.
		if days = int64(to.day - from.day); days > 0 {
			days -= int64(daysInMonth(to.year, to.month))
		}
	}
	return period{months / 12, months % 12, days}.value(c)
}

func multiplyAmount(c *context, amount val, n int64) val {
	if p, ok := amount.Payload().(*periodObject); ok {
		return p.times(n).value(c)
	}
	return spanArg(amount).times(n).value(c)
}

// amountSign is 0 if no part has any size, and -1 if any part is negative.
func amountSign(amount val) int {
	if p, ok := amount.Payload().(*periodObject); ok {
		return cmp.Compare(cmp.Or(min(p.years, p.months, p.days, 0), max(p.years, p.months, p.days)), 0)
	}
	d := spanArg(amount)
	return cmp.Compare(cmp.Or(d.seconds, int64(d.nanos)), 0)
}

// An amountScanner reads ISO 8601 amounts, such as -P1DT2H3.5S.
type amountScanner struct {
	timeScanner
	sign  int64
	found int // how many parts were read
}

func scanAmount(v val) amountScanner {
	const longest = 200
	text := stringArg(v)
	in := amountScanner{timeScanner: timeScanner{rest: strings.ToUpper(text[:min(len(text), longest)])}}
	in.sign = int64(in.optionalSign())
	in.failed = !in.take("P") || len(text) > longest
	return in
}

// part reads a number and its letter, if they come next. Only seconds may have a fraction.
func (in *amountScanner) part(letter string) timeSpan {
	ahead := in.timeScanner
	sign := ahead.optionalSign()
	size := timeSpan{seconds: ahead.digits(1, 18)}
	if letter == "S" {
		size.nanos = int32(ahead.fraction())
	}
	if ahead.failed || !ahead.take(letter) {
		return timeSpan{}
	}
	in.timeScanner = ahead
	in.found++
	return size.times(in.sign * int64(sign))
}

func (in *amountScanner) finish(v val, wanted string) {
	if in.failed || in.rest != "" || in.found == 0 {
		panic(value.Expected(wanted, v))
	}
}

func parseDuration(c *context, args []val) val {
	in := scanAmount(args[0])
	span := unitDays.times(in.part("D").seconds)
	if in.take("T") {
		in.found = 0
		span = span.plus(unitHours.times(in.part("H").seconds)).plus(unitMinutes.times(in.part("M").seconds)).plus(in.part("S"))
	}
	in.finish(args[0], `the text of a Duration, such as "PT1H30M" or "P2D"`)
	return span.value(c)
}

func parsePeriod(c *context, args []val) val {
	in := scanAmount(args[0])
	p := period{years: in.part("Y").seconds, months: in.part("M").seconds}.checked()
	p = p.plus(periodOf(in.part("W").seconds, unitWeeks)).plus(periodOf(in.part("D").seconds, unitDays))
	in.finish(args[0], `the text of a Period, such as "P1Y2M3D"`)
	return p.value(c)
}
