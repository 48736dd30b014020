package value

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ptcc-dev/ptcc/lisp/diag"
)

const (
	jsonSpace = " \t\r\n"
	// maxDigits is the length of an integer that surely fits in MaxIntegerBits.
	maxDigits = MaxIntegerBits * 3 / 10

	// The tree of remembered keys is bounded in size, and in the keys tried at each step.
	maxKeyPaths = 1024
	maxBranches = 16
)

// ParseJSON reads one JSON value. Keys stay strings and integers stay exact. The error
// is a *diag.Diagnostic if the text is JSON, but nested too deep or with too long a number.
func (c *Context) ParseJSON(text []byte) (Value, error) {
	k := c.converter()
	v, err := k.parseBytes(text)
	k.release()
	return v, err
}

// ParseJSONString is ParseJSON for the text of a string value, and can make keywords of the keys.
func (c *Context) ParseJSONString(text string, keywordKeys bool) (Value, error) {
	k := c.converter()
	text = strings.TrimRight(text, jsonSpace)
	k.fromString.Reset(text)
	k.keywordKeys, k.validUTF8 = keywordKeys, true
	v, err := k.parse(&k.fromString, len(text))
	k.fromString.Reset("")
	k.release()
	return v, err
}

func (k *converter) parseBytes(text []byte) (Value, error) {
	text = bytes.TrimRight(text, jsonSpace)
	k.fromBytes.Reset(text)
	k.keywordKeys, k.validUTF8 = false, utf8.Valid(text)
	v, err := k.parse(&k.fromBytes, len(text))
	k.fromBytes.Reset(nil)
	return v, err
}

