package value

import "cmp"

// A queue finds the least key of a large table that keeps changing, such as a priority
// queue, without sorting each version. Versions inherit it, and it is mended only when asked.
type queue struct {
	heap  *queued // may hold slots that the table has lost
	fresh *queued // a list, through left, of the slots gained since
	size  int     // of both
}

// A queued slot is a node of a leftist heap, which never changes.
type queued struct {
	slot, rank  int32
	left, right *queued
}

const queuedBytes = 24

func (q *queued) spine() int32 {
	if q == nil {
		return 0
	}
	return q.rank
}

// noteSlot tells the queue of an owned table, if it has one, of a slot that it has gained.
func (c *Context) noteSlot(t *table, slot int) {
	if q := t.queue; q != nil && q.size > 2*t.count+smallVector {
		t.queue = nil
	} else if q != nil {
		c.Alloc(2 * queuedBytes)
		t.queue = &queue{q.heap, &queued{slot: int32(slot), left: q.fresh}, q.size + 1}
	}
}

// Least returns the first key and value of a map or a set that is not empty. M
// may be owned, and then so may the value; see Freeze.
func (c *Context) Least(m Value) (key, value Value) {
	t, ok := m.payload.(*table)
	if !ok || t.isShared() || t.count <= scannedKeys {
		for key, value = range c.Entries(m) {
			break
		}
		return key, value
	}
	compare := c.orderOf(t.keys)
	var meld func(a, b *queued) *queued
	meld = func(a, b *queued) *queued {
		if a == nil || b == nil {
			return cmp.Or(a, b)
		}
		if cmp.Or(compare(t.keys.key(int(a.slot)), t.keys.key(int(b.slot))), cmp.Compare(a.slot, b.slot)) > 0 {
			a, b = b, a
		}
		left, right := a.left, meld(a.right, b)
		if left.spine() < right.spine() {
			left, right = right, left
		}
		c.Alloc(queuedBytes)
		return &queued{a.slot, right.spine() + 1, left, right}
	}
	q := c.queueOf(t)
	for ; q.fresh != nil; q.fresh = q.fresh.left {
		q.heap = meld(q.heap, &queued{slot: q.fresh.slot, rank: 1})
	}
	for ; !t.has(int(q.heap.slot)); q.size-- {
		c.Step()
		q.heap = meld(q.heap.left, q.heap.right)
	}
	t.queue = &q
	place := Place{slot: int(q.heap.slot), Found: true}
	return m.KeyAt(place), m.ValueAt(place)
}

func (c *Context) queueOf(t *table) queue {
	if t.queue != nil {
		return *t.queue
	}
	// A sorted list is a heap.
	c.Alloc(t.count * queuedBytes)
	nodes := make([]queued, 0, t.count)
	for _, slot := range c.sortedSlots(t) {
		if t.has(int(slot)) {
			if nodes = append(nodes, queued{slot: slot, rank: 1}); len(nodes) > 1 {
				nodes[len(nodes)-2].left = &nodes[len(nodes)-1]
			}
		}
	}
	return queue{heap: &nodes[0], size: t.count}
}
