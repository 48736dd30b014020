package analyze

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/syntax"
)

// An infinite sequence is always a fault. Where the call around it shows how much of it is
// wanted, the hint is that very call, rewritten to be finite.

// maxLazySteps is how many lazy steps may stand between a sequence and the call that ends it.
const maxLazySteps = 8

// callOf returns the name and the arguments of a call of a name that the code does not bind.
func (a *Analyzer) callOf(n *syntax.Node) (string, []syntax.Node) {
	if n.Kind != syntax.List || len(n.Items) == 0 {
		return "", nil
	}
	head := &n.Items[0]
	if head.Kind != syntax.Symbol || a.locals.find(head.Text) != nil || a.defined[head.Text] {
		return "", nil
	}
	return withoutCore(head.Text), n.Items[1:]
}

func (a *Analyzer) isEndless(n *syntax.Node) bool {
	switch name, args := a.callOf(n); name {
	case "range":
		return len(args) == 0
	case "repeat", "repeatedly", "cycle":
		return len(args) == 1
	case "iterate":
		return len(args) == 2
	}
	return false
}

// noteEndless is told of each faulty call, and makes the calls that follow look for a rewrite.
func (a *Analyzer) noteEndless(n *syntax.Node) {
	if !a.isEndless(n) {
		return
	}
	if a.hints == nil {
		a.hints = map[diag.Pos]string{}
	}
	switch name, args := a.callOf(n); name {
	case "range":
		a.hints[n.Pos] = "sequences are finite: write (range end), or count up with loop and recur"
	case "repeat", "repeatedly":
		a.hints[n.Pos] = fmt.Sprintf("sequences are finite: for n items, write (%s n %s)", name, spell(&args[0]))
	}
}

func (a *Analyzer) adviseFinite(n *syntax.Node) {
	r := rewrite{a: a, call: n}
	if text := r.ending(); text != "" {
		for _, source := range r.sources {
			hint := fmt.Sprintf("sequences are finite: in place of the call of %s, write %s", n.Items[0].Text, text)
			a.hints[source.Pos], a.hints[source.Items[0].Pos] = hint, hint
		}
	}
}

// A rewrite spells one call without its infinite sequences. Its methods give "" where they cannot.
type rewrite struct {
	a       *Analyzer
	call    *syntax.Node
	sources []*syntax.Node
}

// fresh returns a name that hides none of the call's.
func (r *rewrite) fresh(name string) string {
	for r.a.locals.find(name) != nil || r.a.isGlobal(name) {
		name += "'"
	}
	return name
}

func (r *rewrite) ending() string {
	name, args := r.a.callOf(r.call)
	switch {
	case name == "take" && len(args) == 2:
		if count := spell(&args[0]); r.a.isEndless(&args[1]) {
			return r.source(&args[1], count)
		} else if text := r.respell(r.call, 1, count, 0); text != "" {
			return text
		}
		return r.takeMatches(&args[0], &args[1])
	case name == "nth" && len(args) >= 2:
		return r.respell(r.call, 0, plus("1", spell(&args[1])), 0)
	case name == "second" && len(args) == 1:
		return r.respell(r.call, 0, "2", 0)
	case name == "first" && len(args) == 1:
		if text := r.respell(r.call, 0, "1", 0); text != "" {
			return text
		}
		if g, test := r.matches(&args[0], "drop-while"); test != "" {
			return fmt.Sprintf("(loop [%s] (if %s %s (recur %s)))", g.binding, test, g.item, g.next)
		}
	case name == "some" && len(args) == 2:
		if g, ok := r.generator(&args[1], 0); ok {
			return fmt.Sprintf("(loop [%s] (or (%s %s) (recur %s)))", g.binding, spell(&args[0]), g.item, g.next)
		}
	case name == "take-while" && len(args) == 2:
		if g, ok := r.generator(&args[1], 0); ok {
			return fmt.Sprintf("(loop [%s %s []] (if (%s %s) (recur %s (conj %[2]s %[4]s)) %[2]s))",
				g.binding, r.fresh("out"), spell(&args[0]), g.item, g.next)
		}
	case name == "partition" && len(args) == 4:
		return r.respell(r.call, 2, spell(&args[0]), 0)
	case name == "zipmap" || name == "interleave":
		return r.inStep(args, 0)
	case len(args) > 2 && (name == "map" || name == "mapv" || name == "mapcat"):
		return r.inStep(args, 1)
	}
	return ""
}

// inStep rewrites a call that walks its arguments from first on side by side, until the shortest ends.
func (r *rewrite) inStep(args []syntax.Node, first int) string {
	for i := first; i < len(args); i++ {
		if r.atLeast(&args[i], "n", 0) == "" {
			r.sources = nil
			return r.respell(r.call, first, "(count "+spell(&args[i])+")", 0)
		}
	}
	return ""
}

