package builtin

import (
	"slices"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

var keyRanges = family{"Ranges of keys", inCore, []entry{
	{usage: "(subseq coll test key) (subseq coll start-test start end-test end)", fn: subseq,
		doc: "The members of a set, or the entries of a map, whose keys pass each test, which is <, <=, > or >=; nil if none do."},
	{usage: "(rsubseq coll test key) (rsubseq coll start-test start end-test end)", doc: "As subseq, from last to first.",
		fn: func(c *context, args []val) val { return nilIfEmpty(reverseItems(c, []val{subseq(c, args)})) }},
}}

func subseq(c *context, args []val) val {
	coll := args[0]
	if kind := coll.Kind(); kind != value.KindMap && kind != value.KindSet {
		panic(value.Expected("a map or a set", coll).Hintf("for a vector, use subvec or filter"))
	}
	from, to := 0, coll.Len()
	for bounds := args[1:]; len(bounds) > 0; bounds = bounds[2:] {
		passes := func(order int) bool { return c.Call2(bounds[0], value.Int(order), value.Int(0)).Truthy() }
		// The keys before, at and after the bound are three runs, which these positions divide.
		at, after := positionOfKey(c, coll, bounds[1])
		if passes(0) {
			at, after = after, at
		}
		if !passes(-1) {
			from = max(from, after)
		}
		if !passes(+1) {
			to = min(to, at)
		}
	}
	if from >= to {
		return value.Nil
	}
	return entriesBetween(c, coll, from, to)
}

// positionOfKey returns how many keys of a map or a set come before key, and how many do not come after it.
func positionOfKey(c *context, coll, key val) (at, after int) {
	var present bool
	if hasComparator(c, coll) {
		with := c.Build(coll)
		with.Put(key, value.True)
		keys := c.Items(c.Keys(with.Value.Freeze()))
		at, present = slices.IndexFunc(keys, func(other val) bool { return c.SameKey(other, key) }), len(keys) == coll.Len()
	} else {
		at, present = slices.BinarySearchFunc(c.Items(c.Keys(coll)), key, c.Compare)
	}
	if present {
		return at, at + 1
	}
	return at, at
}
