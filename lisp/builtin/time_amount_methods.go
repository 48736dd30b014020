package builtin

import (
	"cmp"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

var timeAmounts = family{"Durations and periods", inNone, []entry{
	{usage: "(Duration/between start end)", fn: durationBetween, doc: "The exact time from one instant or time to another."},
	{usage: "(Duration/parse s)", fn: parseDuration, doc: "Reads text such as PT1H30M or P2D."},
	{usage: "Duration/ZERO", doc: "No time.",
		fn: func(c *context, _ []val) val { return timeSpan{}.value(c) }},
	{usage: "(Duration/of n unit)", doc: "n of a ChronoUnit, up to WEEKS.",
		fn: func(c *context, args []val) val { return durationOf(c, args, timeUnitArg(args[1])) }},
	{usage: "(Duration/ofDays n)", doc: "n days of 24 hours.",
		fn: func(c *context, args []val) val { return durationOf(c, args, unitDays) }},
	{usage: "(Duration/ofHours n)", doc: "n hours.",
		fn: func(c *context, args []val) val { return durationOf(c, args, unitHours) }},
	{usage: "(Duration/ofMinutes n)", doc: "n minutes.",
		fn: func(c *context, args []val) val { return durationOf(c, args, unitMinutes) }},
	{usage: "(Duration/ofMillis n)", doc: "n milliseconds.",
		fn: func(c *context, args []val) val { return durationOf(c, args, unitMillis) }},
	{usage: "(Duration/ofNanos n)", doc: "n nanoseconds.",
		fn: func(c *context, args []val) val { return durationOf(c, args, unitNanos) }},
	{usage: "(Duration/ofSeconds n) (Duration/ofSeconds n nanos)", doc: "n seconds.",
		fn: func(c *context, args []val) val { return secondsAndNanos(c, args).value(c) }},
	{usage: "(.toDays duration) (.toDays time-unit n)", doc: "The whole days in a Duration, or in n of a TimeUnit.",
		fn: func(c *context, args []val) val { return wholeUnits(c, args, unitDays) }},
	{usage: "(.toHours duration) (.toHours time-unit n)", doc: "The whole hours in a Duration, or in n of a TimeUnit.",
		fn: func(c *context, args []val) val { return wholeUnits(c, args, unitHours) }},
	{usage: "(.toMinutes duration) (.toMinutes time-unit n)", doc: "The whole minutes in a Duration, or in n of a TimeUnit.",
		fn: func(c *context, args []val) val { return wholeUnits(c, args, unitMinutes) }},
	{usage: "(.toSeconds duration) (.toSeconds time-unit n)", doc: "The whole seconds in a Duration, or in n of a TimeUnit.",
		fn: func(c *context, args []val) val { return wholeUnits(c, args, unitSeconds) }},
	{usage: "(.getSeconds duration)", doc: "The whole seconds.",
		fn: func(_ *context, args []val) val { return value.Int(wholeSeconds(args, unitSeconds)) }},
	{usage: "(.toDaysPart duration)", doc: "The whole days.",
		fn: func(_ *context, args []val) val { return value.Int(wholeSeconds(args, unitDays)) }},
	{usage: "(.toHoursPart duration)", doc: "The whole hours, less whole days.",
		fn: func(_ *context, args []val) val { return value.Int(wholeSeconds(args, unitHours) % 24) }},
	{usage: "(.toMinutesPart duration)", doc: "The whole minutes, less whole hours.",
		fn: func(_ *context, args []val) val { return value.Int(wholeSeconds(args, unitMinutes) % 60) }},
	{usage: "(.toSecondsPart duration)", doc: "The whole seconds, less whole minutes.",
		fn: func(_ *context, args []val) val { return value.Int(wholeSeconds(args, unitSeconds) % 60) }},
	{usage: "(.toMillis duration) (.toMillis time-unit n)", doc: "The whole milliseconds in a Duration, or in n of a TimeUnit.",
		fn: func(c *context, args []val) val { return wholeUnits(c, args, unitMillis) }},
	{usage: "(.toNanos duration) (.toNanos time-unit n)", doc: "The whole nanoseconds in a Duration, or in n of a TimeUnit.",
		fn: func(c *context, args []val) val { return wholeUnits(c, args, unitNanos) }},
	{usage: "(.toMillisPart duration)", doc: "The milliseconds, less whole seconds.",
		fn: func(_ *context, args []val) val { return value.Int(int64(spanArg(args[0]).nanos / nanosPerMilli)) }},
	{usage: "(.dividedBy duration n)", fn: divideDuration, doc: "A Duration divided by an integer, or how often another fits in it."},
	{usage: "(.multipliedBy amount n)", doc: "A Duration or a Period, n times.",
		fn: func(c *context, args []val) val { return multiplyAmount(c, args[0], longArg(c, args[1])) }},
	{usage: "(.negated amount)", doc: "A Duration or a Period in the other direction.",
		fn: func(c *context, args []val) val { return multiplyAmount(c, args[0], -1) }},
	{usage: "(.abs x)", doc: "A Duration or a number without its sign.",
		fn: func(c *context, args []val) val {
			if args[0].IsNumber() {
				return absolute(c, args)
			}
			if span := spanArg(args[0]); span.seconds < 0 {
				return span.negated().value(c)
			}
			return args[0]
		}},
	{usage: "(.isZero amount)", doc: "Whether a Duration or a Period is no time.",
		fn: func(_ *context, args []val) val { return value.Bool(amountSign(args[0]) == 0) }},
	{usage: "(.isNegative amount)", doc: "Whether a Duration, or any part of a Period, is below 0.",
		fn: func(_ *context, args []val) val { return value.Bool(amountSign(args[0]) < 0) }},
	{usage: "(.isPositive duration)", doc: "Whether a Duration is above 0.",
		fn: func(_ *context, args []val) val { return value.Bool(amountSign(args[0]) > 0) }},

	{usage: "(Period/between start end)", fn: periodBetween, doc: "The years, months and days from one date to another."},
	{usage: "(Period/parse s)", fn: parsePeriod, doc: "Reads text such as P1Y2M3D."},
	{usage: "Period/ZERO", doc: "No days.",
		fn: func(c *context, _ []val) val { return period{}.value(c) }},
	{usage: "(Period/of years months days)", doc: "The Period of those parts.",
		fn: func(c *context, args []val) val {
			return period{longArg(c, args[0]), longArg(c, args[1]), longArg(c, args[2])}.checked().value(c)

		}},
	{usage: "(Period/ofYears n)", doc: "n years of the calendar.",
		fn: func(c *context, args []val) val { return periodOf(longArg(c, args[0]), unitYears).value(c) }},
	{usage: "(Period/ofMonths n)", doc: "n months of the calendar.",
		fn: func(c *context, args []val) val { return periodOf(longArg(c, args[0]), unitMonths).value(c) }},
	{usage: "(Period/ofWeeks n)", doc: "n weeks of the calendar.",
		fn: func(c *context, args []val) val { return periodOf(longArg(c, args[0]), unitWeeks).value(c) }},
	{usage: "(Period/ofDays n)", doc: "n days of the calendar.",
		fn: func(c *context, args []val) val { return periodOf(longArg(c, args[0]), unitDays).value(c) }},
	{usage: "(.getYears period)", doc: "The years part of a Period.",
		fn: func(_ *context, args []val) val { return value.Int(periodArg(args[0]).years) }},
	{usage: "(.getMonths period)", doc: "The months part of a Period, which is not the total.",
		fn: func(_ *context, args []val) val { return value.Int(periodArg(args[0]).months) }},
	{usage: "(.getDays period)", doc: "The days part of a Period, which is not the total.",
		fn: func(_ *context, args []val) val { return value.Int(periodArg(args[0]).days) }},
	{usage: "(.normalized period)", doc: "A Period with every 12 months as a year.",
		fn: func(c *context, args []val) val {
			p := periodArg(args[0])
			return period{p.totalMonths() / 12, p.totalMonths() % 12, p.days}.checked().value(c)
		}},
	{usage: "(.toTotalMonths period)", doc: "The years and months of a Period, in months.",
		fn: func(_ *context, args []val) val { return value.Int(periodArg(args[0]).totalMonths()) }},
}}

var timeUnitEnum = javaEnum{class: "TimeUnit", doc: "A unit of time, for .toMinutes and its like.",
	members: []string{"NANOSECONDS", "MICROSECONDS", "MILLISECONDS", "SECONDS", "MINUTES", "HOURS", "DAYS"}}

func wholeUnits(c *context, args []val, u timeUnit) val {
	if len(args) == 2 {
		from := [...]timeUnit{unitNanos, unitMicros, unitMillis, unitSeconds, unitMinutes, unitHours, unitDays}[timeUnitEnum.arg(args[0])]
		return value.Int(from.times(longArg(c, args[1])).count(u))
	}
	if u < unitSeconds {
		return value.Int(spanArg(args[0]).count(u))
	}
	return value.Int(wholeSeconds(args, u))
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
