package eval

import "github.com/syncwaves/function-sync-waves/internal/template/value"

// A loop is a range.
type loop struct {
	block

	over expression
	// The slots of what it ranges over, of its dot, and of its one or two variables.
	collection, dot int
	variables       []int
	// assigns says that the variables were declared outside.
	assigns bool
	breaks  bool
}

// A pass is the state of a running loop. After a break or continue that depends
// on something, so does the rest of the loop or of the iteration.
type pass struct {
	loop *loop
	ran  bool
	// outer is the condition around the loop.
	outer *value.Provenance
	// group is set if each turn depends on that group's member alone.
	group *value.Source
	// decision is the provenance of those jumps, and breaks that of the breaks among them.
	decision, breaks *value.Provenance
	// The notes that end with the iteration, and with the loop.
	iteration, whole []Note
}

func (l *loop) exec(r *run) jump {
	v := l.over.eval(r)
	defer r.leave(r.enter(&l.site))
	r.site = &l.site
	v.Use(value.AsList)
	turns, err := r.turnsOver(v, len(l.variables) > 1)
	if err != nil && !v.From.Unknown() {
		v = r.fault(&l.site, err, v.From)
	}
	*r.slot(l.collection) = v
	for _, slot := range l.variables {
		r.store(slot, v, l.assigns)
	}
	m, _ := v.Data.(*value.Map)
	decision := value.Join(v.From.Decision(), m.Shape().Decision()).Derived()
	if decision == nil {
		return l.iterate(r, &turns)
	}
	decision = value.Join(l.outcomeOn(r, v.From, v), decision)
	for _, place := range m.MergedPlaces() {
		decision = value.Join(l.outcomeOn(r, place, v), decision)
	}
	n := Note{Site: &l.site, Outline: &l.outline, Skipped: !value.True(v.Data)}
	if len(l.otherwise()) == 0 && m.Shape() == nil && l.indexesMembers(r, v, decision) {
		n.Start, n.Provenance, n.Block = len(r.out.text), decision, true
		defer r.note(n)
		turns.group = v.From.Group()
		return l.iterate(r, &turns)
	}
	if decision.Unknown() {
		*r.slot(l.dot) = v
	}
	j := r.decided(decision, l.effects, n, func() jump { return l.iterate(r, &turns) })
	if l.effects != nil && !decision.Unknown() && !value.True(v.Data) {
		for _, slot := range l.effects.get().assigned {
			*r.slot(slot) = value.AsUnassigned(*r.slot(slot), v)
		}
	}
	return j
}

// outcomeOn returns the provenance of whether a loop over v has turns, as a test on what v is made from.
func (l *loop) outcomeOn(r *run, from *value.Provenance, v value.Value) *value.Provenance {
	return r.tracker.Outcome(from, value.Loop, value.True(v.Data), r.shown(&l.site))
}

func (l *loop) iterate(r *run, t *turns) jump {
	outerPass := r.pass
	p := &pass{loop: l, outer: r.condition, group: t.group}
	r.pass = p
	t.each(r, p)
	r.close(p.whole)
	r.pass, r.condition = outerPass, p.outer
	r.choose(&l.site, p.ran, r.slot(l.collection).From)
	if p.ran {
		return jumpNone
	}
	return r.exec(l.otherwise()) &^ jumpBreak
}

// turn runs the body once, and reports whether the loop goes on.
func (p *pass) turn(r *run, key, item value.Value) bool {
	l := p.loop
	if p.group != nil {
		name, _ := key.Data.(string)
		key.From, p.decision = nil, p.group.Member(name).Provenance().Decision()
		r.condition = value.Join(r.condition, p.decision)
	}
	p.ran, r.site = true, &l.site
	*r.slot(l.dot) = item
	if n := len(l.variables); n > 0 {
		if n > 1 {
			r.store(l.variables[0], key, l.assigns)
		}
		r.store(l.variables[n-1], item, l.assigns)
	}
	j := r.exec(l.body())
	p.iteration = r.close(p.iteration)
	p.decision, r.condition = p.breaks, value.Join(p.outer, p.breaks)
	return j != jumpBreak && r.tracker.Tick()
}

// dependOn says that what follows runs only as a decision on those jumps goes.
func (p *pass) dependOn(r *run, decision *value.Provenance, jumps jump, n Note) {
	n.Start, n.Provenance, n.Block = len(r.out.text), decision.Derived(), true
	decision = r.makeEffectsDepend(p.loop.effects, decision)
	if decision.Unknown() {
		r.note(n)
		return
	}
	p.decision, r.condition = value.Join(p.decision, decision), value.Join(r.condition, decision)
	if jumps&jumpBreak == 0 {
		p.iteration = append(p.iteration, n)
	} else if breaks := value.Join(p.breaks, decision); breaks != p.breaks && r.tracker.Keep(noteSize) {
		p.breaks, p.whole = breaks, append(p.whole, n)
	}
}

// close ends notes here, and returns their slice for reuse.
func (r *run) close(notes []Note) []Note {
	for _, n := range notes {
		r.note(n)
	}
	return notes[:0]
}
