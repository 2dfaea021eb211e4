package rollout

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// examineUpdate finds the fields of a live resource that would change, and what may be behind each. Comparing
// objects costs time, and telling fields apart costs more, so each is done only if the whole document gives cause.
func (q *inquiry) examineUpdate(m *member) (e examination) {
	d, isIncomplete := m.document, q.state(m).lack != nil
	// An incomplete document is kept whole, unless a thaw applies the rest of it.
	if isIncomplete && !q.isNamedInThaw(m.Name) {
		return e
	}
	if causes := q.whyOtherDocument(m); len(causes) > 0 && !isIncomplete && applied.WouldChange(m.live, d.Object) {
		e.causes = causes // They may not block, so the fields are still examined.
	}
	mayBlank := !q.followsOutages(m) && q.mayBlank(m)
	if !isIncomplete && !mayBlank && d.Provenance.Evidence().Empty() {
		return e
	}
	whole := q.origins.Gather(d.Provenance)
	limit.Must(q.Budget.Charge(whole.Size()))
	// These are the causes that any field could have, were it to lose its value.
	possible, stale := q.fieldCauses(m, whole, nil, true), q.staleCauses(m, whole)
	if len(possible)+len(stale) == 0 && !mayBlank && !isIncomplete {
		return e
	}
	e.changes = applied.Changes(m.live, q.documentOf(m))
	limit.Must(q.Budget.Work(len(e.changes)))
	if q.state(m).replaces {
		// The new object is made from all of the document.
		e.causes = append(e.causes, q.lossCauses(whole, q.lost, evidence.Printed)...)
		if isUnexplained := len(e.changes) == 0; isUnexplained { // Its digest has what no change lists, such as its namespace.
			e.causes = append(e.causes, possible...)
		}
	}
	if q.usesWaves && slices.ContainsFunc(e.changes, func(c applied.Change) bool { return !c.Unseen }) {
		e.causes = append(e.causes, stale...)
	}
	// A cause of the kind Blanked concerns only the fields that lose their value. Any other may concern all.
	concernsAll := slices.ContainsFunc(possible, func(c plan.Cause) bool { return c.Kind != plan.Blanked })
	if len(stale) > 0 && !q.usesWaves {
		concernsAll = true
	}
	fields := fieldSources{inquiry: q, document: d}
	for _, change := range e.changes {
		field := plan.Change{Path: q.pathOf(m, change), Adds: change.Adds, Removes: change.Removes}
		mayBeBlanked := len(possible) > 0 && (change.Loses || d.Provenance.Incomplete())
		if concernsAll || mayBeBlanked {
			field.Causes, field.Entangled = fields.causesOf(m, change)
		}
		if change.Blanks && mayBlank {
			field.Causes = append(field.Causes, blankCause(change))
		}
		e.fields = append(e.fields, field)
	}
	return e
}

// documentOf returns a member's document, or what is known of an incomplete one.
func (o *observation) documentOf(m *member) object.View {
	if o.state(m).lack != nil && m.document != nil {
		return m.document.Rest()
	}
	return m.rendering()
}

// mayBlank reports whether the document has <no value> that the live object hasn't, or erases its external name.
func (q *inquiry) mayBlank(m *member) bool {
	erasesName := hasEmptyExternalName(kube.Annotations(m.document.Object)) && m.annotations.Get(kube.ExternalNameAnnotation).Str() != ""
	if erasesName {
		return true
	}
	return len(m.document.Blanks()) > 0 && applied.WouldShowMissing(m.live, m.document.Object)
}

func hasEmptyExternalName(annotations object.View) bool {
	name := annotations.Get(kube.ExternalNameAnnotation)
	return name.Exists() && name.Str() == ""
}

func blankCause(change applied.Change) plan.Cause {
	text := "nothing"
	if change.Holds(message.NoValue) {
		text = message.NoValue
	} else if change.Holds("<nil>") {
		text = "<nil>"
	}
	return plan.Cause{Kind: plan.NoValue, Part: text, Key: text}
}

