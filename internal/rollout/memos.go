package rollout

import (
	"slices"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
)

// memos writes our own annotations. An outage writes nothing to any resource, and one
// whose document hasn't changed is written only when its memo has something new to learn.
type memos struct {
	*outcome

	learner *learner
	hosting hosting
	printer memo.Printer
	// scratch holds the memo that is being made. Most have one record.
	scratch [1]memo.Record
}

func newMemos(o *outcome) *memos {
	ms := &memos{outcome: o}
	if o.Protects {
		ms.learner = newLearner(o)
		ms.hosting = ms.host()
	}
	return ms
}

// appendEdits appends the annotations of ours for a resource that is emitted or kept as obj.
func (ms *memos) appendEdits(edits []object.Edit, m *member, obj object.View) []object.Edit {
	isEmitted := ms.decision(m).Outcome == plan.Emitted
	if m.isLive() && reactsToAnnotations(m.ref) && !ms.isWrittenAnyway(m, obj) {
		return ms.appendLive(edits, m, keys.Memo, keys.Revision, keys.DependsOn)
	}
	if !isEmitted {
		return ms.appendMemo(edits, m, obj)
	}
	if s := ms.state(m); s.isOrdered && m.annotations.Get(keys.Revision).Exists() && !ms.takesUpdate(m, obj) {
		edits = ms.appendLive(edits, m, keys.Revision)
	} else if s.isOrdered {
		edits = append(edits, object.Edit{Key: keys.Revision, Text: ms.revision})
	}
	if ms.options.Infer {
		edits = ms.appendInferred(edits, m, obj)
	}
	return ms.appendMemo(edits, m, obj)
}

// appendLive repeats annotations as the live object has them. A depends-on is ours only under infer.
func (ms *memos) appendLive(edits []object.Edit, m *member, annotations ...string) []object.Edit {
	for _, key := range annotations {
		isOurs := key != keys.DependsOn || ms.options.Infer
		if text := m.annotations.Get(key).Str(); text != "" && isOurs {
			edits = append(edits, object.Edit{Key: key, Text: text})
		}
	}
	return edits
}

func (ms *memos) appendInferred(edits []object.Edit, m *member, obj object.View) []object.Edit {
	text := strings.Join(m.dependencies(), ", ")
	differs := m.isLive() && m.document != nil && text != m.annotations.Get(keys.DependsOn).Str()
	switch {
	case differs && ms.mayBeInOutage(m) && !ms.changesResource(m, obj):
		return ms.appendLive(edits, m, keys.DependsOn)
	case len(m.Inferred()) > 0:
		return append(edits, object.Edit{Key: keys.DependsOn, Text: text})
	default:
		return edits
	}
}

func (ms *memos) mayBeInOutage(m *member) bool {
	readsKept := slices.ContainsFunc(ms.origins.Gather(m.document.Provenance).Resources(), ms.Earlier.Keeps)
	return ms.learner.anyOutage || readsKept || ms.learner.isTouchedByOutage(m)
}

// isWrittenAnyway reports whether a resource changes in this reconcile, whatever our annotations say.
func (ms *memos) isWrittenAnyway(m *member, obj object.View) bool {
	return ms.decision(m).Outcome == plan.Emitted && ms.changesResource(m, obj)
}

// changesResource reports whether emitting obj would create or change the resource.
func (ms *memos) changesResource(m *member, obj object.View) bool {
	getsWholeUpdate := ms.state(m).hasUpdate && len(ms.decision(m).KeptFields) == 0
	return !m.isLive() || getsWholeUpdate || applied.WouldAddOrAlter(m.live, obj)
}

// takesUpdate reports whether an emitted resource is created, or gets a change that its digest or its revision shows.
func (ms *memos) takesUpdate(m *member, obj object.View) bool {
	mayTake := !m.isLive() || ms.state(m).hasUpdate
	return mayTake && ms.changesResource(m, obj)
}

