package reference

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/markdown"
	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/discovery"
	"github.com/ptcc-dev/ptcc/lisp/language"
)

const languageIntro = "# Functions\n\nEvery special form and builtin of PTC-Lisp, as `ptcc doc --builtins` prints them. " +
	"A program reads the same\nentries with `(doc name)` and searches them with `(apropos \"word\")`.\n\n" +
	"A name with no namespace can also be written under the ones in the last column. `str`, `set`, `walk` and `math` are\n" +
	"short for `clojure.string`, `clojure.set`, `clojure.walk` and `clojure.math`.\n"

// Language lists the special forms, the builtins by chapter and family, and the names of Clojure that are left out.
func Language() string {
	var page strings.Builder
	page.WriteString(languageIntro + "\n## Special forms\n\n| Form | Does |\n|---|---|\n")
	for _, form := range language.Library(nil).AllForms() {
		page.WriteString(markdown.Row(markdown.Code(form.Usage), markdown.Prose(form.Doc)))
	}
	chapter, family := "", ""
	for b := range discovery.Builtins() {
		if b.Chapter != chapter {
			chapter = b.Chapter
			fmt.Fprintf(&page, "\n## %s\n", chapter)
		}
		if b.Family != family {
			family = b.Family
			fmt.Fprintf(&page, "\n### %s\n\n| Call | Does | Also in |\n|---|---|---|\n", family)
		}
		namespaces := slices.DeleteFunc(b.Namespaces(), func(name string) bool { return strings.HasPrefix(b.Name, name+"/") })
		page.WriteString(markdown.Row(markdown.Code(b.Usage), markdown.Prose(b.Doc), strings.ReplaceAll(strings.Join(namespaces, ", "), "clojure.", "")))
	}
	page.WriteString("\n## Left out\n\nThese names of Clojure are refused, with a hint that says what to write.\n")
	reason := ""
	for absence := range builtin.Absences() {
		if absence.Reason != reason {
			reason = absence.Reason
			fmt.Fprintf(&page, "\n### %s\n\n| Names | Instead |\n|---|---|\n", reason)
		}
		page.WriteString(markdown.Row(codeList(strings.Fields(absence.Names)), markdown.Prose(absence.Instead)))
	}
	return page.String()
}
