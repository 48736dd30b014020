package builtin

import (
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"sync"

	"github.com/dlclark/regexp2/v2"
	"github.com/dlclark/regexp2/v2/syntax"

	"github.com/ptcc-dev/ptcc/lisp/diag"
	"github.com/ptcc-dev/ptcc/lisp/value"
)

const (
	// maxPatternBytes bounds a pattern, because compiling one cannot be interrupted.
	maxPatternBytes = 8 << 10
	// maxBacktrackSlots bounds the words that one search may keep in order to backtrack.
	maxBacktrackSlots = 2 << 20
)

// A regex is the value of #"..." or of re-pattern.
type regex struct {
	value.ObjectBase
	*matcher
}

// A matcher is a checked pattern. It belongs to no session and is safe to share.
type matcher struct {
	source string
	// anywhere and whole are compiled on first use; whole matches only all of a subject.
	anywhere, whole func() *regexp2.Regexp
}

// CheckRegex reports what is wrong with a pattern, without compiling it.
func CheckRegex(pattern string) error {
	if len(pattern) > maxPatternBytes {
		return fmt.Errorf("the pattern is longer than %d bytes", maxPatternBytes)
	}
	_, err := syntax.Parse(fromJavaSyntax(pattern), syntax.ParseOptions{MaintainCaptureOrder: true})
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return fmt.Errorf(string(bad.Code), bad.Args...)
	}
	return err
}

// Regex returns the value of a pattern, and panics with a diagnostic if it is not valid.
func Regex(c *value.Context, pattern string) value.Value { return newRegex(c, newMatcher(pattern)) }

func newRegex(c *context, m *matcher) val { return value.Of(&regex{c.NewObject(m.Bytes()), m}) }

func newMatcher(pattern string) *matcher {
	if err := CheckRegex(pattern); err != nil {
		panic(badRegex(pattern, err))
	}
	pattern = strings.Clone(pattern)
	compile := func(before, after string) func() *regexp2.Regexp {
		return sync.OnceValue(func() *regexp2.Regexp {
			engine, err := regexp2.Compile(before+fromJavaSyntax(pattern)+after,
				regexp2.OptionMaintainCaptureOrder(), regexp2.OptionMaxBacktrackingStackSize(maxBacktrackSlots))
			if err != nil {
				panic(badRegex(pattern, err))
			}
			engine.MatchTimeout = untilNextTick
			return engine
		})
	}
	return &matcher{pattern, compile("", ""), compile(`\A(?:`, `)\z`)}
}

func badRegex(pattern string, err error) *diag.Diagnostic {
	return diag.Errorf(diag.TypeError, "%s is not a valid regex: %.200v", value.Brief(value.String(pattern)), err).
		Hintf(`to match one of \ . * + ? ( ) [ ] { } | ^ $ itself, put a backslash before it, or use (Pattern/quote text)`)
}

func (*matcher) Class() string  { return "regex" }
func (m *matcher) Text() string { return m.source }
func (m *matcher) Hash() uint64 { return uint64(crc32.ChecksumIEEE([]byte(m.source))) }

// Bytes is an estimate, since the engine does not tell.
func (m *matcher) Bytes() int { return 2048 + 64*len(m.source) }

func (m *matcher) Compare(other value.Object) int { return strings.Compare(m.source, other.Text()) }

// Literal escapes the quotes that a pattern made by re-pattern may have bare.
func (m *matcher) Literal() string {
	literal := []byte(`#"`)
	escaped := false
	for _, b := range []byte(m.source) {
		if b == '"' && !escaped {
			literal = append(literal, '\\')
		}
		literal, escaped = append(literal, b), b == '\\' && !escaped
	}
	return string(append(literal, '"'))
}
