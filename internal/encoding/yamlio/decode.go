package yamlio

import (
	"errors"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/syncwaves/function-sync-waves/internal/encoding/textfile"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// Decode is the template function fromYaml. It reads the first document of text
// as yaml.v3 does, unlike Parse: yes is a string, an integer is an int, a date
// is a time.Time, a map with a key that isn't a string is a map[any]any, and a
// repeated key is an error. Errors are an *Error, or the budget's.
func Decode(text string, b *limit.Budget) (any, error) {
	// Transcoding it, or ending its last line, copies the text.
	if err := b.Charge(int64(len(text))); err != nil {
		return nil, err
	}
	if strings.HasPrefix(text, "\xFF\xFE") || strings.HasPrefix(text, "\xFE\xFF") {
		var err error
		text, err = textfile.Decode([]byte(text))
		if err != nil {
			return nil, newError(0, "the text isn't valid UTF-8 or UTF-16")
		}
	}
	text = strings.TrimPrefix(text, textfile.BOM)
	value, err := decodeFast(text, b)
	if errors.Is(err, errUnsure) {
		return decodeWithLibrary(text, b)
	}
	return value, err
}

// decodeFast is Decode for a text in the scanner's subset, with only strings for keys.
func decodeFast(text string, b *limit.Budget) (any, error) {
	unended := !strings.HasSuffix(text, "\n")
	if unended {
		text += "\n"
	}
	var s scanner
	if err := s.scan(text, b); err != nil {
		return nil, err
	}
	if unended && s.endsInBlockScalar {
		return nil, errUnsure
	}
	return (&tokenDecoder{s.tokens, b}).value()
}

// A tokenDecoder makes Go values of tokens.
type tokenDecoder struct {
	tokens []token
	budget *limit.Budget
}

func (d *tokenDecoder) value() (any, error) {
	if err := d.budget.Tick(); err != nil {
		return nil, err
	}
	switch t := take(&d.tokens); t.kind {
	case mapToken:
		return d.mapping(int(t.length))
	case listToken:
		return d.list(int(t.length))
	case plainToken:
		return decodePlain(t.text)
	default:
		return t.text, nil
	}
}

func (d *tokenDecoder) list(length int) (any, error) {
	items := make([]any, length)
	for i := range items {
		var err error
		items[i], err = d.value()
		if err != nil {
			return nil, err
		}
	}
	return items, nil
}

func (d *tokenDecoder) mapping(length int) (any, error) {
	entries := make(map[string]any, length)
	for range length {
		key := take(&d.tokens)
		if key.kind == plainToken && !staysString(key.text) {
			return nil, errUnsure
		}
		var err error
		entries[key.text], err = d.value()
		if err != nil {
			return nil, err
		}
	}
	if len(entries) < length {
		return nil, errUnsure
	}
	return entries, nil
}

// decodePlain types an unquoted scalar as yaml.v3 does.
func decodePlain(text string) (any, error) {
	switch {
	case staysString(text):
		return text, nil
	case text == "true", text == "false":
		return text == "true", nil
	case text != "" && '1' <= text[0] && text[0] <= '9':
		if integer, err := strconv.Atoi(text); err == nil {
			return integer, nil
		}
	}
	var value any
	if (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).Decode(&value) != nil {
		return nil, errUnsure
	}
	return value, nil
}

// staysString reports whether yaml.v3 reads text as a string without quotes.
func staysString(text string) bool {
	switch text {
	case "", "~", "null", "Null", "NULL", "true", "True", "TRUE", "false", "False", "FALSE":
		return false
	}
	if !startsAsNumber(text) {
		return true
	}
	if _, isNumber := resolveNumber(text); isNumber {
		return false
	}
	// Dates are rare, and so is a sign after 0o, which this version takes.
	maybeOther := len(text) > 4 && text[4] == '-' || strings.Contains(text, "o")
	return !maybeOther || (&yaml.Node{Kind: yaml.ScalarNode, Value: text}).ShortTag() == "!!str"
}
