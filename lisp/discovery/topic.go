package discovery

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/ptcc-dev/ptcc/artifact"
	"github.com/ptcc-dev/ptcc/lisp/builtin"
	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

// An origin is where a topic comes from. Apropos lists them in this order.
type origin uint8

const (
	fromPrelude origin = iota
	fromUpstream
	fromLanguage
)

// A topic is something that has a doc.
type topic struct {
	origin                  origin
	ref, symbol, usage, doc string
	kind                    string

	export *artifact.Export // from the prelude
	server string           // from an upstream, with tool
	tool   *UpstreamTool
}

func exportTopic(e *artifact.Export) topic {
	return topic{origin: fromPrelude, kind: "prelude-export", ref: e.Ref, symbol: e.Symbol, usage: e.CallForm(), doc: e.Doc, export: e}
}

func builtinTopic(b *builtin.Builtin) topic {
	symbol := b.Name
	if _, bare, _ := strings.Cut(b.Name, "/"); bare != "" {
		symbol = bare
	}
	return topic{origin: fromLanguage, kind: "builtin", ref: b.Name, symbol: symbol, usage: b.Usage, doc: b.Doc}
}

func formTopic(f Form) topic {
	return topic{origin: fromLanguage, kind: "special-form", ref: f.Name, symbol: f.Name, usage: f.Usage, doc: f.Doc}
}

func toolTopic(server *Upstream, tool *UpstreamTool) topic {
	arguments := make([]string, len(tool.Required))
	for i, name := range tool.Required {
		arguments[i] = value.String(name).String() + " ..."
	}
	usage := fmt.Sprintf("(tool/call {:server %s :tool %s :args {%s}})",
		value.String(server.Name), value.String(tool.Name), strings.Join(arguments, " "))
	return topic{origin: fromUpstream, kind: "upstream-tool", ref: server.Name + "/" + tool.Name, symbol: tool.Name,
		usage: usage, doc: tool.Description, server: server.Name, tool: tool}
}

// Builtins yields the builtins that programs write, which leaves out those that only macros expand to.
func Builtins() iter.Seq[*builtin.Builtin] {
	return func(yield func(*builtin.Builtin) bool) {
		for b := range builtin.All() {
			if !strings.HasPrefix(b.Name, "ptc.core/") && !yield(b) {
				return
			}
		}
	}
}

// toolForms are the two names under tool/ that the language itself provides.
var toolForms = [...]Form{
	{"tool/call", `(tool/call {:server "s" :tool "t" :args {...}}) (tool/call 's/t {...})`,
		"Calls a tool of an upstream server. Gives {:ok true :value v :value_kind k} or {:ok false :reason r :message m}."},
	{"tool/servers", "(tool/servers)", "A map for each upstream server, with its name, description and tool_count; (dir 'name) lists its tools."},
}

// AllForms returns the library's special forms, and the forms that reach upstream servers.
func (l *Library) AllForms() []Form { return slices.Concat(l.Forms, toolForms[:]) }

func (l *Library) prelude() *artifact.Artifact {
	if l.Artifact == nil {
		return new(artifact.Artifact)
	}
	return l.Artifact
}

func (l *Library) server(name string) *Upstream {
	for i := range l.Upstreams {
		if l.Upstreams[i].Name == name {
			return &l.Upstreams[i]
		}
	}
	return nil
}

// find resolves a ref. The prelude and the language win over an upstream server.
func (l *Library) find(ref string) (topic, bool) {
	if e, ok := l.prelude().Export(ref); ok {
		return exportTopic(e), true
	}
	if b, ok := builtin.Lookup(ref); ok {
		return builtinTopic(b), true
	}
	for _, f := range l.AllForms() {
		if f.Name == strings.TrimPrefix(ref, "clojure.core/") {
			return formTopic(f), true
		}
	}
	serverName, toolName, _ := strings.Cut(ref, "/")
	if server := l.server(serverName); server != nil {
		for i := range server.Tools {
			if server.Tools[i].Name == toolName {
				return toolTopic(server, &server.Tools[i]), true
			}
		}
	}
	return topic{}, false
}

