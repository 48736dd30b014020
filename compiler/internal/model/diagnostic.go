package model

import (
	"fmt"

	"github.com/ptcc-dev/ptcc/lisp/diag"
)

// A Source is one file of a prelude.
type Source struct {
	Name string // for diagnostics only; it has no effect on the artifact
	Data []byte // as saved: UTF-8 or UTF-16, with any line ends
}

// A Diagnostic is a finding at a place in a file.
type Diagnostic struct {
	diag.Diagnostic
	File string
	Text string // the whole decoded file, from which to show the marked line; may be empty
}

// Place words where the finding is, as far as that is known: "crm.ptc:7:10".
func (d Diagnostic) Place() string {
	switch {
	case d.Pos.Line == 0:
		return d.File
	case d.Pos.Column == 0:
		return fmt.Sprintf("%s:%d", d.File, d.Pos.Line)
	default:
		return fmt.Sprintf("%s:%d:%d", d.File, d.Pos.Line, d.Pos.Column)
	}
}
