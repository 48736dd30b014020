package builtin

func numberFamilies() []*family { return []*family{&arithmetic, &comparisons, &scalarTests} }
