package eval

import (
	"math/bits"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

// What a slot holds counts as live memory, so a slot is emptied once its local is done with. That
// is done only beside code that calls a function, which costs far more and may make much.

// slotSet has a bit for each slot whose liveness is known.
type slotSet uint64

// slotsBelow returns the set of all slots before one.
func slotsBelow(slot int) slotSet { return 1<<slot - 1 }

// An initialiser gives the value of one binding.
type initialiser struct {
	expr
	ends   slotSet // the locals that nothing after it reads
	unread bool    // nothing reads its own value
}

// forgetting returns the code of initialisers that run in order, and whether any calls a function.
func forgetting(inits []initialiser) (all []code, calls bool) {
	all = make([]code, len(inits))
	var done slotSet
	for i, init := range inits {
		all[i], done, calls = init.code(), done|init.ends, calls || !init.leaf
		if init.unread && !init.leaf {
			all[i] = discarding(all[i])
		}
		if last := i == len(inits)-1; done != 0 && (last && calls || !last && !inits[i+1].leaf) {
			all[i], done = thenForget(all[i], done), 0
		}
	}
	return all, calls
}

func thenForget(run code, done slotSet) code {
	return func(f *frame) value.Value {
		result := run(f)
		for rest := uint64(done); rest != 0; rest &= rest - 1 {
			f.slots[bits.TrailingZeros64(rest)] = value.Nil
		}
		return result
	}
}

func discarding(run code) code {
	return func(f *frame) value.Value {
		run(f)
		return value.Nil
	}
}

// forget empties slots [from, to). For the usual few, this loop is faster than clear.
func (f *frame) forget(from, to int) {
	for i := to - 1; i >= from; i-- {
		f.slots[i] = value.Nil
	}
}
