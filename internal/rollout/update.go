package rollout

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// examineUpdate finds the fields of a live resource that would change, and what may be behind each.
// Comparing objects costs time, and telling fields apart more. So each is done only if the whole document gives cause.
func (q *inquiry) examineUpdate(m *member) (e examination) {
	d, isIncomplete := m.document, q.state(m).lack != nil
	mayBlank := !q.follows(m) && q.mayBlank(m)
	if isIncomplete && !q.isNamedInThaw(m.Name) || !isIncomplete && !mayBlank && d.Provenance.Evidence().Empty() {
		return e
	}
	whole := q.origins.Gather(d.Provenance)
	limit.Must(q.Budget.Charge(whole.Size()))
	ifItLoses, stale := q.fieldCauses(m, whole, nil, true), q.staleCauses(m, whole)
	if len(ifItLoses)+len(stale) == 0 && !mayBlank && !isIncomplete {
		return e
	}
	e.changes = applied.Changes(m.live, q.documentOf(m))
	limit.Must(q.Budget.Work(len(e.changes)))
	if q.state(m).replaces {
		// The new object is made from all of the document.
		e.causes = q.lossCauses(whole, q.lost, evidence.Printed)
	}
	if q.usesWaves && slices.ContainsFunc(e.changes, func(c applied.Change) bool { return !c.Unseen }) {
		e.causes = append(e.causes, stale...)
	}
	hasCause := len(stale) > 0 && !q.usesWaves || slices.ContainsFunc(ifItLoses, func(c plan.Cause) bool { return c.Kind != plan.Blanked })
	fields := fieldsOf{inquiry: q, document: d}
	for _, change := range e.changes {
		field := plan.Change{Path: q.pathOf(m, change), Adds: change.Adds, Removes: change.Removes}
		if hasCause || len(ifItLoses) > 0 && (change.Loses || d.Provenance.Incomplete()) {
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
	name := kube.Annotations(m.document.Object).Get(kube.ExternalNameAnnotation)
	erasesName := name.Exists() && name.Str() == "" && m.annotations.Get(kube.ExternalNameAnnotation).Str() != ""
	return erasesName || len(m.document.Blanks) > 0 && applied.WouldShowMissing(m.live, m.document.Object)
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

// pathOf names a changed field for a message. A key that the text doesn't spell out may be a secret, if the document
// has one or may have had one. With no memo, nothing says what a key that is removed was made from.
func (q *inquiry) pathOf(m *member, change applied.Change) string {
	path, d := change.Path, m.document
	mayHaveHadSecret := slices.ContainsFunc(q.lost, q.sources.IsSecret) || change.Removes && (m.remembered() == nil || readsKind(d.Provenance, request.Required))
	if d.Provenance.Secret() || mayHaveHadSecret {
		public := d.Piece.Public()
		if hidden := slices.IndexFunc(path, func(step applied.Step) bool { return !strings.Contains(public, step.Key) }); hidden >= 0 {
			path = path[:max(1, hidden)]
		}
	}
	return path.String()
}

// fieldsOf tells what each field of one document is made from.
type fieldsOf struct {
	*inquiry

	document *document.Document
	// These are nil until they are needed.
	root         *stream.Field
	around       *evidence.Evidence
	testedAround []*value.Path
}

func (f *fieldsOf) at(path applied.Path) *stream.Field {
	if f.root == nil {
		root, around := f.ByField(f.document.Piece).Fields()
		f.root, f.around, f.testedAround = root, f.origins.Gather(around), around.Evidence().Tested
	}
	field := f.root
	for _, step := range path {
		if step.IsItem {
			field = field.Item(step.Key, step.Index)
		} else {
			field = field.Key(step.Key)
		}
	}
	return field
}

func (f *fieldsOf) causesOf(m *member, change applied.Change) (causes []plan.Cause, isEntangled bool) {
	field := f.at(change.Path)
	inputs := field.Inputs()
	inside := f.origins.Gather(inputs)
	// What is made from a missing value with no guard is as good as blank, even if it is encoded or hashed.
	causes = f.fieldCauses(m, inside, f.around, change.Loses || !change.Adds && inputs.Incomplete())
	if reactsToAnnotations(m.live) && !change.Adds && !f.follows(m) {
		// Its memo may be out of date, so a value that it doesn't know to have been missing may have been there.
		causes = append(causes, f.lossCauses(inside, f.sources.Unaccounted(inside, m.remembered()), evidence.ByKey)...)
	}
	if !f.usesWaves {
		causes = append(causes, slices.Concat(f.staleCauses(m, inside), f.staleCauses(m, f.around))...)
	}
	if !change.Adds && !change.Removes {
		inputs = field.ValueInputs()
	}
	isIdentity := change.Path[0].Key == "kind" || change.Path[0].Key == "apiVersion"
	return distinct(causes), isIdentity || f.isMadeFromSpec(value.Join(inputs, field.Unprinted()))
}

// isMadeFromSpec leaves out the tests of the blocks around the whole document, on which all that is assigned in them depends.
func (f *fieldsOf) isMadeFromSpec(inputs *value.Provenance) bool {
	e := inputs.Evidence()
	inSpec := func(p *value.Path) bool { return p.Source.Kind == request.Spec }
	isOwnTest := func(p *value.Path) bool { return inSpec(p) && !slices.Contains(f.testedAround, p) }
	return slices.ContainsFunc(e.Values, inSpec) || slices.ContainsFunc(e.Tested, isOwnTest)
}

// fieldCauses returns what may be behind a change to something with that evidence. around is
// that of the blocks around the document, or nil. loses says that the change takes a value away.
func (q *inquiry) fieldCauses(m *member, inside, around *evidence.Evidence, loses bool) []plan.Cause {
	if q.follows(m) {
		return nil
	}
	before, own := m.remembered(), q.losses[m.ID()]
	causes := slices.Concat(q.lossCauses(inside, q.lost, evidence.Looped), q.shrunkCauses(m, inside, only(own, hasShrunk)))
	causes = append(causes, q.unrememberedShrinking(inside, before, loses)...)
	causes = append(causes, q.lossCauses(inside, only(own, q.isUnnamedBy(m)), evidence.Merged)...)
	// A flip on a resource that is done blocks only a replacement.
	matters := func(t evidence.Test) bool { return q.state(m).replaces || q.sources.IsTroubled(t.Subject, before) }
	for _, e := range [...]*evidence.Evidence{inside, around} {
		if e == nil {
			continue
		}
		for _, flip := range q.sources.Flips(e, before, matters) {
			if q.flipsWhole(m, flip, before) {
				causes = append(causes, q.flipCause(flip, before))
			}
		}
		if loses {
			causes = append(causes, q.blankedCauses(m, e)...)
		}
	}
	if around != nil {
		causes = append(causes, q.lossCauses(around, q.lost, evidence.ByKey)...)
	} else if reactsToAnnotations(m.live) {
		causes = append(causes, q.lossCauses(inside, q.sources.Unaccounted(inside, before), evidence.ByKey)...)
	}
	if q.anyUnsettled && m.HasPredecessors() {
		causes = append(causes, q.predecessorCauses(m, inside)...)
	}
	return causes
}

// isUnnamedBy returns a test for the resources that are gone, and that a document no longer reads by name.
func (q *inquiry) isUnnamedBy(m *member) func(evidence.Loss) bool {
	return func(loss evidence.Loss) bool {
		isInside := func(r evidence.Read) bool { return loss.Gone.Holds(r.Address) }
		return loss.Gone.Parent() == request.ComposedRoot && !q.origins.Gather(m.document.Provenance).HasRead(isInside)
	}
}

// flipsWhole reports whether a test has flipped for the whole document, which is what the
// memo has. A field may see only one of the outcomes that the test has had all along.
func (q *inquiry) flipsWhole(m *member, flip evidence.Flip, before evidence.Before) bool {
	isSame := func(t evidence.Test) bool { return t.Subject == flip.Subject && t.Key == flip.Key }
	return len(q.sources.Flips(q.origins.Gather(m.document.Provenance), before, isSame)) > 0
}

// shrunkCauses also has the values from another function that have turned empty, as they
// may be a guard's blank for a predecessor's. Those of the environment are set on purpose.
func (q *inquiry) shrunkCauses(m *member, e *evidence.Evidence, shrunk []evidence.Loss) []plan.Cause {
	var causes []plan.Cause
	for _, loss := range shrunk {
		isRelayed := loss.Address.Subject() == "" && !request.EnvironmentRoot.Holds(loss.Address) && m.HasPredecessors()
		if subject := loss.Address.Subject(); !isRelayed && (subject == "" || !q.sources.IsTroubled(subject, m.remembered())) {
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
func (q *inquiry) blankedCauses(m *member, e *evidence.Evidence) []plan.Cause {
	var causes []plan.Cause
	if slices.ContainsFunc(m.document.Provenance.Reads(), q.isPending) {
		causes = append(causes, plan.Cause{Kind: plan.Blanked, Unready: true, Source: "a lookup", Key: "unanswered"})
	}
	before := m.remembered()
	if before != nil && !before.Coarse() {
		return causes
	}
	for _, name := range e.Resources() {
		switch {
		case q.works(name):
		case before == nil && (q.named(name) != nil || q.anyUnsettled):
			causes = append(causes, q.resourceCause(plan.Blanked, name, q.findings))
		case before.HasFound(request.ComposedRoot.Child(name)): // A coarse memo has no sizes.
			causes = append(causes, q.resourceCause(plan.Shrunk, name, before))
		}
	}
	isRelayed := func(r evidence.Read) bool {
		return r.Address.Subject() == "" && r.Address != request.ComposedRoot && !r.Address.InSpec()
	}
	if before == nil && q.anyUnsettled && m.HasPredecessors() && slices.ContainsFunc(e.Reads, isRelayed) {
		causes = append(causes, plan.Cause{Kind: plan.Blanked, Key: "relayed"})
	}
	return causes
}

// predecessorCauses returns the predecessors that something is made from, and that aren't done.
func (q *inquiry) predecessorCauses(m *member, e *evidence.Evidence) []plan.Cause {
	names := (&evidence.Evidence{Reads: e.Reads}).Resources()
	if slices.ContainsFunc(e.Reads, func(r evidence.Read) bool { return r.Address == request.ComposedRoot && !r.Tested }) {
		for other := range q.all {
			names = append(names, other.Name)
		}
	}
	var causes []plan.Cause
	for _, name := range names {
		if source := q.named(name); source != nil && !q.state(source).isSettled() && q.graph.Precedes(name, &m.Node) {
			causes = append(causes, q.resourceCause(plan.Predecessor, name, q.findings))
		}
	}
	return causes
}

// examineForeignUpdate is for another function's resource. What that reads can't be seen, so any lost field may be a predecessor's.
func (q *inquiry) examineForeignUpdate(m *member) (e examination) {
	if m.role != plan.Received || m.decided != nil || !q.anyUnsettled || !m.HasPredecessors() {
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
