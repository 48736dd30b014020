package diag

import (
	"fmt"
	"strings"
	"unicode"
)

// Count words a number of things whose plural ends in "s": "1 error", "2 errors".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// BreaksLine reports whether a character is a control or one of Unicode's own line breaks.
func BreaksLine(r rune) bool { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }

// Escape spells as \uXXXX each character that needs it.
func Escape(text string, needsEscape func(rune) bool) string {
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if needsEscape(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
