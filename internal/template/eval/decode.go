package eval

import (
	"slices"
	"sort"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/shape"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// encoded gives the text of a map or list its Assembly, in case it is decoded again.
func (r *run) encoded(v, of value.Value) value.Value {
	text, isText := v.Data.(string)
	mayBeTakenApart := r.program.decodes || r.tracker.ByField
	if !isText || !r.tracker.Evidence || !mayBeTakenApart || v.From == nil {
		return v
	}
	return value.Assembled(text, v.From, value.Assembly{Encoded: new(r.tracker.Copy(of))})
}

// decodeApart decodes text that has an Assembly, and gives each entry of the
// result the provenance of its own part of the text.
func (c *call) decodeApart(r *run, arg value.Value) (value.Value, bool) {
	assembly := arg.Assembly()
	if assembly == nil || assembly.Since.Unknown() {
		return value.Value{}, false
	}
	text, _ := arg.Data.(string)
	since, original := assembly.Since, assembly.Encoded
	var stretches []shape.Stretch
	if e, printed := assembly.Printed.(*excerpt); printed {
		if only, around := e.onlyEncoding(text); only != nil {
			since, original = value.Join(since, around), only
		} else {
			text, stretches = e.withHoles(text)
		}
	}

	r.call.Args = []value.Value{{Data: text}}
	decoded, err := guarded(c.fn, &r.call)
	m, _ := decoded.Data.(*value.Map)
	switch {
	case err != nil:
	case original != nil:
		return r.tracker.Graft(decoded.Data, *original).With(since), true
	case m != nil:
		if tree := shape.Split(text, stretches, nil); tree.Keys != nil {
			return spread(value.Value{Data: m}, tree).With(since), true
		}
	}
	return value.Value{}, false
}

// onlyEncoding returns the map or list that all of the text encodes, if there is
// one, and what else the text depends on.
func (e *excerpt) onlyEncoding(text string) (original *value.Value, around *value.Provenance) {
	for i := range e.notes {
		n := &e.notes[i]
		if original == nil && n.encoded != nil && n.encoded.Encoded != nil && shape.Blank(text[:n.Start]) && shape.Blank(text[n.End:]) {
			original, around = n.encoded.Encoded, value.Join(around, n.encoded.Since)
		} else if !n.Block || n.Outline.Shape.Prints {
			around = value.Join(around, n.Provenance)
		}
	}
	if around.Unknown() {
		return nil, nil
	}
	return original, around
}

// withHoles returns the text with a value.Placeholder in each hole that stands
// for a scalar, and the notes as stretches of that.
func (e *excerpt) withHoles(text string) (string, []shape.Stretch) {
	var holes []int
	for i := range e.notes {
		if n := &e.notes[i]; n.Provenance.Unknown() && !n.Block && !n.Lines && n.Start == n.End {
			holes = append(holes, n.Start)
		}
	}
	slices.Sort(holes)
	var out strings.Builder
	done := 0
	for _, at := range holes {
		out.WriteString(text[done:at] + value.Placeholder)
		done = at
	}
	var stretches []shape.Stretch
	for i := range e.notes {
		if n := &e.notes[i]; !n.Block || n.Outline.Shape.Prints {
			s := n.Stretch(0)
			s.Start += len(value.Placeholder) * sort.SearchInts(holes, n.Start)
			s.End += len(value.Placeholder) * sort.SearchInts(holes, n.End+1)
			stretches = append(stretches, s)
		}
	}
	return out.String() + text[done:], stretches
}

// spread returns a decoded value with the provenance that a tree has for its parts.
func spread(v value.Value, tree *shape.Tree) value.Value {
	m, _ := v.Data.(*value.Map)
	if m == nil || tree.Keys == nil {
		return v.With(tree.All())
	}
	for _, e := range m.Entries() {
		if part := tree.Keys[e.Key]; part != nil {
			e.Value, e.Has = spread(e.Value, part), part.Own.Decision()
		} else { // The key is spelt in some other way.
			e.Value = e.Value.With(tree.All())
		}
		m.Put(e)
	}
	m.MayHaveMore(tree.Rest)
	return v.With(tree.Own)
}