// respell writes the call n with count items or more of each infinite argument from first on.
func (r *rewrite) respell(n *syntax.Node, first int, count string, depth int) string {
	if len(n.Items) > maxLazySteps || depth > maxLazySteps {
		return ""
	}
	words, changed := make([]string, len(n.Items)), false
	for i := first + 1; i < len(words); i++ {
		words[i] = r.atLeast(&n.Items[i], count, depth+1)
		changed = changed || words[i] != ""
	}
	if !changed {
		return ""
	}
	for i := range words {
		if words[i] == "" {
			words[i] = spell(&n.Items[i])
		}
	}
	return "(" + strings.Join(words, " ") + ")"
}

// atLeast rewrites an infinite sequence as one that has its first count items.
func (r *rewrite) atLeast(n *syntax.Node, count string, depth int) string {
	if r.a.isEndless(n) {
		return r.source(n, count)
	}
	switch name, args := r.a.callOf(n); {
	case len(args) == 2 && (name == "map" || name == "map-indexed" || name == "cons"):
		return r.respell(n, 1, count, depth)
	case name == "concat":
		return r.respell(n, 0, count, depth)
	case name == "rest" || name == "next":
		return r.respell(n, 0, plus("1", count), depth)
	case name == "drop" && len(args) == 2:
		return r.respell(n, 1, plus(spell(&args[0]), count), depth)
	}
	return ""
}

// source writes exactly the first count items of a sequence for which isEndless holds.
func (r *rewrite) source(n *syntax.Node, count string) string {
	r.sources = append(r.sources, n)
	name, args := r.a.callOf(n)
	switch name {
	case "range":
		return "(range " + count + ")"
	case "cycle":
		i := r.fresh("i")
		return fmt.Sprintf("(for [%s (range %s)] %s)", i, count, cycled(&args[0], i))
	case "iterate":
		f, start := spell(&args[0]), spell(&args[1])
		if f == "inc" {
			return fmt.Sprintf("(range %s %s)", start, plus(start, count))
		}
		steps := fmt.Sprintf("(reductions (fn [%s _] (%s %[1]s)) %[3]s (range 1 %s))", r.fresh("x"), f, start, count)
		if known, _ := strconv.Atoi(count); known > 0 {
			return steps
		}
		return fmt.Sprintf("(take %s %s)", count, steps)
	}
	return fmt.Sprintf("(%s %s %s)", name, count, spell(&args[0]))
}

func cycled(coll *syntax.Node, index string) string {
	return fmt.Sprintf("(nth (vec %s) (mod %s (count %[1]s)))", spell(coll), index)
}

func plus(a, b string) string {
	x, errX := strconv.ParseInt(a, 10, 32)
	y, errY := strconv.ParseInt(b, 10, 32)
	if errX == nil && errY == nil {
		return strconv.FormatInt(x+y, 10)
	}
	return "(+ " + a + " " + b + ")"
}

// A generator is an infinite sequence as the parts of a loop.
type generator struct{ binding, item, next string }

func (r *rewrite) generator(n *syntax.Node, depth int) (generator, bool) {
	name, args := r.a.callOf(n)
	if name == "map" && len(args) == 2 && depth < maxLazySteps {
		g, ok := r.generator(&args[1], depth+1)
		g.item = "(" + spell(&args[0]) + " " + g.item + ")"
		return g, ok
	}
	if !r.a.isEndless(n) || name == "repeat" || name == "repeatedly" {
		return generator{}, false
	}
	r.sources = append(r.sources, n)
	x := r.fresh("x")
	g := generator{x + " 0", x, "(inc " + x + ")"}
	switch name {
	case "iterate":
		g.binding, g.next = x+" "+spell(&args[1]), "("+spell(&args[0])+" "+x+")"
	case "cycle":
		g.item = cycled(&args[0], x)
	}
	return g, true
}

// matches reads a filter, a remove or one of the others, and returns the test that an item passes to stay.
func (r *rewrite) matches(n *syntax.Node, others ...string) (generator, string) {
	name, args := r.a.callOf(n)
	if len(args) != 2 || name != "filter" && name != "remove" && !slices.Contains(others, name) {
		return generator{}, ""
	}
	g, ok := r.generator(&args[1], 0)
	if !ok {
		return g, ""
	}
	test := "(" + spell(&args[0]) + " " + g.item + ")"
	if name != "filter" {
		test = "(not " + test + ")"
	}
	return g, test
}

func (r *rewrite) takeMatches(count, n *syntax.Node) string {
	g, test := r.matches(n)
	if test == "" {
		return ""
	}
	return fmt.Sprintf("(loop [%s %s []] (if (< (count %[2]s) %s) (recur %s (if %s (conj %[2]s %[6]s) %[2]s)) %[2]s))",
		g.binding, r.fresh("out"), spell(count), g.next, test, g.item)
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
