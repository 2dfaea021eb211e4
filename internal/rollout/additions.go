package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// A template may add a field or a resource while a source is unready, such as an alert. Whatever
// reads that addition, live or in the desired state, must not take it for an edit. So a value that
// no memo has found, in a resource whose document has a flipped test, counts as made from that test.

// flipsByResource has the tests that have flipped on a source in trouble, by the resource whose document has them.
type flipsByResource map[string][]evidence.Test

// findFlips goes through this step's documents, and takes what earlier steps say of theirs.
func (q *inquiry) findFlips() flipsByResource {
	var all flipsByResource
	add := func(name string, tests ...evidence.Test) {
		if all == nil {
			all = flipsByResource{}
		}
		all[name] = append(all[name], tests...)
	}
	for _, o := range q.Earlier.Origins {
		if name := resourceAt(o.Address); name != "" && len(o.Evidence.Tests) > 0 {
			add(name, o.Evidence.Tests...)
		}
	}
	if len(q.findings) == 0 {
		return all // Only what a memo has can have flipped.
	}
	for m := range q.all {
		if m.role != plan.Printed || len(m.document.Provenance.Evidence().Tests) == 0 || q.followsOutages(m) {
			continue
		}
		for _, flip := range q.sources.Flips(q.origins.Gather(m.document.Provenance), q.findings, q.isOnTroubled) {
			// A resource's own values are those of the source, and no additions.
			if flip.Subject.Resource() != m.Name {
				add(m.Name, flip.Test)
			}
		}
	}
	return all
}

// origins returns the flips as later steps are told of them.
func (all flipsByResource) origins() (origins []evidence.Origin) {
	for name, tests := range all {
		origins = append(origins, evidence.Origin{Address: desiredResources.Child(name), Evidence: &evidence.Evidence{Tests: tests}})
	}
	return origins
}

func (q *inquiry) isAddition(a request.Address) bool {
	hasFlips := len(q.flips[resourceAt(a)]) > 0
	if name := a.Under(desiredResources); hasFlips && name != "" { // This step's own flips add nothing to what it is given.
		hasFlips = slices.ContainsFunc(q.Earlier.Origins, func(o evidence.Origin) bool { return resourceAt(o.Address) == name && len(o.Evidence.Tests) > 0 })
	}
	return hasFlips && q.finder.Find(a).Found > 0 && !q.findings.HasFound(a)
}

// additionCauses returns the flips behind the additions that the evidence reads. A map that is
// used whole is none: a copy or a checksum of a resource is meant to follow it.
func (q *inquiry) additionCauses(e *evidence.Evidence) (causes []plan.Cause) {
	if len(q.flips) == 0 {
		return nil
	}
	for _, r := range e.Reads {
		if !q.isAddition(r.Address) {
			continue
		}
		for _, t := range q.flips[resourceAt(r.Address)] {
			c := q.flipCause(evidence.Flip{Test: t}, q.findings)
			c.Unready = c.Resource == "" // Only the step that tests a lookup knows how that was.
			causes = append(causes, c)
		}
	}
	return causes
}

// withoutTestsOn leaves out what a resource asks about itself. That is no addition, though no memo
// has it: a guard asks "or I exist" only once its source is in trouble.
func withoutTestsOn(name string, e *evidence.Evidence) *evidence.Evidence {
	isOnItself := func(r evidence.Read) bool { return r.Tested && r.Address.Resource() == name }
	return &evidence.Evidence{Reads: slices.DeleteFunc(slices.Clone(e.Reads), isOnItself)}
}

// withoutAdditions leaves out what would end the waits for an addition, were it remembered.
// Nothing waits for a test on a resource that was dropped on purpose, though an earlier step tells of its flip.
func (l *learner) withoutAdditions(f memo.Findings) memo.Findings {
	mayFlipBack := func(t evidence.Test) bool { return !l.isDroppedOnPurpose(t.Subject.Resource()) }
	isAwaited := func(found memo.Found) bool {
		return l.isAddition(found.Address) && slices.ContainsFunc(l.flips[resourceAt(found.Address)], mayFlipBack)
	}
	if len(l.flips) > 0 {
		f.Found = slices.DeleteFunc(slices.Clone(f.Found), isAwaited)
	}
	return f
}

// unrememberedDropped returns the dropped resources that a block reads, and that some findings have never found.
func (q *inquiry) unrememberedDropped(block *evidence.Evidence, before evidence.Before) (causes []plan.Cause) {
	for _, name := range block.Resources() {
		m := q.named(name)
		if m == nil || m.role != plan.Dropped {
			continue
		}
		// A later step's would look about to be deleted for ever, so it counts only right after an edit.
		isOwn := m.owner == plan.ThisStep && (m.record != nil || q.Set.Printable.Spells(name))
		mayGo := isOwn || kube.HasNewSpec(q.xr)
		if mayGo && !before.HasFound(request.ComposedRoot.Child(name)) {
			causes = append(causes, q.resourceCause(plan.Leaving, name, before))
		}
	}
	return causes
}
