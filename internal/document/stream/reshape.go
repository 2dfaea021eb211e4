package stream

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
)

// reshapes reports whether a block changes what the literal text after it means, among the field's entries. It
// then has a hand in them all. A block may do so from inside a key, or by starting an entry that the text goes on with:
//
//	{{ if $a }}#{{ end }}size: 1      {{ if $a }}limits:{{ end }}
//	                                    size: 1
func (f *Field) reshapes(n note) bool {
	if !n.Block || len(f.entries) == 0 {
		return false
	}
	column := len(f.lineBefore(f.entries[0].Start))
	return f.isInKey(n, column) || f.startsEntry(n, column)
}

func (f *Field) isInKey(n note, column int) bool {
	before := f.lineBefore(n.start)
	after, _, _ := strings.Cut(f.text[n.end:], "\n")
	isOnOneLine := !n.Outline.StartsLine() && !strings.Contains(f.text[n.start:n.end], "\n")
	return isOnOneLine && indentOf(before) <= column && !strings.Contains(before, ":") && strings.Contains(after, ":")
}

// indentsKey is for a block that prints nothing but white space.
func (f *Field) indentsKey(n note) bool {
	return n.Outline.Shape.Writes && !n.Outline.Shape.Prints && f.isInKey(n, len(f.text))
}

func (f *Field) startsEntry(n note, column int) bool {
	next := len(f.text) - len(strings.TrimLeft(f.text[n.end:], " \r\n"))
	printsNext := func(other note) bool { return other.start >= n.end && other.start <= next && other.end > next }
	beginsThere := func(e yamlio.Entry) bool { return e.Start >= n.end && e.Start <= next }
	goesOn := next < len(f.text) && len(f.lineBefore(next)) > column && !slices.ContainsFunc(f.entries, beginsThere)
	if !goesOn || slices.ContainsFunc(f.notes, printsNext) {
		return false
	}
	for line := range f.linesOf(n) {
		if strings.Contains(line, ":") && indentOf(line) <= column {
			return true
		}
	}
	return false
}

// wouldCutDocument reports whether a block that printed nothing would give the rest of the text to another document.
func (f *Field) wouldCutDocument(n note) bool {
	hasContent := func(text string) bool { start, end := shape.Content(text); return start < end }
	return n.Outline.Shape.Separated && hasContent(f.text[:n.start]) && hasContent(f.text[n.end:])
}

// lineBefore returns the text from the start of a line up to an offset in it.
func (f *Field) lineBefore(offset int) string {
	return f.text[strings.LastIndexByte(f.text[:offset], '\n')+1 : offset]
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
