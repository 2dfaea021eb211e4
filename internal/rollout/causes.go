package rollout

import (
	"cmp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// These turn what the evidence shows into the plan's plain causes.

// causeAt returns a cause that is in the source, and at the part, that an address names.
func causeAt(kind plan.CauseKind, a request.Address) plan.Cause {
	part, source := a.Split()
	return plan.Cause{Kind: kind, Resource: resourceAt(a), Part: part, Source: source, Key: string(a)}
}

const desiredResources = request.DesiredRoot + "/resources"

// resourceAt names the composed resource, live or desired, that an address is in.
func resourceAt(a request.Address) string { return cmp.Or(a.Resource(), a.Under(desiredResources)) }

// resourceCause returns a cause that is a whole composed resource.
func (q *inquiry) resourceCause(kind plan.CauseKind, name string, before evidence.Before) plan.Cause {
	c := causeAt(kind, request.ComposedRoot.Child(name))
	c.Foreign = q.isOthers(name, before)
	return c
}

// isOthers reports whether a resource is a later step's, or another function's. One that the findings
// don't know of is this step's only if it has a memo, or if its text or an earlier step's could print it.
func (q *inquiry) isOthers(name string, before evidence.Before) bool {
	m := q.named(name)
	switch {
	case before.IsForeign(name), m != nil && m.owner == plan.LaterStep:
		return true
	case before.KnowsOf(request.ComposedRoot.Child(name)), m != nil && len(m.memo) > 0:
		return false
	default:
		return !q.Set.Printable.Has("", name) && !q.Earlier.Spells(name)
	}
}

// lossCauses returns a cause for each of the losses that the evidence turns on.
func (q *inquiry) lossCauses(e *evidence.Evidence, losses []evidence.Loss, scope evidence.Scope) []plan.Cause {
	var causes []plan.Cause
	for _, loss := range losses {
		read, does := q.sources.TurnsOn(e, loss, scope)
		if !does {
			continue
		}
		c := causeAt(plan.Lost, read)
		c.Key, c.Foreign = loss.Key(), loss.Foreign
		c.Unready = loss.Address.Lookup() != "" && q.sources.IsTroubled(loss.Address.Lookup(), q.findings)
		isInLookedUpObject := loss.Gone.Lookup() != "" && loss.Gone != loss.Gone.Lookup()
		c.Settable = request.EnvironmentRoot.Holds(loss.Address) || isInLookedUpObject
		c.LooksRemoved = q.mayHaveGrace[loss.Address] && q.sources.LooksRemoved(loss)
		c.MissingSince = q.graces[graceKey(c.Key)]
		if loss.Unnamed && read == loss.Address {
			inMap, _ := read.Parent().Split()
			c.Part = strings.TrimSuffix("a key of "+inMap, " of ")
		}
		if loss.Shrunk {
			c.Kind = plan.Shrunk
		}
		causes = append(causes, c)
	}
	return causes
}

// goneCauses returns the resources that are gone from a loop which the evidence has, and that its whole document no longer reads by name.
func (q *inquiry) goneCauses(e, whole *evidence.Evidence, losses []evidence.Loss) []plan.Cause {
	gone := lossesWhere(losses, func(loss evidence.Loss) bool {
		isInside := func(r evidence.Read) bool { return loss.Gone.Holds(r.Address) }
		isResource := loss.Gone.Parent() == request.ComposedRoot || loss.Gone.Parent() == desiredResources
		return isResource && !whole.HasRead(isInside)
	})
	return q.lossCauses(e, gone, evidence.Merged)
}

// graceKey is what a memo keeps the grace of a cause under.
func graceKey(causeKey string) string { return memo.Key(causeKey) }

func (q *inquiry) flipCause(flip evidence.Flip, before evidence.Before) plan.Cause {
	c := causeAt(plan.Flipped, flip.Subject)
	if c.Resource != "" {
		c = q.resourceCause(plan.Flipped, c.Resource, before)
	}
	c.Key, c.OnStatus = c.Key+" "+flip.Key, flip.OnStatus
	if flip.Subject == request.XRConditions {
		c.Source, c.OnXR = "the XR", true
	}
	c.Unready = c.Resource == "" && q.sources.IsTroubled(flip.Subject, before)
	return c
}

// staleCauses returns the fields of the XR's status that the evidence reads, and that this response changes.
// A step without waves holds nothing at first, so for it only a field that a memo has found counts.
func (q *inquiry) staleCauses(m *member, e *evidence.Evidence) []plan.Cause {
	if !q.usesWaves && m != nil && q.followsOutages(m) {
		return nil
	}
	var causes []plan.Cause
	isDeletion := m == nil || m.document == nil
	for _, a := range q.origins.staleStatus(e, m == nil || m.isLive()) {
		readsKnownField := func(r evidence.Read) bool { return r.Address.Overlaps(a) && q.findings.IsInWritten(r.Address) }
		if q.usesWaves || isDeletion || q.findings.IsWritten(a) || e.HasRead(readsKnownField) {
			causes = append(causes, causeAt(plan.StaleStatus, a))
		}
	}
	for _, a := range q.vanishingStatus(e) {
		c := causeAt(plan.StaleStatus, a)
		c.MayStay = true
		causes = append(causes, c)
	}
	return causes
}

func lossesWhere(losses []evidence.Loss, fits func(evidence.Loss) bool) []evidence.Loss {
	var chosen []evidence.Loss
	for _, loss := range losses {
		if fits(loss) {
			chosen = append(chosen, loss)
		}
	}
	return chosen
}

func hasShrunk(loss evidence.Loss) bool { return loss.Shrunk }

func isMissing(loss evidence.Loss) bool { return !loss.Shrunk }

// isOnTroubled reports whether a test is on a resource that isn't done, or on a lookup that has turned unready.
func (q *inquiry) isOnTroubled(t evidence.Test) bool {
	return q.sources.IsTroubled(t.Subject, q.findings)
}

func everyTest(evidence.Test) bool { return true }

// distinct keeps the first of the causes that share a kind and a key.
func distinct(causes []plan.Cause) []plan.Cause {
	type identity struct {
		kind plan.CauseKind
		key  string
	}
	if len(causes) < 2 {
		return causes
	}
	seen := map[identity]bool{}
	return slices.DeleteFunc(causes, func(c plan.Cause) bool {
		isRepeat := seen[identity{c.Kind, c.Key}]
		seen[identity{c.Kind, c.Key}] = true
		return isRepeat
	})
}
