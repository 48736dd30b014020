package value

import (
	"math"

	"github.com/ptcc-dev/ptcc/lisp/diag"
)

// Get looks key up in anything, as the function get does. Coll may be owned; the result is not.
func (c *Context) Get(coll, key Value) (Value, bool) {
	found, ok := c.child(coll, key)
	if !ok && key.IsVector() && key.length() > 0 && coll.Kind() == KindMap {
		found = coll
		for _, step := range key.All() {
			if found, ok = c.child(found, step); !ok {
				break
			}
		}
	}
	return found.Freeze(), ok
}

// GetIn follows a path. Coll may be owned; the result is not.
func (c *Context) GetIn(coll Value, path []Value) (Value, bool) {
	for _, key := range path {
		c.Step()
		ok := false
		if key.IsVector() {
			coll, ok = c.Get(coll, key)
		} else {
			coll, ok = c.child(coll, key)
		}
		if !ok {
			return Nil, false
		}
	}
	return coll.Freeze(), true
}

func (c *Context) child(coll, key Value) (Value, bool) {
	switch coll.payload.(type) {
	case *record, *table:
		place := c.Find(coll, key, Reading)
		return coll.ValueAt(place), place.Found
	case *buffer, *patched:
		if i, ok := key.AsInt(); ok && uint64(i) < uint64(coll.length()) {
			return coll.At(int(i)), true
		}
	case *text:
		if i, ok := key.AsInt(); ok && uint64(i) < math.MaxInt32 {
			return c.Character(coll, int(i))
		}
	}
	return Nil, false
}

// Update replaces what a map, a vector or nil holds for key by what change makes of it.
// It is an editing function, and so must change be; see Freeze.
func (c *Context) Update(coll, key Value, change func(old Value) Value) Value {
	switch coll.Kind() {
	case KindNil:
		coll = EmptyMap
	case KindMap:
	case KindVector:
		i, old := vectorIndex(coll, key), Nil
		if i < coll.length() {
			old = coll.At(i)
		}
		return c.put(coll, i, change(old))
	default:
		panic(Expected("a map or a vector", coll))
	}
	place := c.Find(coll, key, Writing)
	x := change(coll.ValueAt(place))
	if _, isTable := coll.payload.(*table); isTable && !place.Found {
		// Change may have added this key to another version, and so to the index they share.
		place = c.Find(coll, key, Exact)
	}
	return c.Store(coll, place, key, x)
}

// Assoc sets key in a map, a vector or nil. It is an editing function; see Freeze.
func (c *Context) Assoc(coll, key, x Value) Value {
	if coll.Kind() == KindMap {
		return c.Store(coll, c.Find(coll, key, Writing), key, x)
	}
	return c.Update(coll, key, func(Value) Value { return x })
}

// UpdateIn is Update along a path, making the maps that are missing.
func (c *Context) UpdateIn(coll Value, path []Value, change func(old Value) Value) Value {
	switch c.Nest(len(path)); len(path) {
	case 0:
		return c.Update(coll, Nil, change) // as in Clojure
	case 1:
		return c.Update(coll, path[0], change)
	}
	return c.Update(coll, path[0], func(inner Value) Value { return c.UpdateIn(inner, path[1:], change) })
}

func vectorIndex(v, key Value) int {
	i, ok := key.AsInt()
	if !ok {
		panic(Expected("an integer to index a vector", key))
	}
	if uint64(i) > uint64(v.length()) {
		panic(diag.Errorf(diag.TypeError, "index %d is outside a vector of %d items", i, v.length()).
			Hintf("use conj to add an item, or a map for sparse indexes"))
	}
	return int(i)
}

// Conj adds x to a vector, a set, a map or nil. It is an editing function; see Freeze.
func (c *Context) Conj(coll, x Value) Value {
	switch coll.Kind() {
	case KindNil:
		return c.push(EmptyVector, x)
	case KindVector:
		return c.push(coll, x)
	case KindSet:
		if place := c.Find(coll, x, Exact); !place.Found {
			return c.Store(coll, place, x, True)
		}
		return coll
	case KindMap:
		return c.conjEntry(coll, x)
	}
	panic(Expected("a vector, a set or a map to add to", coll))
}

func (c *Context) conjEntry(m, entry Value) Value {
	switch {
	case entry.IsVector() && entry.length() == 2:
		return c.Store(m, c.Find(m, entry.At(0), Exact), entry.At(0), entry.At(1))
	case entry.IsNil() || entry.Kind() == KindMap:
		for key, x := range c.Unordered(entry) {
			m = c.Store(m, c.Find(m, key, Exact), key, x)
		}
		return m
	}
	panic(Expected("a [key value] pair or a map to add to a map", entry))
}
