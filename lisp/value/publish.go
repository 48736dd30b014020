package value

import "github.com/ptcc-dev/ptcc/lisp/diag"

// Publish readies v to leave the run. It makes sure that the host can print or convert v
// within the limits, however much of it is shared, and can read it while the session goes on.
// It returns about how many bytes v prints as.
func (c *Context) Publish(v Value) int {
	p := publisher{c, c.limit}
	p.visit(v, 0)
	return int(c.limit - p.room)
}

// EndRun stops packing strings into storage that the host may now be reading.
func (b *Budget) EndRun() { b.chunk, b.lastSearch = chunk{}, search{} }

type publisher struct {
	*Context
	room int64 // bytes that the printed value may still take
}

func (p *publisher) visit(v Value, depth int) {
	p.Nest(depth)
	p.room -= 2
	switch x := v.payload.(type) {
	case intTag, floatTag:
		p.room -= 4
	case *text:
		p.room -= int64(v.length())
	case *keyword, *symbol:
		name, _ := v.AsName()
		p.room -= int64(len(name))
	case *bigInt:
		// Printing digits takes more than linear time, so long integers weigh more.
		bits := int64(x.n.BitLen())
		p.room -= bits/3 + bits*bits>>16
	case *reduced:
		p.visit(x.inner, depth+1)
	case *buffer, *patched:
		for i := range v.length() {
			p.visit(v.At(i), depth+1)
		}
	case *record:
		for i, item := range x.values {
			p.visit(x.shape.keys[i], depth+1)
			p.visit(item, depth+1)
		}
	case *table:
		p.visitTable(v, x, depth)
	case Object:
		p.room -= int64(len(x.Text()))
	}
	if p.room < 0 {
		panic(diag.Errorf(diag.MemoryExceeded, "the value is too large to hand over: printed, it would not fit in the memory limit").
			Hintf("return a count, a summary or (take 20 xs) instead"))
	}
}

func (p *publisher) visitTable(v Value, t *table, depth int) {
	for k := t.keys; k != nil; k = k.base {
		if p.extends(&k.header) {
			k.sealed = true
		}
	}
	// Only a run can call a comparator, so its order is worked out now.
	p.eachEntry(v, !t.keys.comparator.IsNil(), func(key, item Value) bool {
		if p.visit(key, depth+1); !t.set {
			p.visit(item, depth+1)
		}
		return true
	})
}
