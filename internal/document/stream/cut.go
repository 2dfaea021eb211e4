package stream

import (
	"slices"
	"sort"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// partSize is roughly the bytes that one document takes here and in later
// stages, apart from its content.
const partSize = 1024

// usualParts is as many documents as most templates print.
const usualParts = 64

// A part is a stretch of the output between separators.
type part struct {
	start, end int
	// first and last bound its content. They are equal in a blank part.
	first, last int
	joined      value.Sum
	prints      []Print
	// hidden is a skipped block that may hold the part's wave, or all of it.
	hidden *eval.Note
	// following are the skipped blocks of documents that come right after it.
	following []*eval.Note

	// existence joins what decides that the part is printed, and under which name.
	existence, name value.Sum
	// nameLine bounds the line with its resource name, once that is looked for.
	nameLine [2]int
}

func (p *part) blank() bool { return p.first == p.last }

func (p *part) contentBefore(offset int) bool { return !p.blank() && p.first < offset }

func (p *part) contentAfter(offset int) bool { return !p.blank() && p.last > offset }

type cutter struct {
	out      *eval.Output
	budget   *limit.Budget
	parts    []part
	deciders Deciders
}

// Cut cuts output into pieces. It fails only if it passes a limit.
func Cut(out *eval.Output, b *limit.Budget) (*Stream, error) {
	c := &cutter{out: out, budget: b}
	if err := c.split(); err != nil {
		return nil, err
	}
	for i := range out.Notes {
		c.excuseComment(&out.Notes[i])
		c.noteDecider(&out.Notes[i])
		if err := c.assign(&out.Notes[i]); err != nil {
			return nil, err
		}
	}
	c.assignEdges()
	s := &Stream{Faults: out.Faults, Pieces: c.pieces(), Deciders: slices.Compact(c.deciders)}
	s.Unused = unused(s)
	return s, nil
}

// split cuts at each separator, and where a skipped block would have had one.
func (c *cutter) split() error {
	from := 0
	for i := range c.out.Notes {
		n := &c.out.Notes[i]
		if !n.Provenance.Unknown() || n.Outline == nil || !n.Outline.Shape.Separated {
			continue
		}
		if n.Start > from || len(c.parts) == 0 {
			if err := c.splitStretch(from, n.Start); err != nil {
				return err
			}
		}
		last := &c.parts[len(c.parts)-1]
		from, last.following = n.Start, append(last.following, n)
	}
	return c.splitStretch(from, len(c.out.Text))
}

func (c *cutter) splitStretch(from, to int) error {
	text := c.out.Text[from:to]
	// A part is far larger than a span, so they are counted first.
	spans := make([]yamlio.Span, 0, usualParts)
	for span := range yamlio.Spans(text) {
		if err := c.budget.Charge(partSize); err != nil {
			return err
		}
		spans = append(spans, span)
	}
	c.parts = slices.Grow(c.parts, len(spans))
	for _, span := range spans {
		start := from + span.Start
		first, last := shape.Content(text[span.Start:span.End])
		c.parts = append(c.parts, part{start: start, end: from + span.End, first: start + first, last: start + last})
	}
	return nil
}

// partAt returns the index of the part that an offset is in. An offset in a
// separator belongs to the part after it.
func (c *cutter) partAt(offset int) int {
	return sort.Search(len(c.parts)-1, func(i int) bool { return c.parts[i].end >= offset })
}

// assign gives a note to the parts that depend on it.
func (c *cutter) assign(n *eval.Note) error {
	if n.Provenance == nil {
		return nil
	}
	if n.Provenance.Unknown() {
		// Its literal text is drawn, and copied, here and in later stages.
		literal := n.Outline.Text("")
		if err := c.budget.Charge(partSize + 4*int64(len(literal))); err != nil {
			return err
		}
		c.assignHole(n, literal)
		return nil
	}
	from, to := c.partAt(n.Start), c.partAt(n.End)
	for i := from; i <= to; i++ {
		p := &c.parts[i]
		switch inside := p.contentBefore(n.End) && p.contentAfter(n.Start) && n.Start < n.End; {
		case n.Block && inside:
			p.joined.Add(n.Provenance)
		case n.Block:
		case inside || from == to:
			c.addPrint(p, n, "")
		default:
			p.joined.Add(n.Provenance.Decision())
		}
		if err := c.budget.Tick(); err != nil {
			return err
		}
	}
	return nil
}

func (c *cutter) assignHole(n *eval.Note, literal string) {
	i := c.partAt(n.Start)
	p := &c.parts[i]
	if n.Outline != nil {
		if s := n.Outline.Shape; s.Separated {
			if s.OpensLiterally && !p.blank() {
				c.addPrint(p, n, literal)
			}
			if next := &c.parts[i+1]; s.Closes && !next.blank() {
				c.addPrint(next, n, literal)
			}
			return
		}
		if n.Block && !n.Outline.Shape.Adds(c.textBefore(p, n)) {
			return
		}
	}
	if p.blank() || strings.Contains(literal, keys.SyncWave) {
		p.hidden = n
	}
	c.addPrint(p, n, literal)
}

// textBefore returns a part's text up to a note.
func (c *cutter) textBefore(p *part, n *eval.Note) string {
	return c.out.Text[p.start:max(p.start, n.Start)]
}

func (c *cutter) pieces() []*Piece {
	all := make([]Piece, 0, len(c.parts))
	for i := range c.parts {
		p := &c.parts[i]
		slices.SortStableFunc(p.prints, func(a, b Print) int { return a.Start - b.Start })
		piece := Piece{Text: c.out.Text[p.start:p.end], Provenance: p.joined.Provenance(), Prints: p.prints, out: c.out, start: p.start, first: p.first - p.start}
		piece.Existence, piece.Name = p.existence.Provenance(), p.name.Provenance()
		if p.hidden != nil {
			all = append(all, Piece{Text: withOutlines(piece), Skipped: true, Provenance: piece.Provenance, Foreseen: p.hidden.Foreseen, site: p.hidden.Site})
		} else if !p.blank() {
			all = append(all, piece)
		}
		for _, n := range p.following {
			all = append(all, Piece{Text: n.Outline.Text("\n---\n"), Skipped: true, Provenance: n.Provenance, Foreseen: n.Foreseen, site: n.Site})
		}
	}
	pieces := make([]*Piece, len(all))
	for i := range all {
		pieces[i] = &all[i]
	}
	return pieces
}

// withOutlines returns a piece's text with what its holes might have printed.
func withOutlines(p Piece) string {
	var text strings.Builder
	from := 0
	for _, printed := range p.Prints {
		text.WriteString(p.Text[from:max(from, printed.Start)])
		from = max(from, printed.End)
		if printed.Literal == "" {
			printed.Literal = Placeholder
		}
		text.WriteString(printed.Literal)
	}
	return text.String() + p.Text[from:]
}

func unused(s *Stream) []*value.Fault {
	if len(s.Faults) == 0 {
		return nil
	}
	used := map[*value.Fault]bool{}
	for _, p := range s.Pieces {
		for _, f := range p.Provenance.Faults() {
			used[f] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Faults), func(f *value.Fault) bool { return used[f] })
}
