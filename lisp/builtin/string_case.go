package builtin

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

func upperCase(c *context, args []val) val { return inCase(c, args[0], unicode.UpperCase) }
func lowerCase(c *context, args []val) val { return inCase(c, args[0], unicode.LowerCase) }

func inCase(c *context, v val, to int) val {
	v = textArg(c, v)
	s, text := stringArg(v), c.BuildText()
	if addInCase(c, text, s, to); string(text.Bytes) == s {
		return v
	}
	return text.Done()
}

func capitalize(c *context, args []val) val {
	s, text := stringArg(textArg(c, args[0])), c.BuildText()
	if s != "" {
		first := value.CharacterBytes(s)
		addInCase(c, text, s[:first], unicode.UpperCase)
		addInCase(c, text, s[first:], unicode.LowerCase)
	}
	return text.Done()
}

// addInCase appends s in unicode.UpperCase or unicode.LowerCase.
func addInCase(c *context, text *value.TextBuilder, s string, to int) {
	first := byte('A') // of the ASCII letters that change
	if to == unicode.UpperCase {
		first = 'a'
	}
	text.Grow(len(s))
	for at := 0; at < len(s); {
		room := text.Bytes[len(text.Bytes):][:len(s)-at]
		done := 0
		for ; done < len(room) && s[at+done] < utf8.RuneSelf; done++ {
			b := s[at+done]
			if b-first < 26 {
				b ^= 'a' - 'A'
			}
			room[done] = b
		}
		text.Bytes = text.Bytes[:len(text.Bytes)+done]
		if at += done; at < len(s) {
			c.Step()
			at += addRuneInCase(text, s, at, to)
			text.Grow(len(s) - at)
		}
	}
}

// addRuneInCase appends the rune of s at that offset, and returns its length there.
func addRuneInCase(text *value.TextBuilder, s string, at, to int) int {
	r, size := utf8.DecodeRuneInString(s[at:])
	switch changed := unicode.To(to, r); {
	case to == unicode.UpperCase && changed == r && unicode.IsLower(r):
		// A small letter with no capital of its own, such as ß, may become several.
		text.Add(cases.Upper(language.Und).String(s[at : at+size]))
	case to == unicode.LowerCase && r == 'Σ' && endsWord(s[:at], s[at+size:]):
		text.AddRune('ς')
	case to == unicode.LowerCase && r == 'İ':
		text.Add("i\u0307")
	default:
		text.AddRune(changed)
	}
	return size
}

func endsWord(before, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return unicode.IsLetter(previous) && !unicode.IsLetter(next)
}
