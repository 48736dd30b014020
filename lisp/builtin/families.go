package builtin

// A chapter is a part of the function reference.
type chapter struct {
	title    string
	families []*family
}

// chapters lists the library in the order of the function reference.
func chapters() []chapter {
	return []chapter{
		{"Programs", []*family{&control, &exceptions, &printing, &discoveryForms}},
		{"Values and functions", []*family{&comparisons, &scalarTests, &collectionTests, &combinators}},
		{"Collections", []*family{
			&constructors, &lookups, &edits, &mapReshapers, &setAlgebra, &keyRanges, &treeWalks, &differences, &transients,
		}},
		{"Sequences", []*family{
			&sequenceParts, &mappings, &reductions, &aggregates, &groupings, &orderings, &combiners, &transducing,
		}},
		{"Text", []*family{&stringBasics, &stringSearches, &stringEdits, &regexes, &jsonFunctions, &uuids}},
		{"Numbers", []*family{&arithmetic, &coercions, &decimals, &numberParsers, &mathematics, &randomness, &bitOperations, &unchecked}},
		{"Dates and times", []*family{&timeConstructors, &timeReadings, &timeChanges, &timeAmounts, &timeFormatters}},
		{"Java's other classes", []*family{
			&javaStrings, &javaCharacters, &javaEncodings, &javaAddresses, &javaCollections,
			&javaNumbers, javaMath(), &bigNumbers, &numberFormats,
			enumConstants(&weekdayEnum, &monthEnum, &unitEnum, &timeUnitEnum, &fieldEnum, &isoFieldEnum, &weekFieldsEnum,
				&textStyleEnum, &formatStyleEnum, &localeEnum, &roundingEnum, &normalFormEnum),
		}},
	}
}
