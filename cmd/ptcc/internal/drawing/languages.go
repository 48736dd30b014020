package drawing

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/terminal"
)

// Mermaid returns the drawing as a Mermaid flowchart.
func (d *Drawing) Mermaid() string {
	shapes := [...][2]string{export: {`["`, `"]`}, helper: {`("`, `")`}, tool: {`{{"`, `"}}`}}
	return "flowchart LR\n" + d.statements(" --> ", func(n node) string {
		return shapes[n.kind][0] + mermaidText(n.label()) + shapes[n.kind][1]
	})
}

// mermaidText spells as an entity all that Mermaid might read as its own syntax, HTML or Markdown.
func mermaidText(text string) string {
	var safe strings.Builder
	previous := ' '
	for _, r := range terminal.SafeLine(text) {
		// An underscore can open emphasis only at the start of a word.
		if isAlphanumeric(r) || strings.ContainsRune(" -./:?![]()", r) || r == '_' && isAlphanumeric(previous) {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, "#%d;", r)
		}
		previous = r
	}
	// These would make a link, an icon such as fa:fa-user, and a statement even within quotes.
	escaped := safe.String()
	for _, pair := range [...][2]string{{"](", "#93;("}, {":fa-", "#58;fa-"}, {"direction ", "direction#32;"}} {
		escaped = strings.ReplaceAll(escaped, pair[0], pair[1])
	}
	return escaped
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// DOT returns the drawing in Graphviz's language.
func (d *Drawing) DOT() string {
	styles := [...]string{export: "shape=box, style=bold", helper: "shape=box, style=rounded", tool: "shape=hexagon"}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	return "digraph prelude {\n  rankdir=LR\n" + d.statements(" -> ", func(n node) string {
		return ` [label="` + quote.Replace(terminal.SafeLine(n.label())) + `", ` + styles[n.kind] + "]"
	}) + "}\n"
}

// statements lists the nodes and then the edges. Nodes go by number, so no name is ever syntax.
func (d *Drawing) statements(arrow string, describe func(node) string) string {
	var text strings.Builder
	shown := d.shown()
	for _, index := range shown {
		text.WriteString("  n" + strconv.Itoa(index) + describe(d.nodes[index]) + "\n")
	}
	for _, from := range shown {
		for _, to := range d.targets(from) {
			text.WriteString("  n" + strconv.Itoa(from) + arrow + "n" + strconv.Itoa(to) + "\n")
		}
	}
	return text.String()
}
