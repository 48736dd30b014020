package reference

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/markdown"
	"github.com/ptcc-dev/ptcc/lisp/analyze"
	"github.com/ptcc-dev/ptcc/lisp/discovery"
)

const languageIntro = "# Functions\n\nEvery special form and builtin of PTC-Lisp, as `ptcc doc --builtins` prints them. " +
	"A program reads the same\nentries with `(doc name)` and searches them with `(apropos \"word\")`.\n\n" +
	"A name with no namespace can also be written under the ones in the last column. `str`, `set`, `walk` and `math` are\n" +
	"short for `clojure.string`, `clojure.set`, `clojure.walk` and `clojure.math`.\n"

// Language lists the special forms, the builtins by family, and the names of Clojure that are left out.
func Language() string {
	var page strings.Builder
	page.WriteString(languageIntro + "\n## Special forms\n\n| Form | Does |\n|---|---|\n")
	for form := range analyze.Forms() {
		writeRow(&page, markdown.Code(form.Usage), prose(form.Doc))
	}
	family := ""
	for b := range discovery.Builtins() {
		if b.Family != family {
			family = b.Family
			fmt.Fprintf(&page, "\n## %s\n\n| Call | Does | Also in |\n|---|---|---|\n", family)
		}
		namespaces := slices.DeleteFunc(b.Namespaces(), func(name string) bool { return strings.HasPrefix(b.Name, name+"/") })
		writeRow(&page, markdown.Code(b.Usage), prose(b.Doc), strings.ReplaceAll(strings.Join(namespaces, ", "), "clojure.", ""))
	}
	return page.String()
}

func writeRow(page *strings.Builder, cells ...string) {
	for _, cell := range cells {
		page.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	page.WriteString("|\n")
}

// prose escapes what our own docs have that Markdown would take for markup.
func prose(text string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "<", `\<`, "`", "\\`", "](", `]\(`, "$", `\$`, " _", ` \_`).Replace(text)
}
