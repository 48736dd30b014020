package formatter

import (
	"strings"
	"unicode/utf8"

	"github.com/ptcc-dev/ptcc/lisp/syntax"
)

// A page is text being written, which knows its column.
type page struct {
	source    string
	out       []byte
	lineStart int // the offset in out of the current line
	counted   int // out[lineStart:counted] has been counted,
	runes     int // and holds this many code points
}

// column returns how many code points the current line has.
func (p *page) column() int {
	for _, c := range p.out[p.counted:] {
		if utf8.RuneStart(c) {
			p.runes++
		}
	}
	p.counted = len(p.out)
	return p.runes
}

func (p *page) newline(indent int) {
	const spaces = "                                "
	p.out = append(p.out, '\n')
	p.lineStart, p.counted, p.runes = len(p.out), len(p.out)+indent, indent
	for ; indent > len(spaces); indent -= len(spaces) {
		p.out = append(p.out, spaces...)
	}
	p.out = append(p.out, spaces[:indent]...)
}

func (p *page) write(text string) { p.out = append(p.out, text...) }

// writeLines is write for text that may hold line breaks.
func (p *page) writeLines(text string) {
	p.write(text)
	if last := strings.LastIndexByte(text, '\n'); last >= 0 {
		p.lineStart = len(p.out) - len(text) + last + 1
		p.counted, p.runes = p.lineStart, 0
	}
}

func (p *page) spelling(n *syntax.Node) string { return p.source[n.Start:n.End] }

func isQuoted(n *syntax.Node) bool { return n.Kind == syntax.String || n.Kind == syntax.Regex }
