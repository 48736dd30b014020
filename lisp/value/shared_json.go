package value

import (
	"fmt"

	"github.com/ptcc-dev/ptcc/lisp/diag"
)

// ParseSharedJSON is ParseJSONString for a text that comes from outside any run, such as a file.
// Any session can use the result without a copy. It refuses to allocate more than limit bytes.
func ParseSharedJSON(text string, limit int64) (_ Value, err error) {
	c := NewShared()
	c.limit, c.nextCensus = limit, limit
	c.roots = func(s *Census) { s.bytes = c.used } // a census would find nothing, so all that was allocated counts
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case *diag.Diagnostic:
			err = fmt.Errorf("its values would take more than the limit of %d MiB of memory", limit>>20)
		default:
			panic(reason)
		}
	}()
	return c.ParseJSONString(text, false)
}
