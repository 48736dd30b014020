package builtin

func dataFamilies() []*family { return nil }
