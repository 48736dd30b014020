package eval

// WithoutFastPaths makes m link every call in the general way, and edit nothing in place.
func (m *Machine) WithoutFastPaths() { m.plain = true }
