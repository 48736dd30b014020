package model

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"
)

// A sortKey holds the start of a symbol, so that sorting a large namespace seldom
// follows a pointer, each of which would miss the cache.
type sortKey struct {
	high, low uint64
	place     int
}

func (w *workspace) sortBySymbol(definitions []*Definition) {
	w.keys = slices.Grow(w.keys[:0], len(definitions))
	for place, d := range definitions {
		var start [16]byte
		copy(start[:], d.Symbol)
		w.keys = append(w.keys, sortKey{binary.BigEndian.Uint64(start[:]), binary.BigEndian.Uint64(start[8:]), place})
	}
	unsorted := slices.Clone(definitions)
	slices.SortFunc(w.keys, func(a, b sortKey) int {
		switch {
		case a.high != b.high:
			return cmp.Compare(a.high, b.high)
		case a.low != b.low:
			return cmp.Compare(a.low, b.low)
		default:
			return cmp.Or(strings.Compare(unsorted[a.place].Symbol, unsorted[b.place].Symbol), a.place-b.place)
		}
	})
	for i, key := range w.keys {
		definitions[i] = unsorted[key.place]
	}
}
