package eval

import (
	"slices"

	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/ir"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// container links the collection of (:key m) or (nth v 2), and reports whether what is found in it must be frozen.
func (l *linker) container(n, key *ir.Node, u use) (coll expr, asMap, freeze bool) {
	b, asMap := l.holder(n)
	if b == nil || asMap && key.Op != ir.Keyword {
		return l.expr(n, borrowing), false, u != borrowing || !isPlace(n)
	}
	last := l.fn.read(b, b.part(key))
	return expr{isLocal: true, leaf: true, slot: b.slot}, asMap, u.freezes(last)
}

// field links (:key m).
func (l *linker) field(n *ir.Node, u use) expr {
	key := value.NewField(n.Kids[0].Text)
	coll, asMap, freeze := l.container(&n.Kids[1], &n.Kids[0], u)
	if slot := coll.slot; coll.isLocal {
		return expr{leaf: true, run: func(f *frame) value.Value {
			found, ok := key.Cached(f.slots[slot])
			if !ok {
				return f.field(f.slots[slot], key, asMap)
			}
			return frozenIf(freeze, found)
		}}
	}
	run := coll.code()
	return expr{leaf: coll.leaf, run: func(f *frame) value.Value {
		m := run(f)
		found, ok := key.Cached(m)
		if !ok {
			return f.field(m, key, false)
		}
		return frozenIf(freeze, found)
	}}
}

func (f *frame) field(coll value.Value, key value.Field, asMap bool) value.Value {
	if asMap && coll.IsVector() {
		b, _ := builtin.Lookup("ptc.core/as-map")
		coll = f.general(b, callback, coll)
	}
	found, _ := f.t.context.Get(coll, key.Keyword())
	return found
}

func areKeywords(n *ir.Node) bool {
	const most = 32
	return n.Op == ir.Vector && len(n.Kids) <= most && !slices.ContainsFunc(n.Kids, func(key ir.Node) bool { return key.Op != ir.Keyword })
}

// selectKeys makes its record in one piece when the row has every key.
func (l *linker) selectKeys(b *builtin.Builtin, n *ir.Node) expr {
	keys, coll, at := l.expr(&n.Kids[2], plainly).constant, l.expr(&n.Kids[1], plainly), l.site(n)
	names := l.shared().Items(keys)
	template, isRecord := l.shared().NewTemplate(names)
	run := coll.code()
	return expr{leaf: coll.leaf, run: func(f *frame) value.Value {
		m := run(f)
		if !isRecord {
			return f.general(b, at, m, keys)
		}
		selected, slots := f.t.context.NewRecord(&template)
		for i, name := range names {
			field, _ := name.AsField()
			found, ok := field.Cached(m)
			if !ok {
				return f.general(b, at, m, keys)
			}
			slots[template.Slots[i]] = found
		}
		return selected
	}}
}

// item links (nth v 2).
func (l *linker) item(b *builtin.Builtin, n *ir.Node, u use) expr {
	index, at := n.Kids[2].Int, l.site(n)
	coll, _, freeze := l.container(&n.Kids[1], &n.Kids[2], u)
	run := coll.code()
	return expr{leaf: coll.leaf, run: func(f *frame) value.Value {
		v := run(f)
		if found, ok := v.Item(index); ok {
			return frozenIf(freeze, found)
		}
		return f.general(b, at, v, value.Int(index))
	}}
}

// assoc also hands on the values that it stores, and does not read the fields that it replaces.
func (l *linker) assoc(b *builtin.Builtin, n *ir.Node, u use) expr {
	args := n.Kids[1:]
	root, _ := l.holder(&args[0])
	linked := make([]expr, len(args))
	if isPlace(&args[0]) {
		// Any key but a keyword may add a twin, which the keywords after it would then find.
		needed := whole
		for i := 1; root != nil && i < len(args) && args[i].Op == ir.Keyword; i += 2 {
			if root.part(&args[i]) != whole {
				needed &^= root.part(&args[i])
			}
		}
		if root != nil {
			needed |= l.fn.live.of(root.slot)
		}
		if linked[0] = l.expr(&args[0], owning); root != nil {
			l.fn.live.set(root.slot, needed)
		}
	}
	for i := len(args) - 1; i > 0; i -= 2 {
		linked[i], linked[i-1] = l.expr(&args[i], owning), l.expr(&args[i-1], plainly)
	}
	if !isPlace(&args[0]) {
		linked[0] = l.expr(&args[0], owning)
	}
	operands, at := codes(linked), l.site(n)
	if len(args) > 3 || !linked[1].leaf || !linked[2].leaf {
		return expr{run: nativeCall(b, b.Fn, operands, at, u)}
	}
	coll, key, x := operands[0], operands[1], operands[2]
	return expr{leaf: linked[0].leaf, run: func(f *frame) value.Value {
		m, k, v := coll(f), key(f), x(f)
		if m.SetItem(k, v) {
			return frozenIf(u == plainly, m)
		}
		if result, ok := f.t.context.TryAssoc(m, k, v); ok {
			return frozenIf(u == plainly, result)
		}
		return f.general(b, at, m, k, v).Freeze()
	}}
}

// conj needs no frame to add one item to a vector or a set, which cannot fail.
func (l *linker) conj(b *builtin.Builtin, n *ir.Node, u use) expr {
	linked, at := l.operands(n.Kids[1:], owning, plainly), l.site(n)
	if !linked[1].leaf && !isPlace(&n.Kids[1]) {
		return expr{run: nativeCall(b, b.Fn, codes(linked), at, u)}
	}
	coll, item := linked[0].code(), linked[1].code()
	return expr{leaf: linked[0].leaf && linked[1].leaf, run: func(f *frame) value.Value {
		to, x := coll(f), item(f)
		if result, ok := builtin.QuickConj(&f.t.context, to, x, 2); ok {
			return frozenIf(u == plainly, result)
		}
		return f.general(b, at, to, x).Freeze()
	}}
}

func frozenIf(freeze bool, v value.Value) value.Value {
	if freeze {
		return v.Freeze()
	}
	return v
}
