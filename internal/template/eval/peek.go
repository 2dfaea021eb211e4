package eval

import "github.com/syncwaves/function-sync-waves/internal/template/value"

// A peeker finds what a course would print without running it. It follows variables and
// their keys, calls no function and enters no helper, so it may miss some.
type peeker struct {
	run   *run
	found value.Sum
}

// peekAtUntakenCourse returns what the values in the course of a block that doesn't run would be made from.
func (r *run) peekAtUntakenCourse(n Note) *value.Provenance {
	untaken := 1
	if n.Skipped {
		untaken = 0
	}
	p := peeker{run: r}
	sketchAll(&p, n.Outline.courses[untaken].list)
	return p.found.Provenance()
}

func (*peeker) write(string) {}

func (*peeker) helper(string, []layout) {}

func (p *peeker) block(o *Outline) {
	for _, course := range o.courses {
		sketchAll(p, course.list)
	}
}

func (p *peeker) printed(e expression) {
	if !p.run.tracker.Tick() {
		return
	}
	if c, isCall := e.(*call); isCall {
		for _, arg := range c.args {
			p.printed(arg)
		}
		return
	}
	p.found.Add(p.valueOf(e).From.Derived())
}

func (p *peeker) valueOf(e expression) value.Value {
	switch e := e.(type) {
	case variable, wholeCommand:
		return e.eval(p.run)
	case *selection:
		v := p.valueOf(e.of)
		for _, key := range e.names {
			v, _ = p.run.tracker.Get(v, key, &e.site)
		}
		return v
	default:
		return value.Value{}
	}
}
