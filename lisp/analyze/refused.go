package analyze

import "github.com/ptcc-dev/ptcc/lisp/syntax"

// refuseForm reports a call of a Clojure macro that is left out. Its arguments are not
// expressions, so analysing them would only bury this fault under others.
func (a *Analyzer) refuseForm(head *syntax.Node) bool {
	hint := alternative(withoutCore(head.Text))
	if hint != "" {
		a.invalid(head, "%s is not part of PTC-Lisp", head.Text).Hint = hint
	}
	return hint != ""
}

func alternative(macro string) string {
	switch macro {
	case "try", "catch", "finally":
		return "test first, as in (if-let [n (parse-long s)] n 0): bad data gives nil, tool/call gives {:ok false}, and (fail x) stops"
	case "ns", "in-ns", "require", "use", "import", "refer", "refer-clojure", "alias":
		return "remove it: str/join, set/union, walk/postwalk and the prelude's ns/name need no declaration"
	case "defmacro", "macroexpand", "macroexpand-1", "definline":
		return "write a function, (defn name [args] ...), and pass (fn [] ...) for code that must wait"
	case "defrecord", "deftype", "defstruct":
		return "use a plain map: (defn point [x y] {:x x :y y})"
	case "defmulti", "defmethod", "defprotocol", "definterface", "extend-type", "extend-protocol", "reify", "proxy":
		return "dispatch in one function: (defn area [s] (case (:kind s) :square ... :circle ...))"
	case "while":
		return "carry the state in a loop: (loop [i 0] (if (< i 10) (recur (inc i)) i))"
	case "binding", "with-redefs", "with-local-vars", "with-bindings":
		return "bind with (let [x 1] ...) and pass the value as an argument"
	case "set!", "dosync", "locking":
		return "values never change: build a new one, as in (reduce (fn [acc x] (conj acc x)) [] xs)"
	case "future":
		return "run functions side by side with (pcalls f g) or (pmap f xs)"
	case "delay":
		return "wrap it in a function, (fn [] ...), and call that when the value is needed"
	case "with-open", "with-in-str":
		return "there is no I/O: read input from data/NAME or from a tool, (tool/NAME {...})"
	case "with-precision":
		return `round the result: (format "%.2f" x)`
	case "memfn":
		return "write #(.method %)"
	case "amap", "areduce":
		return "there are no arrays: use (mapv f xs) or (reduce f init xs)"
	}
	return ""
}
