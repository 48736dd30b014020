package eval

import (
	"slices"
	"strings"

	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/ir"
)

// parts is a set of the fields or items of a local's value. Reading one part for the last
// time hands that part on, so an accumulator's maps and vectors are edited in place
// even when it is taken apart and put together again on each round.
type parts uint16

const whole = ^parts(0)

// liveness says which parts of each slot are read by something that runs later.
// It knows the first slots only, and the others always count as read.
type liveness [64]parts

func (l *liveness) of(slot int) parts {
	if slot >= len(l) {
		return whole
	}
	return l[slot]
}

func (l *liveness) set(slot int, p parts) {
	if slot < len(l) {
		l[slot] = p
	}
}

func (l *liveness) join(other *liveness) {
	for slot, p := range other {
		l[slot] |= p
	}
}

// A binding is what the linker knows of a local.
type binding struct {
	scope       *scope
	slot, loops int
	// alias, if set, is a lookup that cannot fail and stands in for the local, which has no slot.
	alias *ir.Node
	// edited says that some call edits it, and ordered that it has passed as a vector pattern's value.
	edited, ordered bool
	keys            []*ir.Node // the key of each of its parts that has a bit
	captured        place      // in the innermost function being linked that has read it
}

// read notes that those parts of a local are read here, and reports whether for the last time.
func (s *scope) read(b *binding, p parts) (last bool) {
	later := s.live.of(b.slot)
	s.live.set(b.slot, later|p)
	if b.loops != s.loops {
		return false // a local from outside a loop is read again on the next round
	}
	if later == 0 {
		s.ended |= 1 << b.slot
	}
	return later&p == 0
}

// part returns the bit for a keyword or an index, or whole if it may share its entry with another key.
func (b *binding) part(key *ir.Node) parts {
	i := slices.IndexFunc(b.keys, func(k *ir.Node) bool { return k.Op == key.Op && k.Int == key.Int && areTwins(k.Text, key.Text) })
	if i < 0 && len(b.keys) < 15 {
		i, b.keys = len(b.keys), append(b.keys, key)
	}
	if i < 0 || b.keys[i].Text != key.Text {
		return whole
	}
	return 1 << i
}

// areTwins reports whether two names are the same but for - and _.
func areTwins(a, b string) bool {
	return len(a) == len(b) && (a == b || strings.ReplaceAll(a, "-", "_") == strings.ReplaceAll(b, "-", "_"))
}

// markEdited finds the locals that are the collection in a call of an editing builtin.
func (l *linker) markEdited(n *ir.Node) {
	if n.Op == ir.Call && len(n.Kids) > 1 && (n.Kids[1].Op == ir.Local || len(n.Kids) == 4) {
		if b := l.callee(n); b != nil {
			operand := &n.Kids[1]
			editsSecond := len(n.Kids) == 4 && (b.Name == "reduce" || b.Name == "merge-with")
			if editsSecond {
				operand = &n.Kids[2]
			}
			if operand.Op == ir.Local && (b.Traits&builtin.Edits != 0 || editsSecond) {
				l.bindings[operand.Int].edited = true
			}
		}
	}
	for i := range n.Kids {
		l.markEdited(&n.Kids[i])
	}
}

// longestAlias bounds the name of a field that is linked anew at each use.
const longestAlias = 256

// isAlias reports whether a binding is better looked up where it is used. A part that will be
// edited is, because only there is it known whether the whole still needs it.
func (l *linker) isAlias(bind *ir.Node) bool {
	init := &bind.Kids[0]
	if l.plain || init.Op != ir.Call || len(init.Kids) < 2 {
		return false
	}
	b, _ := l.holder(&init.Kids[1])
	if b == nil {
		return false
	}
	if calls(init, "ptc.core/as-map", 1) {
		return l.bindings[init.Kids[1].Int].alias == nil
	}
	return l.bindings[bind.Int].edited && (isField(init) && len(init.Kids[0].Text) <= longestAlias || b.ordered && isItem(init))
}

// holder returns the binding whose slot holds the value of n, perhaps
// as keyword arguments that a map pattern has yet to turn into a map.
func (l *linker) holder(n *ir.Node) (b *binding, asMap bool) {
	if n.Op != ir.Local {
		return nil, false
	}
	if b = &l.bindings[n.Int]; b.scope != l.fn {
		return nil, false
	}
	if b.alias == nil {
		return b, false
	}
	if calls(b.alias, "ptc.core/as-map", 1) {
		return &l.bindings[b.alias.Kids[1].Int], true
	}
	return nil, false
}

func calls(n *ir.Node, name string, count int) bool {
	return n.Op == ir.Call && len(n.Kids) == 1+count && n.Kids[0].Op == ir.Builtin && n.Kids[0].Text == name
}

// isField reports whether n is (:key m).
func isField(n *ir.Node) bool {
	return n.Op == ir.Call && len(n.Kids) == 2 && n.Kids[0].Op == ir.Keyword
}

// isItem reports whether n is (nth v 2), with no default but nil.
func isItem(n *ir.Node) bool {
	return (calls(n, "nth", 2) || calls(n, "nth", 3) && n.Kids[3].Op == ir.Nil) && n.Kids[2].Op == ir.Int
}

// isPlace reports whether n gives a value that a local still holds.
func isPlace(n *ir.Node) bool {
	for isField(n) || isItem(n) {
		n = &n.Kids[1]
	}
	return n.Op == ir.Local
}
