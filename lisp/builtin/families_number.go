package builtin

func numberFamilies() []*family {
	return []*family{
		&arithmetic, &comparisons, &scalarTests, &coercions, &numberParsers, &mathematics, &randomNumbers,
		&bitOperations, &unchecked, javaMath(), &javaNumbers,
	}
}
