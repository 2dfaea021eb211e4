package stream

import (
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
	// encoded are the values that toYaml or toJson wrote it from.
	encoded []encodedValue

	// entries are the value's keys or items, once it has been taken apart.
	entries []yamlio.Entry
	parsed  bool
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
		switch printsOnlySpace := n.Block && !n.Outline.Shape.Opens && shape.Blank(p.Text[n.start:n.end]); {
		case printsOnlySpace && root.wouldCutDocument(n):
			root.own = value.Join(root.own, n.Provenance)
		case printsOnlySpace && !root.indentsKey(n):
		case n.Block && n.start <= first && n.end >= last:
			around = value.Join(around, n.Provenance)
		default:
			root.notes = append(root.notes, n)
		}
	}
	// An alias copies one entry into another.
	if strings.Contains(p.Text, ": *") || strings.Contains(p.Text, "- *") {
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

// lackingItem is made from all that decides on the list's items and on their names.
func (f *Field) lackingItem(name string) *Field {
	item := f.child(-1, name, func(e encodedValue) value.Value { return e.Value })
	for _, n := range f.notes {
		if n.Block && !f.isInsideValue(n) && strings.Contains(n.Outline.Text(""), Placeholder) {
			item.own = value.Join(item.own, n.Provenance)
		}
	}
	for i := range f.entries {
		item.own = value.Join(item.own, f.Item("", i).Key("name").Inputs())
	}
	return item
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

// belongsTo reports whether a note is a part of an entry's value. A block at the value's
// end is only if its lines are deeper than the entry's key.
func (f *Field) belongsTo(e yamlio.Entry, n note) bool {
	switch {
	case n.start < max(e.Value, e.Start) || n.start > e.End:
		return false
	case !shape.Blank(f.text[n.start:e.End]):
		return true
	case !n.Block || !n.Outline.StartsLine():
		return n.end <= e.End
	case endsOnItsLine(f.text[e.Value:n.start]):
		return false
	}
	column := len(f.lineBefore(e.Start))
	return slices.ContainsFunc(n.Outline.Sketches(), func(course string) bool {
		start, end := shape.Content(course)
		indent := start - strings.LastIndexByte(course[:start], '\n') - 1
		isItem := strings.HasPrefix(course[start:], "- ") && e.Key != ""
		return start < end && (indent > column || indent == column && isItem)
	})
}

// mayAddUnknownLines reports whether a block at the end of an entry's value starts with a value at the margin.
func (f *Field) mayAddUnknownLines(e yamlio.Entry, n note) bool {
	if !n.Block || n.start < max(e.Value, e.Start) || n.start > e.End || endsOnItsLine(f.text[e.Value:n.start]) {
		return false
	}
	return slices.ContainsFunc(n.Outline.Sketches(), func(course string) bool {
		start, _ := shape.Content(course)
		return strings.HasSuffix(course[:start], "\n") && strings.HasPrefix(course[start:], Placeholder)
	})
}

// endsOnItsLine reports whether the text after a key is a scalar, or a closed map or list, which later lines don't add to.
func endsOnItsLine(afterKey string) bool {
	text := strings.TrimRight(afterKey, " \t\r\n")
	if strings.Contains(text, "\n") {
		return false
	}
	text = strings.TrimSpace(shape.WithoutComment(text))
	return text != "" && !strings.ContainsAny(text[:1], "|>&!")
}

// isInsideValue reports whether a note can change nothing but the value of the entry that it stands in.
func (f *Field) isInsideValue(n note) bool {
	return slices.ContainsFunc(f.entries, func(e yamlio.Entry) bool {
		if n.start <= e.Start || n.start < e.Value || n.end > e.End {
			return false
		}
		mayGoOn := n.Block || n.Lines && n.Indent <= len(f.lineBefore(e.Start))
		return !mayGoOn || !shape.Blank(f.text[n.end:e.End])
	})
}

// couldPrint reports whether a note could print a key with other data. For a key that
// is there, only a block that spells it out counts: it would print the key again.
func (f *Field) couldPrint(n note, key string, lacking bool) bool {
	switch {
	case !n.Block && !lacking, f.isInsideValue(n):
		return false
	case !n.Block:
		return true
	case len(f.entries) == 0 && !shape.Blank(f.text[f.from:f.to]):
		return true // The value couldn't be taken apart.
	}
	for line := range strings.Lines(strings.Join(n.Outline.Sketches(), "\n")) {
		lineKey, _, hasKey := strings.Cut(strings.TrimLeft(line, " -,"), ":")
		isKey := strings.Trim(lineKey, `"' `) == key
		mayBeKey := lacking && (strings.Contains(lineKey, Placeholder) || strings.Contains(line, Placeholder+":") || strings.Contains(line, key))
		isSpeltOtherwise := lacking && hasKey && yamlio.MayReadOtherwise(strings.Trim(lineKey, `"' `))
		if isKey || mayBeKey || isSpeltOtherwise {
			return true
		}
	}
	return false
}
