package stream

import (
	"regexp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Field is a place in a piece's document, which need not have a value there. It
// tells what the place is made from, by which notes stand where in the text:
//
//	spec:
//	  size: {{ $env.size }}     spec.size is made from this value,
//	  {{- if $env.public }}     and spec.public from this block, whether or not it runs.
//	  public: true
//	  {{- end }}
//
// Where the text can't be taken apart, a field is made from all that its parent is.
type Field struct {
	tracker *value.Tracker
	text    string
	// The value is text[from:to].
	from, to int
	// notes are those inside the value.
	notes []note
	// unknownLines are the blocks after it that print what their text doesn't show, as with tpl. That is mostly whole documents.
	unknownLines []note
	// own is what the field is made from besides, and guards what only decides that it is printed.
	own, guards *value.Provenance
	// perhaps is what might print a missing field too, besides the blocks that spell it out.
	perhaps *value.Provenance
	// unprinted is what it would be made from in the courses that didn't run.
	unprinted *value.Provenance
	// Overprints are what might print the field again, or a map that it is in.
	Overprints []Overprint
	// encoded are the values that toYaml or toJson wrote it from.
	encoded []encodedValue

	// entries are the value's keys or items, once it has been taken apart.
	entries []yamlio.Entry
	parsed  bool
}

// An Overprint is a later block or value that prints keys which its text doesn't show. If it had Key, that would win.
type Overprint struct {
	From *value.Provenance
	Key  string
}

// A note is an eval.Note with offsets in the piece's text.
type note struct {
	*eval.Note

	start, end int
}

type encodedValue struct {
	value.Value

	site value.Site
}

// Fields returns the piece's whole document, and apart from that what the blocks around it depend on.
func (p *Piece) Fields() (root *Field, around *value.Provenance) {
	root = &Field{tracker: p.out.Tracker, text: p.Text, to: len(p.Text)}
	first, last := shape.Content(p.Text)
	for i := range p.out.Notes {
		n := note{Note: &p.out.Notes[i], start: p.out.Notes[i].Start - p.start, end: p.out.Notes[i].End - p.start}
		if n.Provenance == nil || n.end < 0 || n.start > len(p.Text) {
			continue
		}
		n.start, n.end = max(0, n.start), min(n.end, len(p.Text))
		switch printsOnlySpace := n.Block && !n.Outline.Shape.Adds(p.Text[:n.start]) && shape.Blank(p.Text[n.start:n.end]); {
		case printsOnlySpace && root.wouldCutDocument(n):
			root.own = value.Join(root.own, n.Provenance)
		case printsOnlySpace && !root.indentsKey(n):
		case n.Block && n.start <= first && n.end >= last:
			around = value.Join(around, n.Provenance)
		default:
			root.notes = append(root.notes, n)
		}
	}
	if shape.HasAlias(p.Text) {
		return &Field{own: root.Inputs(), parsed: true}, around
	}
	return root, around
}

// Inputs returns all that the field may be made from.
func (f *Field) Inputs() *value.Provenance {
	inputs := value.Join(f.LikelyInputs(), f.perhaps)
	for _, n := range f.unknownLines {
		inputs = value.Join(inputs, n.Provenance)
	}
	return inputs
}

// LikelyInputs is Inputs less unknown lines, and less what could print any key if the field is missing and some block spells its key out.
func (f *Field) LikelyInputs() *value.Provenance { return value.Join(f.ValueInputs(), f.guards) }

// ValueInputs is LikelyInputs less the blocks that could only leave the field out.
func (f *Field) ValueInputs() *value.Provenance {
	inputs := f.own
	for _, n := range f.notes {
		inputs = value.Join(inputs, n.Provenance)
	}
	for _, e := range f.encoded {
		whole := f.tracker.Converter()
		whole.Plain(e.Value)
		inputs = value.Join(inputs, whole.Provenance())
	}
	return inputs
}

// Unprinted returns what the field would be made from in the courses of its blocks that didn't run.
func (f *Field) Unprinted() *value.Provenance {
	inputs := f.unprinted
	for _, n := range f.notes {
		inputs = value.Join(inputs, n.Unprinted)
	}
	return inputs
}

// Key returns the field under a key of a map.
func (f *Field) Key(key string) *Field {
	if !f.parsed {
		f.entries, f.parsed = yamlio.Entries(f.text, f.from, f.to), true
	}
	place := -1
	for i, e := range f.entries {
		if e.Key == key {
			place = i
		}
	}
	descend := func(e encodedValue) value.Value {
		v, _ := f.tracker.Get(e.Value, key, e.site)
		return v
	}
	child := f.child(place, key, descend)
	for i, e := range f.entries {
		if place < 0 && yamlio.MayReadOtherwise(e.Key) {
			child.own = value.Join(child.own, f.child(i, e.Key, descend).Inputs())
		}
	}
	return child
}

// Item returns an item of a list whose items have names. Its index is -1 if the list lacks it.
func (f *Field) Item(name string, index int) *Field {
	if !f.parsed {
		f.entries, f.text = yamlio.Items(f.text, f.from, f.to)
		f.parsed = true
	}
	isNowhere := index >= len(f.entries) && len(f.encoded) == 0
	if index < 0 || isNowhere {
		return f.lackingItem(name)
	}
	if index >= len(f.entries) {
		index = -1
	}
	return f.child(index, name, func(e encodedValue) value.Value { return f.itemOf(e, name) })
}

// lackingItem is made from all that decides on the list's items and on their names. If a block spells its name out, that is the likely part.
func (f *Field) lackingItem(name string) *Field {
	item := f.child(-1, name, func(e encodedValue) value.Value { return e.Value })
	var anyName *value.Provenance
	for _, n := range f.notes {
		if n.Block && !f.isInsideValue(n) && strings.Contains(n.Outline.Text(""), Placeholder) {
			anyName = value.Join(anyName, n.Provenance)
		}
	}
	for i := range f.entries {
		anyName = value.Join(anyName, f.Item("", i).Key("name").Inputs())
	}
	if spelling := f.blocksNaming(name); len(spelling) > 0 {
		likely := f.childBy(spelling, -1, name, func(e encodedValue) value.Value { return e.Value })
		for _, n := range spelling {
			likely.own, likely.unprinted = value.Join(likely.own, n.Provenance), value.Join(likely.unprinted, n.Unprinted)
		}
		likely.perhaps = value.Join(item.Inputs(), anyName)
		return likely
	}
	item.own = value.Join(item.own, anyName)
	return item
}

// blocksNaming returns the blocks among the list's items whose text has an item of that name.
func (f *Field) blocksNaming(name string) []note {
	hasName := regexp.MustCompile(`name["']?: +["']?` + regexp.QuoteMeta(name) + `["']?\s*([,}\n]|$)`).MatchString
	return slices.DeleteFunc(slices.Clone(f.notes), func(n note) bool {
		return !n.Block || f.isInsideValue(n) || !slices.ContainsFunc(n.Outline.Sketches(), hasName)
	})
}

func (f *Field) itemOf(list encodedValue, name string) value.Value {
	items, _ := list.Data.([]any)
	for i := range items {
		item := f.tracker.Element(list.From, i, value.Elem(items[i]), list.site)
		if itemName, _ := f.tracker.Get(item, "name", list.site); itemName.Data == name {
			return item
		}
	}
	return list.Value
}

// child returns the entry at a place among the entries, or with -1 one that isn't there.
// descend finds it in an encoded value.
func (f *Field) child(place int, key string, descend func(encodedValue) value.Value) *Field {
	child := f.childBy(f.notes, place, key, descend)
	if place >= 0 {
		return child
	}
	spelling := slices.DeleteFunc(slices.Clone(f.notes), func(n note) bool { return !f.couldPrint(n, key, false) })
	if len(spelling) == 0 {
		return child
	}
	likely := f.childBy(spelling, place, key, descend)
	likely.perhaps = child.Inputs()
	return likely
}

// childBy is child, going by some of the notes.
func (f *Field) childBy(notes []note, place int, key string, descend func(encodedValue) value.Value) *Field {
	child := &Field{tracker: f.tracker, text: f.text, own: f.own, guards: f.guards, perhaps: f.perhaps, unprinted: f.unprinted}
	for _, e := range f.encoded {
		child.encoded = append(child.encoded, encodedValue{descend(e), e.site})
	}
	child.Overprints = slices.Clip(f.Overprints)
	var entry yamlio.Entry
	if place >= 0 {
		entry = f.entries[place]
		child.from, child.to = entry.Value, entry.End
	}
	for _, n := range f.unknownLines {
		if place < 0 || f.mayAddUnknownLines(entry, n) {
			child.unknownLines = append(child.unknownLines, n)
		}
	}
	for _, n := range notes {
		n.Provenance.Tick()
		printsKey := place >= 0 && n.end > entry.Start && n.start < max(entry.Value, entry.Start+1)
		switch original, since := n.Encoded(); {
		case f.reshapes(n):
			child.own = value.Join(child.own, n.Provenance)
		case place >= 0 && !printsKey && f.belongsTo(entry, n):
			child.notes = append(child.notes, n)
		case place >= 0 && !printsKey && f.mayAddUnknownLines(entry, n):
			child.unknownLines = append(child.unknownLines, n)
		case !printsKey && !f.couldPrint(n, key, place < 0):
			if place >= 0 && n.end >= entry.Value && f.couldPrint(n, key, true) {
				child.Overprints = append(child.Overprints, Overprint{From: value.Join(n.Provenance, n.Unprinted), Key: key})
			}
		case original != nil:
			child.encoded = append(child.encoded, encodedValue{descend(encodedValue{original.With(since), n.Site}), n.Site})
		case printsKey && n.Block && !n.Outline.HasElse():
			child.guards = value.Join(child.guards, n.Provenance)
		default:
			child.own, child.unprinted = value.Join(child.own, n.Provenance), value.Join(child.unprinted, n.Unprinted)
		}
	}
	return child
}