func (l *Library) topics() iter.Seq[topic] {
	return func(yield func(topic) bool) {
		exports := l.prelude().Exports
		for i := range exports {
			if !yield(exportTopic(&exports[i])) {
				return
			}
		}
		for i := range l.Upstreams {
			for j := range l.Upstreams[i].Tools {
				if !yield(toolTopic(&l.Upstreams[i], &l.Upstreams[i].Tools[j])) {
					return
				}
			}
		}
		for _, f := range l.AllForms() {
			if !yield(formTopic(f)) {
				return
			}
		}
		for b := range Builtins() {
			if !yield(builtinTopic(b)) {
				return
			}
		}
	}
}

// line is a title and the short doc, as dir and apropos list them.
func (t *topic) line(title string) string {
	if short := artifact.ShortDoc(t.doc); short != "" {
		return title + " - " + short
	}
	return title
}

// page is what doc prints.
func (t *topic) page() string {
	lines := []string{t.ref, t.usage}
	labelled := func(label, text string) {
		if text != "" {
			lines = append(lines, label+text)
		}
	}
	if t.export != nil {
		labelled("contract: ", t.export.Signature)
		if t.export.Effect != artifact.Unknown {
			labelled("effect: ", string(t.export.Effect))
		}
	}
	labelled("\n", t.doc)
	if t.tool != nil {
		labelled("\ninput: ", compact(t.tool.InputSchema))
		labelled("output: ", compact(t.tool.OutputSchema))
	}
	return strings.ToValidUTF8(strings.Join(lines, "\n"), "\ufffd")
}

func compact(schema json.RawMessage) string {
	var text bytes.Buffer
	if json.Compact(&text, schema) != nil {
		return ""
	}
	return text.String()
}

// fields are the entries of a map whose keys are keywords.
type fields map[string]any

func (f fields) value(c *value.Context) value.Value {
	m := c.Build(value.EmptyMap)
	for name, x := range f {
		m.Put(c.Keyword(name), fromGo(c, x))
	}
	return m.Done()
}

func fromGo(c *value.Context, x any) value.Value {
	v, err := c.FromGo(x)
	if err != nil {
		panic(diag.Errorf(diag.ToolError, "the description of an upstream tool is not JSON: %v", err))
	}
	return v
}

func stringVector(c *value.Context, texts []string) value.Value {
	return fromGo(c, append([]string{}, texts...))
}

func orNil[T string | json.RawMessage](text T) any {
	if len(text) == 0 {
		return nil
	}
	return text
}

func (t *topic) publicFields() fields {
	f := fields{"name": t.symbol, "arglists": []string{t.usage}, "doc": orNil(t.doc), "source": "builtin"}
	e := t.export
	if e == nil {
		f["arglists"] = strings.Split(strings.ReplaceAll(t.usage, ") ("+t.ref, ")\n("+t.ref), "\n")
		return f
	}
	f["source"], f["effect"], f["visibility"] = "prelude", value.Keyword(string(e.Effect)), value.Keyword(string(e.Visibility))
	if f["arity"] = e.Arity; e.Arity == artifact.Variadic {
		f["arity"] = value.Keyword("variadic")
	}
	return f
}

// public is the topic's entry in ns-publics.
func (t *topic) public(c *value.Context) value.Value { return t.publicFields().value(c) }

func (t *topic) meta(c *value.Context) value.Value {
	if tool := t.tool; tool != nil {
		return fields{
			"server": t.server, "name": tool.Name, "description": tool.Description,
			"input_schema": orNil(tool.InputSchema), "output_schema": orNil(tool.OutputSchema), "annotations": orNil(tool.Annotations),
		}.value(c)
	}
	f := t.publicFields()
	f["kind"], f["ref"] = t.kind, t.ref
	if e := t.export; e != nil {
		f["namespace"], f["provider_ref"], f["requires"] = e.Namespace, orNil(e.ProviderRef), append([]string{}, e.Requires...)
	}
	return f.value(c)
}
