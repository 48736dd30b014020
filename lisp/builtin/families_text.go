package builtin

func textFamilies() []*family { return nil }
