package report

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/terminal"
	"github.com/ptcc-dev/ptcc/lisp/diag"
)

// excerptReach is how many bytes of a long line are shown on each side of the place.
const excerptReach = 120

// WriteText prints each finding with its marked source line and its hint.
func WriteText(out *terminal.Stream, findings ...Finding) {
	var at cursor
	for _, f := range findings {
		style := terminal.Red
		if f.Severity == diag.SeverityWarning {
			style = terminal.Yellow
		}
		var text strings.Builder
		if place := f.Place(); place != "" {
			text.WriteString(out.Paint(terminal.Bold, terminal.SafeLine(place)+":") + " ")
		}
		headline, _, _ := strings.Cut(f.Message, "\n")
		fmt.Fprintf(&text, "%s %s %s%s\n", out.Paint(style, string(f.Severity)+":"),
			indented(headline), out.Paint(terminal.Dim, "["+string(f.Code)+"]"), indented(f.Message[len(headline):]))
		if at.seek(f.Text, f.Pos) {
			before, marked, after := excerpt(f.Text, at.offset, int(f.Length))
			number := fmt.Sprintf("%5d", f.Pos.Line)
			fmt.Fprintf(&text, "%s | %s%s%s\n", number, before, marked, after)
			if f.Pos.Column > 0 {
				fmt.Fprintf(&text, "%*s | %*s%s\n", len(number), "", columns(before), "",
					out.Paint(style, "^"+strings.Repeat("~", max(0, columns(marked)-1))))
			}
		}
		if f.Hint != "" {
			fmt.Fprintf(&text, "  %s %s\n", out.Paint(terminal.Green, "hint:"), indented(f.Hint))
		}
		out.Println(text.String())
	}
}

// indented keeps the later lines of a message behind a bar, where they cannot pass for
// another finding or for a CI command.
func indented(message string) string {
	return strings.ReplaceAll(terminal.Safe(message), "\n", "\n      | ")
}

// A cursor turns positions into offsets. It goes on from the last one, so findings in
// order cost one pass over the text.
type cursor struct {
	text   string
	pos    diag.Pos
	offset int
}

func (c *cursor) seek(text string, to diag.Pos) bool {
	if text == "" || to.Line == 0 {
		return false
	}
	if text != c.text || to.Line < c.pos.Line || to.Line == c.pos.Line && to.Column < c.pos.Column {
		*c = cursor{text: text, pos: diag.Pos{Line: 1, Column: 1}}
	}
	for c.pos.Line < to.Line {
		rest := strings.IndexByte(text[c.offset:], '\n')
		if rest < 0 {
			return false
		}
		c.pos, c.offset = diag.Pos{Line: c.pos.Line + 1, Column: 1}, c.offset+rest+1
	}
	for c.pos.Column < to.Column && c.offset < len(text) && text[c.offset] != '\n' {
		_, size := utf8.DecodeRuneInString(text[c.offset:])
		c.pos.Column, c.offset = c.pos.Column+1, c.offset+size
	}
	return true
}

// excerpt returns the line around an offset, ready to print, in three parts.
func excerpt(text string, offset, length int) (before, marked, after string) {
	from, to := runeStart(text, offset-excerptReach), runeStart(text, offset+excerptReach)
	before = text[from:offset]
	if start := strings.LastIndexByte(before, '\n'); start >= 0 {
		before = before[start+1:]
	} else if from > 0 {
		before = "…" + before
	}
	rest, _, whole := strings.Cut(text[offset:to], "\n")
	end := runeStart(rest, length)
	marked, after = rest[:end], rest[end:]
	if !whole && to < len(text) {
		after += "…"
	}
	return printable(before), printable(marked), printable(after)
}

// runeStart returns the nearest offset in text, at or before the one given, where a character starts.
func runeStart(text string, offset int) int {
	offset = min(max(offset, 0), len(text))
	for offset > 0 && offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}

func printable(text string) string { return terminal.SafeLine(strings.ReplaceAll(text, "\t", "  ")) }

// columns is how many cells of a terminal the text fills, whatever the locale.
func columns(text string) int { return new(runewidth.Condition).StringWidth(text) }