// appendMemo appends the memo, unless the annotation is to stay as obj has it.
func (ms *memos) appendMemo(edits []object.Edit, m *member, obj object.View) []object.Edit {
	record, isNeeded := ms.recordOf(m, obj)
	next := ms.recordsOfOthers(m)
	if m.document == nil && m.role != plan.Dropped && !isNeeded && m.record == nil {
		return edits
	}
	own, _ := slices.BinarySearchFunc(next, record.Step, func(r memo.Record, step int) int { return r.Step - step })
	if isNeeded {
		next = slices.Insert(next, own, record)
	}
	var text string
	if isNeeded && m.isLive() {
		text = ms.textOf(m, obj, next, own)
	} else {
		text = ms.printer.Text(next)
	}
	if text != "" {
		return append(edits, object.Edit{Key: keys.Memo, Text: text})
	}
	// A document that is a copy of another object may have a memo to take out.
	if ms.decision(m).Outcome != plan.Kept && kube.Annotations(obj).Get(keys.Memo).Exists() {
		return append(edits, object.Edit{Key: keys.Memo, Remove: true})
	}
	return edits
}

// textOf returns the text of a live resource's next memo, in which this step's record is at own.
func (ms *memos) textOf(m *member, obj object.View, next memo.Memo, own int) string {
	live := m.annotations.Get(keys.Memo).Str()
	if live != "" && ms.printer.Text(next) == live {
		return live
	}
	next[own] = ms.learner.withoutOutage(m, next[own], func() bool { return ms.isWrittenAnyway(m, obj) })
	next[own] = wholeIfCoarse(next[own], m.record)
	// The live text may differ only in later steps' records, which they add again, or in its version.
	if len(m.memo) >= len(next) && ms.printer.Text(next) == ms.printer.Text(m.memo[:len(next)]) {
		return live
	}
	// Of Kubernetes' kinds, only a Deployment gets a new generation for an annotation.
	if m.ref.Is("apps", "Deployment") && !applied.WouldChange(m.live, obj) {
		next[own].Restamp = memo.Restamp{From: generationOf(m.liveForReadiness()), To: generationOf(m.live) + 1}
	}
	return ms.printer.Text(next)
}

// wholeIfCoarse lets a host keep all its old findings if it keeps its document's, and those are coarse.
// Beside them, the step's same findings might fit uncoarsened, and so be written.
func wholeIfCoarse(next memo.Record, live *memo.Record) memo.Record {
	keepsCoarse := next.ExistenceInputs.Coarse() || next.ContentInputs.Coarse()
	if keepsCoarse && live != nil && live.StepInputs.Coarse() && !next.StepInputs.Empty() {
		next.StepInputs = live.StepInputs
	}
	return next
}

// recordsOfOthers returns the records of other steps that stay on the resource. They are good until it is called again.
func (ms *memos) recordsOfOthers(m *member) memo.Memo {
	others := ms.scratch[:0]
	isKeptHere := ms.decision(m).Outcome == plan.Kept && !m.isKeptInEarlierOrder()
	switch {
	case isKeptHere:
		for i := range m.memo {
			if &m.memo[i] != m.record {
				others = append(others, m.memo[i])
			}
		}
	case m.desired != nil:
		for _, r := range memo.Read(m.desiredAnnotations().Get(keys.Memo).Str(), ms.pipeline) {
			if r.Step < ms.step.Number {
				others = append(others, r)
			}
		}
	}
	return others
}

// recordOf returns what this step is to remember of a resource, and whether that needs a memo.
func (ms *memos) recordOf(m *member, obj object.View) (next memo.Record, isNeeded bool) {
	d := ms.decision(m)
	next = memo.Record{FindingsUnknown: true}
	if m.record != nil {
		next = *m.record
	}
	// A resource that an earlier step has let go of stays that step's.
	if m.role != plan.Dropped || m.record == nil || next.Step > ms.step.Number {
		next.Step = ms.step.Number
	}
	// A resource that is kept for a later step gets a record of this one, which takes it over if that step is gone.
	isNeeded = d.Outcome == plan.Kept && ms.resource(m).Owner == plan.LaterStep
	if m.role != plan.Dropped {
		next.Timeline = ms.timelineOf(m, obj)
	}
	next.Releases = ms.releasesOf(m)
	switch {
	case d.Outcome != plan.Emitted || ms.state(m).lack != nil:
		isNeeded = isNeeded || m.record != nil
	case m.document != nil:
		isNeeded = ms.learner.learn(m, &next) || ms.needsOwner(m)
	default:
		next.ExistenceInputs, next.ContentInputs, next.FindingsUnknown = memo.Findings{}, memo.Findings{}, true
	}
	ms.hosting.addTo(&next, m)
	next.Spent = withSpent(next.Spent, d.Spent, ms.snapshot.XR.Spent)
	next.Graces = ms.learner.gracesOf(m, &next)
	hasHosted := !next.StepInputs.Empty() || len(next.GateReceipts)+len(next.Replaced) > 0
	return next, isNeeded || hasHosted || next.Digest != "" || len(next.Releases)+len(next.Spent) > 0
}

