// Package textfile reads text as editors and shells save it.
package textfile

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// BOM is the byte order mark, in UTF-8.
const BOM = "\uFEFF"

// Decode returns a file's text as UTF-8, with no byte order mark and with \n
// for CRLF and CR. It reads UTF-8, and UTF-16 that has a byte order mark.
func Decode(raw []byte) (string, error) {
	text, err := DecodeLoosely(raw)
	line := 0
	for content := range strings.Lines(text) {
		line++
		if !utf8.ValidString(content) {
			return "", fmt.Errorf("line %d isn't valid UTF-8: save the file as UTF-8", line)
		}
	}
	return text, err
}

// DecodeLoosely is like Decode, but leaves bytes that aren't UTF-8 as they are.
// It suits a template, whose comments may hold anything.
func DecodeLoosely(raw []byte) (string, error) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(raw))
	switch {
	case strings.Contains(text, "\x00"):
		return "", errors.New("it is a binary file, or text in UTF-32 or in UTF-16 with no byte order mark: save the file as UTF-8")
	case err != nil, strings.Contains(text, "\uFFFD") && !utf8.Valid(raw):
		return "", errors.New("it is damaged or cut short: save the file as UTF-8")
	}
	text = strings.ReplaceAll(strings.TrimLeft(text, BOM), "\r\n", "\n")
	return strings.ReplaceAll(text, "\r", "\n"), nil
}
