// Package show writes how live XRs stand, as text for a terminal or as JSON.
package show

import (
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/syncwaves/function-sync-waves/internal/live/status"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
)

// A Style says what text is written for.
type Style struct {
	Width int
	// Height is the most lines that fit, or 0 for any number.
	Height int
	Colour bool
	// Now is what ages count up to. If it is zero, they are left out.
	Now time.Time
	// Program is how the user calls this one.
	Program string
	// ClusterFlags lead a command that is advised to the cluster that was read.
	ClusterFlags []string
}

func colourOf(reason status.Reason) terminal.Colour {
	switch reason {
	case status.Complete:
		return terminal.Green
	case status.Failed, status.Unsynced:
		return terminal.Red
	default:
		return terminal.Yellow
	}
}

// A page is text that is being written. All of it passes through paint, which keeps the cluster's text from acting on the terminal.
type page struct {
	Style
	lines []string
	// rows are the lines of the screen that each takes.
	rows []int
}

// A span is a part of a line.
type span struct {
	colour terminal.Colour
	text   string
}

func widthOf(text string) int { return utf8.RuneCountInString(terminal.Visible(text)) }

func (p *page) paint(spans ...span) {
	var line strings.Builder
	width := 0
	for i, s := range spans {
		text := terminal.Visible(s.text)
		if i == len(spans)-1 {
			text = strings.TrimRight(text, " ")
		}
		width += utf8.RuneCountInString(text)
		if p.Colour {
			text = s.colour.Paint(text)
		}
		line.WriteString(text)
	}
	p.lines = append(p.lines, strings.TrimRight(line.String(), " "))
	p.rows = append(p.rows, max(1, (width+p.Width-1)/p.Width))
}

func (p *page) gap() { p.paint() }

// paragraph breaks text between words only, so that a token can be copied.
func (p *page) paragraph(c terminal.Colour, margin, text string) {
	const narrowest = 30
	room := max(p.Width-widthOf(margin), narrowest)
	line := ""
	for word := range strings.FieldsSeq(text) {
		if line != "" && widthOf(line)+1+widthOf(word) > room {
			p.paint(span{terminal.Plain, margin}, span{c, line})
			line = ""
		}
		line = strings.TrimPrefix(line+" "+word, " ")
	}
	if line != "" {
		p.paint(span{terminal.Plain, margin}, span{c, line})
	}
}

// fitting returns how many of the lines fit in that many rows.
func (p *page) fitting(height int) int {
	for i, rows := range p.rows {
		height -= rows
		if height < 0 {
			return i
		}
	}
	return len(p.rows)
}

func (p *page) overflows() bool { return p.Height > 0 && p.fitting(p.Height) < len(p.lines) }

func (p *page) String() string {
	lines := p.lines
	if p.overflows() {
		n := p.fitting(p.Height - 1)
		lines = append(lines[:n:n], fmt.Sprintf("... and %d more lines, which show without --watch", len(lines)-n))
	}
	return strings.Join(lines, "\n") + "\n"
}

// lasting adds to a word for how long it has been so.
func (s Style) lasting(word string, since time.Time) string {
	if since.IsZero() || s.Now.IsZero() {
		return word
	}
	return word + " for " + duration.HumanDuration(max(0, s.Now.Sub(since)))
}

func padded(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-widthOf(text))+2)
}

// sentence gives text a full stop, unless it has one.
func sentence(text string) string { return strings.TrimSuffix(text, ".") + "." }
