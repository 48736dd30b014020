package server

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ptcc-dev/ptcc/cmd/ptcc/internal/terminal"
	"github.com/ptcc-dev/ptcc/lisp"
)

// A session is a Lisp session with what a client may ask about its past. Apart from the
// record, it belongs to the call that holds it.
type session struct {
	record
	lisp *lisp.Session

	turns       int
	storedKeys  []string // sorted
	storedBytes int

	prints        journal[string]
	toolCalls     journal[jsontext.Value]
	upstreamCalls journal[jsontext.Value]
}

// A journal keeps the latest entries that fit its limits.
type journal[Entry ~string | ~[]byte] struct {
	entries []Entry
	bytes   int
}

func (j *journal[Entry]) add(entry Entry, maxEntries, maxBytes int) {
	j.entries, j.bytes = append(j.entries, entry), j.bytes+len(entry)
	for len(j.entries) > maxEntries || j.bytes > maxBytes {
		j.bytes -= len(j.entries[0])
		j.entries = slices.Delete(j.entries, 0, 1)
	}
}

func (j *journal[Entry]) clear() { *j = journal[Entry]{} }

// note adds what a program printed and called, whether or not it then failed: a call that
// was made stays made. It returns the number of upstream calls.
func (s *session) note(result *lisp.Result, limits *Limits) (upstreamCalls int) {
	for _, text := range result.Prints[max(0, len(result.Prints)-limits.PrintEntries):] {
		s.prints.add(strings.Clone(text), limits.PrintEntries, limits.PrintBytes)
	}
	for _, call := range result.ToolCalls {
		entry, calls := object{"name": call.Name, "status": "ok", "duration_ms": call.Duration.Milliseconds()}, &s.toolCalls
		if server, tool, isUpstream := strings.Cut(call.Name, "/"); isUpstream {
			entry["server"], entry["tool"], calls = server, tool, &s.upstreamCalls
			upstreamCalls++
		}
		if call.Error != "" {
			entry["status"], entry["error"] = "error", brief(call.Error, previewLength)
		}
		// One call with large arguments must not push all others out.
		if args, err := json.Marshal(call.Args, encoding()); err == nil && len(args) <= limits.CallBytes/limits.CallEntries && isEmbeddable(args) {
			entry["args"] = jsontext.Value(args)
		} else {
			entry["args_preview"] = brief(string(args), previewLength)
		}
		calls.add(encode(entry), limits.CallEntries, limits.CallBytes)
	}
	return upstreamCalls
}

// takeStock brings the names and the size of the bindings up to date.
func (s *session) takeStock() {
	s.storedKeys, s.storedBytes = s.storedKeys[:0], 0
	for _, binding := range s.lisp.Bindings() {
		s.storedKeys, s.storedBytes = append(s.storedKeys, binding.Name), s.storedBytes+int(binding.Bytes)
	}
	slices.Sort(s.storedKeys)
}

func (s *session) usage() object {
	return object{
		"memory_bytes": s.storedBytes, "binding_count": len(s.storedKeys), "history_count": len(s.lisp.History()),
		"print_entries": len(s.prints.entries), "print_bytes": s.prints.bytes,
		"tool_call_entries": len(s.toolCalls.entries), "tool_call_bytes": s.toolCalls.bytes,
		"upstream_call_entries": len(s.upstreamCalls.entries), "upstream_call_bytes": s.upstreamCalls.bytes,
	}
}

// checkBindings refuses bindings that a session may not keep.
func (l *Limits) checkBindings(bindings []lisp.Binding) *refusal {
	const reason, advice = "session_limit_exceeded", "Keep only the fields or rows that you need, or drop bindings with lisp_session_forget."
	if len(bindings) > l.Bindings {
		return refuse(reason, "the session would have %d bindings, over the limit of %d", len(bindings), l.Bindings).hint(advice)
	}
	total := 0
	for _, binding := range bindings {
		size := int(binding.Bytes) + len(binding.Name)
		if size > l.BindingBytes {
			return refuse(reason, "the binding %.80s takes %s, over the limit of %s", binding.Name, terminal.Size(size), terminal.Size(l.BindingBytes)).hint(advice)
		}
		total += size
	}
	if total > l.MemoryBytes {
		return refuse(reason, "the bindings would take %s, over the limit of %s", terminal.Size(total), terminal.Size(l.MemoryBytes)).hint(advice)
	}
	return nil
}
