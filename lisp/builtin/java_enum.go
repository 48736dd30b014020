package builtin

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

// A javaEnum is a Java class that has a fixed list of members.
type javaEnum struct {
	class, doc string
	members    []string
	// camel says that str gives DayOfWeek for DAY_OF_WEEK.
	camel bool
}

var (
	weekdayEnum = javaEnum{class: "DayOfWeek", doc: "A day of the week.",
		members: []string{"MONDAY", "TUESDAY", "WEDNESDAY", "THURSDAY", "FRIDAY", "SATURDAY", "SUNDAY"}}
	monthEnum = javaEnum{class: "Month", doc: "A month of the year.", members: []string{
		"JANUARY", "FEBRUARY", "MARCH", "APRIL", "MAY", "JUNE", "JULY", "AUGUST", "SEPTEMBER", "OCTOBER", "NOVEMBER", "DECEMBER"}}
	textStyleEnum = javaEnum{class: "TextStyle", doc: "A length of name, for .getDisplayName.",
		members: []string{"FULL", "SHORT", "NARROW"}}
	formatStyleEnum = javaEnum{class: "FormatStyle", doc: "A length of date, for DateTimeFormatter/ofLocalizedDate.",
		members: []string{"FULL", "LONG", "MEDIUM", "SHORT"}}
	weekFieldsEnum = javaEnum{class: "WeekFields", doc: "Weeks that start on Monday, where week 1 has the year's first Thursday.",
		members: []string{"ISO"}}
	localeEnum = javaEnum{class: "Locale", doc: "Accepted where Java takes a locale. All text is in English.",
		members: []string{"US", "ENGLISH", "ROOT"}}
)

// enumConstants is the family of the members of some enums.
func enumConstants(enums ...*javaEnum) *family {
	f := &family{"Named constants", inNone, nil}
	for _, e := range enums {
		f.entries = slices.Grow(f.entries, len(e.members))
		for i, name := range e.members {
			f.entries = append(f.entries, entry{usage: e.class + "/" + name, doc: e.doc,
				fn: func(c *context, _ []val) val { return e.member(c, i) }})
		}
	}
	return f
}

type enumMember struct {
	value.ObjectBase
	enum    *javaEnum
	ordinal int
}

const enumMemberBytes = 24

func (e *javaEnum) member(c *context, ordinal int) val {
	return value.Of(&enumMember{c.NewObject(enumMemberBytes), e, ordinal})
}

// ordinalOf returns the position of v in e, if it is a member.
func (e *javaEnum) ordinalOf(v val) (int, bool) {
	if m, ok := v.Payload().(*enumMember); ok && m.enum == e {
		return m.ordinal, true
	}
	return 0, false
}

func (e *javaEnum) arg(v val) int {
	ordinal, ok := e.ordinalOf(v)
	if !ok {
		panic(value.Expected("a "+e.class, v).Hintf("write one such as %s/%s", e.class, e.members[0]))
	}
	return ordinal
}

// numbered returns the member with that number, counted from 1.
func (e *javaEnum) numbered(c *context, v val) val {
	return e.member(c, checkTimeField(e.class, indexArg(v), 1, len(e.members))-1)
}

func (e *javaEnum) named(c *context, v val) val {
	ordinal := slices.Index(e.members, stringArg(v))
	if ordinal < 0 {
		panic(value.Expected("one of "+strings.Join(e.members, ", "), v))
	}
	return e.member(c, ordinal)
}

func (e *javaEnum) all(c *context) val {
	members := c.BuildVector()
	for i := range e.members {
		members.Add(e.member(c, i))
	}
	return members.Done()
}

func (m *enumMember) name() string    { return m.enum.members[m.ordinal] }
func (m *enumMember) cycles() bool    { return m.enum == &weekdayEnum || m.enum == &monthEnum }
func (m *enumMember) Class() string   { return m.enum.class }
func (m *enumMember) Literal() string { return objectLiteral(m) }
func (m *enumMember) Hash() uint64    { return uint64(m.ordinal) }
func (m *enumMember) Bytes() int      { return enumMemberBytes }

func (m *enumMember) Compare(other value.Object) int {
	return cmp.Compare(m.ordinal, other.(*enumMember).ordinal)
}

func (m *enumMember) Text() string {
	if !m.enum.camel {
		return m.name()
	}
	var text strings.Builder
	for word := range strings.SplitSeq(m.name(), "_") {
		text.WriteString(word[:1] + strings.ToLower(word[1:]))
	}
	return text.String()
}

// calendarMemberArg returns a day of the week or a month.
func calendarMemberArg(v val) *enumMember {
	m, ok := v.Payload().(*enumMember)
	if !ok || !m.cycles() {
		panic(value.Expected("a DayOfWeek or a Month", v))
	}
	return m
}

// appendCalendarName appends a name such as MONDAY as Monday, Mon or M, by its TextStyle.
func appendCalendarName(dst []byte, name string, style int) []byte {
	dst = append(dst, name[0])
	for i := 1; i < [...]int{len(name), 3, 1}[style]; i++ {
		dst = append(dst, name[i]|0x20)
	}
	return dst
}

func displayName(c *context, args []val) val {
	return c.StringOf(appendCalendarName(make([]byte, 0, 16), calendarMemberArg(args[0]).name(), textStyleEnum.arg(args[1])))
}

func calendarLength(args []val) val {
	if m, ok := args[0].Payload().(*moment); ok && m.class == classYear {
		return value.Int(daysInYear(m.civil().year))
	}
	month, ok := monthEnum.ordinalOf(args[0])
	if !ok || len(args) != 2 {
		panic(value.Expected("a string, a Year, or a Month and whether the year is a leap year", args[0]))
	}
	year := 2023
	if args[1].Truthy() {
		year = 2024
	}
	return value.Int(time.Date(year, time.Month(month+2), 0, 0, 0, 0, 0, time.UTC).Day())
}

func calendarValue(_ *context, args []val) val {
	if args[0].IsVector() {
		return entryArg(args[0]).At(1)
	}
	if m, ok := args[0].Payload().(*moment); ok && m.class == classYear {
		return value.Int(m.civil().year)
	}
	return value.Int(calendarMemberArg(args[0]).ordinal + 1)
}
