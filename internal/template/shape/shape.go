// Package shape says how a stretch of a template meets the YAML documents around
// it, from its literal text alone.
package shape

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

const space = " \t\r\n"

// A Shape sums up all the texts that a stretch may print. The zero Shape is that
// of one that prints nothing.
type Shape struct {
	// Writes says that it may print something, and Prints more than white space.
	Writes, Prints bool
	// Separated says that it may print a separator, and broken that it must.
	Separated, broken bool
	// Opens says that it may have content before any separator, and
	// OpensLiterally that this is more than a printed value.
	Opens, OpensLiterally bool
	// Closes says that it may have content after the last separator.
	Closes bool
	// ValueAtMargin says that it may print a value at the start of a line. That may be whole documents, as tpl gives.
	ValueAtMargin bool
	// commented says that it has a comment that doesn't start its line.
	commented bool
}

// Of returns the shape of text that has a value.Placeholder for each printed value.
func Of(text string) Shape {
	var head, tail string
	spans := 0
	for span := range yamlio.Spans(text) {
		tail = text[span.Start:span.End]
		if spans == 0 {
			head = tail
		}
		spans++
	}
	return Shape{
		Writes: text != "", Prints: !Blank(text), Separated: spans > 1, broken: spans > 1,
		Opens: hasContent(head), OpensLiterally: hasContent(strings.ReplaceAll(head, value.Placeholder, "")), Closes: hasContent(tail),
		ValueAtMargin: strings.Contains(text, "\n"+value.Placeholder),
		commented:     strings.HasPrefix(text, "#") || strings.Contains(text, " #"),
	}
}

// Or returns the shape of a stretch that prints as s or as o.
func (s Shape) Or(o Shape) Shape {
	return Shape{
		Writes: s.Writes || o.Writes, Prints: s.Prints || o.Prints, Separated: s.Separated || o.Separated, broken: s.broken && o.broken,
		Opens: s.Opens || o.Opens, OpensLiterally: s.OpensLiterally || o.OpensLiterally, Closes: s.Closes || o.Closes,
		ValueAtMargin: s.ValueAtMargin || o.ValueAtMargin, commented: s.commented || o.commented,
	}
}

// Then returns the shape of s followed by next.
func (s Shape) Then(next Shape) Shape {
	if s.broken {
		next.Opens, next.OpensLiterally = false, false
	}
	if next.broken {
		s.Closes = false
	}
	both := s.Or(next)
	both.broken = s.broken || next.broken
	return both
}

// Indented returns the shape once each line is indented, so that none separates.
func (s Shape) Indented() Shape {
	return Shape{Writes: s.Writes, Prints: s.Prints, Opens: s.Prints, OpensLiterally: s.OpensLiterally, Closes: s.Prints}
}

// Adds reports whether the stretch may add to a document that has this text so far.
func (s Shape) Adds(before string) bool {
	// In a block scalar, what looks like a comment is a line of text.
	return s.Opens || s.commented && !s.Separated && strings.ContainsAny(before, "|>")
}

// Blank reports whether text is all white space.
func Blank(text string) bool { return skipSpace(text) == "" }

// Content returns the bounds of what text holds besides white space and lines
// of comment at its ends. They are equal if it holds nothing else.
func Content(text string) (start, end int) {
	rest := skipSpace(text)
	for strings.HasPrefix(rest, "#") {
		i := lineEnd(rest)
		if i < 0 {
			return 0, 0
		}
		rest = skipSpace(rest[i:])
	}
	if rest == "" {
		return 0, 0
	}
	start = len(text) - len(rest)
	for {
		rest = strings.TrimRight(rest, space)
		// An indented # may be a line of a block scalar.
		i := strings.LastIndexByte(rest, '\n')
		if i < 0 || rest[i+1] != '#' {
			return start, start + len(rest)
		}
		rest = rest[:i]
	}
}

func hasContent(text string) bool {
	start, end := Content(text)
	return start < end
}

// skipSpace is strings.TrimLeft, which would build its set anew for each line.
func skipSpace(text string) string {
	for i := range len(text) {
		if c := text[i]; c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return text[i:]
		}
	}
	return ""
}

// lineEnd returns the offset of the first \r or \n, or -1.
func lineEnd(text string) int {
	const near = 256
	if end := strings.IndexByte(text[:min(len(text), near)], '\n'); end >= 0 && strings.IndexByte(text[:end], '\r') < 0 {
		return end
	}
	return strings.IndexAny(text, "\r\n")
}
