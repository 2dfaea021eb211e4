package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// hostCount is how many resources remember for what has no memo of its own. With two, losing either loses nothing.
const hostCount = 2

// hosting is what some resources remember for the step, and which ones do.
type hosting struct {
	memo.Hosted

	// spent are the keys of the tokens that a resource can't keep count of itself. spentSoFar has the counts before this call.
	spent      []string
	spentSoFar map[string]int
	// hasLearned says that StepInputs are this call's. Otherwise they are a copy of the first host's.
	hasLearned bool
	// inputHosts remember StepInputs, and otherHosts the rest.
	inputHosts, otherHosts []*member
}

func (ms *memos) host() (h hosting) {
	h.StepInputs, h.inputHosts, h.hasLearned = ms.hostFindings()
	h.GateReceipts, h.Replaced, h.spentSoFar = ms.gateReceipts(), ms.replaced(), ms.snapshot.XR.Spent
	for i := range ms.decisions.Resources {
		if spent := ms.decisions.Resources[i].Spent; len(spent) > 0 && !ms.countsOwnTokens(i) {
			h.spent = append(h.spent, spent...)
		}
	}
	if len(h.GateReceipts)+len(h.Replaced)+len(h.spent) > 0 {
		h.otherHosts = ms.appendHosts(nil, func(m *member) bool {
			isOurs := m.role == plan.Printed || m.role == plan.Received
			return isOurs && m.isLive()
		})
	}
	return h
}

// countsOwnTokens reports whether the snapshot's resource at an index has a memo that can count its spent
// tokens. A new one doesn't do: it may be deleted with its memo, and be held again in the next outage.
func (ms *memos) countsOwnTokens(i int) bool {
	return i < len(ms.members) && ms.members[i].isLive() && !reactsToAnnotations(ms.members[i].ref)
}

func (h *hosting) addTo(next *memo.Record, m *member) {
	next.GateReceipts, next.Replaced = nil, nil
	if slices.Contains(h.otherHosts, m) {
		next.GateReceipts, next.Replaced, next.Spent = h.GateReceipts, h.Replaced, withSpent(next.Spent, h.spent, h.spentSoFar)
	}
	switch {
	case !slices.Contains(h.inputHosts, m):
		next.StepInputs = memo.Findings{}
	// In an outage a host keeps its own. The first host's may be coarse, so copying them would be a write.
	case h.hasLearned || next.StepInputs.Empty():
		next.StepInputs = h.StepInputs
	}
}

// appendHosts adds the first members that fit and that stay, until there are enough.
func (ms *memos) appendHosts(hosts []*member, fits func(*member) bool) []*member {
	for m := range ms.all {
		if len(hosts) == hostCount {
			break
		}
		stays := ms.decision(m).Outcome == plan.Emitted || ms.decision(m).Outcome == plan.Kept
		if stays && fits(m) && !slices.Contains(hosts, m) && !reactsToAnnotations(m.ref) && !reactsToAnnotations(m.renderedRef()) {
			hosts = append(hosts, m)
		}
	}
	return hosts
}

