package eval

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// What output costs in bytes, with room for the copies made as it grows.
const (
	byteSize = 3
	spanSize = 24 * byteSize
	noteSize = 256
)

// Output is what one run printed, and what is known about it.
type Output struct {
	Text string
	// Spans say where Text is written. They are in order, and cover it.
	Spans []Span
	// Notes are on the stretches of Text that depend on something.
	Notes []Note
	// Faults are the errors that the run went on past, in order.
	Faults []*value.Fault
	// Choices are by the site of their condition, in a traced run.
	Choices map[*Site]*Choice
	// Tracker is the run's, for looking into the values that notes encode.
	Tracker *value.Tracker
}

// A Span is the output of one site, from Start up to the next span.
type Span struct {
	Start int
	Site  *Site
	// Skip is how much of the site's output comes before the span.
	Skip int
}

// A Note gives the provenance of Text[Start:End]. If the provenance is unknown, the stretch
// is a hole or a skipped block, and is empty but for a Draft.
type Note struct {
	Start, End int
	Provenance *value.Provenance
	Site       *Site
	// Block says that the provenance is that of the decision to print the stretch. If
	// not, it is that of a printed value.
	Block bool
	// Skipped says that a block's first course, its body, didn't run.
	Skipped bool
	// Lines says that a value is made to be whole lines.
	Lines bool
	// Indent is the least indentation of those lines.
	Indent int
	// Unprinted is what the values in the course that didn't run would be made from, as far as that
	// shows without running it. It is only for a run ByField.
	Unprinted *value.Provenance
	// Outline is what a block, or a helper whose result is unknown, may print.
	Outline *Outline
	// Draft is an encoded map or list, with a Placeholder for each incomplete entry.
	Draft string
	// Foreseen is what a skipped block would print, if Options.Foresee asks for it.
	Foreseen string

	// encoded is the map or list that the value encodes, if it has an Assembly.
	encoded *value.Assembly
}

// Encoded returns the map or list that the note's value encodes, if the run kept
// that, and what the text has come to depend on besides.
func (n *Note) Encoded() (original *value.Value, since *value.Provenance) {
	if n.encoded == nil {
		return nil, nil
	}
	return n.encoded.Encoded, n.encoded.Since
}

// Stretch returns the note as shape.Split takes it, for text that starts at an offset.
func (n *Note) Stretch(offset int) shape.Stretch {
	s := shape.Stretch{Start: n.Start - offset, End: n.End - offset, Provenance: n.Provenance, Lines: n.Lines, Block: n.Block}
	if n.Block {
		s.Lines, s.Outline = s.Lines || n.Outline.StartsLine(), n.Outline
	}
	return s
}

type output struct {
	text    []byte
	spans   []Span
	notes   []Note
	choices map[*Site]*Choice
	// longest is the furthest that it has got, before it was cut or finished.
	longest position
}

func (o *output) noteLength() {
	o.longest = position{max(o.longest.text, len(o.text)), max(o.longest.spans, len(o.spans)), max(o.longest.notes, len(o.notes))}
}

// finish returns the output, which shares the slices that it grew in. Nothing writes to them afterwards.
func (o *output) finish(faults []*value.Fault) *Output {
	o.noteLength()
	return &Output{Text: wire.String(o.text), Spans: o.spans, Notes: o.notes, Faults: faults, Choices: o.choices}
}

func (r *run) write(text string, site *Site) { r.writeFrom(text, site, 0) }

func (r *run) writeFrom(text string, site *Site, skip int) {
	if text != "" && r.tracker.Keep(spanSize+byteSize*int64(len(text))) {
		r.out.spans = append(r.out.spans, Span{Start: len(r.out.text), Site: site, Skip: skip})
		if need := len(r.out.text) + len(text); limit.Large(byteSize * int64(need)) {
			r.writeLong(text, need)
		} else {
			r.out.text = append(r.out.text, text...)
		}
	}
}

// longCopy is how many bytes are copied between two looks at the budget.
const longCopy = 1 << 20

