package builtin

import "github.com/ptcc-dev/ptcc/lisp/value"

var randomChoices = family{"Random choices", inCore, []entry{
	{usage: "(rand-nth coll)", fn: randomItem, doc: "An item chosen at random; nil if there are none."},
	{usage: "(shuffle coll)", fn: shuffle, doc: "The items in a random order."},
	{usage: "(random-sample probability) (random-sample probability coll)", fn: randomSample,
		doc: "The items, each kept with a probability from 0 to 1."},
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