// needsOwner reports whether it will matter which step printed a resource, or how that marked it.
// Without a memo, it would pass for function-go-templating's, or for any step's.
func (ms *memos) needsOwner(m *member) bool {
	d, mayBeOutage := m.document, ms.learner.anyOutage || ms.anyNotDone
	switch {
	case d.Care.Protect:
		return true
	case ms.followsOutages(m) && !ms.usesWaves:
		return false
	case m.record != nil:
		return true
	case m.isLive() && mayBeOutage: // An outage writes nothing.
		return false
	}
	mayPassForEarlierSteps := ms.step.Number > 1 && m.desired == nil
	hasOwnMark := !ms.usesWaves && markToStore(d.Readiness) != ""
	return mayPassForEarlierSteps || len(ms.Set.Deciders) > 0 || ms.graph.HasGate() || hasOwnMark
}

// timelineOf returns what a resource's memo is to say of its changes.
func (ms *memos) timelineOf(m *member, obj object.View) memo.Timeline {
	if m.document == nil {
		return memo.Timeline{}
	}
	s, d := ms.state(m), ms.decision(m)
	t := s.timeline
	if d.IsThawed(plan.Finish) {
		t.Mirrors = nil
	}
	if d.Outcome != plan.Emitted || s.digest == "" {
		return t
	}
	takesUpdate := ms.takesUpdate(m, obj)
	if s.hasUpdate && !takesUpdate {
		return t
	}
	t.Digest, t.DigestWithoutSelf, t.Volatile = s.digest, s.digestWithoutSelf, m.document.Provenance.Volatile()
	if len(d.KeptFields) > 0 && !t.Volatile {
		t.Digest = digestOf(obj, "")
	}
	if takesUpdate && s.isOrdered {
		t.Changing, t.Mirrors = true, storedMirrors(health.Mirrors(m.live, obj, watchedMirrors(t.Mirrors)))
	}
	if takesUpdate && m.isLive() {
		t.Began = ms.Now.Truncate(time.Second)
	}
	return t
}

// releasesOf returns how a resource stands with the gates in front of it after this call.
func (ms *memos) releasesOf(m *member) (next []memo.Release) {
	var known []memo.Release
	if m.record != nil {
		known = m.record.Releases
	}
	gates := ms.gates.before[m.ID()]
	// An outage that hides a gate, or its release, must not start its delay again.
	mayBeHidden := ms.gates.anyUnknown || len(ms.doubts)+len(ms.Earlier.Doubts) > 0
	for _, r := range known {
		if mayBeHidden && !slices.ContainsFunc(gates, func(id int) bool { return memo.Key(ms.members[id].Name) == r.Gate }) {
			next = append(next, r)
		}
	}
	for _, id := range gates {
		gate, release := &ms.members[id], ms.gates.releases[id]
		r := releaseAt(known, gate)
		switch {
		case r.Live != release.Key && ms.learner.mayHideRelease(gate):
		case ms.decision(m).Outcome == plan.Emitted && ms.decision(gate).Done:
			r = memo.Release{Gate: r.Gate, Live: release.Key}
		case release.GateStaysOpen && r.Next != release.Key:
			r.Next = ""
		case !release.GateStaysOpen && !release.Since.IsZero():
			r.Next, r.Since = release.Key, release.Since
		}
		if r.Live != "" || r.Next != "" {
			next = append(next, r)
		}
	}
	return next
}

// withSpent returns the counts of used tokens with one more under each key. counts are those so far.
func withSpent(spent []memo.Spent, keys []string, counts map[string]int) []memo.Spent {
	for _, key := range keys {
		spent = slices.DeleteFunc(slices.Clone(spent), func(s memo.Spent) bool { return s.Key == key })
		spent = append(spent, memo.Spent{Key: key, Count: counts[key] + 1})
	}
	return spent
}
