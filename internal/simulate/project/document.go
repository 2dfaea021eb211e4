package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/textfile"
	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A Document is one object in a user's file.
type Document struct {
	kube.Object
	// Place is the object's first line.
	Place message.Place
	// Composition is the one to play an XR on. If it is nil, the XR selects one.
	Composition *Composition
	// MadeUp marks an XR that is made from its XRD. example is the user's XR that it varies, if it does.
	MadeUp  bool
	example kube.Object

	// text is the YAML that holds the object, and starts at the file's line top.
	text string
	top  int
	// encoded is the object as it was parsed. Object is nil until that is decoded.
	encoded object.View
}

// ReadText returns a file's text, however it was saved.
func ReadText(path string) (string, error) {
	raw, err := readBytes(path)
	if err != nil {
		return "", unreadable(path, err)
	}
	text, err := textfile.Decode(raw)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func unreadable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}

// ReadFile returns the objects in a file.
func ReadFile(path string) ([]Document, error) { return decodeAll(readEncoded(path)) }

// readEncoded is ReadFile, but decodes no object.
func readEncoded(path string) ([]Document, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return parseFile(path, text, nil)
}

func decodeAll(documents []Document, err error) ([]Document, error) {
	for i, d := range documents {
		documents[i] = d.decoded()
	}
	return documents, err
}

func (d Document) decoded() Document {
	d.Object, _ = d.encoded.Any().(map[string]any)
	return d
}

// Inner returns the object at a path of a document as a document of its own.
func (d Document) Inner(path ...string) Document {
	return Document{Object: d.Map(path...), Place: d.PlaceOf(path...)}
}

// largeList is the size from which a List is parsed item by item. A smaller one may share anchors among them.
const largeList = 1 << 20

// parseFile leaves the objects encoded. If tolerate is set, it is told of a key that is repeated inside an object, which is otherwise an error.
func parseFile(path, text string, tolerate func(repeated error)) ([]Document, error) {
	budget := newFileBudget(len(text))
	defer budget.Close()

	var documents []Document
	var parser yamlio.Parser
	line, counted := 1, 0
	for _, span := range spansOf(text) {
		line, counted = line+strings.Count(text[counted:span.Start], "\n"), span.Start
		d := Document{text: text[span.Start:span.End], top: line}
		d.Place = message.Place{File: path, Line: line + linesBeforeContent(d.text)}
		source := d.text
		if span.isItem {
			source = yamlio.WithoutDash(source)
		}
		parsed, err := parser.ParseEncoded(source, budget)
		if err != nil {
			return nil, d.invalid(err)
		}
		for _, key := range parsed.Repeated {
			if key.TopLevel || tolerate == nil {
				return nil, d.repeated(key)
			}
			tolerate(d.repeated(key))
		}
		d.encoded = parsed.Object
		if span.isItem {
			d.text = "" // Or else it would keep the whole file in memory.
		}
		documents = append(documents, d.items()...)
	}
	return documents, nil
}

// A span is where a document, or an item of a List, is in a file's text.
type span struct {
	yamlio.Span
	isItem bool
}

func spansOf(text string) (spans []span) {
	for _, document := range yamlio.Split(text) {
		parts := []yamlio.Span{document}
		if document.End-document.Start >= largeList {
			parts = yamlio.ListItems(text, document)
		}
		for _, part := range parts {
			spans = append(spans, span{part, part != document})
		}
	}
	return spans
}

// newFileBudget has room for any file of that size, unless its aliases make it far larger. The
// room grows with the size, since a folder may hold any number of small files.
func newFileBudget(size int) *limit.Budget {
	const bytesPerByte, forAliasesPerByte, forAnyFile = 200, 6000, limit.MiB / 4
	limits := limit.Defaults()
	limits.Memory = forAnyFile + bytesPerByte*int64(size) + min(forAliasesPerByte*int64(size), limits.Memory)
	limits.Time += time.Duration(size/limit.MiB) * limits.Time
	return limit.NewPool(limits, 1).Start(context.Background())
}

func linesBeforeContent(text string) int {
	n := 0
	for line := range strings.Lines(text) {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			break
		}
		n++
	}
	return n
}

// at returns the place of a line of the document's text.
func (d Document) at(line int) message.Place {
	if line == 0 {
		return d.Place
	}
	return message.Place{File: d.Place.File, Line: d.top + line - 1}
}

func (d Document) invalid(err error) error {
	if bad, ok := errors.AsType[*yamlio.Error](err); ok {
		// The file may hold a Secret, so nothing is quoted from it.
		return message.Problem{Place: d.at(bad.Line), Cause: message.Textf("invalid YAML: %s%s", bad.Redacted, d.hiddenCause(bad.Line))}
	}
	if passed, ok := errors.AsType[*limit.Error](err); ok {
		// The flag that the error names is for templates.
		return fmt.Errorf("%s: reading it passes the %s limit: it nests too deep, or its aliases make it too large. Write some of them out", d.Place, passed.Name)
	}
	return message.Problem{Place: d.Place, Cause: err}
}

// hiddenCause names what pasting has left near a line, which is hard to see.
func (d Document) hiddenCause(near int) string {
	lines := strings.Split(d.text, "\n")
	for n := max(1, near-1); n <= min(len(lines), near+1); n++ {
		var cause string
		switch line := lines[n-1]; {
		case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
			cause = "is indented with a tab"
		case strings.Contains(line, "\u00a0"):
			cause = "has a no-break space"
		case strings.HasPrefix(line, "```"):
			cause = "is a Markdown fence"
		default:
			continue
		}
		return fmt.Sprintf(" (line %d %s)", d.at(n).Line, cause)
	}
	return ""
}

func (d Document) repeated(key yamlio.Key) error {
	if key.TopLevel {
		return message.Problem{Place: d.at(key.Line), Cause: message.Textf("the key %q is repeated: is a --- missing before it?", key.Name)}
	}
	return message.Problem{Place: d.at(key.Line), Cause: message.Textf("the key %q is repeated", key.Name)}
}

// items unwraps the List that kubectl get prints.
func (d Document) items() []Document {
	list := d.encoded.Get("items")
	switch {
	case !d.encoded.Exists():
		return nil
	case !list.Exists() || !strings.HasSuffix(d.encoded.Get("kind").Str(), "List"):
		return []Document{d}
	}
	var items []Document
	for item := range list.Items() {
		items = append(items, Document{encoded: item, Place: d.Place})
	}
	return items
}

// identified checks that the document says what it is.
func (d Document) identified() error {
	for _, field := range [][]string{{"apiVersion"}, {"kind"}, {"metadata", "name"}} {
		if d.Str(field...) == "" {
			return fmt.Errorf("%s: the object's %s is missing, or isn't a string", d.Place, kube.Dotted(field...))
		}
	}
	return nil
}
