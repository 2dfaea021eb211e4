package eval

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/syncwaves/function-sync-waves/internal/template/shape"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// Bounds on following helpers into an outline's text.
const (
	longestOutline = 256 << 10
	mostHelpers    = 256
)

// An Outline is what a block may print, going by its literal text and that of
// the helpers that it uses.
type Outline struct {
	Shape  shape.Shape
	shaped bool
	// indent is one more than Indent, once that is known.
	indent atomic.Int32
	// Label is free for the caller to remember what it makes of the Sketches.
	Label atomic.Value

	program *Program
	// A course of the block is a list, and may go on through others.
	courses []following
	pad     string
}

// following are the statements from some place on, from the inside out.
type following struct {
	list  []statement
	outer *following
}

func (f *following) statements(yield func(statement) bool) {
	for ; f != nil; f = f.outer {
		for _, s := range f.list {
			if !yield(s) {
				return
			}
		}
	}
}

func (f *following) sketch(c canvas) {
	for s := range f.statements {
		s.sketch(c)
	}
}

func (p *Program) newOutline(courses ...[]statement) *Outline {
	o := &Outline{program: p}
	for _, list := range courses {
		o.courses = append(o.courses, following{list: list})
	}
	return o
}

// Text returns the literal text of the block's courses, with between separating
// them, and a value.Placeholder for each printed value. A nil Outline has none.
func (o *Outline) Text(between string) string {
	if o == nil {
		return ""
	}
	var texts []string
	for i := range o.courses {
		d := drawing{program: o.program, pad: o.pad}
		o.courses[i].sketch(&d)
		if d.text.Len() > 0 {
			texts = append(texts, d.text.String())
		}
	}
	return strings.Join(texts, between)
}

// HasElse reports whether the block has two courses that both do something.
func (o *Outline) HasElse() bool { return len(o.courses) > 1 && len(o.courses[1].list) > 0 }

// StartsLine reports whether the block's literal text starts on a new line.
func (o *Outline) StartsLine() bool {
	return strings.HasPrefix(strings.TrimLeft(o.firstText(), " \t\r"), "\n")
}

// firstText returns the first literal text in the block, or in the blocks inside it.
func (o *Outline) firstText() (text string) {
	for _, course := range o.courses {
		for _, s := range course.list {
			if literal, isText := s.(*literalText); isText {
				text = literal.text()
			} else if inner := outlineOf(s); inner != nil {
				text = inner.firstText()
			}
			if text != "" {
				return text
			}
		}
		// A course with no literal text may add a value to the line.
		if slices.ContainsFunc(course.list, func(s statement) bool { _, prints := s.(*printing); return prints }) {
			return value.Placeholder
		}
	}
	return ""
}

func (o *Outline) indented(pad string) *Outline {
	return &Outline{Shape: o.Shape.Indented(), program: o.program, courses: o.courses, pad: o.pad + pad}
}

// A canvas is told what statements may print.
type canvas interface {
	write(text string)
	printed(e expression)
	block(o *Outline)
	helper(name string, layouts []layout)
}

func sketchAll(c canvas, list []statement) {
	for _, s := range list {
		s.sketch(c)
	}
}

func (t *literalText) sketch(c canvas) { c.write(t.text()) }

func (p *printing) sketch(c canvas) {
	if p.outline != nil {
		c.block(p.outline)
		return
	}
	if p.lines {
		c.write("\n" + strings.Repeat(" ", p.indent))
	}
	c.printed(p.value)
}

func (h *helperCall) sketch(c canvas) {
	if slices.ContainsFunc(h.layouts, func(l layout) bool { return l.kind == LayoutNewLine }) {
		c.write("\n")
	}
	c.write(strings.Repeat(" ", indentOf(h.layouts)))
	if h.made {
		c.helper(anyHelper, nil)
	} else {
		c.helper(helperName(h.name), h.layouts)
	}
}

func (b *block) sketch(c canvas) { c.block(&b.outline) }

func (*silent) sketch(canvas) {}

func (jump) sketch(canvas) {}

// A drawing is the text of one course.
type drawing struct {
	program *Program
	text    strings.Builder
	// pad indents each line after the first.
	pad string
	// apart puts each course of a block on lines of its own, and spells out printed values. See Sketches.
	apart bool
	// open are the helpers being drawn, and followed counts all that were.
	open     []*routine
	followed int
}

func (d *drawing) write(text string) {
	// Past the bound only the indentation is given up: the text may hold a wave.
	if d.pad != "" && d.text.Len()+len(d.pad)*len(text) < 16*longestOutline {
		text = strings.ReplaceAll(text, "\n", "\n"+d.pad)
	}
	d.text.WriteString(text)
}

func (d *drawing) printed(e expression) {
	if d.apart {
		d.write(spelling(e))
	} else {
		d.write(value.Placeholder)
	}
}

func (d *drawing) block(o *Outline) {
	for _, course := range o.courses {
		if len(course.list) > 0 {
			d.startLine(o.Shape.Prints && !o.StartsLine())
		}
		sketchAll(d, course.list)
	}
}

func (d *drawing) helper(name string, layouts []layout) {
	t := d.program.helper(name)
	d.startLine(true)
	d.followed++
	if t == nil || slices.Contains(d.open, t) || d.followed > mostHelpers || d.text.Len() > longestOutline {
		d.write(value.Placeholder)
		return
	}
	pad := d.pad
	d.open, d.pad = append(d.open, t), pad+strings.Repeat(" ", indentOf(layouts))
	sketchAll(d, t.body)
	d.open, d.pad = d.open[:len(d.open)-1], pad
}
