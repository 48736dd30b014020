package model

import (
	"github.com/ptcc-dev/ptcc/artifact"
	"github.com/ptcc-dev/ptcc/formatter"
	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
)

// readParams sets a function's arity from its parameter vector, and reports whether that is well formed.
func (w *worker) readParams(d *Definition, params []syntax.Node) bool {
	file := d.Namespace.File
	d.Arity, d.ParamTexts = len(params), w.texts.cut(len(params))
	for i := range params {
		switch param := &params[i]; {
		case param.Kind == syntax.Vector || param.Kind == syntax.Map:
			w.scratch = formatter.AppendPattern(w.scratch[:0], file.Text, param)
			// With a line break in it, a string key could forge a line of the inventory.
			d.ParamTexts[i] = diag.Escape(w.keep(w.scratch), diag.BreaksLine)
		case param.Kind != syntax.Symbol:
			w.errorf(file, param, diag.InvalidSignature, "a parameter must be a name, or a vector or map pattern")
			return false
		case param.Text != "&":
			d.ParamTexts[i] = param.Text
		case i == len(params)-2:
			d.ParamTexts[i], d.Arity, d.Variadic = param.Text, i, true
		default:
			w.errorf(file, param, diag.InvalidSignature, "& must be followed by exactly one parameter").
				Hintf("write the rest parameter last, as in [x & more]")
			return false
		}
	}
	return true
}

// Usage is the call form, such as "(get-user id)".
func (d *Definition) Usage() string {
	return (&artifact.Export{Symbol: d.Symbol, Params: d.ParamTexts}).CallForm()
}
