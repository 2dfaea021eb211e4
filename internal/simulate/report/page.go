package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A sign starts the line of a resource, and says what happens to it.
type sign struct {
	text   string
	colour terminal.Colour
}

// A page is text that is being written. All of it passes through line, which
// keeps users' text from acting on the terminal.
type page struct {
	strings.Builder
	coloured bool
	margin   string
}

func (p *page) line(c terminal.Colour, format string, args ...any) {
	text := terminal.Visible(fmt.Sprintf(format, args...))
	if p.coloured {
		text = c.Paint(text)
	}
	p.WriteString(p.margin + text + "\n")
}

// paragraph writes a message that may have several lines.
func (p *page) paragraph(c terminal.Colour, start, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.line(c, "%s%s", start, line)
		start = strings.Repeat(" ", len(start))
	}
}

func (p *page) gap() {
	if p.Len() > 0 {
		p.WriteString("\n")
	}
}

// more counts what a list of that length has lost by being cut.
func (p *page) more(indent string, length, most int) {
	if length > most {
		p.line(terminal.Plain, "%s%s", indent, message.More(length-most))
	}
}

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) failure(indent string, f *story.Failure) {
	start := "Stuck: "
	if f.Fatal {
		start = "Fatal: "
	}
	p.paragraph(terminal.Red, indent+start, f.Cause)
	for _, l := range f.Lines {
		p.source(terminal.Plain, indent+"  ", l)
	}
	for _, hint := range f.Hints {
		p.line(terminal.Plain, "%s  %s", indent, hint)
	}
}

func (p *page) source(c terminal.Colour, indent string, l story.Line) {
	if l.File != "" {
		p.line(c, "%s%s", indent, l)
	}
}

// diffColours are by a line's first character.
var diffColours = map[byte]terminal.Colour{'+': terminal.Green, '-': terminal.Red, '@': terminal.Faint}

// textDiff writes a unified diff.
func (p *page) textDiff(indent, diff string) {
	for line := range strings.Lines(diff) {
		p.line(diffColours[line[0]], "%s%s", indent, strings.TrimSuffix(line, "\n"))
	}
}

// withSkipped ends a last line with the steps that didn't run, as they make a good result doubtful.
func withSkipped(c terminal.Colour, text string, steps []string) (terminal.Colour, string) {
	if len(steps) == 0 {
		return c, text
	}
	if c == terminal.Green {
		c = terminal.Yellow
	}
	return c, text + " " + skipped(steps)
}
