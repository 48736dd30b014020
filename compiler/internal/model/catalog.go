package model

import "encoding/json"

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
