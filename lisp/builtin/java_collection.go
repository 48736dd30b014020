package builtin

import "github.com/ptcc-dev/ptcc/lisp/value"

// An array or an iterator that is only read behaves as a vector does, so it is one.
var javaCollections = family{"Collections and arrays", inNone, []entry{
	{usage: "(.containsKey m key)", fn: contains, doc: "As contains?."},
	{usage: "(.getOrDefault m key default)", fn: get, doc: "As get."},
	{usage: "(.keySet m)", doc: "The set of the keys of a map.",
		fn: func(c *context, args []val) val { return asSet(c, c.Keys(mapArg(args[0]))) }},
	{usage: "(.values m)", doc: "As vals.",
		fn: func(c *context, args []val) val { return c.Values(mapArg(args[0])) }},
	{usage: "(.getKey entry)", doc: "As key.",
		fn: func(_ *context, args []val) val { return entryArg(args[0]).At(0) }},
	{usage: "(.iterator coll)", fn: toArray, doc: "As vec."},
	{usage: "(.toArray coll)", fn: toArray, doc: "As vec."},
	{usage: "(Collections/binarySearch sorted x)", fn: binarySearch, doc: "The index of x in a sorted sequence; if it is not there, -1 less the index that it would have."},
	{usage: "(Collections/max coll)", doc: "The greatest item, by compare.",
		fn: func(c *context, args []val) val { return outermostItem(c, args[0], 1) }},
	{usage: "(Collections/min coll)", doc: "The least item, by compare.",
		fn: func(c *context, args []val) val { return outermostItem(c, args[0], -1) }},
	{usage: "(Comparator/naturalOrder)", doc: "A function like compare.",
		fn: func(c *context, _ []val) val { return orderTimes(c, 1) }},
	{usage: "(Comparator/reverseOrder)", fn: reverseOrder, doc: "A comparator that puts the greatest first."},
	{usage: "(Collections/reverseOrder)", fn: reverseOrder, doc: "The same as Comparator/reverseOrder."},
	{usage: "(iterator-seq coll)", fn: toArray, in: inCore, doc: "As vec."},
	{usage: "(to-array coll)", fn: toArray, in: inCore, doc: "As vec: an array is a vector, and cannot be changed."},
	{usage: "(into-array coll) (into-array class coll)", fn: toArray, in: inCore, doc: "As to-array."},
	{usage: "(object-array coll)", in: inCore, doc: "As to-array; given a count, so many nils.",
		fn: func(c *context, args []val) val { return newArray(c, args[0], value.Nil, nil) }},
	{usage: "(char-array coll)", in: inCore, doc: "The vector of the characters of a string or a collection.", fn: toArray},
	{usage: "(double-array coll)", in: inCore, doc: "A vector of the numbers as floats; given a count, so many zeros.",
		fn: func(c *context, args []val) val { return newArray(c, args[0], value.Float(0), toDouble) }},
	{usage: "(long-array coll)", fn: integerArray, in: inCore, doc: "A vector of the numbers as integers; given a count, so many zeros."},
	{usage: "(int-array coll)", fn: integerArray, in: inCore, doc: "As long-array."},
	{usage: "(byte-array coll)", in: inCore, doc: "A vector of the numbers as bytes, from -128 to 127; given a count, so many zeros.",
		fn: func(c *context, args []val) val {
			return newArray(c, args[0], value.Int(0), func(c *context, x []val) val { return wrapTo(c, x[0], 8) })
		}},
	{usage: "(alength array)", fn: count, in: inCore, doc: "As count."},
	{usage: "(aget array index)", fn: nth, in: inCore, doc: "As nth."},
}}

func toArray(c *context, args []val) val { return asVector(c, args[len(args)-1]) }

func binarySearch(c *context, args []val) val {
	sorted := asVector(c, args[0])
	low, high := 0, sorted.Len()-1
	for low <= high { // as Java halves, which decides among equal items
		switch middle := (low + high) / 2; c.Compare(sorted.At(middle), args[1]) {
		case -1:
			low = middle + 1
		case 1:
			high = middle - 1
		default:
			return value.Int(middle)
		}
	}
	return value.Int(-1 - low)
}

func integerArray(c *context, args []val) val { return newArray(c, args[0], value.Int(0), toInt64) }

func newArray(c *context, source, zero val, convert func(*context, []val) val) val {
	if source.IsNumber() {
		return repeatItem(c, []val{source, zero})
	}
	if convert == nil {
		return asVector(c, source)
	}
	items := c.Items(source)
	array, slots := c.NewVector(len(items))
	for i := range items {
		c.Step()
		slots[i] = convert(c, items[i:i+1])
	}
	return array
}

func outermostItem(c *context, coll val, sign int) val {
	items := c.Items(coll)
	if len(items) == 0 {
		panic(value.Expected("a collection with an item", coll))
	}
	best := items[0]
	for _, x := range items[1:] {
		if c.Step(); sign*c.Compare(x, best) > 0 {
			best = x
		}
	}
	return best
}

func reverseOrder(c *context, _ []val) val { return orderTimes(c, -1) }

func orderTimes(c *context, sign int) val {
	return withArity(2, c.Closure("comparator", nil, func(c *context, args []val) val {
		return value.Int(sign * c.Compare(args[0], args[1]))
	}))
}
