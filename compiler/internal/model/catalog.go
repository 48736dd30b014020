package model

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/ptcc-dev/ptcc/artifact"
	"github.com/ptcc-dev/ptcc/lisp/diag"
)

// missingArgument is the code of a literal upstream call that lacks a required argument.
const missingArgument diag.Code = "missing_argument"

// A Catalog says which upstream tools exist, what they do and what they take.
type Catalog struct {
	Servers map[string]CatalogServer `json:"servers"`
}

// A CatalogServer is one upstream server.
type CatalogServer struct {
	Tools map[string]CatalogTool `json:"tools"`
}

// A CatalogTool is one tool of an upstream server.
type CatalogTool struct {
	// Effect is "read" for a read-only tool, "write" for a destructive one, or "unknown".
	Effect      string          `json:"effect"`
	InputSchema json.RawMessage `json:"input_schema,omitempty"`
}

// EffectOf returns what an upstream tool does. A nil catalog knows nothing.
func (c *Catalog) EffectOf(server, tool string) artifact.Effect {
	if c != nil {
		if effect := artifact.Effect(c.Servers[server].Tools[tool].Effect); effect == artifact.Read || effect == artifact.Write {
			return effect
		}
	}
	return artifact.Unknown
}

// checkCatalog holds every definition's upstream calls and :requires to the catalog.
func (b *builder) checkCatalog() {
	required := map[[2]string][]string{}
	for _, d := range b.Definitions {
		file := d.Namespace.File
		for _, id := range d.Meta.Requires {
			if server, tool, ok := splitUpstream(id.Text); ok {
				b.checkExists(file, id.Pos, id.End-id.Start, server, tool)
			}
		}
		for _, call := range d.Uses.Upstream {
			if !b.checkExists(file, call.Pos, int32(len("(tool/call")), call.Server, call.Tool) || !call.ArgsKnown {
				continue
			}
			key := [2]string{call.Server, call.Tool}
			if _, known := required[key]; !known {
				required[key] = b.Catalog.Servers[call.Server].Tools[call.Tool].required()
			}
			for _, name := range required[key] {
				if !slices.Contains(call.ArgKeys, name) {
					b.report(file, diag.Errorf(missingArgument, "%q requires the argument %q", call.Server+"/"+call.Tool, name).
						At(call.Pos, int32(len("(tool/call"))).Hintf("%s", argumentHint(name, call.ArgKeys)))
				}
			}
		}
	}
}

// required reads the names that a tool's schema requires. A schema of another shape requires none.
func (t CatalogTool) required() []string {
	var schema struct {
		Required []string `json:"required"`
	}
	if err := json.Unmarshal(t.InputSchema, &schema); err != nil {
		return nil
	}
	return schema.Required
}

func argumentHint(name string, given []string) string {
	switch near := diag.Near(name, slices.Values(given)); {
	case strings.Contains(name, "-"):
		return "write this key as a string in :args, since a keyword is sent with _ for -"
	case len(near) > 0:
		return "the call sends " + near[0] + " instead"
	default:
		return "add it to :args"
	}
}

func (b *builder) checkExists(file *File, pos diag.Pos, length int32, server, tool string) bool {
	entry, serverExists := b.Catalog.Servers[server]
	if _, exists := entry.Tools[tool]; exists {
		return true
	}
	problem := diag.Errorf(diag.UnknownTool, "the catalog has no tool %q on the server %q", tool, server)
	near := diag.Near(tool, maps.Keys(entry.Tools))
	if !serverExists {
		problem = diag.Errorf(diag.UnknownTool, "the catalog has no server %q", server)
		near = diag.Near(server, maps.Keys(b.Catalog.Servers))
	}
	if problem.Hint = diag.DidYouMean(near); problem.Hint == "" {
		problem.Hint = "if it is new, save the catalog again with ptcc catalog"
	}
	b.report(file, problem.At(pos, length))
	return false
}
