package lisp

import (
	"errors"
	"strings"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/eval"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

const upstreamUsage = `write (tool/call {:server "s" :tool "t" :args {...}}) or (tool/call 's/t {...})`

// callUpstream is tool/call. A tool's failure is a value, and the program goes on.
func (h *host) callUpstream(t *eval.Thread, args []Value) Value {
	c := t.Context()
	server, tool, arguments := upstreamRequest(c, args)
	name := server + "/" + tool
	if h.config.Tools[name] == nil {
		panic((*Session)(h).unknownTool(name, true))
	}
	result, err := h.invoke(t, name, arguments, h.requiredArguments(server, tool))
	envelope := c.Build(value.EmptyMap)
	envelope.Put(c.Keyword("ok"), value.Bool(err == nil))
	if err != nil {
		failure := &ToolFailure{Reason: "tool_error"}
		errors.As(err, &failure)
		envelope.Put(c.Keyword("reason"), c.Keyword(failure.Reason))
		envelope.Put(c.Keyword("message"), c.String(strings.ToValidUTF8(err.Error(), "\uFFFD")))
		return envelope.Done()
	}
	kind := "json"
	if result.Kind() == value.KindString {
		kind = "text"
	}
	envelope.Put(c.Keyword("value"), result)
	envelope.Put(c.Keyword("value_kind"), c.Keyword(kind))
	return envelope.Done()
}

func upstreamRequest(c *value.Context, args []Value) (server, tool string, arguments Value) {
	if len(args) > 0 && len(args) <= 2 && (args[0].Kind() == value.KindSymbol || args[0].Kind() == value.KindString) {
		ref, _ := args[0].AsName()
		if server, tool, _ = strings.Cut(ref, "/"); len(args) == 2 {
			arguments = args[1]
		}
	} else {
		seen := map[string]bool{}
		for key, v := range c.Entries(argumentMap(c, args)) {
			name, _ := key.AsName()
			switch {
			case seen[name]:
				panic(diag.Errorf(diag.TypeError, "the request has two keys named %s", name).Hintf(upstreamUsage))
			case name == "server":
				server, _ = v.AsName()
			case name == "tool":
				tool, _ = v.AsName()
			case name == "args":
				arguments = v
			default:
				panic(diag.Errorf(diag.TypeError, "the request has the unknown key %s", value.Brief(key)).Hintf(upstreamUsage))
			}
			seen[name] = true
		}
	}
	if server == "" || tool == "" {
		panic(diag.Errorf(diag.TypeError, "the request must name a server and a tool").Hintf(upstreamUsage))
	}
	if arguments.IsNil() {
		return server, tool, value.EmptyMap
	}
	if arguments.Kind() != value.KindMap {
		panic(value.Expected("a map of arguments", arguments).Hintf(upstreamUsage))
	}
	return server, tool, arguments
}

func (h *host) requiredArguments(server, tool string) []string {
	for _, upstream := range h.config.Upstreams {
		for i := 0; upstream.Name == server && i < len(upstream.Tools); i++ {
			if upstream.Tools[i].Name == tool {
				return upstream.Tools[i].Required
			}
		}
	}
	return nil
}
