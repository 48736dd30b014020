package builtin

func sequenceFamilies() []*family { return nil }
