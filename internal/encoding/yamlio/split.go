package yamlio

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/syncwaves/function-sync-waves/internal/encoding/textfile"
)

const (
	startMarker = "---"
	endMarker   = "..."
)

var separatorStarts = setOf("-." + textfile.BOM[:1])

// A Span is text[Start:End] of a stream.
type Span struct{ Start, End int }

// Split returns the stretches between a stream's separators, blank ones too, in
// order. There is always at least one. What follows a separator on its line,
// unless it is a comment, starts the next stretch. Two kinds of document end
// without a separator: JSON, and an indented one before a less indented object.
func Split(text string) []Span { return slices.Collect(Spans(text)) }

// Spans is Split one span at a time, for a caller that must bound their number.
func Spans(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		hasCR := strings.Contains(text, "\r")
		start := 0
		for at := 0; at < len(text); {
			if !hasCR && !separatorStarts[text[at]] {
				at += nextSeparatorStart(text[at:])
				continue
			}
			end := at + lineLength(text[at:], hasCR)
			if width := separatorWidth(text[at:end]); width > 0 {
				if !yieldDocuments(text[:at], start, yield) {
					return
				}
				start = at + width
			}
			at = end
		}
		yieldDocuments(text, start, yield)
	}
}

// nextSeparatorStart returns the offset of the next line that may start with one of
// separatorStarts, or len(text). It looks at eight bytes at a time.
func nextSeparatorStart(text string) int {
	// The three have these bits in common.
	const mask, shared = 0x3C * eachByte, 0x2C * eachByte
	at := 0
	for ; at+9 <= len(text); at += 8 {
		nine := text[at : at+9]
		if found := zeroBytes(word(nine, 0) ^ '\n'*eachByte | (word(nine, 1)&mask ^ shared)); found != 0 {
			return at + bits.TrailingZeros64(found)/8 + 1
		}
	}
	return at + lineLength(text[at:], false)
}

// SeparatorLine reports whether a line, given without its \n, separates documents.
func SeparatorLine(line string) bool { return separatorWidth(line) > 0 }

// lineLength measures the first line of text, with its line end.
func lineLength(text string, hasCR bool) int {
	var end int
	if hasCR {
		end = strings.IndexAny(text, "\r\n")
	} else {
		end = strings.IndexByte(text, '\n')
	}
	switch {
	case end < 0:
		return len(text)
	case hasCR && strings.HasPrefix(text[end:], "\r\n"):
		return end + 2
	}
	return end + 1
}

// separatorWidth returns how much of a line is a separator, or 0.
func separatorWidth(line string) int {
	marked := strings.TrimPrefix(line, textfile.BOM)
	isStart := strings.HasPrefix(marked, startMarker)
	if !isStart && !strings.HasPrefix(marked, endMarker) {
		return 0
	}
	after := marked[len(startMarker):]
	content := strings.TrimLeftFunc(after, unicode.IsSpace)
	spaced := after == "" || isSpace(after[0])
	switch {
	case (content == "" || content[0] == '#') && (spaced || isStart):
		return len(line)
	case spaced:
		return len(line) - len(content)
	}
	return 0
}

// yieldDocuments yields text[start:], cut after each document that ends
// without a separator and is followed by something.
func yieldDocuments(text string, start int, yield func(Span) bool) bool {
	for {
		open := start + contentStart(text[start:])
		indent := open - start - len(strings.TrimRight(text[start:open], " "))
		length := cmp.Or(bracedLength(text[open:]), indentedLength(text[open:], indent))
		end := open + length
		if length == 0 || isBlank(text[end:]) {
			return yield(Span{start, len(text)})
		}
		if !yield(Span{start, end}) {
			return false
		}
		start = end + fillerLength(text[end:])
	}
}

// fillerLength measures what stands between JSON documents and holds nothing:
// commas, and the null that toJson prints for no document.
func fillerLength(text string) int {
	for length := 0; ; {
		at := length + contentStart(text[length:])
		rest, isNull := strings.CutPrefix(text[at:], "null")
		switch {
		case isNull && (rest == "" || isSpace(rest[0]) || rest[0] == '{' || rest[0] == ','):
			length = len(text) - len(rest)
		case strings.HasPrefix(text[at:], ","):
			length = at + 1
		default:
			return length
		}
	}
}

// indentedLength measures the block map that text starts with at that column,
// if a less indented Kubernetes object follows it. Otherwise it returns 0.
func indentedLength(text string, indent int) int {
	if indent == 0 || text == "" || !isLetter(text[0]) {
		return 0
	}
	at := 0
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " ")
		startsObject := strings.HasPrefix(content, "apiVersion: ") || strings.HasPrefix(content, "kind: ")
		if at > 0 && startsObject && len(line)-len(content) < indent {
			return at
		}
		at += len(line)
	}
	return 0
}

// bracedLength measures the flow map that text starts with. It returns 0 if
// there is none, or if its end isn't certain.
func bracedLength(text string) int {
	if !strings.HasPrefix(text, "{") {
		return 0
	}
	depth, inPlain := 0, false
	for i := 0; i < len(text); i++ {
		endsWord := i+1 < len(text) && isSpace(text[i+1])
		switch c := text[i]; {
		case c == '{' || c == '[':
			depth, inPlain = depth+1, false
		case c == '}' || c == ']':
			depth, inPlain = depth-1, false
			if depth == 0 {
				return i + 1
			}
		case c == ',', c == '?', c == ':' && !inPlain, c == ':' && endsWord:
			inPlain = false
		case c == '#' && (!inPlain || isSpace(text[i-1])):
			i += lineLength(text[i:], true) - 1
		case inPlain || isSpace(c):
		case c == '"' || c == '\'':
			i += closingQuote(text[i:])
		case c == '!' || c == '&':
			return 0
		default:
			inPlain = true
		}
	}
	return 0
}

// closingQuote returns the offset of the quote that matches text[0], or len(text).
func closingQuote(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == text[0] {
			return i
		}
		if text[i] == '\\' && text[0] == '"' {
			i++
		}
	}
	return len(text)
}

// contentStart skips white space, line breaks of any kind, comments and byte order marks.
func contentStart(text string) int {
	at := 0
	for at < len(text) {
		if c := text[at]; isSpace(c) {
			at++
		} else if c == '#' {
			at += commentLength(text[at:])
		} else if r, width := utf8.DecodeRuneInString(text[at:]); isLineBreak(r) || r == '\uFEFF' {
			at += width
		} else {
			break
		}
	}
	return at
}

// commentLength measures up to the next of the characters that end a line in YAML 1.1.
func commentLength(text string) int {
	plain := printableLength(text)
	for i, r := range text[plain:] {
		if isLineBreak(r) {
			return plain + i
		}
	}
	return len(text)
}

func isBlank(text string) bool { return contentStart(text) == len(text) }

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }

func isLineBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}
