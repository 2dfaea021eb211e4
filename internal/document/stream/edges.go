package stream

import (
	"slices"
	"strings"
)

// assignEdges gives each block's provenance to the parts in which it starts and ends,
// if another course of it could change them. A block of whole documents changes
// neither.
func (c *cutter) assignEdges() {
	// continued has the offsets at which a block may add to the document before it.
	var continued map[int]bool
	for i := range slices.Backward(c.out.Notes) {
		n := &c.out.Notes[i]
		if !n.Block || n.Provenance.Unknown() || !n.Outline.Shape.Writes {
			continue
		}
		first, last := &c.parts[c.partAt(n.Start)], &c.parts[c.partAt(n.End)]
		before, after := first.contentBefore(n.Start), last.contentAfter(n.End)
		addsToLast := after && (before || n.Outline.Shape.Closes)
		if addsToLast {
			last.joined.Add(n.Provenance)
		}
		addsToFirst := before && (after || continued[c.nextText(n.End)] || n.Outline.Shape.Adds(c.textBefore(first, n)))
		if addsToFirst {
			first.joined.Add(n.Provenance)
			if continued == nil {
				continued = map[int]bool{}
			}
			continued[c.nextText(n.Start)] = true
		}
	}
}

// nextText returns the offset of the first text from an offset on that isn't
// white space. It looks only a little way, since blocks may be many.
func (c *cutter) nextText(offset int) int {
	const lookAhead = 1024
	ahead := c.out.Text[offset:min(offset+lookAhead, len(c.out.Text))]
	return offset + len(ahead) - len(strings.TrimLeft(ahead, " \t\r\n"))
}
