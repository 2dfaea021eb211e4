package rollout

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
)

// takeSnapshot puts all that is known into plain values. The members come first, then the
// XR's connection details, and then the resources that causes name and that aren't there.
func (q *inquiry) takeSnapshot() *plan.Snapshot {
	s := &plan.Snapshot{Now: q.Now, Order: q.graph, Resources: make([]plan.Resource, len(q.members), len(q.members)+1)}
	s.Step = plan.Step{
		UsesWaves: q.usesWaves, Ordered: q.revision != "", OutOfTurn: q.OutOfTurn, Grace: q.Config.Grace, TTL: q.Config.TTL,
		Unanswered: q.unanswered, MayPrintMore: q.hasIncompleteLookup, IsFirst: !q.Earlier.Any(),
	}
	if q.usesWaves {
		s.Step.OtherStepsUseWaves = q.Earlier.UsesWaves() || q.hasLaterStep()
	}
	// A resource's times cost something to read, and only a gate's delay or a timeout needs them.
	needsTimes := q.any(func(m *member) bool { return m.role == plan.Gate || q.timeoutOf(m) > 0 })
	lives := make([]plan.Live, 0, len(q.observed))
	for m := range q.all {
		var live *plan.Live
		if m.isLive() {
			lives = append(lives, q.liveOf(m, needsTimes))
			live = &lives[len(lives)-1]
		}
		q.describe(&s.Resources[m.ID()], m, live)
	}
	q.addMistakes(s)
	q.addRemovals(s)
	s.Resources = append(s.Resources, plan.Resource{Name: detailsName, Role: plan.Details, Action: plan.Update, Changes: q.details.fields})
	s.Resources = q.appendAbsent(s.Resources)
	s.XR = q.describeXR()
	if q.usesWaves && q.mayAnyWait(s.Resources) {
		s.XR.LastProgress = q.lastProgress()
	}
	return s
}

// mayAnyWait is false only if the plan is sure to have no wait, which saves work.
func (q *inquiry) mayAnyWait(resources []plan.Resource) bool {
	if q.anyNotDone {
		return true
	}
	for i := range resources {
		if mayWait(&resources[i]) {
			return true
		}
	}
	return false
}

// mayWait is false of a resource that gives no rule any cause.
func mayWait(r *plan.Resource) bool {
	switch {
	case len(r.Causes)+len(r.Changes) > 0, r.HasUpdate, r.Mistake != nil, r.Retyped != "":
		return true
	case r.Earlier != nil && r.Earlier.Outcome != plan.Emitted:
		return true
	case r.Live == nil:
		return false
	case r.Live.Unfinished != "":
		return true
	case r.Role != plan.Dropped:
		return false
	}
	return r.Live.Protected || r.Live.RunningJob
}

func (q *inquiry) describe(r *plan.Resource, m *member, live *plan.Live) {
	s, examined := q.state(m), &q.examinations[m.ID()]
	*r = plan.Resource{
		Name: m.Name, Role: m.role, Node: &m.Node, Live: live, Lack: s.lack, FollowsOutages: q.followsOutages(m), Timeout: q.timeoutOf(m),
		Causes: examined.causes, Changes: examined.fields, Earlier: q.earlierOf(m), ReleaseGates: q.gates.before[m.ID()],
		HasUpdate: s.hasUpdate, SpecMayBeNew: s.hasUpdate && !m.hasRevision(q.revision),
		Removal: plan.Removal{Owner: m.owner, DoesNotProvePassage: q.graph.HasGate() && q.doesNotProvePassage(m)},
	}
	if m.role == plan.PassedThrough && len(r.Causes) > 0 {
		r.Role = plan.Received
	}
	if m.document != nil {
		r.Place, r.Volatile = m.document.Place, m.document.Provenance.Volatile()
	}
	if m.isNew() && m.document.Piece.Name.Volatile() {
		r.Name = q.steadyNameOf(m.document)
	}
	if m.role == plan.Gate {
		r.Gate = q.termsOf(m)
	}
	r.Action = actionOf(r, s.replaces)
}

// steadyNameOf leaves what comes from chance out of a resource's name, or each reconcile would have another message and token.
func (c *call) steadyNameOf(d *document.Document) string {
	steady, _ := yamlio.ParseEncoded(d.Piece.Steady(), c.Budget)
	name := kube.Annotations(steady.Object).Get(keys.ResourceName).Str()
	return strings.ReplaceAll(cmp.Or(name, stream.Placeholder), stream.Placeholder, "...")
}

func actionOf(r *plan.Resource, replaces bool) plan.Action {
	switch {
	case r.Role == plan.Dropped && r.Earlier == nil:
		return plan.Delete
	case r.Role != plan.Printed && r.Role != plan.Received:
		return plan.NoAction
	case r.Live == nil:
		return plan.Create
	case replaces, r.Earlier != nil && r.Earlier.Outcome == plan.Replaced:
		return plan.Replace
	default:
		return plan.Update
	}
}

// timeoutOf returns how long the member may be waited for, or 0. A gate is meant to wait, so it has a timeout only by its own annotation.
func (c *call) timeoutOf(m *member) time.Duration {
	switch {
	case m.document == nil || !c.usesWaves:
		return 0
	case m.document.Care.Timeout != nil:
		return *m.document.Care.Timeout
	case m.role == plan.Gate:
		return 0
	default:
		return c.Config.Timeout
	}
}