// writeLong is append, but a cancelled call waits neither for fresh memory to be
// cleared nor for a copy to end.
func (r *run) writeLong(text string, need int) {
	budget, out, parts := r.tracker.Budget(), r.out.text, [2]string{1: text}
	if need > cap(out) {
		var grown []byte
		if !r.tracker.OK(budget.Detach(func() { grown = make([]byte, 0, need+need/2) })) {
			return
		}
		out, parts[0] = grown, wire.String(out)
	}
	for _, rest := range parts {
		for ; len(rest) > longCopy; rest = rest[longCopy:] {
			out = append(out, rest[:longCopy]...)
			if !r.tracker.OK(budget.Check()) {
				return
			}
		}
		out = append(out, rest...)
	}
	r.out.text = out
}

// note annotates the output from n.Start to here.
func (r *run) note(n Note) {
	if n.Provenance != nil && r.tracker.Keep(noteSize) {
		n.End = len(r.out.text)
		r.out.notes = append(r.out.notes, n)
	}
}

// A position is the length of the output at some moment.
type position struct{ text, spans, notes int }

func (o *output) position() position { return position{len(o.text), len(o.spans), len(o.notes)} }

// rewind takes back the output since a position.
func (r *run) rewind(to position) {
	o := &r.out
	r.tracker.Keep(-int64(byteSize*(len(o.text)-to.text) + spanSize*(len(o.spans)-to.spans) + noteSize*(len(o.notes)-to.notes)))
	o.cut(to)
}

func (o *output) cut(to position) {
	o.noteLength()
	clear(o.spans[to.spans:])
	clear(o.notes[to.notes:])
	o.text, o.spans, o.notes = o.text[:to.text], o.spans[:to.spans], o.notes[:to.notes]
}

type literalText struct {
	site   Site
	length int
}

func (t *literalText) text() string { return t.site.text.Body[t.site.pos:][:t.length] }

func (t *literalText) exec(r *run) jump {
	r.write(t.text(), &t.site)
	return jumpNone
}

// silent is an action that declares or assigns, and so prints nothing.
type silent struct{ binding }

func (s *silent) exec(r *run) jump {
	s.eval(r)
	return jumpNone
}

// printing is an action that prints a value.
type printing struct {
	value   expression
	site    Site
	outline *Outline
	indent  int
	lines   bool
}

func (p *printing) exec(r *run) jump {
	v := p.value.eval(r)
	if r.tracker.Err() != nil {
		return jumpNone
	}
	r.site = &p.site
	if isReplayable(v) {
		r.replay(v, &p.site)
		return jumpNone
	}
	text, prov := r.format(v, &p.site)
	n := Note{Start: len(r.out.text), Provenance: prov.GuardedBy(r.condition), Site: &p.site, Lines: p.lines, encoded: v.Assembly()}
	n.Indent, n.Draft = p.indent, v.Draft()
	if prov.Unknown() {
		n.Outline, text = p.outline, n.Draft
	}
	r.write(text, &p.site)
	r.note(n)
	return jumpNone
}

// format returns a value as an action prints it, with the provenance of that text.
func (r *run) format(v value.Value, site *Site) (string, *value.Provenance) {
	if v.From.Unknown() {
		return "", v.From
	}
	switch x := v.Data.(type) {
	case nil, value.Null:
		return message.NoValue, value.PrintedNoValue(v.From.Derived(), r.shown(site))
	case string:
		return x, v.From.Derived()
	case int:
		return strconv.Itoa(x), v.From.Derived()
	case int64:
		return strconv.FormatInt(x, 10), v.From.Derived()
	case bool:
		return strconv.FormatBool(x), v.From.Derived()
	}
	p := r.tracker.Converter()
	x, ok := printable(p.Plain(v))
	if !ok {
		return "", r.fault(site, discreetf("cannot print %s", describe(v.Data)), v.From).From
	}
	if p.Provenance().Unknown() || !r.tracker.Charge(4*p.Size) {
		return "", p.Provenance()
	}
	return fmt.Sprint(x), p.Provenance()
}

// printable returns what a pointer points to, unless it can print itself.
func printable(x any) (any, bool) {
	for {
		switch x.(type) {
		case error, fmt.Stringer:
			return x, true
		}
		v := reflect.ValueOf(x)
		if v.Kind() != reflect.Pointer || v.IsNil() {
			return x, v.Kind() != reflect.Func && v.Kind() != reflect.Chan
		}
		x = v.Elem().Interface()
	}
}
