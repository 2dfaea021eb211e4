// Package stream cuts the evaluator's output at its document separators, and
// gives each piece its own holes, reads and places.
package stream

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Stream is one run's output, in pieces.
type Stream struct {
	// Pieces are in the order of the output. Blank ones are left out.
	Pieces []*Piece
	// Faults are all the errors of the run, in the order in which they occurred.
	Faults []*value.Fault
	// Unused are the Faults that no piece's provenance holds.
	Unused []*value.Fault
	// Deciders are all that decides which documents there are.
	Deciders Deciders
	// Lookups are all the lookups in tracked sources, in a traced run.
	Lookups []*value.Lookup
	// Choices say which way each block went, in a traced run.
	Choices map[*eval.Site]*eval.Choice
}

// A Piece is the text of one document, or stands for a skipped block of documents.
type Piece struct {
	// Text is as it was printed, without separators. A hole printed nothing.
	// For a skipped block, it is the block's literal text, that of the helpers
	// that it calls included, with Placeholder for each action.
	Text string
	// Skipped says that the piece stands for a block that was skipped, or a
	// helper whose result is unknown, with a separator or a wave inside.
	Skipped bool
	// Provenance joins the provenance of all that the piece depends on.
	Provenance *value.Provenance
	// Existence is the part of Provenance that decides that the piece is printed,
	// and under which resource name. Name is the part of that in the name itself.
	Existence, Name *value.Provenance
	// Foreseen is what a skipped block would print, if it has a computed wave.
	Foreseen string
	// Prints are the piece's holes and skipped blocks, and its printed values
	// that are absent, secret or volatile, in order.
	Prints []Print

	// out is the run's output, and start is Text's offset in it.
	// A skipped block has a site instead.
	out   *eval.Output
	start int
	site  *eval.Site
	// first is where Text's content starts.
	first int
}

// Placeholder stands for text that isn't known. YAML reads it as part of a
// plain or quoted scalar.
const Placeholder = value.Placeholder

// A Print is the output of one action: Text[Start:End] of its piece.
type Print struct {
	Start, End int
	// Provenance is Unknown for a hole or a skipped block.
	Provenance *value.Provenance
	Place      message.Place
	// Lines says that it stands for whole lines, so for any number of entries,
	// rather than for part of one scalar.
	Lines bool
	// Indent is the least indentation of those lines, if they are a value's.
	Indent int
	// Block says that it is a skipped block, rather than a value.
	Block bool
	// Literal is a skipped block's literal text, with Placeholder for each action.
	Literal string

	// draft is an encoded map or list with Placeholder for its incomplete entries.
	draft string
}

// Place returns where the piece's first line of content is written.
func (p *Piece) Place() message.Place {
	where := p.PlaceOf(p.first)
	where.Column = 0
	return where
}

// PlaceOfLine returns where that line of Text, counted from 1, is written.
func (p *Piece) PlaceOfLine(line int) message.Place {
	offset := 0
	for text := range strings.Lines(p.Text) {
		line--
		if line <= 0 || offset+len(text) == len(p.Text) {
			offset += len(text) - len(strings.TrimLeft(text, " \t"))
			break
		}
		offset += len(text)
	}
	where := p.PlaceOf(offset)
	where.Column = 0
	return where
}

// PlaceOf returns where the byte at that offset of Text is written.
func (p *Piece) PlaceOf(offset int) message.Place {
	if p.site != nil {
		return p.site.Place(0)
	}
	span, at := p.spanAt(offset)
	return span.Site.Place(span.Skip + at - span.Start)
}

// Literal reports whether the byte at that offset of Text is the template's own text.
func (p *Piece) Literal(offset int) bool {
	span, _ := p.spanAt(offset)
	return span.Site.Literal()
}

// spanAt returns the span of a byte of Text, and its offset in the whole output.
func (p *Piece) spanAt(offset int) (eval.Span, int) {
	at := p.start + max(0, min(offset, len(p.Text)-1))
	spans := p.out.Spans
	return spans[sort.Search(len(spans), func(i int) bool { return spans[i].Start > at })-1], at
}

// Complete returns Text with Placeholder in place of what is unknown or absent.
// A Print of Lines is taken out instead, and lost reports that.
func (p *Piece) Complete() (text string, lost bool) {
	text = p.replaced((*value.Provenance).Incomplete, func(printed Print) string {
		lost = lost || printed.Lines
		switch {
		case printed.draft != "":
			return printed.draft
		case !printed.Lines:
			return Placeholder
		case strings.HasSuffix(p.Text[printed.Start:printed.End], "\n"):
			return "\n"
		}
		return ""
	})
	return text, lost
}

// Public returns Text with Placeholder in place of what is secret.
func (p *Piece) Public() string {
	return p.replaced((*value.Provenance).Secret, func(Print) string { return Placeholder })
}

// Steady returns Text with Placeholder in place of what comes from the clock or from chance.
func (p *Piece) Steady() string {
	return p.replaced((*value.Provenance).Volatile, func(printed Print) string { return cmp.Or(printed.draft, Placeholder) })
}

// SteadyWithout is Steady, less the printed values and the blocks that hidden
// selects. A block that holds the resource's name stays, as it may hold everything.
func (p *Piece) SteadyWithout(hidden func(*value.Provenance) bool) string {
	rest := *p
	rest.Prints = slices.DeleteFunc(slices.Clone(p.Prints), func(printed Print) bool { return hidden(printed.Provenance) })
	for _, n := range p.out.Notes {
		start, end := max(0, n.Start-p.start), min(n.End-p.start, len(p.Text))
		if start < end && hidden(n.Provenance) && !strings.Contains(p.Text[start:end], keys.ResourceName) {
			rest.Prints = append(rest.Prints, Print{Start: start, End: end, Provenance: n.Provenance})
		}
	}
	slices.SortStableFunc(rest.Prints, func(a, b Print) int { return cmp.Or(a.Start-b.Start, b.End-a.End) })
	return rest.replaced(func(of *value.Provenance) bool { return of.Volatile() || hidden(of) }, func(printed Print) string {
		if hidden(printed.Provenance) {
			return ""
		}
		return cmp.Or(printed.draft, Placeholder)
	})
}

func (p *Piece) replaced(selects func(*value.Provenance) bool, with func(Print) string) string {
	var out strings.Builder
	from := 0
	for _, printed := range p.Prints {
		if printed.End < from || !selects(printed.Provenance) {
			continue
		}
		if printed.Start >= from { // Or else it is part of one that is replaced.
			out.WriteString(p.Text[from:printed.Start])
			out.WriteString(with(printed))
		}
		from = printed.End
	}
	return out.String() + p.Text[from:]
}
