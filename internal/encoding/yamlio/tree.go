package yamlio

import (
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// About what a value takes once it is built, and what a map takes besides.
const (
	bytesPerValue = 80
	bytesPerMap   = 320
)

// A tree is a text as the library parses it: nodes with no types yet, and with
// aliases not yet expanded. We build the values from it ourselves, since the
// library's way can't be bounded or cancelled.
type tree struct {
	text   string
	budget *limit.Budget
	// root is nil if the text holds no document.
	root *yaml.Node
	// lines are the library's, which also end at a lone CR, NEL, LS and PS.
	lines []lineStart
}

type lineStart struct {
	offset int
	// number counts only \n.
	number int
}

func newTree(text string, b *limit.Budget) (*tree, error) {
	t := &tree{text: text, budget: b, lines: []lineStart{{0, 1}}}
	number := 1
	for at, r := range text {
		if !isLineBreak(r) || strings.HasPrefix(text[at:], "\r\n") {
			continue
		}
		if r == '\n' {
			number++
		}
		if err := b.Charge(32); err != nil {
			return nil, err
		}
		if next := at + utf8.RuneLen(r); next < len(text) {
			t.lines = append(t.lines, lineStart{next, number})
		}
	}
	return t, nil
}

func (t *tree) lastLine() int { return len(t.lines) }

// lineOf turns one of the library's lines into the text's.
func (t *tree) lineOf(line int) int {
	if line <= 0 {
		return 0
	}
	return t.lines[min(line, t.lastLine())-1].number
}

// line returns where a node starts. Its own Line counts meteredReader's too.
func (t *tree) line(n *yaml.Node) int { return t.lineOf(n.Line - 1) }

// readYAML parses the first document. With whole, anything after it is an error.
func (t *tree) readYAML(whole bool) error {
	input := newMeteredReader(t.text, t.budget)
	decoder := yaml.NewDecoder(input)
	var first, second yaml.Node
	err := decoder.Decode(&first)
	if err == nil {
		t.root = first.Content[0]
		if !whole {
			return nil
		}
		err = decoder.Decode(&second)
	}
	switch {
	case input.refusal != nil:
		return input.refusal
	case err == nil:
		return newError(t.line(&second), "a second document starts here, with no --- on a line of its own")
	case errors.Is(err, io.EOF):
		return nil
	}
	if err := checkCharacters(t.text); err != nil {
		return err
	}
	return t.explain(err)
}

// An extent is the size of a node with its aliases expanded.
type extent struct {
	bytes int64
	depth int
}

// reserve charges for the values before any is built, in time that is linear in
// the text however far its aliases would expand.
func (t *tree) reserve() error {
	size, err := t.measure(t.root, map[*yaml.Node]extent{})
	if err != nil {
		return err
	}
	if err := t.budget.Nest(size.depth); err != nil {
		return err
	}
	return t.budget.Charge(size.bytes)
}

func (t *tree) measure(n *yaml.Node, anchors map[*yaml.Node]extent) (extent, error) {
	if n.Kind == yaml.AliasNode {
		// An anchor precedes its aliases, so it is measured unless we are inside it.
		size, measured := anchors[n.Alias]
		if !measured {
			return size, newError(t.line(n), "an anchor's value contains itself").quoting("*" + n.Value)
		}
		return size, nil
	}
	size := extent{bytes: bytesPerValue + int64(len(n.Value))}
	for _, child := range n.Content {
		inner, err := t.measure(child, anchors)
		if err != nil {
			return size, err
		}
		// The cap is past the limit, and keeps the sum from overflowing.
		size.bytes = min(size.bytes+inner.bytes, t.budget.Limits().Memory+1)
		size.depth = max(size.depth, inner.depth)
	}
	if n.Kind != yaml.ScalarNode {
		size.depth++
	}
	if n.Kind == yaml.MappingNode {
		size.bytes += bytesPerMap
	}
	if n.Anchor != "" {
		anchors[n] = size
	}
	return size, t.budget.Tick()
}

// follow returns the node that n stands for, and counts the step.
func (t *tree) follow(n *yaml.Node) (*yaml.Node, error) {
	if n.Kind == yaml.AliasNode {
		return n.Alias, t.budget.Check()
	}
	return n, t.budget.Tick()
}

func isMerge(key *yaml.Node) bool {
	return key.Kind == yaml.ScalarNode && key.Value == mergeKey && key.Tag == "!!merge"
}

// mergedMaps returns the maps, or aliases of maps, that a merge key's value
// names. An earlier one takes precedence.
func (t *tree) mergedMaps(value *yaml.Node) ([]*yaml.Node, error) {
	sources := []*yaml.Node{value}
	if value.Kind == yaml.SequenceNode {
		sources = value.Content
	}
	for _, n := range sources {
		isMap := n.Kind == yaml.MappingNode || n.Kind == yaml.AliasNode && n.Alias.Kind == yaml.MappingNode
		if !isMap {
			return nil, newError(t.line(n), "the merge key << takes a map, or a list of maps")
		}
	}
	return sources, nil
}

func (t *tree) collectionAsKey(key *yaml.Node) error {
	return newError(t.line(key), "a map or a list can't be a key: a value that starts with {{ or [ may need quotes")
}

func (t *tree) tagMismatch(n *yaml.Node) error {
	return newError(t.line(n), "the value doesn't fit its tag").quoting(n.Tag + " " + n.Value)
}
