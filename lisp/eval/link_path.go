package eval

import (
	"slices"

	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// A pathFn is a builtin with its path taken apart; rest is the arguments after the path.
type pathFn func(c *value.Context, coll value.Value, path, rest []value.Value) value.Value

// pathCall passes a path that is written out as arguments, so that no vector is made of it.
func (l *linker) pathCall(b *builtin.Builtin, fn pathFn, path []ir.Node, n *ir.Node, u use) code {
	end, at := 1+len(path), l.site(n)
	args := l.operands(slices.Concat(n.Kids[1:2], path, n.Kids[3:]), firstUse(b), plainly)
	general := func(c *value.Context, args []value.Value) value.Value { return fn(c, args[0], args[1:end], args[end:]) }
	rest := args[end:]
	var update *value.Native
	if b.Name != "assoc-in" && len(rest) > 0 {
		update, _ = rest[0].constant.Payload().(*value.Native)
		rest = rest[1:]
	}
	isQuick := b.Name == "assoc-in" || b.Edits && update != nil && update.Quick != nil
	if !isQuick || len(path) == 0 || len(path) > 2 || len(rest) > 1 || slices.ContainsFunc(args[1:], func(e expr) bool { return !e.leaf }) {
		return nativeCall(b, general, codes(args), at, u)
	}

	// A count or a total in an accumulator is updated where it lies, with no frame.
	coll, keys, last := args[0].code(), codes(args[1:end]), args[len(args)-1].code()
	count, size := 1+len(rest), len(args)
	return func(f *frame) value.Value {
		var room [2]value.Value
		m, path := coll(f), room[:len(keys)]
		for i, key := range keys {
			path[i] = key(f)
		}
		t, x := f.t, last(f)
		if t.context.TryUpdateIn(m, path, update, x, count) {
			return frozenIf(u == plainly, m)
		}
		g := t.push(size, at)
		g.native, g.slots[0], g.slots[size-1] = &b.Native, m, x
		if copy(g.slots[1:], path); update != nil {
			g.slots[end] = value.Of(update)
		}
		return frozenIf(u == plainly, t.callNative(general, g))
	}
}
