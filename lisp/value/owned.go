package value

import "math"

// A collection is owned while exactly one reference to it exists: in a variable that the
// evaluator has proved is not read again, on its way between calls, or in an owned parent.
// The editing functions (Assoc, Conj, Dissoc and their like) change an owned collection in
// place and copy any other. Either way their result is owned.
//
// Whoever stores an owned value, reads it twice, or hands it to code that does not know
// these rules must freeze it first. Builtins that do not declare Edits never meet one.
//
// The truth is header.owned. The reference also carries the sign bit of its word, so that
// Freeze costs one comparison for everything else.
const ownedBit = math.MinInt64

// Freeze ends the ownership of v and of all that it holds, and returns it.
func (v Value) Freeze() Value {
	if v.word < 0 {
		return v.freeze()
	}
	return v
}

// freeze visits only what the edits since the last freeze made, so they pay for it.
func (v Value) freeze() Value {
	var h *header
	var children []Value
	switch p := v.payload.(type) {
	case *record:
		h, children = &p.header, p.values
	case *buffer:
		h, children = &p.header, p.items
	case *table:
		if h = &p.header; h.owned {
			p.values = p.values.Freeze()
		}
	default:
		return v
	}
	if h.owned {
		if h.nested {
			for i, child := range children {
				if child.word < 0 {
					children[i] = child.freeze()
				}
			}
		}
		h.owned, h.nested = false, false
	}
	return Value{v.payload, v.word &^ ownedBit}
}

// owning returns the header of a new owned collection.
func (c *Context) owning() header { return header{mark: c.born.mark, owned: true} }

// adopt notes that an owned collection now holds child.
func (h *header) adopt(child Value) {
	if child.word < 0 && child.Kind() >= KindVector {
		h.nested = true
	}
}

// WithSlots allocates an object and at least count slots. A few come in one piece, which halves the
// allocations for the pairs and records that programs make most.
func WithSlots[T any](count int) (*T, []Value) {
	switch {
	case count <= 2:
		p := new(struct {
			object T
			slots  [2]Value
		})
		return &p.object, p.slots[:]
	case count == 3:
		p := new(struct {
			object T
			slots  [3]Value
		})
		return &p.object, p.slots[:]
	case count <= 5:
		p := new(struct {
			object T
			slots  [5]Value
		})
		return &p.object, p.slots[:]
	}
	return new(T), make([]Value, count)
}
