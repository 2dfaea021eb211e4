package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A colour is a terminal's code for it.
type colour string

const (
	plain  colour = ""
	bold   colour = "1"
	faint  colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

// A page is text that is being written. All of it passes through line, which
// keeps users' text from acting on the terminal.
type page struct {
	strings.Builder
	coloured bool
	margin   string
}

func (p *page) line(c colour, format string, args ...any) {
	text := story.Visible(fmt.Sprintf(format, args...))
	if p.coloured && c != plain {
		text = "\x1b[" + string(c) + "m" + text + "\x1b[0m"
	}
	p.WriteString(p.margin + text + "\n")
}

// paragraph writes a message that may have several lines.
func (p *page) paragraph(c colour, start, text string) {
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

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.String())
	return err
}

func (p *page) failure(indent string, f *story.Failure) {
	start := "Stuck: "
	if f.Fatal {
		start = "Fatal: "
	}
	p.paragraph(red, indent+start, f.Cause)
	for _, l := range f.Lines {
		p.source(plain, indent+"  ", l)
	}
	for _, hint := range f.Hints {
		p.line(plain, "%s  %s", indent, hint)
	}
}

func (p *page) source(c colour, indent string, l story.Line) {
	if l.File != "" {
		p.line(c, "%s%s", indent, l)
	}
}

// textDiff writes a unified diff.
func (p *page) textDiff(indent, diff string) {
	for line := range strings.Lines(diff) {
		p.line(map[byte]colour{'+': green, '-': red, '@': faint}[line[0]], "%s%s", indent, strings.TrimSuffix(line, "\n"))
	}
}

// withSkipped ends a last line with the steps that didn't run, as they make a good result doubtful.
func withSkipped(c colour, text string, steps []string) (colour, string) {
	if len(steps) == 0 {
		return c, text
	}
	if c == green {
		c = yellow
	}
	return c, text + " " + skipped(steps)
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
