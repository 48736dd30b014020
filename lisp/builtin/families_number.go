package builtin

func numberFamilies() []*family {
	return []*family{
		&arithmetic, &comparisons, &scalarTests, &coercions, &numberParsers, &mathematics, &randomNumbers,
		&bitOperations, &unchecked, javaMath(), &javaNumbers, &decimals, &bigNumbers, &numberFormats,
		&timeConstructors, &timeReadings, &timeChanges, &timeAmounts, &timeFormatters,
		enumConstants("Java's named constants",
			&weekdayEnum, &monthEnum, &unitEnum, &fieldEnum, &isoFieldEnum, &weekFieldsEnum, &textStyleEnum, &localeEnum, &roundingEnum, &normalFormEnum, &timeUnitEnum),
	}
}
