package builtin

func sequenceFamilies() []*family {
	return []*family{
		&constructors, &sequenceParts, &mappings, &combiners, &groupings, &aggregates, &orderings, &keyRanges,
		&randomChoices,
		&transducing, &combinators, &mapReshapers, &setAlgebra, &treeWalks, &differences, &collectionTests, &transients,
		&exceptions,
	}
}
