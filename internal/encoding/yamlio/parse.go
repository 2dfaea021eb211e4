// Package yamlio reads a template's output as Kubernetes reads YAML, and gives
// templates toYaml and fromYaml.
//
// Each of the three has a fast path for ordinary input. Where that is unsure,
// and on any error, it gives up, and the YAML library decides.
package yamlio

import (
	"errors"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/textfile"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// errUnsure is how a fast path gives up.
var errUnsure = errors.New("left to the YAML library")

// A Document is one YAML or JSON document.
type Document struct {
	// Object is nil for a blank or null document. The caller may change it. Its
	// strings may be parts of the text.
	Object *structpb.Struct
	// Repeated are the keys that replaced an earlier one of the same map, in order.
	Repeated []Key

	annotations []annotation
}

// A Key is a map's key, with the line on which it stands, counted from 1.
type Key struct {
	Name     string
	Line     int
	TopLevel bool
}

// An Encoded is a Document whose map is protobuf's bytes. Most resources go into
// the response unread, so they are never built.
type Encoded struct {
	// Object is missing for a blank or null document.
	Object   object.View
	Repeated []Key

	annotations []annotation
}

// Encoded returns the document as it is now.
func (d Document) Encoded() Encoded {
	return Encoded{Object: object.Of(d.Object), Repeated: d.Repeated, annotations: d.annotations}
}

// An annotation is an entry of metadata.annotations that is a number or a boolean.
type annotation struct{ key, written string }

// Written returns such an annotation as it is written: 010, rather than 8.
func (e Encoded) Written(key string) string {
	for _, a := range slices.Backward(e.annotations) {
		if a.key == key {
			return a.written
		}
	}
	return ""
}

// Parse reads one of Split's spans as a map, with the scalars of YAML 1.1. It
// ignores no content: what isn't part of the map is an error. Errors are an
// *Error, or the budget's.
func Parse(text string, b *limit.Budget) (Document, error) {
	text, err := prepare(text, b)
	if text == "" {
		return Document{}, err
	}
	var s scanner
	return s.document(s.scan(text, b))
}

// ParseEncoded is Parse, and then Encoded.
func ParseEncoded(text string, b *limit.Budget) (Encoded, error) {
	return new(Parser).ParseEncoded(text, b)
}

// A Parser reads the documents of one call in turn, in one working space. The zero Parser is ready.
type Parser struct {
	scanner scanner
	packer  packer
}

// ParseEncoded is the function ParseEncoded. Its result shares no memory with the Parser.
func (p *Parser) ParseEncoded(text string, b *limit.Budget) (Encoded, error) {
	text, err := prepare(text, b)
	if text == "" {
		return Encoded{}, err
	}
	s := &p.scanner
	err = s.scan(text, b)
	if err == nil {
		if encoded, ok := p.packer.pack(s.tokens); ok {
			view := object.OfEncoded(string(encoded))
			return Encoded{Object: view, annotations: annotationsIn(s.tokens)}, nil
		}
	}
	d, err := s.document(err)
	return d.Encoded(), err
}

// document builds what was scanned, which ended in err, or else asks the library.
func (s *scanner) document(err error) (d Document, _ error) {
	if err == nil {
		d, err = s.build()
	}
	if errors.Is(err, errUnsure) {
		return parseWithLibrary(s.text, s.budget)
	}
	return d, err
}

// prepare is tidy, which may copy the text, within a budget.
func prepare(text string, b *limit.Budget) (string, error) {
	if err := b.Charge(int64(len(text))); err != nil {
		return "", err
	}
	return tidy(text), nil
}

// tidy returns text with \n after each line, and with no byte order mark before
// its content or directives after it. It returns "" if there is no content.
func tidy(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if strings.Contains(text, "%") {
		text = trimDirectives(text)
	}
	start := contentStart(text)
	if start == len(text) {
		return ""
	}
	if strings.Contains(text[:start], textfile.BOM) {
		text = strings.ReplaceAll(text[:start], textfile.BOM, "") + text[start:]
	}
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text
}

// trimDirectives drops the directives that precede the next document's separator.
func trimDirectives(text string) string {
	for end := len(text); end > 0; {
		start := strings.LastIndexAny(text[:end-1], "\r\n") + 1
		line := strings.TrimPrefix(text[start:end], textfile.BOM)
		switch {
		case strings.HasPrefix(line, "%YAML "), strings.HasPrefix(line, "%TAG "):
			if !isBlank(line[commentLength(line):]) || strings.ContainsAny(line, `"'`) {
				return text
			}
			text = text[:start]
		case !isBlank(line):
			return text
		}
		end = start
	}
	return text
}
