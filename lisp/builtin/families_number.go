package builtin

func numberFamilies() []*family { return nil }
