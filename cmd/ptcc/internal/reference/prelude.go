// Package reference writes Markdown references: of a prelude's exports, and of the language.
package reference

import (
	"fmt"
	"strings"

	"github.com/ptcc-dev/ptcc/artifact"
	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/markdown"
)

// Prelude lists every export. Docstrings are plain text with their own layout, so they go in blocks.
func Prelude(a *artifact.Artifact) string {
	var page strings.Builder
	page.WriteString("# Prelude reference\n")
	for _, namespace := range a.Namespaces {
		fmt.Fprintf(&page, "\n## %s\n", markdown.Code(namespace.Name))
		writeDoc(&page, namespace.Doc)
		for _, e := range a.ExportsOf(namespace.Name) {
			fmt.Fprintf(&page, "\n### %s\n", markdown.Code(e.Ref))
			writeDoc(&page, e.Doc)
			page.WriteString("\n")
			writeFacts(&page, &e)
		}
	}
	return page.String()
}

func writeDoc(page *strings.Builder, doc string) {
	if strings.TrimSpace(doc) != "" {
		page.WriteString("\n" + markdown.Block("text", doc))
	}
}

func writeFacts(page *strings.Builder, e *artifact.Export) {
	if e.Kind == artifact.Constant {
		page.WriteString("- Constant\n")
	} else {
		fmt.Fprintf(page, "- Call: %s\n", markdown.Code(e.QualifiedCallForm()))
	}
	if e.Signature != "" {
		fmt.Fprintf(page, "- Contract: %s\n", markdown.Code(strings.Join(strings.Fields(e.Signature), " ")))
	}
	if e.Effect != artifact.Unknown {
		fmt.Fprintf(page, "- Effect: %s\n", e.Effect)
	}
	if len(e.Requires) > 0 {
		fmt.Fprintf(page, "- Requires: %s\n", codeList(e.Requires))
	}
	if e.Visibility != artifact.Prompt {
		fmt.Fprintf(page, "- Visibility: %s\n", e.Visibility)
	}
}

func codeList(texts []string) string {
	spans := make([]string, len(texts))
	for i, text := range texts {
		spans[i] = markdown.Code(text)
	}
	return strings.Join(spans, ", ")
}
