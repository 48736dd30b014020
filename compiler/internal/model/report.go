package model

import (
	"cmp"
	"slices"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
)

// A Finding is a diagnostic in one of a prelude's files.
type Finding struct {
	File *File
	*diag.Diagnostic
}

// MaxFindings is how many errors, or warnings, are worth reporting.
const MaxFindings = 10_000

// A reporter collects the errors of one goroutine.
type reporter struct {
	errors []Finding
}

func (r *reporter) report(file *File, problem *diag.Diagnostic) {
	if len(r.errors) == MaxFindings {
		problem = diag.Errorf(problem.Code, "there are more than %d errors, and not all are shown", MaxFindings).At(problem.Pos, 0)
	}
	if len(r.errors) <= MaxFindings {
		r.errors = append(r.errors, Finding{file, problem})
	}
}

// errorf reports an error that marks a form, and returns it so that it can be given a hint.
func (r *reporter) errorf(file *File, at *syntax.Node, code diag.Code, format string, args ...any) *diag.Diagnostic {
	problem := SpanOf(at).Mark(diag.Errorf(code, format, args...))
	r.report(file, problem)
	return problem
}

// blame reports an error that marks a definition's name.
func (r *reporter) blame(d *Definition, code diag.Code, format string, args ...any) *diag.Diagnostic {
	problem := d.At.Mark(diag.Errorf(code, format, args...))
	d.Broken = true
	r.report(d.Namespace.File, problem)
	return problem
}

// Mark places a diagnostic at the span, and returns it.
func (s Span) Mark(problem *diag.Diagnostic) *diag.Diagnostic {
	return problem.At(s.pos, s.end-s.start)
}

// Diagnostics sorts findings by file and position, and gives each its file's text with
// any credentials hidden.
func Diagnostics(findings []Finding) []Diagnostic {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.File.index-b.File.index, int(a.Pos.Line-b.Pos.Line), int(a.Pos.Column-b.Pos.Column))
	})
	var diagnostics []Diagnostic
	var shown string
	for i, f := range findings {
		if i == 0 || f.File != findings[i-1].File {
			shown = redact(f.File.Text)
		}
		diagnostics = append(diagnostics, Diagnostic{Diagnostic: *f.Diagnostic, File: f.File.Name, Text: shown})
	}
	return diagnostics
}
