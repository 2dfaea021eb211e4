package eval

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/shape"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A shaper gives each outline its shape, once all helpers are compiled. Each
// block and each helper is read once.
type shaper struct {
	program *Program
	// shape is that of the course so far, less text, which follows it.
	shape shape.Shape
	text  []string
}

func (s *shaper) write(text string) { s.text = append(s.text, text) }

func (s *shaper) printed(expression) { s.write(value.Placeholder) }

func (s *shaper) add(next shape.Shape) {
	if len(s.text) > 0 {
		s.shape, s.text = s.shape.Then(shape.Of(strings.Join(s.text, ""))), s.text[:0]
	}
	s.shape = s.shape.Then(next)
}

func (s *shaper) block(o *Outline) {
	for i := 0; i < len(o.courses) && !o.shaped; i++ {
		if one := s.program.shapeOf(o.courses[i].list); i == 0 {
			o.Shape = one
		} else {
			o.Shape = o.Shape.Or(one)
		}
	}
	o.shaped = true
	s.add(o.Shape)
}

func (s *shaper) helper(name string, layouts []layout) {
	switch t := s.program.helper(name); {
	case t == nil:
		s.write(value.Placeholder)
	case indentOf(layouts) > 0:
		s.add(s.program.shapeOfRoutine(t).Indented())
	default:
		s.add(s.program.shapeOfRoutine(t))
	}
}

func (p *Program) shapeOf(list []statement) shape.Shape {
	s := shaper{program: p}
	sketchAll(&s, list)
	s.add(shape.Shape{})
	return s.shape
}

func (p *Program) shapeOfRoutine(t *routine) shape.Shape {
	if !t.shaped {
		// A recursive call counts as printing one value.
		t.shaped, t.shape = true, shape.Of(value.Placeholder)
		t.shape = p.shapeOf(t.body)
	}
	return t.shape
}

// noteRest gives each branch that may jump out of a loop's body the outline of
// what it would pass over. after is the shape of outer.
func (p *Program) noteRest(list []statement, outer *following, after shape.Shape, l *loop) {
	end := len(list)
	for i, s := range slices.Backward(list) {
		b, ok := s.(*branch)
		if !ok || b.jumps == jumpNone {
			continue
		}
		after = p.shapeOf(list[i+1 : end]).Then(after)
		end = i + 1
		rest := &following{list[i+1:], outer}
		b.rest = &Outline{Shape: after, program: p, courses: []following{*rest}}
		if b.jumps&jumpBreak != 0 {
			b.rest.Shape, b.rest.courses = after.Or(l.outline.Shape), append(b.rest.courses, l.outline.courses[0])
		}
		p.noteRest(b.body(), rest, after, l)
		p.noteRest(b.otherwise(), rest, after, l)
	}
}
