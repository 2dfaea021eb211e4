package stream

import (
	"sort"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
)

// noteDecider finds out whether a note has a say in which documents there are.
func (c *cutter) noteDecider(n *eval.Note) {
	neverPrints := n.Block && !n.Outline.Shape.Prints
	if n.Provenance.Evidence().Empty() || neverPrints {
		return
	}
	from, to := c.partAt(n.Start), c.partAt(n.End)
	silent := shape.Blank(c.out.Text[n.Start:n.End])
	shapes := from != to || c.parts[from].blank() || n.Outline != nil && n.Outline.Shape.Separated || silent && c.mayBeDocuments(&c.parts[from], n)
	decider := Decider{Provenance: n.Provenance, skipped: n.Skipped}
	if n.Block {
		decider.outline = n.Outline
	}
	for i := from; i <= to; i++ {
		p := &c.parts[i]
		if p.blank() {
			continue
		}
		start, end := c.nameLine(p)
		holdsAll := n.Start <= p.first && p.first < n.End
		inName := start < end && n.Start < end && n.End >= start && (!n.Block || !n.Outline.StartsLine() || n.Start <= start)
		if holdsAll || inName {
			p.existence.Add(n.Provenance)
			shapes = true
		}
		if inName && !holdsAll {
			p.name.Add(n.Provenance)
			decider.outline = nil
		}
	}
	if !shapes {
		return
	}
	decider.hasUntakenBranch = n.Block && (silent || n.Outline.HasElse())
	c.deciders = append(c.deciders, decider)
}

// mayBeDocuments reports whether a value or a block that printed nothing could print whole documents that its text doesn't show.
func (c *cutter) mayBeDocuments(p *part, n *eval.Note) bool {
	if !n.Block {
		return c.mayStartDocument(p, n)
	}
	s := n.Outline.Shape
	opensWithValue := s.Opens && !s.OpensLiterally && !n.Outline.StartsLine()
	return s.ValueAtMargin || opensWithValue && strings.HasSuffix(c.textBefore(p, n), "\n")
}

// mayStartDocument reports whether a printed value stands where it could be whole documents, rather than in an entry's value.
func (c *cutter) mayStartDocument(p *part, n *eval.Note) bool {
	before := strings.TrimRight(c.textBefore(p, n), " \t")
	return !strings.HasSuffix(before, ":") && !strings.HasSuffix(before, "-") && (n.End >= p.end || startsLine(c.out.Text[n.End:p.end]+"\n"))
}

// nameLine returns the bounds of a part's resource name, from its key to the
// start of the next line. They are equal if it has none.
func (c *cutter) nameLine(p *part) (start, end int) {
	if p.nameLine[1] == 0 {
		p.nameLine = [2]int{p.end, p.end}
		text := c.out.Text[p.start:p.end]
		if i := strings.Index(text, keys.ResourceName); i >= 0 {
			line, _, _ := strings.Cut(text[i:], "\n")
			p.nameLine = [2]int{p.start + i, p.start + i + len(line) + 1}
		}
	}
	return p.nameLine[0], p.nameLine[1]
}

// excuseComment lets a value in a YAML comment be missing, since nothing uses it.
func (c *cutter) excuseComment(n *eval.Note) {
	if n.Block || n.Lines || !n.Provenance.Incomplete() || strings.Contains(c.out.Text[n.Start:n.End], "\n") {
		return
	}
	if shape.EndsInComment(c.textBefore(&c.parts[c.partAt(n.Start)], n)) {
		n.Provenance = nil
	}
}

// Entries says what each entry of the piece's document depends on.
func (p *Piece) Entries() *shape.Tree {
	var stretches []shape.Stretch
	for i := range p.out.Notes {
		n := &p.out.Notes[i]
		if n.Provenance == nil || n.End < p.start || n.Start > p.start+len(p.Text) {
			continue
		}
		s := n.Stretch(p.start)
		s.Start, s.End = max(0, s.Start), min(s.End, len(p.Text))
		// A block of whole documents, or of none, may stand next to this one.
		if n.Block && !n.Outline.Shape.Adds(p.Text[:s.Start]) && shape.Blank(p.Text[s.Start:s.End]) {
			continue
		}
		if n.Block {
			s.Spelling = contentsOf(n.Outline).spelling
		}
		stretches = append(stretches, s)
	}
	return shape.Split(p.Text, stretches, p.isLiteral)
}

// isLiteral reports whether Text[from:to] is all the template's own text.
func (p *Piece) isLiteral(from, to int) bool {
	spans := p.out.Spans
	first := sort.Search(len(spans), func(i int) bool { return spans[i].Start > p.start+from }) - 1
	for _, span := range spans[max(0, first):] {
		if span.Start >= p.start+to {
			break
		}
		if !span.Site.Literal() {
			return false
		}
	}
	return true
}
