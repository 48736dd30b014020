package syntax

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/ptcc-dev/ptcc/lisp/diag"
)

// Decode turns the bytes of a text file into UTF-8 with LF line ends and no byte
// order mark. UTF-16 is known by its mark. Beside a fault it still returns the
// text, with bad bytes replaced, so that the faulty line can be shown.
func Decode(raw []byte) (string, *diag.Diagnostic) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(raw))
	if err != nil {
		return "", diag.Errorf(diag.ParseError, "the file is not text: %v", err).Hintf(saveAsUTF8)
	}
	if strings.IndexByte(text, '\r') >= 0 {
		text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	}
	bad := firstInvalid(text)
	if nul := strings.IndexByte(text, 0); nul >= 0 && (bad < 0 || nul < bad) {
		bad = nul
	}
	if bad >= 0 {
		return strings.ToValidUTF8(text, "\uFFFD"), badByte(text[bad]).At(PosAfter(text[:bad]), 0)
	}
	return text, nil
}

// firstInvalid returns the offset of the first byte that is not UTF-8, or -1.
func firstInvalid(text string) int {
	if !utf8.ValidString(text) {
		for i, r := range text {
			if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
				return i
			}
		}
	}
	return -1
}

// PosAfter returns the position that follows the first part of a text.
func PosAfter(start string) diag.Pos {
	p := Parser{source: start, cursor: startOfText()}
	p.advance(len(start))
	return p.pos()
}
