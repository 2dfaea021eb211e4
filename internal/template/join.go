package template

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/step/source"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
)

const (
	separator = "\n---\n"
	space     = " \t\r\n"
)

type delims struct{ left, right string }

func (t Template) delims() delims {
	return delims{cmp.Or(t.LeftDelim, "{{"), cmp.Or(t.RightDelim, "}}")}
}

// joined is a template's parts as one text, so that variables and blocks carry
// from part to part.
type joined struct {
	body string
	// parts have their text in body, from starts on.
	parts  []source.Part
	starts []int
	// lines are the offsets at which body's lines start.
	lines []int32
}

func join(parts []source.Part, d delims) *joined {
	j := &joined{parts: slices.Clone(parts)}
	// An empty comment keeps an action that trims from eating the separator's line breaks.
	stop := d.left + "/**/" + d.right
	length := 0
	for _, part := range parts {
		length += len(part.Text) + len(separator) + 2*len(stop)
	}
	var body strings.Builder
	body.Grow(length)
	for i, part := range parts {
		if i > 0 && strings.HasPrefix(strings.TrimLeft(part.Text, space), d.left+"-") {
			body.WriteString(stop)
		}
		j.starts = append(j.starts, body.Len())
		body.WriteString(part.Text)
		if i == len(parts)-1 && !part.File { // The last of a folder's files is followed by a separator too.
			break
		}
		if strings.HasSuffix(strings.TrimRight(part.Text, space), "-"+d.right) {
			body.WriteString(stop)
		}
		body.WriteString(separator)
	}
	j.body = body.String()
	for i := range j.parts {
		part := &j.parts[i]
		part.Name, part.Text = strings.Clone(part.Name), j.body[j.starts[i]:][:len(part.Text)]
	}
	j.lines = make([]int32, 1, strings.Count(j.body, "\n")+2)
	for line := range strings.Lines(j.body) {
		j.lines = append(j.lines, j.lines[len(j.lines)-1]+int32(len(line))) //nolint:gosec // No budget allows a text of 2 GiB.
	}
	return j
}

// size returns the bytes that it holds.
func (j *joined) size() int64 {
	const perLine, perPart = 4, 256
	return int64(len(j.body) + perLine*len(j.lines) + perPart*len(j.parts))
}

func (j *joined) text(name string) eval.Text {
	return eval.Text{Name: name, Body: j.body, Locate: j.locate}
}

func (j *joined) locate(offset int) message.Place {
	if len(j.parts) == 0 {
		return message.Place{}
	}
	i := sort.SearchInts(j.starts, offset+1) - 1
	if next := i + 1; next < len(j.parts) && j.lineOf(offset) == j.lineOf(j.starts[next]) {
		i = next
	}
	part, start := j.parts[i], j.starts[i]
	offset = max(start, min(offset, start+len(part.Text)-1))
	line := j.lineOf(offset)
	// Counting characters in a line of megabytes would make each place costly.
	const longLine = 1024
	before := j.body[max(start, int(j.lines[line])):offset]
	column := len(before)
	if column < longLine {
		column = utf8.RuneCountInString(before)
	}
	return message.Place{File: part.Name, Line: max(1, part.FirstLine) + line - j.lineOf(start), Column: part.Indent + column + 1}
}

func (j *joined) lineOf(offset int) int {
	return sort.Search(len(j.lines), func(i int) bool { return int(j.lines[i]) > offset }) - 1
}
