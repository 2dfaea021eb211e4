package document

import (
	"math"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
)

// An outline is the chain of entries that are still open at some line of YAML,
// the outermost first. It goes by indentation alone.
type outline []branch

type branch struct {
	// depth is twice the column, plus one for a list's item: an item may stand
	// in the column of its list's key.
	depth int
	key   string
	// index is an item's.
	index int
	// continues says that the value isn't on the key's own line.
	continues bool
}

func (b branch) isItem() bool { return b.depth%2 == 1 }

// markLostLines puts a placeholder in each map, list or scalar of a masked
// document that its lost lines may belong to.
func markLostLines(doc *structpb.Struct, piece *stream.Piece) {
	var open outline
	from, column := 0, 0
	for _, p := range piece.Prints {
		if !p.Lines || !incomplete(p) {
			continue
		}
		for line := range strings.Lines(piece.Text[from:max(from, p.Start)]) {
			open = open.follow(line, column)
			column += len(line)
			if strings.HasSuffix(line, "\n") {
				column = 0
			}
		}
		from = max(from, p.End)
		first, least := depthsOf(p, column)
		markLost(structpb.NewStructValue(doc), open.above(first), least)
	}
}

// above returns the entries that a line of that depth is inside of.
func (o outline) above(depth int) outline {
	for len(o) > 0 && o[len(o)-1].depth >= depth {
		o = o[:len(o)-1]
	}
	return o
}

// follow returns the outline after text, which starts in that column.
func (o outline) follow(text string, column int) outline {
	for hasContent(text) {
		content := strings.TrimLeft(text, " ")
		column += len(text) - len(content)
		depth := depthOf(content, column)
		if depth%2 == 0 {
			key, value, isEntry := strings.Cut(strings.TrimSpace(content)+" ", ": ")
			if !isEntry {
				return o
			}
			continues := !hasContent(value) || strings.ContainsAny(strings.TrimSpace(value)[:1], "|>")
			return append(o.above(depth), branch{depth: depth, key: strings.Trim(key, `"' `), continues: continues})
		}
		item := branch{depth: depth}
		o = o.above(depth + 1)
		if len(o) > 0 && o[len(o)-1].depth == depth {
			item.index = o[len(o)-1].index + 1
		}
		o = append(o.above(depth), item)
		text, column = content[1:], column+1
	}
	return o
}

func depthOf(content string, column int) int {
	if strings.HasPrefix(content, "- ") || strings.TrimSpace(content) == "-" {
		return 2*column + 1
	}
	return 2 * column
}

// depthsOf returns the first and the least depth of a skipped block's lines,
// which start in that column. What an action prints may have any depth, unless it
// is indented.
func depthsOf(p stream.Print, column int) (first, least int) {
	if !p.Block && p.Indent > 0 {
		return 2*p.Indent + 1, 2 * p.Indent
	}
	if !p.Block {
		return math.MaxInt, 0
	}
	first, least = math.MaxInt, math.MaxInt
	for line := range strings.Lines(p.Literal) {
		content := strings.TrimLeft(line, " ")
		if hasContent(line) {
			if strings.Trim(content, stream.Placeholder+" \n") == "" {
				return math.MaxInt, 0
			}
			depth := depthOf(content, column+len(line)-len(content))
			if least == math.MaxInt {
				first = depth
			}
			least = min(least, depth)
		}
		column = 0
	}
	if least == math.MaxInt {
		return math.MaxInt, 0
	}
	return first, least
}

// markLost follows path down from the map or list v. Each of them on the way
// whose entries are as deep as least may have lost some.
func markLost(v *structpb.Value, path outline, least int) {
	hole := structpb.NewStringValue(stream.Placeholder)
	s, list := v.GetStructValue(), v.GetListValue()
	var child *structpb.Value
	switch {
	case len(path) == 0:
	case !path[0].isItem():
		child = s.GetFields()[path[0].key]
	case path[0].index < len(list.GetValues()):
		child = list.GetValues()[path[0].index]
	}

	switch {
	case child.GetStructValue() != nil || child.GetListValue() != nil:
		markLost(child, path[1:], least)
	case child != nil && path[0].isItem():
		list.Values[path[0].index] = hole
	case child != nil && path[0].continues:
		s.Fields[path[0].key] = hole
	}

	switch {
	case child != nil && path[0].depth < least:
	case list != nil:
		list.Values = append(list.Values, hole)
	case s.GetFields() == nil:
		s.Fields = map[string]*structpb.Value{stream.Placeholder: hole}
	default:
		s.Fields[stream.Placeholder] = hole
	}
}