// pathOf names a changed field for a message. Where a key may be a secret, the path ends before the first that the text doesn't spell out.
func (q *inquiry) pathOf(m *member, change applied.Change) string {
	path, d := change.Path, m.document
	if d.Provenance.Secret() || q.mayHaveHadSecret(m, change) {
		public := d.Piece.Public()
		if hidden := slices.IndexFunc(path, func(step applied.Step) bool { return !strings.Contains(public, step.Key) }); hidden >= 0 {
			path = path[:max(1, hidden)]
		}
	}
	return path.String()
}

// mayHaveHadSecret reports whether the changed field may have been made from a secret that the document no longer has.
// With no memo, nothing says what a removed field was made from, and a lookup may have found another object.
func (q *inquiry) mayHaveHadSecret(m *member, change applied.Change) bool {
	if slices.ContainsFunc(q.lost, q.sources.IsSecret) {
		return true
	}
	isOriginUnknown := m.remembered() == nil || readsKind(m.document.Provenance, request.Required)
	return change.Removes && isOriginUnknown
}

// fieldCauses returns what may be behind a change to a field, or a document, whose evidence is content. existence is
// that of the blocks that print the document, or nil. loses says that the change takes a value away.
func (q *inquiry) fieldCauses(m *member, content, existence *evidence.Evidence, loses bool) []plan.Cause {
	if q.followsOutages(m) {
		return nil
	}
	before, own := q.withHosted(m, m.remembered()), q.lossesFor(m)
	causes := slices.Concat(q.lossCauses(content, q.lost, evidence.Looped), q.shrunkCauses(m, content, lossesWhere(own, hasShrunk)))
	causes = append(causes, q.unrememberedShrinking(content, before, loses)...)
	if len(own) > 0 {
		causes = append(causes, q.goneCauses(content, q.origins.Gather(m.document.Provenance), own)...)
	}
	// A flip on a resource that is done blocks only a replacement.
	matters := func(t evidence.Test) bool { return q.state(m).replaces || q.sources.IsTroubled(t.Subject, before) }
	for _, e := range [...]*evidence.Evidence{content, existence} {
		if e == nil {
			continue
		}
		for _, flip := range q.sources.Flips(e, before, matters) {
			if q.hasFlippedForDocument(m, flip, before) {
				causes = append(causes, q.flipCause(flip, before))
			}
		}
		if len(q.flips) > 0 {
			causes = append(causes, q.additionCauses(withoutTestsOn(m.Name, e))...)
		}
		if loses {
			causes = append(causes, q.blankedCauses(m, e, e == existence)...)
		}
	}
	if existence != nil {
		causes = append(causes, q.lossCauses(existence, q.lost, evidence.ByKey)...)
	} else {
		causes = append(causes, q.unaccountedCauses(m, content)...)
	}
	if q.anyNotDone && m.HasPredecessors() {
		causes = append(causes, q.predecessorCauses(m, content, existence)...)
	}
	return causes
}

// hasFlippedForDocument reports whether a test has flipped for the whole document, which is what the
// memo has. A field may see only one of the outcomes that the test has had all along.
func (q *inquiry) hasFlippedForDocument(m *member, flip evidence.Flip, before evidence.Before) bool {
	isSame := func(t evidence.Test) bool { return t.Subject == flip.Subject && t.Key == flip.Key }
	return len(q.sources.Flips(q.origins.Gather(m.document.Provenance), before, isSame)) > 0
}

// shrunkCauses returns the values that have shrunk while their source is in trouble. It adds those that another function
// passes on, since that may have put a blank in place of a predecessor's value. The environment's are set on purpose.
func (q *inquiry) shrunkCauses(m *member, e *evidence.Evidence, shrunk []evidence.Loss) []plan.Cause {
	var causes []plan.Cause
	for _, loss := range shrunk {
		subject := loss.Address.Subject()
		isRelayed := subject == "" && !request.EnvironmentRoot.Holds(loss.Address) && m.HasPredecessors()
		isTroubled := subject != "" && q.sources.IsTroubled(subject, m.remembered())
		if !isRelayed && !isTroubled {
			continue
		}
		for _, c := range q.lossCauses(e, []evidence.Loss{loss}, evidence.Looped) {
			if isRelayed {
				c.Kind = plan.Blanked
			}
			causes = append(causes, c)
		}
	}
	return causes
}

