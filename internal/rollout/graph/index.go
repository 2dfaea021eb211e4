package graph

import (
	"index/suffixarray"
	"slices"
	"strings"
)

const (
	// fewPatterns are quicker to try on every name than to build an index for.
	fewPatterns = 8
	// mostIndexed bounds the bytes of an index's names, as building it can't be interrupted.
	mostIndexed = 512 << 10
	// edge stands before and after each name in the index.
	edge = "\x00"
)

// A nameIndex finds the names that hold a pattern's plain text, so that many
// patterns don't each try every name.
type nameIndex struct {
	nodes  []*Node
	asked  int
	text   *suffixarray.Index
	starts []int
}

// candidates returns, in order, the nodes that may fit a pattern.
func (x *nameIndex) candidates(pattern string) []*Node {
	x.asked++
	if x.asked == fewPatterns {
		x.build()
	}
	if x.text == nil {
		return x.nodes
	}
	// Any of the pattern's texts will do, and a rare one is best.
	texts := plainTexts(edge + pattern + edge)
	for most := 4; most < len(x.nodes); most *= 8 {
		for _, text := range texts {
			if offsets := x.text.Lookup([]byte(text), most); len(offsets) < most {
				return x.nodesAt(offsets)
			}
		}
	}
	return x.nodes
}

func (x *nameIndex) build() {
	var all []byte
	for _, n := range x.nodes {
		if len(all)+len(n.Name) > mostIndexed {
			return
		}
		x.starts = append(x.starts, len(all))
		all = append(all, edge+n.Name+edge...)
	}
	x.text = suffixarray.New(all)
}

func (x *nameIndex) nodesAt(offsets []int) []*Node {
	slices.Sort(offsets)
	nodes := make([]*Node, len(offsets))
	for i, offset := range offsets {
		after, _ := slices.BinarySearch(x.starts, offset+1)
		nodes[i] = x.nodes[after-1]
	}
	return slices.Compact(nodes)
}

// plainTexts returns the first few pieces of a pattern that stand for themselves.
func plainTexts(pattern string) []string {
	const most = 8
	var texts []string
	for pattern != "" && len(texts) < most {
		piece := firstPiece(pattern)
		pattern = pattern[len(piece):]
		if !strings.ContainsAny(piece[:1], wildcards+`\`) {
			texts = append(texts, piece)
		}
	}
	return texts
}
