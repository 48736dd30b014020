package builtin

import (
	"slices"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// A wholeMatcher is the part of Java's Matcher that needs no state: the match of all
// of a subject. It is how Clojure reads a named group.
type wholeMatcher struct {
	namedObject
	pattern *matcher
	subject string // the end of its text
}

func (m *wholeMatcher) Bytes() int { return m.namedObject.Bytes() + m.pattern.Bytes() }

func newWholeMatcher(c *context, args []val) val {
	pattern, subject := regexArg(args[0]), stringArg(args[1])
	c.Alloc(len(subject))
	object := newNamedObject(c, "Matcher", pattern.Literal()+" "+subject)
	return value.Of(&wholeMatcher{object, pattern, object.text[len(object.text)-len(subject):]})
}

func wholeMatcherArg(v val) *wholeMatcher {
	m, ok := v.Payload().(*wholeMatcher)
	if !ok {
		panic(value.Expected("a matcher", v).Hintf("make one with (re-matcher regex s)"))
	}
	return m
}

func (m *wholeMatcher) match(c *context) val {
	return matchWhole(c, m.pattern, c.Hold(ownString(c, m.subject)))
}

func javaMatches(c *context, args []val) val {
	if len(args) == 1 {
		return value.Bool(wholeMatcherArg(args[0]).match(c).Truthy())
	}
	return value.Bool(matchWhole(c, patternArg(args[1]), args[0]).Truthy())
}

func matcherGroups(c *context, args []val) val {
	m := wholeMatcherArg(args[0])
	found := m.match(c)
	if found.IsNil() {
		panic(diag.Errorf(diag.TypeError, "%.120s does not match all of the text", m.pattern.Literal()).Hintf("test with (.matches m) first"))
	}
	return found
}

func matcherGroup(c *context, args []val) val {
	pattern, group := wholeMatcherArg(args[0]).pattern, 0
	if name, ok := optional(args, 1).AsString(); ok {
		group = slices.Index(pattern.names, name)
	} else if len(args) > 1 {
		group = indexArg(args[1])
	}
	if group < 0 || group > pattern.groups {
		panic(value.Expected("the name or the number of a group", args[1]))
	}
	found := matcherGroups(c, args)
	if pattern.groups == 0 {
		return found
	}
	return found.At(group)
}
