package rollout

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A template may give the XR a condition, and test that. One that is made from the spec flips only with an edit.

// readsOnlySpecConditions reports whether the blocks that could print a resource read conditions of the XR, and only such ones.
func (q *inquiry) readsOnlySpecConditions(kind, name string) bool {
	var types []string
	for i, block := range q.Set.Deciders {
		if !block.CouldPrint(kind, name) {
			continue
		}
		for _, r := range q.evidenceOfCondition(i).Reads {
			if key := r.Address.Under(request.XRConditions); key != "" {
				types = append(types, strings.TrimPrefix(key, value.OfType))
			}
		}
	}
	return len(types) > 0 && !slices.ContainsFunc(types, func(conditionType string) bool { return !q.setsFromSpec(conditionType) })
}

// setsFromSpec reports whether the step sets a condition of that type, and makes its status from the spec alone.
func (q *inquiry) setsFromSpec(conditionType string) bool {
	var inputs value.Sum
	isSet := false
	for _, d := range q.Set.Documents {
		for i, condition := range d.Conditions {
			if condition.GetType() != conditionType || d.Provenance.Unknown() {
				continue
			}
			root, around := q.ByField(d.Piece).Fields()
			inputs.Add(value.Join(around, root.Key("conditions").Item("", i).Key("status").Inputs()))
			isSet = true
		}
	}
	return isSet && !q.origins.Direct(inputs.Provenance()).HasRead(func(r evidence.Read) bool { return !r.Address.InSpec() })
}
