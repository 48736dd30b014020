package builtin

import "slices"

// families lists the library in the order of the function reference.
func families() []*family {
	return slices.Concat(
		[]*family{&lookups, &edits, &reductions},
		sequenceFamilies(),
		numberFamilies(),
		textFamilies(),
		dataFamilies(),
		[]*family{&control},
	)
}
