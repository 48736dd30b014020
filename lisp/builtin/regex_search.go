package builtin

import "time"

// untilNextTick is a timeout that ends with the next tick of the engine's clock, within 100 ms.
const untilNextTick = time.Nanosecond
