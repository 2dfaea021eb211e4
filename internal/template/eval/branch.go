package eval

import "github.com/syncwaves/function-sync-waves/internal/template/value"

// A statement is a step of a routine.
type statement interface {
	exec(r *run) jump
	analyse(a *analysis)
	sketch(c canvas)
}

// A jump says how a statement ended. As a statement it is a break or a continue.
type jump uint8

const (
	jumpNone     jump = 0
	jumpBreak    jump = 1 << 0
	jumpContinue jump = 1 << 1
)

func (j jump) exec(*run) jump { return j }

// A block is what an if, a with and a range have in common.
type block struct {
	site Site
	// outline has two courses: the body, and the else.
	outline Outline
	effects *lazyEffects
}

func (b *block) body() []statement      { return b.outline.courses[0].list }
func (b *block) otherwise() []statement { return b.outline.courses[1].list }

// A branch is an if or a with.
type branch struct {
	block

	condition expression
	// dot is the slot of a with's dot, and -1 for an if.
	dot int
	// jumps are the ways in which it may leave the loop around it, and rest is
	// what those would pass over.
	jumps jump
	rest  *Outline
}

func (b *branch) exec(r *run) jump {
	v := b.condition.eval(r)
	truth, decision := r.test(v, &b.site)
	r.choose(&b.site, truth, v.From)
	body := b.otherwise()
	if truth {
		body = b.body()
	}
	if b.dot >= 0 {
		*r.slot(b.dot) = value.Guarded(v)
	}
	if decision == nil {
		return r.exec(body)
	}
	r.site = &b.site
	j := r.decided(decision, b.effects, Note{Site: &b.site, Outline: &b.outline, Skipped: !truth}, func() jump { return r.exec(body) })
	if b.jumps == jumpNone || r.pass == nil {
		return j
	}
	jumps := b.jumps
	if j == jumpContinue && r.pass.loop.breaks { // It may have passed over a break.
		jumps |= jumpBreak
	}
	r.pass.dependOn(r, decision, jumps, Note{Site: &b.site, Outline: b.rest, Skipped: j != jumpNone})
	if !decision.Unknown() {
		return j
	}
	// It isn't known whether the rest of the loop runs, so that is skipped too.
	if b.jumps&jumpBreak != 0 {
		return jumpBreak
	}
	return jumpContinue
}

// decided runs the body of a block whose course depends on something, or skips
// it if that is unknown. Whatever the block prints or may change, on any course,
// then depends on the same.
func (r *run) decided(decision *value.Provenance, e *lazyEffects, n Note, body func() jump) jump {
	n.Start, n.Provenance, n.Block = len(r.out.text), decision.Derived(), true
	if r.tracker.ByField {
		n.Unprinted = r.peekAtUntakenCourse(n)
	}
	outer := r.condition
	r.condition = value.Join(outer, r.makeEffectsDepend(e, decision))
	j := jumpNone
	if !decision.Unknown() {
		j = body()
	} else {
		n.Foreseen = r.foresee(n.Outline)
	}
	r.condition = outer
	if r.pass != nil { // A jump inside may have made the rest of the loop conditional.
		r.condition = value.Join(outer, r.pass.decision)
	}
	r.note(n)
	return j
}

func (r *run) test(v value.Value, site *Site) (bool, *value.Provenance) {
	if v.From.Unknown() && isReplayable(v) && v.Data != "" {
		return true, whyNotEmpty(v)
	}
	return r.tracker.Test(v, value.Condition, r.shown(site))
}
