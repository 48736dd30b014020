package value

import (
	"fmt"

	"github.com/ptcc-dev/ptcc/lisp/diag"
)

// ParseSharedJSON is ParseJSONString for a text that comes from outside any run, such as a file.
// Any session can use the result without a copy. It refuses to allocate more than limit bytes.
func ParseSharedJSON(text string, limit int64) (_ Value, err error) {
	tooLarge := func() error {
		return fmt.Errorf("its values would take more than the limit of %d MiB of memory", limit>>20)
	}
	if int64(len(text))*objectBytes > limit && leastBytes(text) > limit {
		return Nil, tooLarge()
	}
	c := NewShared()
	c.limit, c.nextCensus = limit, limit
	c.roots = func(s *Census) { s.bytes = c.used } // a census would find nothing, so all that was allocated counts
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case *diag.Diagnostic:
			err = tooLarge()
		default:
			panic(reason)
		}
	}()
	return c.ParseJSONString(text, false)
}

// leastBytes is memory that the values of a JSON text will surely take, so that most texts
// which are too large are refused before that memory is filled.
func leastBytes(text string) (bytes int64) {
	quoted, opened := false, false
	for i := 0; i < len(text); i++ {
		b := text[i]
		if b <= ' ' {
			continue
		}
		if opened && b != ']' && b != '}' {
			bytes += objectBytes + valueBytes
		}
		switch opened = !quoted && (b == '[' || b == '{'); {
		case b == '\\':
			i++
		case b == '"':
			quoted = !quoted
		case b == ',' && !quoted:
			bytes += valueBytes
		}
	}
	return bytes
}