func (k *converter) parse(text io.Reader, size int) (Value, error) {
	// As in JavaScript, the last of two equal keys wins and broken text is mended.
	k.decoder.Reset(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	mark := k.c.Held()
	k.stack = k.c.BuildVector()
	v, err := k.read(0)
	if err == nil && k.decoder.InputOffset() < int64(size) {
		err = fmt.Errorf("more text follows the JSON value after offset %d", k.decoder.InputOffset())
	} else if errors.Is(err, io.EOF) {
		err = errors.New("there is no JSON value")
	}
	k.c.Release(mark)
	if k.stack = nil; size > keptInput {
		k.decoder, k.unquoted = jsontext.Decoder{}, nil
	}
	if err != nil {
		return Nil, err
	}
	return v, nil
}

func (k *converter) read(depth int) (Value, error) {
	k.c.Step()
	kind := k.decoder.PeekKind()
	if kind == '"' || kind == '0' {
		raw, err := k.decoder.ReadValue()
		switch {
		case err != nil:
			return Nil, err
		case kind == '0':
			return k.c.jsonNumber(raw)
		}
		return k.c.StringOf(k.unquote(raw)), nil
	}
	if (kind == '{' || kind == '[') && depth >= MaxNesting {
		return Nil, diag.Errorf(diag.DepthExceeded, "the JSON is nested more than %d deep", MaxNesting)
	}
	if _, err := k.decoder.ReadToken(); err != nil {
		return Nil, err
	}
	switch kind {
	case '{':
		return k.readObject(depth + 1)
	case '[':
		return k.readArray(depth + 1)
	case 'n':
		return Nil, nil
	}
	return Bool(kind == 't'), nil
}

// unquote returns the text of a string token, which lasts until the next is read.
func (k *converter) unquote(raw []byte) []byte {
	if k.validUTF8 && bytes.IndexByte(raw, '\\') < 0 {
		return raw[1 : len(raw)-1]
	}
	// The decoder has checked the token, so an error only says that text was mended.
	k.unquoted, _ = jsontext.AppendUnquote(k.unquoted[:0], raw)
	return k.unquoted
}

// jsonNumber converts a token that the decoder has checked.
func (c *Context) jsonNumber(raw []byte) (Value, error) {
	digits, sign := raw, int64(1)
	if raw[0] == '-' {
		digits, sign = raw[1:], -1
	}
	var n int64
	for _, digit := range digits {
		if digit-'0' > 9 {
			f, err := strconv.ParseFloat(string(raw), 64)
			if err != nil {
				return Nil, fmt.Errorf("the number %.40s is too large for a float", raw)
			}
			return Float(f), nil
		}
		n = n*10 + int64(digit-'0')
	}
	if len(digits) <= 18 {
		return Int(sign * n), nil
	}
	if len(digits) > maxDigits {
		return Nil, diag.Errorf(diag.MemoryExceeded, "an integer in the JSON has more than %d digits", maxDigits)
	}
	long, _ := new(big.Int).SetString(string(raw), 10)
	return c.Big(long), nil
}

func (k *converter) readArray(depth int) (Value, error) {
	base := len(k.stack.items)
	for k.decoder.PeekKind() != ']' {
		item, err := k.read(depth)
		if err != nil {
			return Nil, err
		}
		k.stack.Add(item)
	}
	v := k.c.Vector(k.stack.items[base:]...)
	return v, k.close(base)
}

// close reads the end of an array or an object whose items start at base.
func (k *converter) close(base int) error {
	clear(k.stack.items[base:])
	k.stack.items = k.stack.items[:base]
	_, err := k.decoder.ReadToken()
	return err
}

// A keyPath is the keys of an object so far. Paths form a tree, in which
// an object with the keys of an earlier one costs a comparison for each.
type keyPath struct {
	token  string // the last key, as the JSON spells it
	key    Value
	length int
	// parent lacks the last key. The paths that add one are first and its siblings, the latest first.
	parent, first, sibling *keyPath
	template               Template
}

func (p *keyPath) keys() []Value {
	keys := make([]Value, p.length)
	for ; p.length > 0; p = p.parent {
		keys[p.length-1] = p.key
	}
	return keys
}

func (k *converter) rootPath() *keyPath {
	if k.stringRoot == nil || k.paths > maxKeyPaths {
		k.stringRoot, k.keywordRoot, k.paths = new(keyPath), new(keyPath), 0
	}
	if k.keywordKeys {
		return k.keywordRoot
	}
	return k.stringRoot
}

// follow returns the path with one more key, or nil if the keys no longer suit a record.
func (k *converter) follow(from *keyPath, token []byte) *keyPath {
	link := &from.first
	for tried := 0; *link != nil && tried < maxBranches; tried++ {
		if p := *link; p.token == string(token) {
			if tried > 0 {
				*link, p.sibling, from.first = p.sibling, from.first, p
			}
			return p
		}
		link = &(*link).sibling
	}
	if *link = nil; from.length == maxRecord || len(token) > maxRecordKey/3 { // mending may triple a key
		return nil
	}
	k.paths++
	from.first = &keyPath{token: string(token), key: k.key(token), length: from.length + 1, parent: from, sibling: from.first}
	return from.first
}

func (k *converter) key(token []byte) Value {
	if k.keywordKeys {
		return k.c.Keyword(string(k.unquote(token)))
	}
	return k.c.StringOf(k.unquote(token))
}

func (k *converter) readObject(depth int) (Value, error) {
	base, path := len(k.stack.items), k.rootPath()
	for k.decoder.PeekKind() != '}' {
		token, err := k.decoder.ReadValue()
		if err != nil {
			return Nil, err
		}
		next := k.follow(path, token)
		if next == nil {
			return k.readTable(path, k.key(token), base, depth)
		}
		item, err := k.read(depth)
		if err != nil {
			return Nil, err
		}
		k.stack.Add(item)
		path = next
	}
	if path.length == 0 {
		return EmptyMap, k.close(base)
	}
	if path.template.shape == nil {
		path.template, _ = k.c.NewTemplate(path.keys())
	}
	v, slots := k.c.NewRecord(&path.template)
	for i, item := range k.stack.items[base:] {
		slots[path.template.Slots[i]] = item
	}
	return v, k.close(base)
}

// readTable finishes an object that has outgrown a record at key.
func (k *converter) readTable(path *keyPath, key Value, base, depth int) (Value, error) {
	m := k.c.Build(emptyTable)
	for i, earlier := range path.keys() {
		m.Put(earlier, k.stack.items[base+i])
	}
	for {
		item, err := k.read(depth)
		if err != nil {
			return Nil, err
		}
		if m.Put(key, item); k.decoder.PeekKind() == '}' {
			return m.Done(), k.close(base)
		}
		token, err := k.decoder.ReadValue()
		if err != nil {
			return Nil, err
		}
		key = k.key(token)
	}
}
