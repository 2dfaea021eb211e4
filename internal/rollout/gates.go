package rollout

import (
	"cmp"
	"slices"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/relay"
)

// gates says how the order's gates stand. Its maps go by the members' IDs.
type gates struct {
	// releases has the present release of each gate that names one.
	releases map[int]*relay.Release
	// before lists, for each resource, the gates in front of it that name a release.
	before map[int][]int
	// staysOpen has the gates that stay open for a resource that is being replaced.
	staysOpen map[int]bool
	// idle has the gates whose release needn't wait, since it changes nothing.
	idle map[int]bool
	// anyUnknown says that some gate, or a block that may hold one, lacks a value.
	anyUnknown bool
}

func (o *observation) observeGates() (g gates) {
	g.anyUnknown = o.any(o.mayBeUnknownGate)
	if !o.graph.HasGate() {
		return g
	}
	g.releases, g.before, g.staysOpen, g.idle = map[int]*relay.Release{}, map[int][]int{}, map[int]bool{}, map[int]bool{}
	receipts := map[memo.GateReceipt]bool{}
	for m := range o.all {
		for i := range m.memo {
			for _, receipt := range m.memo[i].GateReceipts {
				receipts[receipt] = true
			}
		}
	}
	for gate := range o.all {
		if gate.role != plan.Gate {
			continue
		}
		release, isIdle := o.releaseOf(gate)
		g.idle[gate.ID()] = isIdle
		g.staysOpen[gate.ID()] = receipts[receiptOf(gate, release)]
		if release == nil {
			continue
		}
		release.GateStaysOpen = release.GateStaysOpen || g.staysOpen[gate.ID()]
		g.releases[gate.ID()] = release
		for _, m := range o.behind(gate) {
			g.before[m.ID()] = append(g.before[m.ID()], gate.ID())
		}
	}
	return g
}

func (o *observation) mayBeUnknownGate(m *member) bool {
	if m.role == plan.Gate {
		return o.state(m).lack != nil
	}
	return m.role == plan.Block
}

// behind returns the resources and blocks that come after a gate.
func (o *order) behind(gate *member) []*member {
	var found []*member
	for _, n := range o.graph.Behind(&gate.Node) {
		if m := o.at(n); m != nil && m.role != plan.Gate {
			found = append(found, m)
		}
	}
	return found
}

func receiptOf(gate *member, release *relay.Release) memo.GateReceipt {
	if release == nil {
		return memo.GateReceipt{Gate: memo.Key(gate.Name)}
	}
	return memo.GateReceipt{Gate: memo.Key(gate.Name), Release: release.Key}
}

// releaseOf says whether a gate's release has passed it, or returns nil if it has none. The
// resources behind the gate remember which release it last let through.
func (o *observation) releaseOf(gate *member) (_ *relay.Release, isIdle bool) {
	if gate.earlierDecision != nil {
		return gate.earlierDecision.Release, false
	}
	if gate.document.Gate == nil || gate.document.Gate.Release == "" {
		return nil, false
	}
	r, behind := &relay.Release{Key: memo.Key(gate.document.Gate.Release)}, o.behind(gate)
	for _, m := range behind {
		for i := range m.memo {
			seen := releaseAt(m.memo[i].Releases, gate)
			if seen.Live == r.Key && !o.doesNotProvePassage(m) {
				r.GateStaysOpen = true
			}
			isEarliest := r.Since.IsZero() || seen.Since.Before(r.Since)
			if seen.Next == r.Key && isEarliest {
				r.Since = seen.Since
			}
		}
	}
	// A release that changes nothing behind the gate needn't wait. If nothing is behind it so far, a later step may put something there.
	isIdle = len(behind) > 0 && !r.GateStaysOpen && !slices.ContainsFunc(behind, o.mayChange)
	r.GateStaysOpen = r.GateStaysOpen || isIdle
	if !r.GateStaysOpen && r.Since.IsZero() && slices.ContainsFunc(behind, (*member).isLive) {
		r.Since = o.Now.Truncate(time.Second)
	}
	return r, isIdle
}

// doesNotProvePassage reports whether a resource's being live doesn't show that the gates before it were passed.
// That is so for one that the template has dropped. One with no memo may be a later step's, which would
// show it, but no resource is created on that chance.
func (o *order) doesNotProvePassage(m *member) bool {
	if m.role != plan.Dropped {
		return false
	}
	hasOrder := m.annotations.Get(keys.SyncWave).Exists() || len(m.DependsOn) > 0
	switch {
	case !hasOrder:
		return true
	case m.owner == plan.LaterStep:
		return false
	default:
		return len(m.memo) > 0 || o.any((*member).isNew)
	}
}

// mayChange reports whether a member may be created, changed or deleted once it is due.
func (o *observation) mayChange(m *member) bool {
	switch s := o.state(m); {
	case !m.isLive() || s.lack != nil || !m.InWave():
		return true
	case m.document == nil:
		isOutdatedEarlier := m.earlierDecision != nil && m.earlierDecision.Outdated
		return s.hasUpdate || s.unfinished != "" || isOutdatedEarlier
	case s.timeline.Digest == "":
		return applied.WouldChange(m.live, m.document.Object)
	default:
		return s.hasUpdate || m.document.Provenance.Volatile() || o.origins.readsStaleStatus(m.document.Provenance)
	}
}

func releaseAt(releases []memo.Release, gate *member) memo.Release {
	key := memo.Key(gate.Name)
	if i := slices.IndexFunc(releases, func(r memo.Release) bool { return r.Gate == key }); i >= 0 {
		return releases[i]
	}
	return memo.Release{Gate: key}
}

// termsOf returns what a gate asks for. An earlier step's is only open or shut.
func (o *observation) termsOf(gate *member) *plan.GateTerms {
	terms := &plan.GateTerms{}
	terms.StaysOpen = o.gates.staysOpen[gate.ID()]
	if release := o.gates.releases[gate.ID()]; release != nil {
		terms.PerRelease, terms.StaysOpen, terms.ReleasedAt = true, release.GateStaysOpen, release.Since
	}
	if gate.earlierDecision != nil || gate.document.Gate == nil {
		terms.Closed = gate.earlierDecision == nil || !gate.earlierDecision.Ready
		return terms
	}
	spec, key := gate.document.Gate, keys.ApprovePrefix+gate.Name
	isSetShut := spec.Open != nil && !*spec.Open
	terms.Closed = o.state(gate).lack != nil || isSetShut
	terms.Delay, terms.Message = spec.Delay, o.Set.Scrub(spec.Message)
	if spec.Approval {
		approval := cmp.Or(spec.Release, "true")
		terms.Approval, terms.Unapproved = key+"="+approval, kube.Annotations(o.xr).Get(key).Str() != approval
		terms.ApprovedAt = o.lastWriteOf(key)
	}
	return terms
}

// lastWriteOf returns when the manager that set an annotation of the XR last wrote to the XR. No record is more exact.
func (c *call) lastWriteOf(annotation string) time.Time {
	for entry := range c.xr.Get("metadata", "managedFields").Items() {
		if entry.Get("fieldsV1", "f:metadata", "f:annotations", "f:"+annotation).Exists() {
			return kube.Time(entry.Get("time"))
		}
	}
	return time.Time{}
}
