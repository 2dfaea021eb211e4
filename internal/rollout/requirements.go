package rollout

import (
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

func hasIncompleteRequirement(set *document.Set) bool {
	return slices.ContainsFunc(set.Documents, func(d *document.Document) bool {
		return d.Role == document.Requirements && (d.Invalid != nil || d.Provenance.Incomplete())
	})
}

// pending reports whether a source will change once the step's requirements are answered.
func (sc *scene) pending(source *value.Source) bool {
	switch source.Kind {
	case request.Context:
		// The answers are copied into the context.
		return len(sc.lacking) > 0
	case request.Required:
		_, lacking := slices.BinarySearch(sc.lacking, source.Name)
		_, asked := sc.Set.Requirements[source.Name]
		return lacking || source.Name == "" && len(sc.lacking) > 0 || sc.unasked && !asked
	default:
		return false
	}
}

// standStill is the plan that changes nothing: all that is live is frozen, and the rest is held.
func (sc *scene) standStill() *Plan {
	plan := &Plan{Waiting: true, TTL: shortestTTL, Context: sc.ledger.with(entry{waiting: true})}
	plan.Condition = reporter{sc}.condition(status{reason: reasonWaiting, message: sc.lackingSentence()})
	plan.Graph, _ = graph.New(nil, sc.Budget)
	for _, d := range sc.Set.Documents {
		if _, live := sc.observed[d.Name]; d.Role == document.Resource && d.Name != "" && !live {
			plan.Resources = append(plan.Resources, Decision{Name: d.Name, Outcome: graph.Hold, Document: d})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(sc.observed)) {
		frozen := applied.Extract(object.Of(sc.observed[name].GetResource()))
		plan.Resources = append(plan.Resources, Decision{Name: name, Outcome: graph.Freeze, Object: frozen, Protection: usage.Ours(name)})
	}
	return plan
}

func (sc *scene) lackingSentence() string {
	return "Crossplane has yet to fetch the required resources " + list(sc.lacking) + "."
}
