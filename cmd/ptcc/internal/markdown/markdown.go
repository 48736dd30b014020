// Package markdown quotes users' text so that it can be no markup, link or mention.
package markdown

import (
	"strings"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/terminal"
)

// Code returns text as a code span, on one line.
func Code(text string) string {
	text = terminal.SafeLine(text)
	fence := fenceFor(text, 1)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}

// Block returns text as a fenced block, with a line end after it.
func Block(language, text string) string {
	fence := fenceFor(text, 3)
	return fence + language + "\n" + strings.TrimSuffix(terminal.Safe(text), "\n") + "\n" + fence + "\n"
}

// fenceFor returns a run of backticks that is longer than any in text.
func fenceFor(text string, shortest int) string {
	run := 0
	for i := range len(text) {
		if run++; text[i] != '`' {
			run = 0
		}
		shortest = max(shortest, run+1)
	}
	return strings.Repeat("`", shortest)
}
