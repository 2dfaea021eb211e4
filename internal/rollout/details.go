package rollout

import (
	"bytes"
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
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

// elsewhere joins what the XR's connection details depend on to what some blocks do.
func (c *call) elsewhere(blocks *value.Provenance) *value.Provenance {
	for _, d := range c.detailDocuments() {
		blocks = value.Join(blocks, d.Provenance)
	}
	return blocks
}

// examineDetails takes each of the XR's connection details for a field.
func (q *inquiry) examineDetails() (e examination) {
	observed, documents := q.Request.GetObserved().GetComposite().GetConnectionDetails(), q.detailDocuments()
	if len(observed) == 0 || q.stepFollows() || len(documents) == 0 && !q.Set.MayWriteDetails {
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
		// An incomplete entry keeps its value anyway.
		isGap := func(d *document.Document) bool {
			return slices.ContainsFunc(d.Gaps, func(gap document.Gap) bool {
				return len(gap.Path) == 0 && !has || slices.Equal(gap.Path, []string{key})
			})
		}
		if had == has && bytes.Equal(was, is) || slices.ContainsFunc(documents, isGap) {
			continue
		}
		change := applied.Change{Path: applied.Path{{Key: key}}, Adds: !had, Removes: !has, Loses: len(is) == 0 && len(was) > 0}
		field := plan.Change{Path: key, Adds: change.Adds, Removes: change.Removes, Causes: q.detailCauses(documents, change)}
		e.changes, e.fields = append(e.changes, change), append(e.fields, field)
	}
	return e
}

func (q *inquiry) detailCauses(documents []*document.Document, change applied.Change) []plan.Cause {
	var from *value.Provenance
	if change.Removes {
		from = q.Set.Idle
	}
	for _, d := range documents {
		if d.Piece != nil && !d.Provenance.Evidence().Empty() {
			root, around := d.Piece.Fields()
			from = value.Join(value.Join(from, around), root.Key("data").Key(change.Path[0].Key).Inputs())
		}
	}
	e := q.origins.Gather(from)
	causes := q.lossCauses(e, q.lost, evidence.Looped)
	var before evidence.Before
	for m := range q.all {
		if m.record != nil && m.owner != plan.LaterStep && !m.record.Elsewhere.Empty() && before == nil {
			before = evidence.Before{&m.record.Elsewhere}
			causes = append(causes, q.lossCauses(e, only(q.losses[m.ID()], hasShrunk), evidence.Looped)...)
		}
	}
	for _, flip := range q.sources.Flips(e, before, func(evidence.Test) bool { return true }) {
		causes = append(causes, q.flipCause(flip, before))
	}
	for _, a := range q.origins.stale(e, true) {
		if q.findings.IsWritten(a) {
			causes = append(causes, causeAt(plan.StaleStatus, a))
		}
	}
	for _, name := range e.Resources() {
		if before == nil && change.Loses {
			causes = append(causes, q.resourceCause(plan.Blanked, name, q.findings))
		}
	}
	return distinct(causes)
}
