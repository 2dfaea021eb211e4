package eval

import "github.com/syncwaves/function-sync-waves/internal/template/value"

func (jump) analyse(*analysis) {}

func (*literalText) analyse(*analysis) {}

func (s *silent) analyse(a *analysis) { s.binding.analyse(a) }

func (p *printing) analyse(a *analysis) { p.value.analyse(a) }

func (b *branch) analyse(a *analysis) {
	if as := b.condition.analyse(a); b.dot >= 0 {
		a.declare(b.dot, as)
	}
	b.analyseBodies(a)
}

func (b *branch) analyseBodies(a *analysis) {
	a.list(b.body())
	a.list(b.otherwise())
}

func (l *loop) analyse(a *analysis) {
	a.declare(l.collection, l.over.analyse(a))
	a.repeat(l.analyseBodies)
}

// analyseOwn starts the analysis of the loop itself.
func (l *loop) analyseOwn(a *analysis) {
	if len(l.variables) > 1 && !a.frame.declared[l.dot] {
		a.loopKey = l.variables[0]
	}
	l.analyseBodies(a)
}

func (l *loop) analyseBodies(a *analysis) {
	whole := variable(l.collection).analyse(a)
	item := a.part(whole, anyKey)
	a.declare(l.dot, item)
	for _, slot := range l.variables {
		if l.assigns {
			a.assign(slot, item.with(whole...))
			continue
		}
		a.declare(slot, item)
		if len(l.otherwise()) > 0 { // In the else, the variable holds all that was ranged over.
			a.declare(slot, whole)
		}
	}
	a.list(l.body())
	a.list(l.otherwise())
}

func (h *helperCall) analyse(a *analysis) {
	h.name.analyse(a)
	if dot := h.dot.analyse(a); h.made {
		a.made(h.name, dot)
	} else {
		a.helper(helperName(h.name), dot)
	}
}

// made allows for a template that is compiled at run time. If its text is computed, it may be any of the program's strings.
func (a *analysis) made(text expression, dot aliases) {
	literal, program := helperName(text), a.program
	for _, candidate := range program.allChangingTexts() {
		switch {
		case !a.spend(1):
			return
		case literal != anyHelper && literal != candidate.text:
		case candidate.program == nil:
			a.changeAll(dot)
		default:
			a.program = candidate.program
			a.helper(madeName, dot)
			a.program = program
		}
	}
}

func (a *analysis) changeAll(of aliases) {
	all := a.anywhere(of)
	a.change(all, change{Change: value.Change{AnyKey: true}})
	a.store(all, anyKey, all)
}

func (a *analysis) helper(name string, dot aliases) {
	seen := map[string]bool{}
	changes := a.spend(0) && a.program.mayChange(name, seen)
	if !a.spend(8*len(seen)) || !changes {
		return
	}
	t := a.program.helper(name)
	recursive := false
	for f := a.frame; f != nil; f = f.caller {
		recursive = recursive || f.routine == t
	}
	a.followed++
	if t == nil || recursive || a.followed > mostHelpers {
		a.changeAll(dot)
		return
	}
	// What a helper learns of its own variables is forgotten with its frame.
	grew, stores := a.grew, a.stores
	a.frame = newFrame(t, a.frame)
	a.declare(0, dot)
	a.declare(1, dot)
	a.list(t.body)
	a.frame, a.grew = a.frame.caller, grew || a.stores > stores
}

func (*constant) analyse(*analysis) aliases { return nil }

func (*mistake) analyse(*analysis) aliases { return nil }

func (v variable) analyse(a *analysis) aliases {
	if a.older(int(v)) {
		a.named = append(a.named, int(v))
		return a.join(a.frame.holds[int(v)], alias{slot: int(v)})
	}
	return a.frame.holds[int(v)]
}

func (w wholeCommand) analyse(a *analysis) aliases { return variable(w).analyse(a) }

func (u *unsureVariable) analyse(a *analysis) aliases {
	return u.variable.analyse(a).with(u.before.analyse(a)...)
}

func (b *binding) analyse(a *analysis) aliases {
	as := b.value.analyse(a)
	switch slot := int(b.slot); {
	case !b.assigns:
		a.declare(slot, as)
	case !b.keepsMap():
		a.assign(slot, as)
	case a.older(slot):
		a.found.kept = append(a.found.kept, slot)
	}
	return as
}

func (s *selection) analyse(a *analysis) aliases {
	if s.method != nil {
		for _, arg := range s.method.args {
			arg.analyse(a)
		}
	}
	as := s.of.analyse(a)
	for _, name := range s.names {
		as = a.part(as, name)
	}
	return as
}
