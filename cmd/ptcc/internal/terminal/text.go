package terminal

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"
)

// Safe spells as \uXXXX each character that could steer a terminal or reorder what it
// shows. Line feeds and tabs stay.
func Safe(text string) string {
	return escape(text, func(r rune) bool { return r != '\n' && r != '\t' && steers(r) })
}

// SafeLine is Safe for text that must stay on one line.
func SafeLine(text string) string { return escape(text, steers) }

func steers(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' ||
		r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

func escape(text string, needsEscape func(rune) bool) string {
	text = strings.ToValidUTF8(text, "\ufffd")
	if !strings.ContainsFunc(text, needsEscape) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if needsEscape(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Count words a number of things whose plural ends in "s": "1 error", "2 errors".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Size words a number of bytes: "812 B", "35.1 KiB", "64 MiB".
func Size(bytes int) string {
	size, unit := float64(bytes), "B"
	for _, larger := range []string{"KiB", "MiB", "GiB"} {
		if size >= 1024 {
			size, unit = size/1024, larger
		}
	}
	return strings.TrimSuffix(fmt.Sprintf("%.1f", size), ".0") + " " + unit
}

// Table indents rows and aligns their cells, which tabs separate.
func Table(rows []string) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintf(table, "  %s\n", row) // a Builder cannot fail
	}
	_ = table.Flush()
	return text.String()
}
