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

// snapshot puts all that is known into plain values. The members come first, then the
// XR's connection details, and then the resources that causes name and that aren't there.
func (q *inquiry) snapshot() *plan.Snapshot {
	s := &plan.Snapshot{Now: q.Now, Order: q.graph, Resources: make([]plan.Resource, len(q.members), len(q.members)+1)}
	s.Step = plan.Step{
		UsesWaves: q.usesWaves, Ordered: q.revision != "", OutOfTurn: q.OutOfTurn, Grace: q.Config.Grace, TTL: q.Config.TTL,
		Unanswered: q.unanswered, MayPrintMore: q.unasked, IsFirst: !q.Earlier.Any(),
		HasNeighbours: q.usesWaves && (q.Earlier.UsesWaves() || q.hasLaterStep()),
	}
	// Times cost something to read, and only a delay or a timeout goes by a resource's.
	needsTimes := q.any(func(m *member) bool { return m.role == plan.Gate || q.timeoutOf(m) > 0 })
	for m := range q.all {
		q.describe(&s.Resources[m.ID()], m, needsTimes)
	}
	q.addMistakes(s)
	q.addRemovals(s)
	s.Resources = append(s.Resources, plan.Resource{Name: detailsName, Role: plan.Details, Action: plan.Update, Changes: q.details.fields})
	s.Resources = q.appendAbsent(s.Resources)
	s.XR = q.describeXR(q.anyUnsettled || slices.ContainsFunc(s.Resources, mayWait))
	return s
}

// mayWait is false of a resource that gives no rule any cause.
func mayWait(r plan.Resource) bool {
	isUnfinished := r.Live != nil && (r.Live.Unfinished != "" || r.Role == plan.Dropped && (r.Live.Protected || r.Live.RunningJob))
	return len(r.Causes)+len(r.Changes) > 0 || r.HasUpdate || r.Mistake != nil || r.Retyped != "" || r.Earlier != nil && r.Earlier.Outcome != plan.Emitted || isUnfinished
}

func (q *inquiry) describe(r *plan.Resource, m *member, needsTimes bool) {
	s, examined := q.state(m), &q.cases[m.ID()]
	*r = plan.Resource{
		Name: m.Name, Role: m.role, Node: &m.Node, Lack: s.lack, Follows: q.follows(m), Timeout: q.timeoutOf(m),
		Causes: examined.causes, Changes: examined.fields, Earlier: q.earlierOf(m), ReleaseGates: q.gates.before[m.ID()],
		HasUpdate: s.hasUpdate, SpecMayBeNew: s.hasUpdate && !m.carries(q.revision),
		Removal: plan.Removal{Owner: m.owner, ProvesNothing: q.graph.HasGate() && q.provesNothing(m)},
	}
	if m.role == plan.Passing && len(r.Causes) > 0 {
		r.Role = plan.Received
	}
	if m.document != nil {
		r.Place, r.Volatile = m.document.Place, m.document.Provenance.Volatile()
	}
	if m.role == plan.Printed && !m.isLive() && m.document.Piece.Name.Volatile() {
		r.Name = q.steadyNameOf(m.document)
	}
	if m.role == plan.Gate {
		r.Gate = q.termsOf(m)
	}
	if m.isLive() {
		r.Live = q.liveOf(m, needsTimes)
	}
	r.Action = actionOf(r, s.replaces)
}

// steadyNameOf leaves out what comes from chance, or each reconcile would have another message and token.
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
	case replaces || r.Earlier != nil && r.Earlier.Outcome == plan.Replaced:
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
	case m.decided != nil:
		n = m.decided
		isDone := n.Passable || n.Ready && n.Complete && !n.Outdated
		return &plan.Earlier{
			Outcome: n.Outcome, Done: isDone, Outdated: n.Outdated, Obstacle: n.Obstacle, Notice: q.Earlier.Notice(m.Name),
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

func (q *inquiry) liveOf(m *member, needsTimes bool) *plan.Live {
	s := q.state(m)
	live := &plan.Live{
		Ready: s.ready, Troubled: s.troubled, Status: s.verdict.Reason, Failed: s.verdict.State == health.Failed,
		UID: m.live.Get("metadata", "uid").Str(), Protected: q.Protects && document.IsProtected(m.annotations),
		Unfinished: s.unfinished, ChangeBegan: s.timeline.Began,
		Mirrored: s.unfinished != "" && len(s.timeline.Mirrors) > 0, Updating: s.unfinished != "" && !s.timeline.Began.IsZero(),
		RunningJob: (m.role == plan.Dropped || s.replaces) && health.JobIsRunning(m.live),
	}
	if q.usesWaves && (s.troubled || !s.ready) {
		live.Unsynced = health.UnsyncedReason(m.live)
	}
	switch {
	case s.ready:
	case !m.NonBlocking && isKind(m.live, "", "PersistentVolumeClaim") && m.live.Get("spec", "volumeName").Str() == "":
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
	// The list grows, as a block that could print one may wait for another.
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

func (q *inquiry) describeXR(mayWait bool) plan.XR {
	xr := plan.XR{
		UID: q.xr.Get("metadata", "uid").Str(), CreatedAt: kube.CreatedAt(q.xr), Thaw: q.thaws(),
		Ready: kube.IsTrue(q.xrCondition("Ready")), Unresponsive: kube.IsFalse(q.xrCondition("Responsive")),
		Resumed: q.xrCondition("Synced").Get("reason").Str() == "ReconcilePaused",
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
	if mayWait && q.usesWaves {
		xr.LastProgress = q.lastProgress()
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
		if s := o.state(m); m.role != plan.Dropped && s.ready {
			last = latest(last, kube.CreatedAt(m.live), health.Since(m.live), s.timeline.Finished)
		} else if m.role != plan.Dropped {
			last = latest(last, kube.CreatedAt(m.live))
		}
	}
	for name, observed := range o.observed {
		if usage.Ours(name) {
			last = latest(last, kube.CreatedAt(object.Of(observed.GetResource())))
		}
	}
	return last
}
