package compiler

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ptcc-dev/ptcc/lisp/syntax"
)

// ParseCatalog reads a catalog file, saved as UTF-8 or UTF-16.
func ParseCatalog(data []byte) (*Catalog, error) {
	text, fault := syntax.Decode(data)
	if fault != nil {
		return nil, fmt.Errorf("line %d: %s", fault.Pos.Line, fault.Message)
	}
	var catalog Catalog
	if err := json.Unmarshal([]byte(text), &catalog); err != nil {
		if cause, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			err = fmt.Errorf("line %d: not JSON: %w", syntax.PosAfter(text[:min(int(cause.ByteOffset), len(text))]).Line, cause.Err)
		}
		return nil, err
	}
	if catalog.Servers == nil {
		return nil, errors.New(`it has no "servers"; ptcc catalog writes such a file`)
	}
	for serverName, server := range catalog.Servers {
		for name, tool := range server.Tools {
			// A misspelt "write" must not pass for a tool that does no harm.
			if e := tool.Effect; e != "read" && e != "write" && e != "unknown" {
				return nil, fmt.Errorf(`the effect of %q is %q, and must be "read", "write" or "unknown"`, serverName+"/"+name, e)
			}
		}
	}
	return &catalog, nil
}
