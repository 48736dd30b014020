package builtin

import (
	"hash/fnv"
	"strings"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

// A namedObject is the part of an object that its class and its text identify.
type namedObject struct {
	value.ObjectBase
	class, text string
}

const namedObjectBytes = 96

func newNamedObject(c *context, class, text string) namedObject {
	return namedObject{c.NewObject(namedObjectBytes + len(text)), class, text}
}

func (o *namedObject) Class() string                  { return o.class }
func (o *namedObject) Text() string                   { return o.text }
func (o *namedObject) Literal() string                { return objectLiteral(o) }
func (o *namedObject) Bytes() int                     { return namedObjectBytes + len(o.text) }
func (o *namedObject) Compare(other value.Object) int { return strings.Compare(o.text, other.Text()) }

func (o *namedObject) Hash() uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(o.text)) // never fails
	return h.Sum64()
}
