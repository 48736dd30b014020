package value

import (
	"encoding/json"
	"strings"
)

// What Go takes for the parts of a tool's arguments, roughly.
const (
	goItemBytes  = 32
	goEntryBytes = 64
	goMapBytes   = 256
)

// ToolArguments converts a map, or nil, to what a tool receives: keys are strings, with _ for - in
// keywords; integers are int64, or json.Number if larger; other values are as TextBuilder.JSON has them.
func (c *Context) ToolArguments(m Value) (map[string]any, error) {
	if m.Len() == 0 {
		return map[string]any{}, nil
	}
	defer c.Release(c.Held())
	e := exporter{c, new(reservation)}
	c.Hold(Of(e.reservation))
	arguments, misfit := e.object(m, 0)
	return arguments, misfit.Err()
}

// An exporter makes Go data. A part that occurs twice is
// paid for twice, since that is what the tool will have to encode.
type exporter struct {
	c *Context
	*reservation
}

func (e *exporter) pay(bytes int) {
	e.c.Alloc(bytes)
	e.bytes += bytes
}

func (e *exporter) text(s string) string {
	e.pay(len(s))
	return s
}

func (e *exporter) value(v Value, depth int) (any, *Misfit) {
	switch v.Kind() {
	case KindNil:
		return nil, nil
	case KindBool:
		return v.Truthy(), nil
	case KindInt:
		return v.word, nil
	case KindBig:
		return json.Number(e.text(v.String())), nil
	case KindDecimal:
		return json.Number(e.text(v.payload.(*decimalNumber).Plain())), nil
	case KindFloat:
		if f, _ := v.AsFloat(); isFinite(f) {
			return f, nil
		}
	case KindString, KindKeyword, KindSymbol:
		s, _ := v.AsName()
		return e.text(s), nil
	case KindObject:
		return e.text(v.payload.(Object).Text()), nil
	case KindVector:
		return e.array(v, depth)
	case KindSet:
		return e.array(e.c.Keys(v), depth)
	case KindMap:
		return e.object(v, depth)
	}
	return nil, notJSON(v)
}

func (e *exporter) array(v Value, depth int) ([]any, *Misfit) {
	e.c.Nest(depth)
	e.pay(goItemBytes * (1 + v.length()))
	items := make([]any, v.length())
	for i := range items {
		var misfit *Misfit
		if items[i], misfit = e.value(v.At(i), depth+1); misfit != nil {
			return nil, misfit.Under(Int(i))
		}
	}
	return items, nil
}

func (e *exporter) object(m Value, depth int) (map[string]any, *Misfit) {
	e.c.Nest(depth)
	e.pay(goMapBytes + goEntryBytes*m.Len())
	object := make(map[string]any, m.Len())
	for key, x := range e.c.Unordered(m) {
		item, misfit := e.value(x, depth+1)
		if misfit != nil {
			return nil, misfit.Under(key)
		}
		object[e.text(e.key(key))] = item
	}
	if len(object) < m.Len() {
		return nil, e.c.collision(m, e.key)
	}
	return object, nil
}

func (e *exporter) key(key Value) string {
	if name, ok := key.AsKeyword(); ok {
		return strings.ReplaceAll(name, "-", "_")
	}
	if name, ok := jsonKey(key); ok {
		return name
	}
	printed := e.c.BuildText()
	printed.Print(key)
	name, _ := printed.Done().AsString()
	return name
}
