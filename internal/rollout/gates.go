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
	// releases has each gate that shuts for each release, and before those in front of each resource.
	releases map[int]*relay.Release
	before   map[int][]int
	// passed are the gates that stay passed for a resource that is being replaced.
	passed map[int]bool
	// anyUnknown says that some gate, or a block that may hold one, lacks a value.
	anyUnknown bool
}

func (o *observation) observeGates() (g gates) {
	g.anyUnknown = o.any(func(m *member) bool { return m.role == plan.Block || m.role == plan.Gate && o.state(m).lack != nil })
	if !o.graph.HasGate() {
		return g
	}
	g.releases, g.before, g.passed = map[int]*relay.Release{}, map[int][]int{}, map[int]bool{}
	passes := map[memo.Pass]bool{}
	for m := range o.all {
		for i := range m.memo {
			for _, pass := range m.memo[i].Passes {
				passes[pass] = true
			}
		}
	}
	for gate := range o.all {
		if gate.role != plan.Gate {
			continue
		}
		release := o.releaseOf(gate)
		g.passed[gate.ID()] = passes[passOf(gate, release)]
		if release == nil {
			continue
		}
		release.Passed = release.Passed || g.passed[gate.ID()]
		g.releases[gate.ID()] = release
		for _, m := range o.behind(gate) {
			g.before[m.ID()] = append(g.before[m.ID()], gate.ID())
		}
	}
	return g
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

func passOf(gate *member, release *relay.Release) memo.Pass {
	if release == nil {
		return memo.Pass{Gate: memo.Key(gate.Name)}
	}
	return memo.Pass{Gate: memo.Key(gate.Name), Release: release.Key}
}

// releaseOf says whether a gate's release has passed it, or returns nil if it has none. The
// resources behind the gate remember which release it last let through.
func (o *observation) releaseOf(gate *member) *relay.Release {
	if gate.decided != nil {
		return gate.decided.Release
	}
	if gate.document.Gate == nil || gate.document.Gate.Release == "" {
		return nil
	}
	r, behind := &relay.Release{Key: memo.Key(gate.document.Gate.Release)}, o.behind(gate)
	for _, m := range behind {
		for i := range m.memo {
			seen := releaseAt(m.memo[i].Releases, gate)
			r.Passed = r.Passed || seen.Live == r.Key && !o.provesNothing(m)
			if seen.Next == r.Key && (r.Since.IsZero() || seen.Since.Before(r.Since)) {
				r.Since = seen.Since
			}
		}
	}
	// With nothing behind it so far, a later step may have something.
	r.Passed = r.Passed || len(behind) > 0 && !slices.ContainsFunc(behind, o.mayChange)
	if !r.Passed && r.Since.IsZero() && slices.ContainsFunc(behind, (*member).isLive) {
		r.Since = o.Now.Truncate(time.Second)
	}
	return r
}

// provesNothing reports whether a resource's being live doesn't show that a gate was passed. That is so for one that the
// template has dropped. One with no memo may be a later step's, but nothing is created on that chance.
func (o *order) provesNothing(m *member) bool {
	if m.role != plan.Dropped {
		return false
	}
	hasOrder := m.annotations.Get(keys.SyncWave).Exists() || len(m.DependsOn) > 0
	isNew := func(other *member) bool { return other.role == plan.Printed && !other.isLive() }
	return !hasOrder || m.owner != plan.LaterStep && (len(m.memo) > 0 || o.any(isNew))
}

// mayChange reports whether a member may be created, changed or deleted once it is due.
func (o *observation) mayChange(m *member) bool {
	switch s := o.state(m); {
	case !m.isLive() || s.lack != nil || !m.Member():
		return true
	case m.document == nil:
		return s.hasUpdate || s.unfinished != "" || m.decided != nil && m.decided.Outdated
	case s.timeline.Digest == "":
		return applied.WouldChange(m.live, m.document.Object)
	default:
		return s.hasUpdate || m.document.Provenance.Volatile() || len(o.origins.stale(o.origins.Gather(m.document.Provenance), true)) > 0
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
	terms.Passed = o.gates.passed[gate.ID()]
	if release := o.gates.releases[gate.ID()]; release != nil {
		terms.PerRelease, terms.Passed, terms.ReleasedAt = true, release.Passed, release.Since
	}
	if gate.decided != nil || gate.document.Gate == nil {
		terms.Closed = gate.decided == nil || !gate.decided.Ready
		return terms
	}
	spec, key := gate.document.Gate, keys.ApprovePrefix+gate.Name
	terms.Closed = o.state(gate).lack != nil || spec.Open != nil && !*spec.Open
	terms.Delay, terms.Message = spec.Delay, o.Set.Scrub(spec.Message)
	if spec.Approval {
		approval := cmp.Or(spec.Release, "true")
		terms.Approval, terms.Unapproved = key+"="+approval, kube.Annotations(o.xr).Get(key).Str() != approval
		terms.ApprovedAt = o.lastWriteOf(key)
	}
	return terms
}

// lastWriteOf returns when whoever set an annotation of the XR last wrote to that, which is all that the XR tells of the moment.
func (c *call) lastWriteOf(annotation string) time.Time {
	for entry := range c.xr.Get("metadata", "managedFields").Items() {
		if entry.Get("fieldsV1", "f:metadata", "f:annotations", "f:"+annotation).Exists() {
			return kube.Time(entry.Get("time"))
		}
	}
	return time.Time{}
}
