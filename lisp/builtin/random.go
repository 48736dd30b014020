package builtin

import (
	"fmt"
	"math/rand/v2"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

var randomness = family{"Random numbers and choices", inCore, []entry{
	{usage: "(rand) (rand n)", fn: randomFloat, doc: "A random float from 0 up to, but not including, n or 1. It is not for secrets."},
	{usage: "(rand-int n)", doc: "A random integer from 0 up to, but not including, n.",
		fn: func(c *context, args []val) val { return wholePart(c, randomFloat(c, args)) }},
	{usage: "(rand-nth coll)", fn: randomItem, doc: "An item chosen at random; nil if there are none."},
	{usage: "(shuffle coll)", fn: shuffle, doc: "The items in a random order."},
	{usage: "(random-sample probability) (random-sample probability coll)", fn: randomSample,
		doc: "The items, each kept with a probability from 0 to 1."},
	{usage: "(random-uuid)", fn: randomUUID, doc: "A random UUID of version 4. It is not for secrets."},
}}

// randomFraction is (rand), and like it fails in a constant.
func randomFraction(c *context) float64 { return floatArg(randomFloat(c, nil)) }

func randomItem(c *context, args []val) val {
	return itemAt(c, args[0], int(randomFraction(c)*floatArg(count(c, args))))
}

func shuffle(c *context, args []val) val {
	items := c.Items(args[0])
	shuffled, slots := c.NewVector(len(items))
	copy(slots, items)
	for i := range slots {
		j := int(randomFraction(c) * float64(i+1))
		slots[i], slots[j] = slots[j], slots[i]
	}
	return shuffled
}

func randomSample(c *context, args []val) val {
	probability := floatArg(args[0])
	return process{step: func(c *context, s *stage, result, x val) val {
		return s.emitIf(c, randomFraction(c) < probability, result, x)
	}}.run(c, value.Nil, args[1:])
}

func randomUUID(c *context, _ []val) val {
	draw := func(bits int) int64 { return int64(randomFraction(c) * float64(int64(1)<<bits)) }
	text := fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x", draw(32), draw(16), draw(12), 0x8000|draw(14), draw(48))
	return parseUUID(c, []val{c.String(text)})
}

func randomFloat(c *context, args []val) val {
	c.Now() // fails in a constant, whose value must not vary
	if len(args) == 0 {
		return value.Float(rand.Float64())
	}
	return value.Float(rand.Float64() * floatArg(args[0]))
}
