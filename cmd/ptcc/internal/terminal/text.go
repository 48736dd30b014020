package terminal

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/ptcc-dev/ptcc/lisp/diag"
)

// Safe spells as \uXXXX each character that could steer a terminal or reorder what it
// shows. Line feeds and tabs stay.
func Safe(text string) string {
	return escape(text, func(r rune) bool { return r != '\n' && r != '\t' && steers(r) })
}

// SafeLine is Safe for text that must stay on one line.
func SafeLine(text string) string { return escape(text, steers) }

func steers(r rune) bool {
	return diag.BreaksLine(r) || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

func escape(text string, needsEscape func(rune) bool) string {
	text = diag.Escape(strings.ToValidUTF8(text, "\ufffd"), needsEscape)
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return text
	}
	// The runner reads commands in a job's log: "##[" anywhere, and "::" at the start of a line.
	lines := strings.Split(strings.ReplaceAll(text, "##[", `##\u005b`), "\n")
	for i, line := range lines {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			lines[i] = strings.Replace(line, "::", `\u003a:`, 1)
		}
	}
	return strings.Join(lines, "\n")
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
