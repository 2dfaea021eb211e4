package eval

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// capture returns what produce prints as a value, and not as output.
func (r *run) capture(produce func()) value.Value {
	from := r.out.position()
	produce()
	var joined value.Sum
	for _, n := range r.out.notes[from.notes:] {
		if !n.Provenance.Unknown() || !n.Block || n.Outline.Shape.Prints {
			joined.Add(n.Provenance)
		}
	}
	result := value.Value{Data: string(r.out.text[from.text:]), From: joined.Provenance().Derived()}
	switch text, _ := result.Data.(string); {
	case r.tracker.Evidence && result.From != nil && strings.ContainsAny(text, ":\n"):
		result = value.Assembled(text, result.From, value.Assembly{Printed: r.excerpt(from)})
	case result.From.Unknown():
		result.Data = nil
	}
	r.rewind(from)
	return result
}

// An excerpt is the spans and notes of captured text, which starts at offset 0.
type excerpt struct {
	spans []Span
	notes []Note
}

func (r *run) excerpt(from position) *excerpt {
	e := &excerpt{spans: slices.Clone(r.out.spans[from.spans:]), notes: slices.Clone(r.out.notes[from.notes:])}
	r.tracker.Charge(int64(spanSize*len(e.spans) + noteSize*len(e.notes)))
	for i := range e.spans {
		e.spans[i].Start -= from.text
	}
	for i := range e.notes {
		e.notes[i].Start -= from.text
		e.notes[i].End -= from.text
	}
	return e
}

// replay prints captured text as if the helper printed it here.
func (r *run) replay(v value.Value, site *Site) {
	text, _ := v.Data.(string)
	assembly, start := v.Assembly(), len(r.out.text)
	e, _ := assembly.Printed.(*excerpt)
	for i, span := range e.spans {
		end := len(text)
		if i+1 < len(e.spans) {
			end = e.spans[i+1].Start
		}
		r.writeFrom(text[span.Start:end], span.Site, span.Skip)
	}
	for i := 0; i < len(e.notes) && r.tracker.Keep(noteSize); i++ {
		n := e.notes[i]
		n.Start, n.End, n.Provenance = start+n.Start, start+n.End, n.Provenance.GuardedBy(r.condition)
		r.out.notes = append(r.out.notes, n)
	}
	r.note(Note{Start: start, Provenance: assembly.Since.GuardedBy(r.condition), Site: site})
}

// reassembled returns the result of a call that only lays captured text out,
// with its parts still apart.
func (c *call) reassembled(r *run, args []value.Value) (value.Value, bool) {
	v, l := args[len(args)-1], layout{kind: c.fn.Layout}
	if l.kind != LayoutTrim {
		l.width, _ = args[0].Data.(int)
		if args[0].From != nil || l.width < 0 || l.width > widestLayout {
			return value.Value{}, false
		}
	}
	if !isReplayable(v) {
		return value.Value{}, false
	}
	return r.capture(func() {
		from := r.out.position()
		r.replay(v, &c.site)
		r.layOut(l, from, &c.site)
	}), true
}

// isReplayable reports whether v is captured text, and is known to be that text.
func isReplayable(v value.Value) bool {
	a := v.Assembly()
	return a != nil && a.Printed != nil && !a.Since.Unknown()
}

// whyNotEmpty returns what decides that captured text with holes has some text. No hole can take that away.
func whyNotEmpty(v value.Value) *value.Provenance {
	e, _ := v.Assembly().Printed.(*excerpt)
	decision := v.Assembly().Since
	for _, n := range e.notes {
		if n.Block && !n.Provenance.Unknown() {
			decision = value.Join(decision, n.Provenance)
		}
	}
	return decision.Decision().Derived()
}
