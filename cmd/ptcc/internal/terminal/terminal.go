// Package terminal writes to standard output and standard error. It decides on colour
// for each stream, remembers a write that failed so that no command need check each
// one, and keeps users' text from steering the terminal.
package terminal

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"
)

// A Style is a way to draw text, as the parameters of an ANSI escape sequence.
type Style string

// The styles.
const (
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "1;31"
	Green  Style = "32"
	Yellow Style = "1;33"
)

// A Stream is an unbuffered output that stops at its first error. It is safe to share.
type Stream struct {
	to         io.Writer
	isTerminal bool
	colour     bool

	mutex sync.Mutex
	err   error
}

// NewStream wraps an output. It has colour only if it is a terminal and NO_COLOR is not set.
func NewStream(to io.Writer) *Stream {
	file, isFile := to.(*os.File)
	isTerminal := isFile && term.IsTerminal(int(file.Fd()))
	colour := isTerminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return &Stream{to: to, isTerminal: isTerminal, colour: colour}
}

func (s *Stream) Write(data []byte) (written int, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.err == nil {
		written, s.err = s.to.Write(data)
	}
	return written, s.err
}

// Err returns the error of the first write that failed.
func (s *Stream) Err() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.err
}

// Print writes text as it is. Pass users' text through Safe first.
func (s *Stream) Print(text string) {
	_, _ = s.Write([]byte(text)) // Err reports it
}

// Println writes text and a line end.
func (s *Stream) Println(text string) { s.Print(text + "\n") }

// Printf writes formatted text.
func (s *Stream) Printf(format string, args ...any) { s.Print(fmt.Sprintf(format, args...)) }

// IsTerminal reports whether the stream is a terminal.
func (s *Stream) IsTerminal() bool { return s.isTerminal }

// Paint returns text in a style, or as it is when the stream has no colour.
func (s *Stream) Paint(style Style, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}
