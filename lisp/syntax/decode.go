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
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return text, nil
	}
	pos := diag.Pos{Line: 1, Column: 1}
	for i, r := range text {
		if r == 0 || r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			return strings.ToValidUTF8(text, "\uFFFD"), badByte(text[i]).At(pos, 0)
		}
		if pos.Column++; r == '\n' {
			pos = diag.Pos{Line: pos.Line + 1, Column: 1}
		}
	}
	return text, nil
}
