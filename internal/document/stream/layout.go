package stream

import (
	"iter"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
)

// These tell from the layout of the text which entries of a field a note has a hand in.

// belongsTo reports whether a note is a part of an entry's value. A block at the value's end is only if it may go on with that.
func (f *Field) belongsTo(e yamlio.Entry, n note) bool {
	switch {
	case n.start < max(e.Value, e.Start) || n.start > e.End:
		return false
	case !shape.Blank(f.text[n.start:e.End]):
		return true
	case !n.Block:
		return n.end <= e.End
	}
	return slices.ContainsFunc(n.Outline.Openings(), func(opening string) bool { return f.goesOnWith(e, n, f.inPlace(n, opening)) })
}

// goesOnWith reports whether one opening of a block adds to the value before it: on the same line, on a deeper one, or as an item.
func (f *Field) goesOnWith(e yamlio.Entry, n note, opening string) bool {
	sameLine, lines, _ := strings.Cut(opening, "\n")
	if !shape.Blank(sameLine) {
		return n.end <= e.End
	}
	soFar := f.text[e.Value:n.start]
	start, end := shape.Content(soFar)
	soFar = soFar[start:end]
	column := len(f.lineBefore(e.Start))
	for line := range strings.Lines(lines) {
		content := strings.TrimSpace(line)
		if content == "" || content[0] == '#' && shape.EndsInComment(f.text[:n.start]+"\n"+strings.TrimRight(line, "\n")) {
			continue
		}
		mayBeList := e.Key != "" && (soFar == "" || startsItem(soFar))
		mayBeItem := startsItem(content) || strings.HasPrefix(content, Placeholder)
		return indentOf(line) > column || indentOf(line) == column && mayBeList && mayBeItem
	}
	return false
}

// inPlace gives the first line of a block's sketch the indentation that the block has, if that starts a line.
func (f *Field) inPlace(n note, sketch string) string {
	if before := f.lineBefore(n.start); shape.Blank(before) {
		return "\n" + before + sketch
	}
	return sketch
}

// linesOf yields the lines that a block could print.
func (f *Field) linesOf(n note) iter.Seq[string] {
	var all strings.Builder
	for _, sketch := range n.Outline.Sketches() {
		all.WriteString(f.inPlace(n, sketch) + "\n")
	}
	return strings.Lines(all.String())
}

func startsItem(text string) bool {
	rest, isDashed := strings.CutPrefix(text, "-")
	return isDashed && (rest == "" || shape.Blank(rest[:1]))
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
	for line := range f.linesOf(n) {
		lineKey, _, hasKey := strings.Cut(strings.TrimLeft(line, " -,"), ":")
		isKey := strings.Trim(lineKey, `"' `) == key && (lacking || !f.isBeneathEntries(line))
		mayBeKey := lacking && (strings.Contains(lineKey, Placeholder) || strings.Contains(line, Placeholder+":") || strings.Contains(line, key))
		isSpeltOtherwise := lacking && hasKey && yamlio.MayReadOtherwise(strings.Trim(lineKey, `"' `))
		if isKey || mayBeKey || isSpeltOtherwise {
			return true
		}
	}
	return false
}

// isBeneathEntries reports whether a line is indented further than the field's entries, which each start a line.
func (f *Field) isBeneathEntries(line string) bool {
	if len(f.entries) == 0 {
		return false
	}
	before := f.lineBefore(f.entries[0].Start)
	return shape.Blank(before) && indentOf(line) > len(before)
}