// unrememberedShrinking returns the resources that are ready and out of sync, and of which a value may have
// turned empty or lost an item. A document that needs only its predecessors' values has no findings to tell.
func (q *inquiry) unrememberedShrinking(e *evidence.Evidence, before evidence.Before, loses bool) []plan.Cause {
	var causes []plan.Cause
	for _, r := range e.Reads {
		source := q.named(r.Address.Resource())
		if r.Tested || source == nil || !q.state(source).troubled || before.HasFound(r.Address.Subject()) {
			continue
		}
		if loses || q.finder.Find(r.Address).Size == 0 {
			causes = append(causes, q.resourceCause(plan.Shrunk, source.Name, q.findings))
		}
	}
	return causes
}

// blankedCauses returns the sources that may be why a field loses its value, where the memo can't tell.
func (q *inquiry) blankedCauses(m *member, e *evidence.Evidence, isOfGuards bool) []plan.Cause {
	var causes []plan.Cause
	if slices.ContainsFunc(m.document.Provenance.Reads(), q.isPending) {
		causes = append(causes, plan.Cause{Kind: plan.Blanked, Unready: true, Source: "a lookup", Key: "unanswered"})
	}
	before := m.remembered()
	if before != nil && (isOfGuards || !before.Coarse()) {
		return causes
	}
	for _, name := range e.ResourcesBesides(q.isDoneAndSynced) {
		mayBeAway := q.named(name) != nil || q.anyNotDone
		switch {
		case before == nil && mayBeAway:
			causes = append(causes, q.resourceCause(plan.Blanked, name, q.findings))
		case before.HasFound(request.ComposedRoot.Child(name)): // A coarse memo can't tell a size from a greater one.
			causes = append(causes, q.resourceCause(plan.Shrunk, name, before))
		}
	}
	isRelayed := func(r evidence.Read) bool {
		return r.Address.Subject() == "" && r.Address != request.ComposedRoot && !r.Address.InSpec()
	}
	if before == nil && q.anyNotDone && m.HasPredecessors() && slices.ContainsFunc(e.Reads, isRelayed) {
		causes = append(causes, plan.Cause{Kind: plan.Blanked, Key: "relayed"})
	}
	return causes
}

// predecessorCauses returns the predecessors that something is made from, and that aren't done. As in
// isMadeFromSpec, the tests that decide whether the document is printed don't count.
func (q *inquiry) predecessorCauses(m *member, content, existence *evidence.Evidence) []plan.Cause {
	reads := content.Reads
	if existence != nil {
		reads = slices.DeleteFunc(slices.Clone(reads), func(r evidence.Read) bool { return !r.UsesContent() && slices.Contains(existence.Reads, r) })
	}
	names := (&evidence.Evidence{Reads: reads}).Resources()
	if slices.ContainsFunc(reads, func(r evidence.Read) bool { return r.Address == request.ComposedRoot && !r.Tested }) {
		for other := range q.all {
			names = append(names, other.Name)
		}
	}
	var causes []plan.Cause
	for _, name := range names {
		if source := q.named(name); source != nil && !q.state(source).isReadyAndComplete() && q.graph.Precedes(name, &m.Node) {
			causes = append(causes, q.resourceCause(plan.Predecessor, name, q.findings))
		}
	}
	return causes
}

// examineForeignUpdate is for another function's resource. What that reads can't be seen, so any lost field may be a predecessor's.
func (q *inquiry) examineForeignUpdate(m *member) (e examination) {
	if m.role != plan.Received || m.earlierDecision != nil || !q.anyNotDone || !m.HasPredecessors() {
		return e
	}
	e.changes = applied.Changes(m.live, m.rendering())
	for _, change := range e.changes {
		field := plan.Change{Path: change.Path[:min(len(change.Path), 3)].String(), Adds: change.Adds, Removes: change.Removes}
		if change.Loses && !change.Unseen {
			field.Causes = []plan.Cause{{Kind: plan.Blanked, Key: "relayed"}}
		}
		e.fields = append(e.fields, field)
	}
	return e
}
