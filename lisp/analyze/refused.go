package analyze

import "github.com/ptcc-dev/ptcc/lisp/syntax"

// refuseForm reports a call of a Clojure macro that is left out. Its arguments are not
// expressions, so analysing them would only bury this fault under others.
func (a *Analyzer) refuseForm(head *syntax.Node) bool {
	switch withoutCore(head.Text) {
	case "try", "catch", "finally", "while", "set!",
		"ns", "in-ns", "require", "use", "refer-clojure",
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

// refuseSelfFeeding reports a definition that is a lazy sequence of itself, with no test to end it.
func (a *Analyzer) refuseSelfFeeding(name, body *syntax.Node) {
	if a.locals.find(name.Text) == nil && a.feedsOn(name.Text, body, false, 0) {
		a.invalid(body, "%s is an infinite sequence, made lazily from itself", name.Text).
			Hintf("sequences are finite: for n items, write (loop [out [first-item]] (if (< (count out) n) (recur (conj out (f (peek out)))) out))")
	}
}

func (a *Analyzer) feedsOn(name string, n *syntax.Node, lazy bool, depth int) bool {
	if lazy && (isSymbol(n, name) || n.Kind == syntax.List && len(n.Items) > 0 && isSymbol(&n.Items[0], name)) {
		return true
	}
	call, args := a.callOf(n)
	switch call {
	case "lazy-seq", "lazy-cat":
		lazy = true
	case "cons", "concat", "rest":
	case "map":
		if len(args) > 0 {
			args = args[1:] // a function may map itself over a tree's children
		}
	default:
		return false
	}
	for i := 0; i < len(args) && depth < maxLazySteps; i++ {
		if a.feedsOn(name, &args[i], lazy, depth+1) {
			return true
		}
	}
	return false
}
