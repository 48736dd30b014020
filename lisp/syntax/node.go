package syntax

import "github.com/ptcc-dev/ptcc/lisp/diag"

// Kind is the sort of a Node.
type Kind uint8

// Atoms come first, then the kinds that have Items.
const (
	Nil Kind = iota
	True
	False
	Integer // of any size, in any radix
	Float
	String
	Char
	Regex
	Keyword
	Symbol
	Comment // only when comments are kept

	List
	Vector
	Map // keys and values in turn
	Set
	ShortFn  // #(...), whose Items are the call's
	Quote    // 'form
	VarQuote // #'name
	Discard  // #_form, only when comments are kept
)

// A Node is one form.
type Node struct {
	Kind       Kind
	Pos        diag.Pos
	Start, End int32 // byte offsets in the source; source[Start:End] is the spelling
	// Text is an atom's content: a string or character with its escapes resolved, a
	// regex's pattern, a keyword without its colon, a whole symbol, or a number in
	// the decimal form that strconv reads.
	Text  string
	Items []Node
}
