package builtin

var timeFormatters = family{"Formatting dates and times", inNone, []entry{
	{usage: "(DateTimeFormatter/ofPattern pattern) (DateTimeFormatter/ofPattern pattern locale)", doc: "A formatter for a pattern such as \"EEE d MMM yyyy HH:mm\", in English. The letters w and Y count weeks from Sunday; for ISO weeks use IsoFields.",
		fn: func(c *context, args []val) val { return newTimePattern(c, args[0], false) }},
	{usage: "(DateTimeFormatter/ofLocalizedDate style)", doc: "A formatter for dates as the United States writes them, in a FormatStyle.",
		fn: func(c *context, args []val) val {
			patterns := [...]string{"EEEE, MMMM d, y", "MMMM d, y", "MMM d, y", "M/d/yy"}
			return newTimePattern(c, c.String(patterns[formatStyleEnum.arg(args[0])]), false)
		}},
	{usage: "(TimeZone/getTimeZone name)", doc: "The same as ZoneId/of.",
		fn: func(c *context, args []val) val { return zoneArg(args[0]).value(c) }},
	{usage: "(SimpleDateFormat. pattern) (SimpleDateFormat. pattern locale)", doc: "A formatter for java.util.Date, in UTC.",
		fn: func(c *context, args []val) val { return newTimePattern(c, args[0], true) }},
	{usage: "(.format t formatter)", fn: formatTime, doc: "A date or a time as text; the two may come in either order. An instant is shown in UTC unless the formatter has a zone. A DecimalFormat writes a number."},
	{usage: "(.parse formatter s)", doc: "The date or the time that s spells.",
		fn: func(c *context, args []val) val { return formatterArg(args[0]).parseAny(args[1]).value(c) }},
	{usage: "(.withZone formatter zone)", doc: "A formatter that shows instants in a zone, and reads times as in it.",
		fn: func(c *context, args []val) val {
			p := formatterArg(args[0])
			p.zone, p.zoned = zoneArg(args[1]), true
			return p.value(c)
		}},
	{usage: "(.withLocale formatter locale)", doc: "The same formatter, since all text is in English.",
		fn: func(c *context, args []val) val { return formatterArg(args[0]).value(c) }},
	{usage: "DateTimeFormatter/ISO_LOCAL_DATE", doc: "The layout of 2024-01-31.",
		fn: func(c *context, _ []val) val { return isoFormatter(c, "J") }},
	{usage: "DateTimeFormatter/ISO_DATE", doc: "The layout of 2024-01-31, with any offset.",
		fn: func(c *context, _ []val) val { return isoFormatter(c, "J[XXX]") }},
	{usage: "DateTimeFormatter/BASIC_ISO_DATE", doc: "The layout of 20240131.",
		fn: func(c *context, _ []val) val { return isoFormatter(c, "uuuuMMdd[XX]") }},
	{usage: "DateTimeFormatter/ISO_LOCAL_TIME", doc: "The layout of 09:30:00.",
		fn: func(c *context, _ []val) val { return isoFormatter(c, "j") }},
	{usage: "DateTimeFormatter/ISO_TIME", doc: "The layout of 09:30:00, with any offset.",
		fn: func(c *context, _ []val) val { return isoFormatter(c, "j[XXX]") }},
	{usage: "DateTimeFormatter/ISO_LOCAL_DATE_TIME", doc: "The layout of 2024-01-31T09:30:00.",
		fn: func(c *context, _ []val) val { return isoFormatter(c, "J'T'j") }},
	{usage: "DateTimeFormatter/ISO_DATE_TIME", doc: "The layout of 2024-01-31T09:30:00, with any zone.",
		fn: func(c *context, _ []val) val { return isoFormatter(c, "J'T'j[XXXI]") }},
	{usage: "DateTimeFormatter/ISO_OFFSET_DATE_TIME", doc: "The layout of 2024-01-31T09:30:00+01:00.",
		fn: func(c *context, _ []val) val { return isoFormatter(c, "J'T'jXXX") }},
	{usage: "DateTimeFormatter/ISO_ZONED_DATE_TIME", doc: "The layout of 2024-01-31T09:30:00+01:00[Europe/Paris].",
		fn: func(c *context, _ []val) val { return isoFormatter(c, "J'T'jXXXI") }},
	{usage: "DateTimeFormatter/ISO_INSTANT", doc: "The layout of 2024-01-31T09:30:00Z.",
		fn: func(c *context, _ []val) val { return isoFormatter(c, "i") }},
	{usage: "DateTimeFormatter/RFC_1123_DATE_TIME", doc: "The layout of Wed, 31 Jan 2024 09:30:00 GMT.",
		fn: func(c *context, _ []val) val { return isoFormatter(c, "[EEE, ]d MMM uuuu HH:mm[:ss] g") }},
}}
