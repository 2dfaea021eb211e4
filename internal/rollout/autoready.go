package rollout

import (
	"strconv"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
)

// markReadiness is the plan of a step without waves. With autoReady it emits
// every resource, marked ready or not ready. Otherwise there is nothing to plan.
func markReadiness(in Input) (*Plan, error) {
	if !in.Config.AutoReady {
		return nil, nil //nolint:nilnil // No plan is an ordinary result.
	}
	plan := &Plan{TTL: in.Config.TTL, Resources: make([]Decision, 0, len(in.Set.Documents))}
	observed := in.Request.GetObserved().GetResources()
	for _, d := range in.Set.Documents {
		if d.Role != document.Resource {
			continue
		}
		live := object.Of(observed[d.Name].GetResource())
		rule := in.Config.ReadinessOf(live.Get("apiVersion").Str(), live.Get("kind").Str(), d.Readiness)
		verdict, err := health.Check(live, rule, in.Budget)
		if err != nil {
			return nil, message.Problem{Place: d.Place, Subject: "resource " + strconv.Quote(d.Name), Cause: err}
		}
		plan.Resources = append(plan.Resources, Decision{
			Name: d.Name, Object: d.Object.Packed(), Ready: readyOf(verdict.State == health.Ready), Document: d,
		})
	}
	return plan, nil
}