// hostFindings returns what the step has found in its hostedInputs, and the hosts that
// remember it. A host stays one, since an outage mustn't write to another resource.
func (ms *memos) hostFindings() (findings memo.Findings, hosts []*member, hasLearned bool) {
	isHost := func(m *member) bool {
		return m.record != nil && !m.record.StepInputs.Empty() && m.owner == plan.ThisStep && !m.isKeptEarlier
	}
	hosts = ms.appendHosts(nil, isHost)
	leaving := slices.IndexFunc(ms.members, func(m member) bool { return isHost(&m) && ms.decision(&m).Outcome == plan.Deleted })
	var last *member
	if len(hosts) > 0 {
		last = hosts[0]
	} else if leaving >= 0 {
		last = &ms.members[leaving]
	}
	hasNothingToHost := len(hosts) == 0 && ms.hostedInputs().Evidence().Empty()
	isKeptInOutages := func(m *member) bool { return (m.role == plan.Printed || isHost(m)) && !ms.followsOutages(m) }
	if hasNothingToHost || ms.stepFollowsOutages() && !ms.any(isKeptInOutages) {
		return memo.Findings{}, nil, false
	}
	// A new resource is written anyway, so it can be the first host even in an outage.
	isNewHost := func(m *member) bool { return m.isNew() && !ms.followsOutages(m) }
	findings, hasLearned, isCalm := ms.learnForHosts(last, len(hosts) == 0 && ms.any(isNewHost))
	hosts = ms.appendHosts(hosts, isNewHost)
	// A resource that is held will be written anyway, so it is waited for as the second host.
	awaitsSecondHost := len(hosts) > 0 && ms.any(isNewHost)
	if (isCalm || leaving >= 0 || hasLearned && len(hosts) == 0) && !awaitsSecondHost {
		hosts = ms.appendHosts(hosts, func(m *member) bool { return m.role == plan.Printed && !ms.followsOutages(m) })
	}
	if leaving >= 0 {
		hosts = ms.appendHosts(hosts, func(m *member) bool {
			return m.role == plan.Dropped && m.owner == plan.ThisStep && m.record != nil && !m.isKeptEarlier
		})
	}
	return findings, hosts, hasLearned
}

// learnForHosts returns what the hosts are to remember, given the last one's findings. That host may be nil. isCalm says that nothing
// looks like an outage. In one, the hosts learn only what can't be put off, and keep what any memo remembers of it.
func (ms *memos) learnForHosts(last *member, getsFirstHost bool) (findings memo.Findings, hasLearned, isCalm bool) {
	from, how := ms.hostedInputs(), evidence.Recording{}
	if last != nil {
		findings = last.record.StepInputs
		how.Before = evidence.Before{&findings}
	}
	old := how.Before
	how.Vanishing = ms.vanishingStatus(ms.origins.Gather(from))
	// Learning can't be put off while a resource is deleted or a loss is confirmed, as nothing would be left to say why.
	mustLearn := len(ms.learner.leaving)+len(ms.learner.confirmed) > 0
	how.Provisional = !mustLearn && (ms.origins.readsStaleStatus(from) || len(how.Vanishing) > 0)
	isSettled := len(ms.unanswered) == 0 && !how.Provisional
	isCalm = isSettled && !ms.learner.anyOutage && !ms.isAnyInTrouble(old)
	if isCalm && last != nil {
		isCalm = len(ms.learner.stillRemembered(last, from, old)) == 0
	}
	learnsAll := isCalm || mustLearn || getsFirstHost
	if !learnsAll && !isSettled {
		return findings, false, false
	}
	if !isCalm {
		how.Before, how.Losses, how.KeepsOutcomes = ms.findings, ms.lostFrom(from, last), !learnsAll
	}
	if last != nil && (slices.ContainsFunc(how.Losses, isMissing) || ms.isAnyInTrouble(old)) {
		how.Kept = ms.learner.withoutEnded(last, findings)
	}
	learned, _ := ms.sources.Record(ms.origins.Gather(from), how)
	switch {
	case last == nil:
		hasLearned = learnsAll || ms.isEdited() || ms.writesHosted()
	case learnsAll: // A flip that creates and deletes nothing may be a backup that is under way, and an outage writes nothing.
		hasLearned = !evidence.NewsIn(&learned, old).AreOnlyFlips() || ms.any(ms.comesOrGoes) || ms.writesHosted()
	default:
		hasLearned = evidence.NewsIn(&learned, old).CannotWait(ms.isEdited() || ms.writesHosted())
	}
	if hasLearned {
		findings = ms.learner.withoutAdditions(learned)
	}
	return findings, hasLearned, isCalm
}

