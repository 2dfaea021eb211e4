package eval

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// anyHelper stands for a helper's name that is computed at run time.
const anyHelper = "\x00"

// madeName is the name of a template that is compiled at run time.
const madeName = "tpl"

func helperName(e expression) string {
	if c, ok := e.(*constant); ok {
		if name, ok := c.Data.(string); ok {
			return name
		}
	}
	return anyHelper
}

// A helperCall prints a helper's output.
type helperCall struct {
	name, dot expression
	// made says that name is the text of a template, and no helper's name.
	made    bool
	layouts []layout
	site    Site
}

func (h *helperCall) exec(r *run) jump {
	top := r.reserve(1)
	name := h.name.eval(r)
	r.stack[top] = name
	dot := h.dot.eval(r)
	from := r.out.position()
	if h.made {
		r.printMade(name, dot, &h.site)
	} else {
		r.printHelper(name, dot, &h.site)
	}
	for _, l := range h.layouts {
		r.layOut(l, from, &h.site)
	}
	r.stack = r.stack[:top]
	return jumpNone
}

func (r *run) printHelper(name, dot value.Value, site *Site) {
	text, named := name.Data.(string)
	t := r.program.helper(text)
	switch {
	case name.From.Unknown():
	case !named:
		name = r.fault(site, discreetf("a helper's name must be a string, and this one is %s", describe(name.Data)), name.From)
	case t == nil:
		name = r.fault(site, fmt.Errorf("no helper is called %q%s", text, message.Hint(text, r.program.helperNames())), name.From)
	}
	if name.From.Secret() {
		text = message.Redacted
	}
	r.printRoutine(t, text, name.From, dot, site)
}

// printRoutine runs t, which a value with provenance choice selected, on dot.
func (r *run) printRoutine(t *routine, name string, choice *value.Provenance, dot value.Value, site *Site) {
	if dot.Nil() {
		dot.Data = nil
	}
	n, outer := Note{Start: len(r.out.text), Provenance: choice.Derived(), Site: site}, r.condition
	if decision := choice.Decision(); decision != nil {
		r.condition = value.Join(outer, decision)
		if r.program.mayChange(anyHelper, map[string]bool{}) {
			r.tracker.MakeDepend(dot, value.Change{AnyKey: true, Deep: true}, decision)
		}
	}
	if !choice.Unknown() {
		r.site = site
		defer r.leave(r.enter(site))
		r.calls = append(r.calls, activation{helper: name, site: site})
		if r.tracker.OK(r.tracker.Budget().Nest(len(r.calls))) {
			r.invoke(t, dot)
		}
		r.halted()
		r.calls = r.calls[:len(r.calls)-1]
	}
	r.condition = outer
	r.note(n)
}

// Include returns the output of the named helper, run on dot.
func (c *Call) Include(name, dot value.Value) value.Value {
	r, site := c.run, &c.of.site
	return r.capture(func() { r.printHelper(name, dot, site) })
}

// Render returns the output of text, run as a template on dot. It may use the
// running program's helpers. Its places are that of the call.
func (c *Call) Render(text, dot value.Value) value.Value {
	r, site := c.run, &c.of.site
	return r.capture(func() { r.printMade(text, dot, site) })
}

func (r *run) printMade(text, dot value.Value, site *Site) {
	body, isText := text.Data.(string)
	var made *Program
	var err error
	switch {
	case text.From.Unknown() && isReplayable(text):
		r.printUnfinished(text, site)
		return
	case text.From.Unknown():
	case !isText:
		text = r.fault(site, discreetf("a template must be a string, and this one is %s", describe(text.Data)), text.From)
	default:
		made, err = r.compile(body, site)
		if err != nil {
			text = r.fault(site, err, text.From)
		}
	}
	if made == nil {
		r.note(Note{Start: len(r.out.text), Provenance: text.From.Derived(), Site: site})
		return
	}
	program, hidden, from := r.program, r.hidden, r.out.position()
	r.program = made
	if hidden == nil && text.From.Secret() {
		r.hidden = site
	}
	r.printRoutine(made.main, madeName, text.From, dot, site)
	r.program, r.hidden = program, hidden
	// None of the output is the author's literal text.
	for i := range r.out.spans[from.spans:] {
		r.out.spans[from.spans+i].Site = site
	}
}

// printUnfinished stands in for a template whose text has holes. They mustn't spoil the document before it, unless they may be part of that.
func (r *run) printUnfinished(text value.Value, site *Site) {
	body, _ := text.Data.(string)
	if !strings.Contains(body, cmp.Or(r.program.options.LeftDelim, "{{")) {
		r.replay(text, site)
		return
	}
	if strings.HasPrefix(strings.TrimSpace(body), "---") {
		r.write("\n---\n", site)
	}
	r.note(Note{Start: len(r.out.text), Provenance: text.From.Derived(), Site: site})
}

type madeKey struct {
	text  string
	site  *Site
	outer *Program
}

func (r *run) compile(text string, site *Site) (*Program, error) {
	key := madeKey{text, site, r.program}
	if p := r.made[key]; p != nil {
		return p, nil
	}
	where, _ := site.Describe()
	made := Text{Name: madeName, Body: text, Locate: func(int) message.Place { return where }}
	p, err := compile(&Program{options: r.program.options, outer: r.program}, made, nil, r.tracker.Budget())
	if err != nil {
		return nil, err
	}
	// Notes and lookups point into the text, so it may stay whether or not it is remembered.
	r.tracker.Keep(int64(len(text)) + p.size)
	const most = 256
	if r.made == nil {
		r.made = map[madeKey]*Program{}
	}
	if len(r.made) < most {
		r.made[key] = p
	}
	return p, nil
}
