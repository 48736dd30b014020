package value

// Remember stores x in a slot of the function f's Captured, until Rollback.
func (c *Context) Remember(f Value, slot *Value, x Value) {
	if _, noted := c.undo[slot]; !noted && f.payload.(Function).head().era != c.born.era {
		if c.undo == nil {
			c.undo = map[*Value]Value{}
		}
		c.undo[slot] = *slot
	}
	*slot = x
}

// Commit keeps what functions of earlier runs have remembered.
func (b *Budget) Commit() { b.undo = nil }

// Rollback makes functions of earlier runs forget what they have remembered since Commit.
func (b *Budget) Rollback() {
	for slot, before := range b.undo {
		*slot = before
	}
	b.undo = nil
}
