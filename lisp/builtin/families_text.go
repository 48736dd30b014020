package builtin

func textFamilies() []*family {
	return []*family{&stringBasics, &stringSearches, &stringEdits, &regexes, &printing, &uuids, &javaStrings, &javaCharacters, &javaEncodings, &javaAddresses, &javaCollections}
}
