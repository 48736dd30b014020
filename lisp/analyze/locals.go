package analyze

// scanned is how many locals are searched one by one. Real code rarely has more in
// scope; those beyond are indexed, so that a huge let is not quadratic.
const scanned = 32

// unnumbered marks the name of a fn, which gets a binding only if the body uses it.
const unnumbered = -1

type local struct {
	name    string
	number  int32
	shadows int32 // for an indexed local, what the index held for its name before
}

// locals is the lexical environment, innermost last.
type locals struct {
	stack []local
	index map[string]int32 // place in stack of the innermost local beyond scanned
}

func (l *locals) add(name string, number int64) {
	entry := local{name: name, number: int32(number)}
	if len(l.stack) >= scanned {
		if l.index == nil {
			l.index = map[string]int32{}
		}
		entry.shadows = l.index[name]
		l.index[name] = int32(len(l.stack))
	}
	l.stack = append(l.stack, entry)
}

// find returns the innermost local of that name, or nil. It is valid until the next add.
func (l *locals) find(name string) *local {
	near := l.stack
	if len(near) > scanned {
		if place, ok := l.index[name]; ok {
			return &near[place]
		}
		near = near[:scanned]
	}
	for i := len(near) - 1; i >= 0; i-- {
		if other := near[i].name; len(other) == len(name) && (name == "" || other[0] == name[0]) && other == name {
			return &near[i]
		}
	}
	return nil
}

func (l *locals) truncate(length int) {
	for i := len(l.stack) - 1; i >= max(length, scanned); i-- {
		if entry := l.stack[i]; entry.shadows == 0 {
			delete(l.index, entry.name)
		} else {
			l.index[entry.name] = entry.shadows
		}
	}
	l.stack = l.stack[:length]
}

// innermost returns the names of the nearest locals, as candidates for a hint.
func (l *locals) innermost() []string {
	near := l.stack[max(0, len(l.stack)-2*scanned):]
	names := make([]string, len(near))
	for i := range near {
		names[i] = near[i].name
	}
	return names
}
