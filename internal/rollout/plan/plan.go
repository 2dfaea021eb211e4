package plan

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// Plan returns the decisions on a snapshot, which it doesn't change.
func Plan(s *Snapshot) Decisions {
	facts := newFacts(s)
	decisions := make([]Decision, len(s.Resources))
	for i := range s.Resources {
		s.Order.Work(len(s.Resources[i].Changes))
		decisions[i] = facts.decideAlone(&s.Resources[i])
	}
	pass := secondPass{facts: facts, decisions: decisions}
	pass.run()
	return report(pass)
}

// decideAlone applies the rules that needn't know of other resources' waits.
func (f *facts) decideAlone(r *Resource) Decision {
	d := Decision{OnPurpose: f.isDroppedOnPurpose(r)}
	d.Thawed, d.Spent = f.confirmed(r)
	for i := range rules {
		if rule := &rules[i]; rule.alone != nil && rule.applies(f, r) {
			d.add(rule.name, rule.alone(f, r))
		}
	}
	d.Outcome, d.KeptFields = outcomeOf(r, &d)
	return d
}

// A secondPass applies the rules that look at other resources' waits, in their order.
type secondPass struct {
	*facts

	// decisions have the waits so far.
	decisions []Decision
	// standings are those of the order's nodes, given the waits of the first pass and the substitutes.
	standings []graph.Standing
}

func (p *secondPass) run() {
	p.standings = p.firstStandings
	for i := range rules {
		rule := &rules[i]
		if rule.amongOthers != nil {
			p.apply(rule)
		}
		// What is held or kept for an outage mustn't hold up the order, so turns are known only now.
		if rule.name == Substitute {
			p.standings = p.settle(p.decisions)
		}
	}
	p.letUsagesGo()
	for i := range p.decisions {
		p.conclude(&p.Resources[i], &p.decisions[i])
	}
}

func (p *secondPass) apply(rule *rule) {
	for i, waits := range rule.amongOthers(p) {
		if r, d := &p.Resources[i], &p.decisions[i]; rule.applies(p.facts, r) {
			d.add(rule.name, waits)
			d.Outcome, d.KeptFields = outcomeOf(r, d)
		}
	}
}

// add gives the decision a rule's waits.
func (d *Decision) add(rule Rule, waits []Wait) {
	for _, w := range waits {
		w.Rule = rule
		d.Waits = append(d.Waits, w)
	}
}

// outcomeOf is the one place where waits become an outcome.
func outcomeOf(r *Resource, d *Decision) (outcome Outcome, keptFields []int) {
	blocked := false
	for _, w := range d.Waits {
		isLifted := d.lifts(r, w)
		if w.Whole && !isLifted {
			blocked = true
		}
		// A thaw applies only the rest of an incomplete document, so its blocked fields stay even then.
		if !isLifted || r.Lack != nil {
			keptFields = append(keptFields, w.Fields...)
		}
	}
	switch {
	case blocked && r.Live == nil && r.Role != Details:
		return Held, nil
	case blocked:
		return Kept, nil
	case r.Role == Dropped:
		return Deleted, nil
	case r.Action == Replace:
		return Replaced, nil
	}
	slices.Sort(keptFields)
	return Emitted, slices.Compact(keptFields)
}

// lifts reports whether a thaw ends a wait.
func (d *Decision) lifts(r *Resource, w Wait) bool {
	if w.Rule == CloudUpdate {
		return d.IsThawed(Finish)
	}
	return !w.IgnoresThaw && d.IsThawed(r.Action)
}

// Blocking returns the resource's waits that no thaw has ended.
func (d *Decision) Blocking(r *Resource) []Wait {
	if len(d.Thawed) == 0 {
		return d.Waits
	}
	return slices.DeleteFunc(slices.Clone(d.Waits), func(w Wait) bool { return d.lifts(r, w) })
}

// conclude fills in all that follows from a resource's waits.
func (p *secondPass) conclude(r *Resource, d *Decision) {
	d.Outcome, d.KeptFields = outcomeOf(r, d)
	d.Standing = graph.Standing{Due: true}
	if r.Node != nil {
		d.Standing = p.standings[r.Node.ID()]
	}
	d.Outdated = p.isOutdated(r, d)
	d.Token = p.tokenFor(r, d)
	d.Notice = noticeOf(r, d)
	d.Obstacle, d.Deadline = p.withTimeout(r, d, p.obstacleOf(r, d))
	// The token must go on working while a deletion waits for Usages. It needn't be spent, since it ends with the object.
	if d.Outcome.deletes() {
		d.Spent = nil
	}
}
