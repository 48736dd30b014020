package diag

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const (
	maxSuggestions = 3
	// longestTypo keeps the quadratic edit distance away from huge names.
	longestTypo = 200
)

// Near returns up to three candidates that name may be a misspelling of: the nearest, in order of name.
func Near(name string, candidates iter.Seq[string]) []string {
	type match struct {
		text     string
		distance int
	}
	if len(name) > longestTypo {
		return nil
	}
	allowed := min(3, 1+len(name[strings.LastIndexByte(name, '/')+1:])/5)
	var matches []match
	for candidate := range candidates {
		if candidate == name || max(len(candidate)-len(name), len(name)-len(candidate)) > allowed {
			continue
		}
		if distance := Distance(name, candidate); distance <= allowed {
			matches = append(matches, match{candidate, distance})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.text, b.text))
	})
	var near []string
	for _, m := range slices.Compact(matches) {
		if len(near) < maxSuggestions && m.distance == matches[0].distance {
			near = append(near, m.text)
		}
	}
	return near
}

// Distance is the edit distance of two names, where one swap of neighbours counts as one edit.
func Distance(a, b string) int {
	distance := levenshtein.ComputeDistance(a, b)
	if distance == 2 && len(a) == len(b) {
		i := 0
		for a[i] == b[i] {
			i++
		}
		if i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
			return 1
		}
	}
	return distance
}

// DidYouMean words the result of Near as a hint. It is empty when there is no name.
func DidYouMean(near []string) string {
	if len(near) == 0 {
		return ""
	}
	return "did you mean " + strings.Join(near, " or ") + "?"
}
