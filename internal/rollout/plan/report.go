package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// report adds what the XR shows of the decisions: its condition, its readiness, Warnings and the TTL.
func report(p secondPass) Decisions {
	all := Decisions{Resources: p.decisions, WavesDone: p.Order.WavesDone(p.standings)}
	condition := Condition{Reason: Complete}
	// isBrief says that nothing waits for longer than this reconcile.
	isBrief := true
	for r, d := range p.reported {
		for _, w := range d.Blocking(r) {
			condition.Reason = max(condition.Reason, w.Reason)
			isBrief = isBrief && w.Rule.lastsOneReconcile()
		}
		if d.Notice != nil {
			condition.Reason = max(condition.Reason, d.Notice.Reason)
			condition.Places = appendPlace(condition.Places, r.Place)
		}
		if p.isUnfinished(r, d) {
			condition.Reason = max(condition.Reason, Waiting, d.Obstacle.Reason)
			isBrief = false
		}
		condition.Places = append(condition.Places, d.Obstacle.Places...)
		all.Unready = all.Unready || p.makesUnready(r, d)
	}
	all.Warnings = p.warnings()
	condition.Message = p.message(condition.Reason, all.Unready)
	all.TTL = p.ttl(condition)
	// A step without waves does as function-go-templating does until it has kept or held something.
	if p.Step.UsesWaves || p.XR.Shown != nil || !isBrief {
		all.Condition = &condition
	}
	return all
}

// reported yields the resources that the step's condition covers. With waves, those include earlier steps'.
func (p *secondPass) reported(yield func(*Resource, *Decision) bool) {
	for i := range p.Resources {
		r := &p.Resources[i]
		if p.covers(r) && !yield(r, &p.decisions[i]) {
			return
		}
	}
}

func (p *secondPass) covers(r *Resource) bool {
	switch {
	case r.Role == Dropped && r.Earlier != nil: // A step without waves tells later ones of no waits.
		return p.Step.UsesWaves && r.Earlier.Notice != nil
	case r.Role == PassedThrough:
		return p.Step.UsesWaves
	default:
		return r.Owner != LaterStep
	}
}

func appendPlace(places []message.Place, place message.Place) []message.Place {
	if place == (message.Place{}) {
		return places
	}
	return append(places, place)
}

// isUnfinished reports whether the rollout waits for a node of the order.
func (p *secondPass) isUnfinished(r *Resource, d *Decision) bool {
	if r.Node == nil || !r.Node.InWave() {
		return false
	}
	if r.Lack != nil {
		return true
	}
	return p.Step.UsesWaves && !d.Done
}

// makesUnready reports whether the XR isn't ready because of a resource. What is only
// kept for a lost value runs as it did, so the XR stays Ready.
func (p *secondPass) makesUnready(r *Resource, d *Decision) bool {
	waits := d.Blocking(r)
	switch {
	case r.Role == Gate || r.Role == Block:
		return !d.Done
	case d.Outcome == Held:
		isEarlierSubstitute := r.Earlier != nil && r.Earlier.Done
		return !isSubstitute(waits) && !isEarlierSubstitute
	case !p.Step.UsesWaves:
		return false
	case d.Outcome == Replaced, d.Outcome == Kept && !d.Due:
		return true
	}
	return slices.ContainsFunc(waits, func(w Wait) bool { return w.Reason == Protected || p.isForUnreadyResource(w) })
}

func (p *secondPass) isForUnreadyResource(w Wait) bool {
	source := p.named(w.On)
	return w.Rule != CloudUpdate && source != nil && source.Live != nil && !source.Live.Ready
}

// noticeOf describes a resource's gravest wait. It is nil if no wait has a Why, as when it only waits for its turn.
func noticeOf(r *Resource, d *Decision) *Notice {
	var gravest *Wait
	var fields []string
	waits := d.Blocking(r)
	for i, w := range waits {
		isGraver := gravest == nil || w.Reason > gravest.Reason
		if w.Why != "" && isGraver {
			gravest = &waits[i]
		}
		for _, field := range w.Fields {
			fields = append(fields, r.Changes[field].Path)
		}
	}
	if gravest == nil && r.Earlier != nil {
		return r.Earlier.Notice
	}
	if gravest == nil {
		return nil
	}
	n := &Notice{Subject: shortName(r), Verb: verbs[r.Action], Why: gravest.Why, Advice: gravest.Advice, Token: d.Token}
	n.Reason, n.Rule = gravest.Reason, gravest.Rule
	whys := []string{n.Why}
	for _, w := range waits {
		n.Advice = cmp.Or(n.Advice, w.Advice)
		if w.Rule == gravest.Rule && !slices.Contains(whys, w.Why) && len(whys) < mostFieldsListed {
			whys = append(whys, w.Why)
		}
	}
	n.Why = strings.Join(whys, ", and ")
	if len(fields) == 0 || r.Action != Update {
		return n
	}
	n.Subject = listFields(fields) + " of " + n.Subject
	if others := otherChanges(r, fields); d.Outcome == Kept && len(others) > 0 {
		n.Advice = strings.TrimSpace("All of it is kept, so " + listFields(others) + " must wait too. " + n.Advice)
	}
	return n
}

func listFields(paths []string) string {
	slices.Sort(paths)
	return message.Shorten(message.List(slices.Compact(paths), mostFieldsListed), longestDetail)
}

// otherChanges leaves out removals, which may be of what a later step adds.
func otherChanges(r *Resource, blocked []string) (paths []string) {
	for _, change := range r.Changes {
		if !change.Removes && !slices.Contains(blocked, change.Path) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

var verbs = map[Action]string{Create: "be created", Update: "change", Replace: "be deleted and created again", Delete: "be deleted"}
