package builtin

func dataFamilies() []*family { return []*family{&jsonFunctions, &discoveryForms} }
