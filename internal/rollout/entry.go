package rollout

import (
	"cmp"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/relay"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// entry returns what the step tells later ones. They don't know its secrets, so each text is scrubbed of those.
func (o *outcome) entry() *relay.Entry {
	// A later step's resources look dropped to this one, unless the rollout hasn't come to them.
	isRollingOut := o.usesWaves && !o.wasComplete()
	mayHaveLaterStep := o.hasDropped() || o.hasLaterStep() || isRollingOut
	e := &relay.Entry{Waiting: o.decisions.Unready, Given: o.origins.overwritten(), Origins: o.passedOn(mayHaveLaterStep)}
	if mayHaveLaterStep {
		e.Expected, e.Unprinted = o.expected(), o.unprinted()
	}
	for _, doubt := range o.doubts {
		doubt.Cause.Source, doubt.Cause.Key = o.Set.Scrub(doubt.Cause.Source), memo.Key(doubt.Cause.Key)
		e.Doubts = append(e.Doubts, doubt)
	}
	if o.usesWaves {
		e.Done, e.Secret = make([]string, 0, len(o.members)), slices.Clip(o.Earlier.Secret)
	}
	for m := range o.all {
		r, d := o.resource(m), o.decision(m)
		isInOrder := o.usesWaves && m.InWave()
		switch {
		case r.Owner == plan.LaterStep && r.Earlier == nil && d.Outcome == plan.Kept:
			e.KeptForLaterStep = append(e.KeptForLaterStep, m.Name)
			continue
		case isInOrder && m.role != plan.Gate && d.Done && d.Outcome == plan.Emitted:
			e.Done = append(e.Done, m.Name)
		case isInOrder:
			e.Nodes = append(e.Nodes, o.nodeOf(m))
		case d.Outcome == plan.Kept && r.Role != plan.PassedThrough:
			e.Kept = append(e.Kept, m.Name)
		case d.Outcome == plan.Held && r.Role != plan.PassedThrough:
			e.Held = append(e.Held, m.Name)
		}
		if n := d.Notice; n != nil && o.usesWaves {
			scrubbed := *n
			scrubbed.Subject, scrubbed.Why, scrubbed.Advice = o.Set.Scrub(n.Subject), o.Set.Scrub(n.Why), o.Set.Scrub(n.Advice)
			e.Notices = append(e.Notices, relay.Notice{Name: m.Name, Notice: scrubbed})
		}
		if o.Set.Scrub(m.Name) != m.Name {
			e.Secret = append(e.Secret, m.Name)
		}
	}
	return e
}

func (o *outcome) wasComplete() bool {
	return o.snapshot.XR.Shown != nil && o.snapshot.XR.Shown.Reason == plan.Complete
}

func (o *outcome) nodeOf(m *member) *relay.Node {
	s, d := o.state(m), o.decision(m)
	n := &relay.Node{
		Name: m.Name, Kind: m.Kind, Outcome: d.Outcome, Release: o.gates.releases[m.ID()],
		Order: document.Order{Wave: m.Wave, Last: m.Last, NonBlocking: m.NonBlocking, DependsOn: m.dependencies()},
		Ready: s.ready, Complete: s.lack == nil, Outdated: d.Outdated,
		Obstacle: plan.Obstacle{Reason: d.Obstacle.Reason, Detail: o.Set.Scrub(d.Obstacle.Detail)},
	}
	if s.lack != nil {
		n.Lacks = s.lack.From
	}
	if m.role == plan.Gate {
		n.Ready = d.Done
	}
	n.DoesNotBlock = d.Done && !n.IsDone()
	return n
}

// passedOn returns the origins of what the step passes on, with those of the resources that are made from secrets.
func (o *outcome) passedOn(mayHaveLaterStep bool) []evidence.Origin {
	origins := o.origins.passedOn(mayHaveLaterStep)
	if mayHaveLaterStep {
		origins = slices.Concat(origins, o.flips.origins())
	}
	none := &evidence.Evidence{}
	for m := range o.all {
		if m.role != plan.Printed || o.decision(m).Outcome == plan.Held || !m.document.Provenance.Secret() {
			continue
		}
		for key := range m.document.Object.Fields() {
			if key != "apiVersion" && key != "kind" && key != "metadata" {
				at := request.DesiredRoot.Child("resources", m.Name, "resource", key)
				origins = append(origins, evidence.Origin{Address: at, Secret: true, Evidence: none})
			}
		}
	}
	// The order of a map must not show in the response.
	slices.SortStableFunc(origins, func(a, b evidence.Origin) int { return cmp.Compare(a.Address, b.Address) })
	return origins
}
