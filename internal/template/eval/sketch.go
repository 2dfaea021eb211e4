package eval

import (
	"regexp"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/shape"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// Sketches returns the literal text of each of the block's courses, for telling
// which lines it could print. Unlike in Text, a line never mixes two courses of an
// inner block. So `name: db-{{ if $a }}a{{ else }}b{{ end }}` gives `name: db-`
// and a value.Placeholder, and not `name: db-ab`.
func (o *Outline) Sketches() []string {
	sketches := make([]string, len(o.courses))
	for i := range o.courses {
		d := drawing{program: o.program, pad: o.pad, apart: true}
		o.courses[i].sketch(&d)
		sketches[i] = d.text.String()
	}
	return sketches
}

// Openings returns the sketch of each way in which the block's output may start, up to its first
// content. An inner block may print nothing, so what follows that is one too.
func (o *Outline) Openings() (openings []string) {
	for i := range o.courses {
		d := drawing{program: o.program, pad: o.pad, apart: true}
		for s := range o.courses[i].statements {
			if inner := outlineOf(s); inner != nil {
				for _, opening := range inner.indented(o.pad).Openings() {
					openings = append(openings, d.text.String()+opening)
				}
				continue
			}
			s.sketch(&d)
			if start, end := shape.Content(d.text.String()); start < end {
				break
			}
		}
		openings = append(openings, d.text.String())
	}
	return openings
}

// Indent returns the deepest indentation of a line with which the block's output may start.
func (o *Outline) Indent() int {
	if o.indent.Load() == 0 {
		deepest := 0
		for _, opening := range o.Openings() {
			if start, end := shape.Content(opening); start < end {
				deepest = max(deepest, start-strings.LastIndexByte(opening[:start], '\n')-1)
			}
		}
		o.indent.Store(int32(deepest + 1)) //nolint:gosec // A template is far shorter.
	}
	return int(o.indent.Load() - 1)
}

// outlineOf returns nil for a statement that is no block.
func outlineOf(s statement) *Outline {
	switch s := s.(type) {
	case *branch:
		return &s.outline
	case *loop:
		return &s.outline
	default:
		return nil
	}
}

// startLine ends a line that has text, if what follows must stay apart from that.
// continued says that what follows may add to the line.
func (d *drawing) startLine(continued bool) {
	text := d.text.String()
	line := text[strings.LastIndexByte(text, '\n')+1:]
	if d.apart && continued && strings.TrimSpace(line) != "" {
		d.text.WriteString(value.Placeholder + "\n ")
	}
}

// spelling returns the literal part of what an expression prints.
func spelling(e expression) string {
	switch e := e.(type) {
	case *constant:
		if text, isText := e.Data.(string); isText {
			return text
		}
	case *call:
		if e.fn.Spells != nil && e.problem == "" {
			args := make([]string, len(e.args))
			for i, arg := range e.args {
				args[i] = spelling(arg)
			}
			return e.fn.Spells(args)
		}
	}
	return value.Placeholder
}

var formatVerb = regexp.MustCompile(`%[^a-zA-Z%]*[a-zA-Z%]`)

func spellPrintf(args []string) string {
	return formatVerb.ReplaceAllLiteralString(args[0], value.Placeholder)
}

func spellPrint(args []string) string { return strings.Join(args, "") }

func spelt(f *Func, spells func([]string) string) *Func {
	f.Spells = spells
	return f
}
