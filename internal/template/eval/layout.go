package eval

import (
	"slices"
	"sort"
	"strings"
	"unicode"
)

// Layout says how a function lays out its last argument, if that is all it does.
type Layout uint8

// The kinds of Layout.
const (
	LayoutNone Layout = iota
	// LayoutIndent indents each line by the first argument.
	LayoutIndent
	// LayoutNewLine is LayoutIndent after a line break.
	LayoutNewLine
	// LayoutTrim takes white space off both ends.
	LayoutTrim
)

// widestLayout is the widest indentation that is followed through.
const widestLayout = 256

type layout struct {
	kind  Layout
	width int
}

// laidOut returns the layouts that an expression ends in, the first applied
// first, and the expression that they are applied to.
func laidOut(e expression) (expression, []layout) {
	c, ok := e.(*call)
	if !ok || c.fn.Layout == LayoutNone || c.problem != "" {
		return e, nil
	}
	l := layout{kind: c.fn.Layout}
	if l.kind != LayoutTrim {
		width, isConstant := c.args[0].(*constant)
		if !isConstant {
			return e, nil
		}
		l.width, ok = width.Data.(int)
		if !ok || l.width < 0 || l.width > widestLayout {
			return e, nil
		}
	}
	inner, layouts := laidOut(c.args[len(c.args)-1])
	return inner, append(layouts, l)
}

// indentOf returns the least indentation of text that has these layouts.
func indentOf(layouts []layout) (width int) {
	for _, l := range layouts {
		width += l.width
	}
	return width
}

// layOut applies a layout to the output since from, so that its holes, reads
// and places stay apart.
func (r *run) layOut(l layout, from position, site *Site) {
	o := &r.out
	text, spans := string(o.text[from.text:]), slices.Clone(o.spans[from.spans:])
	first, last := 0, len(text)
	if l.kind == LayoutTrim {
		last = len(strings.TrimRightFunc(text, unicode.IsSpace))
		first = last - len(strings.TrimLeftFunc(text[:last], unicode.IsSpace))
	}
	r.rewind(position{from.text, from.spans, len(o.notes)})
	pad := strings.Repeat(" ", l.width)
	if l.kind == LayoutNewLine {
		r.write("\n", site)
	}
	r.write(pad, site)
	start := len(o.text)
	for i, span := range spans {
		begin, end := span.Start-from.text, last
		if i+1 < len(spans) {
			end = min(end, spans[i+1].Start-from.text)
		}
		for offset := max(begin, first); offset < end && r.tracker.Err() == nil; {
			line, _, broken := strings.Cut(text[offset:end], "\n")
			if broken {
				line = text[offset:][:len(line)+1]
			}
			r.writeFrom(line, span.Site, span.Skip+offset-begin)
			offset += len(line)
			if broken {
				r.write(pad, site)
			}
		}
	}
	moveNotes(o.notes[from.notes:], l.width, text[first:last], from.text+first, start)
}

// moveNotes moves the notes on text, which was at one offset and is now, indented, at another.
func moveNotes(notes []Note, width int, text string, was, now int) {
	if len(notes) == 0 {
		return
	}
	var breaks []int
	for i := range len(text) {
		if text[i] == '\n' {
			breaks = append(breaks, i)
		}
	}
	moved := func(offset int) int {
		offset = min(max(offset-was, 0), len(text))
		return now + offset + width*sort.SearchInts(breaks, offset)
	}
	pad := strings.Repeat(" ", width)
	for i := range notes {
		n := &notes[i]
		n.Start, n.End, n.Indent = moved(n.Start), moved(n.End), n.Indent+width
		if width == 0 {
			continue
		}
		n.Draft = strings.ReplaceAll(n.Draft, "\n", "\n"+pad)
		if n.Outline != nil {
			n.Outline = n.Outline.indented(pad)
		}
	}
}
