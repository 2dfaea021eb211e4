// Package terminal keeps users' text from acting on a terminal or on a CI job's log, and colours our own.
package terminal

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A Colour is a terminal's code for it. It only ever repeats what the words say.
type Colour string

// The colours.
const (
	Plain  Colour = ""
	Bold   Colour = "1"
	Faint  Colour = "2"
	Red    Colour = "31"
	Green  Colour = "32"
	Yellow Colour = "33"
	Cyan   Colour = "36"
)

// Paint returns text in the colour.
func (c Colour) Paint(text string) string {
	if c == Plain {
		return text
	}
	return "\x1b[" + string(c) + "m" + text + "\x1b[0m"
}

// Visible returns text with each character that a terminal would act on, or
// not show, written as an escape. So is what would start a command in GitHub's log.
func Visible(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	visible := strings.ReplaceAll(out.String(), "##[", `##\x5b`)
	if strings.HasPrefix(strings.TrimSpace(visible), "::") {
		visible = strings.Replace(visible, "::", `\x3a:`, 1)
	}
	return visible
}

// JSON returns a value as indented JSON. It escapes the same as Visible, though JSON allows some of that in a string.
func JSON(v any) (string, error) {
	var text, out strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(v); err != nil {
		return "", fmt.Errorf("cannot write JSON: %w", err)
	}
	for _, r := range text.String() {
		if r == '\n' || unicode.IsGraphic(r) {
			out.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return strings.ReplaceAll(out.String(), "##[", `##\u005b`), nil
}
