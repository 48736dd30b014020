package builtin

import (
	"slices"
	"strings"

	"github.com/ptcc-dev/ptcc/lisp/value"
)

// isInstance takes the class as a symbol, which the analyzer quotes.
func isInstance(_ *context, args []val) val {
	class, ok := args[0].AsName()
	if !ok {
		panic(value.Expected("the name of a class", args[0]))
	}
	class = class[strings.LastIndexByte(class, '.')+1:]
	x := args[1]
	if object, ok := x.Payload().(value.Object); ok && (object.Class() == class || class == "Pattern" && object.Class() == "regex") {
		return value.True
	}
	kinds, known := kindsOfClass(class)
	if !known {
		panic(value.Expected("a class of the sandbox's values", args[0]).Hintf("test with string?, number?, map? and their like"))
	}
	return value.Bool(slices.Contains(kinds, x.Kind()) || class == "Object" && !x.IsNil())
}

func kindsOfClass(class string) (kinds []value.Kind, known bool) {
	switch class {
	case "String", "CharSequence":
		return []value.Kind{value.KindString}, true
	case "Long", "Integer":
		return []value.Kind{value.KindInt}, true
	case "BigInt", "BigInteger":
		return []value.Kind{value.KindBig}, true
	case "Double", "Float":
		return []value.Kind{value.KindFloat}, true
	case "BigDecimal":
		return []value.Kind{value.KindDecimal}, true
	case "Number":
		return []value.Kind{value.KindInt, value.KindBig, value.KindFloat, value.KindDecimal}, true
	case "Boolean":
		return []value.Kind{value.KindBool}, true
	case "Keyword":
		return []value.Kind{value.KindKeyword}, true
	case "Symbol":
		return []value.Kind{value.KindSymbol}, true
	case "Map", "IPersistentMap":
		return []value.Kind{value.KindMap}, true
	case "Set", "IPersistentSet", "PersistentHashSet":
		return []value.Kind{value.KindSet}, true
	case "List", "Sequential", "IPersistentVector", "PersistentVector":
		return []value.Kind{value.KindVector}, true
	case "Collection":
		return []value.Kind{value.KindVector, value.KindSet}, true
	}
	return nil, slices.Contains(strings.Fields(objectClasses), class)
}

const objectClasses = "Object UUID Pattern Date Instant LocalDate LocalTime LocalDateTime ZonedDateTime OffsetDateTime " +
	"YearMonth Year Duration Period DayOfWeek Month"