func (q *inquiry) earlierOf(m *member) *plan.Earlier {
	switch n := q.Earlier.Resources[m.Name]; {
	case m.earlierDecision != nil:
		n = m.earlierDecision
		return &plan.Earlier{
			Outcome: n.Outcome, Done: n.IsDone() || n.DoesNotBlock, Outdated: n.Outdated, Obstacle: n.Obstacle, Notice: q.Earlier.Notice(m.Name),
			Patched: n.Outcome == plan.Held && m.role == plan.Received && m.desired != nil,
		}
	case m.isKeptEarlier:
		return &plan.Earlier{Outcome: plan.Kept, Notice: q.Earlier.Notice(m.Name)}
	case n != nil && m.role == plan.Printed && m.desired != nil:
		return &plan.Earlier{Done: true, Outdated: n.Outdated, Notice: q.Earlier.Notice(m.Name)}
	default:
		return nil
	}
}

func (q *inquiry) liveOf(m *member, needsTimes bool) plan.Live {
	s := q.state(m)
	live := plan.Live{
		Ready: s.ready, Troubled: s.troubled, Status: s.verdict.Reason, Failed: s.verdict.State == health.Failed,
		UID: m.uid, Protected: q.Protects && m.isProtected,
		Unfinished: s.unfinished, ChangeBegan: s.timeline.Began,
		CloudLags: s.unfinished != "" && len(s.timeline.Mirrors) > 0, Updating: s.unfinished != "" && !s.timeline.Began.IsZero(),
	}
	if m.role == plan.Dropped || s.replaces {
		live.RunningJob = health.JobIsRunning(m.live)
	}
	if isHealthy := s.ready && !s.troubled; q.usesWaves && !isHealthy {
		live.Unsynced = health.UnsyncedReason(m.live)
	}
	switch {
	case s.ready:
	case !m.NonBlocking && m.ref.Is("", "PersistentVolumeClaim") && m.live.Get("spec", "volumeName").Str() == "":
		live.Trap = &message.UnboundClaim
	case s.verdict.Unknowable:
		live.Trap = &message.UnknownReadiness
	}
	if needsTimes {
		live.Finished = latest(health.Since(m.live), s.timeline.Finished, m.memo.Finished())
		if ready := kube.Condition(m.live.Get("status"), "Ready"); ready.Exists() && !kube.IsTrue(ready) {
			live.UnreadySince = kube.Time(ready.Get("lastTransitionTime"))
		}
	}
	return live
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }

// appendAbsent appends each resource that a cause or a loss names and that isn't there, with why it may not be printed.
func (q *inquiry) appendAbsent(resources []plan.Resource) []plan.Resource {
	added := map[string]bool{"": true}
	add := func(name string) {
		if !added[name] && q.named(name) == nil {
			added[name] = true
			absent := plan.Resource{Name: name, Role: plan.Absent, Causes: q.whyUnprinted(nil, "", name).causes}
			absent.Expected = q.Earlier.MayPrint(name)
			resources = append(resources, absent)
		}
	}
	for _, loss := range q.lost {
		add(loss.Address.Resource())
	}
	// The list grows, since the guard of an absent resource may wait for another.
	for i := 0; i < len(resources); i++ { //nolint:intrange // A range would miss what is added.
		for _, c := range resources[i].Causes {
			add(c.Resource)
		}
		for _, field := range resources[i].Changes {
			for _, c := range field.Causes {
				add(c.Resource)
			}
		}
	}
	return resources
}

func (q *inquiry) describeXR() plan.XR {
	xr := plan.XR{
		UID: q.xr.Get("metadata", "uid").Str(), CreatedAt: kube.CreatedAt(q.xr), Thaw: q.thaws(),
		Ready: kube.IsTrue(q.xrCondition("Ready")), Unresponsive: kube.IsFalse(q.xrCondition("Responsive")),
		Settling: kube.HasNewSpec(q.xr) || kube.IsFalse(q.xrCondition("Ready")),
		Resumed:  q.xrCondition("Synced").Get("reason").Str() == "ReconcilePaused",
	}
	if shown := q.xrCondition(q.step.Condition()); shown.Exists() {
		xr.Shown = &plan.Condition{
			Reason: plan.ReasonNamed(shown.Get("reason").Str()), Message: shown.Get("message").Str(), Since: kube.Time(shown.Get("lastTransitionTime")),
		}
	}
	for m := range q.all {
		for i := range m.memo {
			for _, spent := range m.memo[i].Spent {
				if xr.Spent == nil {
					xr.Spent = map[string]int{}
				}
				xr.Spent[spent.Key] = max(xr.Spent[spent.Key], spent.Count)
			}
		}
	}
	return xr
}

func (c *call) thaws() []string {
	if !c.Protects {
		return nil
	}
	return document.ParseNames(kube.Annotations(c.xr).Get(keys.Thaw).Str())
}

func (c *call) isNamedInThaw(name string) bool {
	return slices.ContainsFunc(c.thaws(), func(entry string) bool { return strings.HasPrefix(entry, name+"@") })
}

// lastProgress returns when a resource was last created or turned ready.
func (o *observation) lastProgress() time.Time {
	last := kube.CreatedAt(o.xr)
	for m := range o.all {
		if m.role == plan.Dropped {
			continue
		}
		last = latest(last, kube.CreatedAt(m.live))
		if s := o.state(m); s.ready {
			last = latest(last, health.Since(m.live), s.timeline.Finished)
		}
	}
	for name, observed := range o.observed {
		if usage.Ours(name) {
			last = latest(last, kube.CreatedAt(object.Of(observed.GetResource())))
		}
	}
	return last
}
