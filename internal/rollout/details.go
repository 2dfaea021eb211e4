package rollout

import (
	"bytes"
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// detailsName is what thaw calls the XR's connection details.
const detailsName = "connectionDetails"

func (c *call) detailDocuments() []*document.Document {
	var documents []*document.Document
	for _, d := range c.Set.Documents {
		if d.Role == document.ConnectionDetails {
			documents = append(documents, d)
		}
	}
	return documents
}

// withDetails joins what the XR's connection details depend on to what some blocks depend on.
func (c *call) withDetails(blocks *value.Provenance) *value.Provenance {
	for _, d := range c.detailDocuments() {
		blocks = value.Join(blocks, d.Provenance)
	}
	return blocks
}

// examineDetails treats each of the XR's connection details as a field.
func (q *inquiry) examineDetails() (e examination) {
	observed, documents := q.Request.GetObserved().GetComposite().GetConnectionDetails(), q.detailDocuments()
	hasDetails := len(documents) > 0 || q.Set.MayWriteDetails
	if len(observed) == 0 || q.stepFollowsOutages() || !hasDetails {
		return e
	}
	next := map[string][]byte{}
	maps.Copy(next, q.Request.GetDesired().GetComposite().GetConnectionDetails())
	for _, d := range documents {
		maps.Copy(next, d.Details)
	}
	all := slices.AppendSeq(slices.Collect(maps.Keys(observed)), maps.Keys(next))
	slices.Sort(all)
	for _, key := range slices.Compact(all) {
		was, had := observed[key]
		is, has := next[key]
		isUnchanged := had == has && bytes.Equal(was, is)
		// An incomplete entry keeps its value anyway.
		if isUnchanged || isIncompleteDetail(documents, key, has) {
			continue
		}
		change := applied.Change{Path: applied.Path{{Key: key}}, Adds: !had, Removes: !has, Loses: len(is) == 0 && len(was) > 0}
		field := plan.Change{Path: key, Adds: change.Adds, Removes: change.Removes, Causes: q.detailCauses(documents, change)}
		e.changes = append(e.changes, change)
		e.fields = append(e.fields, field)
	}
	return e
}

// isIncompleteDetail reports whether an entry lacks its value, or is absent while some keys aren't known yet.
func isIncompleteDetail(documents []*document.Document, key string, isPresent bool) bool {
	return slices.ContainsFunc(documents, func(d *document.Document) bool {
		return slices.ContainsFunc(d.Gaps, func(gap document.Gap) bool {
			if len(gap.Path) == 0 {
				return !isPresent
			}
			return slices.Equal(gap.Path, []string{key})
		})
	})
}

func (q *inquiry) detailCauses(documents []*document.Document, change applied.Change) []plan.Cause {
	var from *value.Provenance
	isSameKey := func(path []string) bool { return path[0] == change.Path[0].Key }
	for _, block := range q.Set.Deciders {
		mayHaveWritten := change.Removes && (!block.IsBlock() || block.MayWithhold(stream.WritesDetails))
		if mayHaveWritten || slices.ContainsFunc(block.Unwritten(stream.WritesDetails), isSameKey) {
			from = value.Join(from, block.Provenance)
		}
	}
	for _, d := range documents {
		if d.Piece != nil && !d.Provenance.Evidence().Empty() {
			root, existence := d.Piece.Fields()
			from = value.Join(value.Join(from, existence), root.Key("data").Key(change.Path[0].Key).Inputs())
		}
	}
	e := q.origins.Gather(from)
	causes := q.lossCauses(e, q.lost, evidence.Looped)
	var before evidence.Before
	if host := q.firstHost(); host != nil {
		before = evidence.Before{&host.record.StepInputs}
		causes = append(causes, q.lossCauses(e, lossesWhere(q.losses[host.ID()], hasShrunk), evidence.Looped)...)
		causes = append(causes, q.goneCauses(e, e, q.losses[host.ID()])...)
	}
	for _, flip := range q.sources.Flips(e, before, everyTest) {
		causes = append(causes, q.flipCause(flip, before))
	}
	for _, a := range q.origins.staleStatus(e, true) {
		if q.findings.IsWritten(a) {
			causes = append(causes, causeAt(plan.StaleStatus, a))
		}
	}
	// What is made from a missing value with no guard is as good as blank.
	loses := change.Loses || !change.Adds && from.Incomplete()
	for _, name := range e.Resources() {
		if loses && !before.KnowsOf(request.ComposedRoot.Child(name)) {
			causes = append(causes, q.resourceCause(plan.Blanked, name, q.findings))
		}
	}
	return distinct(causes)
}
