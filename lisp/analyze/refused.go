package analyze

import "github.com/ptcc-dev/ptcc/lisp/syntax"

// refuseForm reports a call of a Clojure macro that is left out. Its arguments are not
// expressions, so analysing them would only bury this fault under others.
func (a *Analyzer) refuseForm(head *syntax.Node) bool {
	switch withoutCore(head.Text) {
	case "try", "catch", "finally", "while", "set!",
		"ns", "in-ns", "require", "use", "import", "refer-clojure",
		"defmacro", "definline", "defrecord", "deftype", "defstruct", "defmulti", "defmethod",
		"defprotocol", "definterface", "extend-type", "extend-protocol", "reify", "proxy",
		"binding", "with-redefs", "with-local-vars", "with-open", "with-precision", "memfn", "amap", "areduce":
		if len(a.faults) < maxFaults {
			a.report(a.scope.Explain(head.Text, nil).At(head.Pos, head.End-head.Start))
		}
		return true
	}
	return false
}