// writesHosted reports whether this response changes a connection detail, or a resource that the hosts remember for.
func (ms *memos) writesHosted() bool {
	return len(ms.details.fields) > len(ms.keptDetails()) || ms.any(func(m *member) bool {
		return m.role == plan.Printed && reactsToAnnotations(m.document.Ref) && ms.isWrittenAnyway(m, ms.emitted(m))
	})
}

func (ms *memos) comesOrGoes(m *member) bool {
	goes := ms.decision(m).Outcome == plan.Deleted && m.owner == plan.ThisStep && !m.isStray
	return m.isNew() || goes
}

// lostFrom returns the losses on which a value depends: all of a host's own, and the step's others. The host may be nil.
func (ms *memos) lostFrom(p *value.Provenance, host *member) []evidence.Loss {
	counts := func(loss evidence.Loss) bool {
		_, turnsOn := ms.sources.TurnsOn(ms.origins.Gather(p), loss, evidence.Merged)
		return turnsOn && !ms.learner.hasEnded(loss, ms.findings)
	}
	var own []evidence.Loss
	if host != nil {
		own = lossesWhere(ms.losses[host.ID()], func(loss evidence.Loss) bool { return host.record.StepInputs.HasFound(loss.Address) && counts(loss) })
	}
	// Another key of a map that the host knows to be gone would only cost a write.
	isNews := func(loss evidence.Loss) bool {
		return !slices.ContainsFunc(own, func(known evidence.Loss) bool { return known.Gone == loss.Gone && !known.Shrunk })
	}
	return slices.Concat(own, lossesWhere(ms.lost, func(loss evidence.Loss) bool { return isNews(loss) && counts(loss) }))
}

// inputsToHost has the step's conditions even if their blocks run: a resource may be deleted during an
// outage, and its memo with it. It also has the gates, and the documents whose own memos may be out of date.
func (q *inquiry) inputsToHost() *value.Provenance {
	var inputs value.Sum
	inputs.Add(q.conditions())
	for m := range q.all {
		isOwnGate := m.role == plan.Gate && m.document != nil
		if isOwnGate || m.role == plan.Printed && reactsToAnnotations(m.document.Ref) && !q.followsOutages(m) {
			inputs.Add(m.document.Provenance)
		}
	}
	return inputs.Provenance()
}

// isAnyInTrouble reports whether a resource that the step's memos have seen done no longer is, or a status field that they have is changing.
func (ms *memos) isAnyInTrouble(hosted evidence.Before) bool {
	if len(ms.findings) == 0 {
		return false
	}
	e := ms.origins.Gather(ms.conditions())
	for _, t := range e.Tests {
		if ms.learner.isInTrouble(t.Subject, hosted) && ms.findings.HasTested(t.Subject) {
			return true
		}
	}
	return slices.ContainsFunc(ms.origins.staleStatus(e, true), ms.findings.IsWritten)
}

// gateReceipts returns the gates that a resource which is being replaced has passed. A gate stays open only while a
// resource behind it is live. So without a receipt, that one would be deleted, and then held for a delay or an approval.
func (ms *memos) gateReceipts() []memo.GateReceipt {
	var receipts []memo.GateReceipt
	for gate := range ms.all {
		if gate.role != plan.Gate || !ms.any(ms.isBeingReplaced) {
			continue
		}
		hasPassed := func(m *member) bool {
			wasOpen := m.isLive() || ms.gates.staysOpen[gate.ID()]
			return wasOpen && ms.isBeingReplaced(m)
		}
		if slices.ContainsFunc(ms.behind(gate), hasPassed) {
			receipts = append(receipts, receiptOf(gate, ms.gates.releases[gate.ID()]))
		}
	}
	return receipts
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
		if m.isLive() {
			old = memo.Replaced{
				Resource: memo.Key(m.Name), UID: m.uid, APIVersion: m.ref.APIVersion, Kind: m.ref.Kind, Namespace: m.ref.Namespace, Name: m.ref.Name,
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
