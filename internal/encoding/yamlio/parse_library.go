package yamlio

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// bareTag matches the tag ! at the start of a node.
var bareTag = regexp.MustCompile(`^(&[\w-]+\s+)?!\s`)

// parseWithLibrary is Parse for any tidy text.
func parseWithLibrary(text string, b *limit.Budget) (Document, error) {
	t, err := readDocument(text, b)
	if err != nil || t.root == nil {
		return Document{}, err
	}
	if err := t.reserve(); err != nil {
		return Document{}, err
	}
	c := converter{tree: t, written: map[*structpb.Value]string{}, unfit: map[*structpb.Value]*Error{}}
	value, err := c.value(t.root, 0)
	if err != nil {
		return Document{}, err
	}
	if problem := c.firstUnfit(value); problem != nil {
		return Document{}, problem
	}
	switch value.GetKind().(type) {
	case *structpb.Value_NullValue:
		return Document{}, nil
	case *structpb.Value_StructValue:
		return c.document(value.GetStructValue()), nil
	case *structpb.Value_ListValue:
		return Document{}, newError(t.line(t.root), "the document is a list, not a map: put --- between resources")
	default:
		return Document{}, newError(t.line(t.root), "the document is a single value, not a map").quoting(t.root.Value)
	}
}

func readDocument(text string, b *limit.Budget) (*tree, error) {
	t, err := newTree(text, b)
	if err != nil {
		return nil, err
	}
	if isJSON(text) {
		return t, t.readJSON()
	}
	if err := checkMarkers(text); err != nil {
		return nil, err
	}
	if err := t.readYAML(true); err != nil {
		return nil, err
	}
	if t.root != nil && strings.Contains(text, "!") {
		(&tagFinder{tree: t}).restore(t.root)
	}
	return t, nil
}

// checkMarkers refuses a separator that ran into the next line. YAML would read
// it as part of a key, and two documents as one.
func checkMarkers(text string) error {
	number := 0
	for line := range strings.Lines(text) {
		number++
		if strings.HasPrefix(line, startMarker) && !SeparatorLine(line) {
			return newError(number, "the separator --- needs a line of its own (a {{- or -}} may have trimmed its line end)").
				quoting(strings.TrimSpace(line))
		}
	}
	return nil
}

// A tagFinder restores the bare tag !, which makes a scalar a string but is
// missing from the library's nodes. It moves through the text once.
type tagFinder struct {
	*tree
	row, column, offset int
}

func (f *tagFinder) restore(n *yaml.Node) {
	for _, child := range n.Content {
		f.restore(child)
	}
	if n.Kind != yaml.ScalarNode || n.Style != 0 || isMerge(n) || n.Line-1 > f.lastLine() {
		return
	}
	if n.Line != f.row || n.Column < f.column {
		f.row, f.column, f.offset = n.Line, 1, f.lines[n.Line-2].offset
	}
	for ; f.column < n.Column; f.column++ {
		_, width := utf8.DecodeRuneInString(f.text[f.offset:])
		f.offset += width
	}
	if bareTag.MatchString(f.text[f.offset:]) {
		n.Tag, n.Style = "!!str", yaml.TaggedStyle
	}
}
