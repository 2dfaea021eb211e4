package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// hostCount is how many resources remember for what has no memo of its own. With two, losing either loses nothing.
const hostCount = 2

// hosting is what some resources remember for the step, and which ones do.
type hosting struct {
	memo.Hosted

	// spent are the keys of the tokens that a resource can't keep count of itself.
	spent  []string
	counts map[string]int
	// finders remember Elsewhere, and holders the rest.
	finders, holders []*member
}

func (ms *memos) host() (h hosting) {
	h.Elsewhere, h.finders = ms.hostFindings()
	h.Passes, h.Replaced, h.counts = ms.passes(), ms.replaced(), ms.facts.XR.Spent
	for i, d := range ms.decisions.Resources {
		// A new resource may be deleted, and be held again in the next outage.
		if len(d.Spent) > 0 && (i >= len(ms.members) || !ms.members[i].isLive() || reactsToAnnotations(ms.members[i].live)) {
			h.spent = append(h.spent, d.Spent...)
		}
	}
	if len(h.Passes)+len(h.Replaced)+len(h.spent) > 0 {
		h.holders = ms.appendHosts(nil, func(m *member) bool { return m.isLive() && (m.role == plan.Printed || m.role == plan.Received) })
	}
	return h
}

func (h *hosting) addTo(next *memo.Record, m *member) {
	next.Passes, next.Replaced = nil, nil
	if slices.Contains(h.holders, m) {
		next.Passes, next.Replaced, next.Spent = h.Passes, h.Replaced, withSpent(next.Spent, h.spent, h.counts)
	}
	if slices.Contains(h.finders, m) {
		next.Elsewhere = h.Elsewhere
	} else {
		next.Elsewhere = memo.Findings{}
	}
}

// appendHosts adds the first members that fit and that stay, until there are enough.
func (ms *memos) appendHosts(hosts []*member, fits func(*member) bool) []*member {
	for m := range ms.all {
		if len(hosts) == hostCount {
			break
		}
		stays := ms.decision(m).Outcome == plan.Emitted || ms.decision(m).Outcome == plan.Kept
		if stays && fits(m) && !slices.Contains(hosts, m) && !reactsToAnnotations(m.live) && !reactsToAnnotations(m.rendering()) {
			hosts = append(hosts, m)
		}
	}
	return hosts
}

// hostFindings returns what the step has found outside its resources' documents, and who remembers
// that. Those who do go on doing so, since an outage mustn't write to anybody else.
func (ms *memos) hostFindings() (memo.Findings, []*member) {
	l := ms.learner
	hosts := ms.appendHosts(nil, func(m *member) bool {
		return m.record != nil && !m.record.Elsewhere.Empty() && m.owner == plan.ThisStep && !m.isKeptEarlier
	})
	from, how := ms.elsewhere(ms.hostedBlocks()), evidence.Recording{}
	if len(hosts) == 0 && from.Evidence().Empty() || ms.stepFollows() {
		return memo.Findings{}, nil
	}
	var findings memo.Findings
	if len(hosts) > 0 {
		findings = hosts[0].record.Elsewhere
		how.Before = evidence.Before{&findings}
	}
	isSettled := l.isCalm && len(ms.unanswered) == 0 && !ms.isAnyInTrouble(how.Before)
	if len(hosts) > 0 {
		isSettled = isSettled && len(l.stillRemembered(hosts[0], ms.elsewhere(ms.Set.Shaping), how.Before)) == 0
	}
	isNew := func(m *member) bool { return m.role == plan.Printed && !m.isLive() && !ms.follows(m) }
	if isSettled || len(hosts) == 0 && ms.any(isNew) {
		how.Provisional = len(ms.origins.stale(ms.origins.Gather(from), true)) > 0
		findings, _ = ms.sources.Record(ms.origins.Gather(from), how)
	}
	hosts = ms.appendHosts(hosts, isNew)
	if isSettled {
		hosts = ms.appendHosts(hosts, func(m *member) bool { return m.role == plan.Printed && !ms.follows(m) })
	}
	return findings, hosts
}

// hostedBlocks returns what decides on the blocks that no memo of their own may remember. Those are the ones
// that didn't run, and those that turn on the context or a lookup. Their resources may be deleted while
// that is away, and would then pass for dropped on purpose.
func (c *call) hostedBlocks() *value.Provenance {
	var blocks value.Sum
	blocks.Add(c.Set.Idle)
	for _, shaper := range c.Set.Shapers {
		if readsKind(shaper.Provenance, request.Context) || readsKind(shaper.Provenance, request.Required) {
			blocks.Add(shaper.Provenance)
		}
	}
	return blocks.Provenance()
}

// isAnyInTrouble reports whether a resource that the step's memos have seen done no longer is, or a status field that they have is changing.
func (ms *memos) isAnyInTrouble(hosted evidence.Before) bool {
	if len(ms.findings) == 0 {
		return false
	}
	e := ms.origins.Gather(ms.elsewhere(ms.Set.Shaping))
	for _, t := range e.Tests {
		if ms.sources.IsTroubled(t.Subject, hosted) && ms.findings.HasTested(t.Subject) && !ms.learner.isDroppedOnPurpose(t.Subject.Resource()) {
			return true
		}
	}
	return slices.ContainsFunc(ms.origins.stale(e, true), ms.findings.IsWritten)
}

// passes returns the gates that a resource which is being replaced has passed. A gate stays passed while
// a resource behind it is live. So otherwise that one would be deleted, and then held for a delay or an approval.
func (ms *memos) passes() []memo.Pass {
	var passes []memo.Pass
	for gate := range ms.all {
		if gate.role != plan.Gate || !ms.any(ms.isBeingReplaced) {
			continue
		}
		hasPassed := func(m *member) bool { return ms.isBeingReplaced(m) && (m.isLive() || ms.gates.passed[gate.ID()]) }
		if slices.ContainsFunc(ms.behind(gate), hasPassed) {
			passes = append(passes, passOf(gate, ms.gates.releases[gate.ID()]))
		}
	}
	return passes
}

func (ms *memos) isBeingReplaced(m *member) bool {
	return m.mayBeReplaced() && (!m.isLive() || ms.decision(m).Outcome == plan.Replaced)
}

// replaced returns the old objects of the resources that are being replaced. Crossplane forgets each as soon as it has asked for its deletion.
func (ms *memos) replaced() []memo.Replaced {
	var all []memo.Replaced
	for m := range ms.all {
		if !ms.isBeingReplaced(m) {
			continue
		}
		old := ms.replacedBy(m)
		if metadata := m.live.Get("metadata"); m.isLive() {
			old = memo.Replaced{
				Resource: memo.Key(m.Name), UID: metadata.Get("uid").Str(), APIVersion: m.live.Get("apiVersion").Str(),
				Kind: m.live.Get("kind").Str(), Namespace: metadata.Get("namespace").Str(), Name: metadata.Get("name").Str(),
			}
		}
		if old.Name != "" && old.APIVersion != "" && old.Kind != "" {
			all = append(all, old)
		}
	}
	return all
}

// replacedBy returns the old object that a memo remembers for a resource, if there is one.
func (o *order) replacedBy(m *member) memo.Replaced {
	key := memo.Key(m.Name)
	for host := range o.all {
		if host.record == nil {
			continue
		}
		if i := slices.IndexFunc(host.record.Replaced, func(old memo.Replaced) bool { return old.Resource == key }); i >= 0 {
			return host.record.Replaced[i]
		}
	}
	return memo.Replaced{}
}
