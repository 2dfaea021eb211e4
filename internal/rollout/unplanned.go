package rollout

import (
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/relay"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
)

// These are the results that need no plan.

// passThrough emits every document, as function-go-templating does. That is for an XR that isn't in
// a cluster, a step with nothing to protect, and a response that Crossplane only takes the lookups from.
func (c *call) passThrough() (*Result, error) {
	result := &Result{TTL: c.Config.TTL, Resources: make([]Resource, 0, len(c.Set.Documents))}
	for _, d := range c.Set.Documents {
		if d.Role != document.Resource {
			continue
		}
		mark := d.Readiness.Stated
		if c.Config.AutoReady {
			verdict, err := c.checkHealth(object.Of(c.observed[d.Name].GetResource()), d.Readiness)
			if err != nil {
				return nil, message.Problem{Place: d.Place, Subject: nounOf(d.Name), Cause: err}
			}
			mark = markOf(verdict.State == health.Ready)
		}
		result.Resources = append(result.Resources, Resource{Name: d.Name, Object: d.Object.Packed(), Ready: mark, Document: d})
	}
	if c.Protects {
		result.Context = c.Earlier.With(c.step, &relay.Entry{Given: c.origins.overwritten()})
	}
	return result, nil
}

// standStill changes nothing: all that is live is kept, and the rest is held.
func (c *call) standStill() *Result {
	result := &Result{Unready: true, TTL: plan.ShortestTTL}
	if c.Protects {
		result.Context = c.Earlier.With(c.step, &relay.Entry{Waiting: true, Given: c.origins.overwritten()})
	}
	if c.usesWaves && len(c.unanswered) > 0 {
		result.Condition = c.conditionOf(&plan.Condition{Reason: plan.Waiting, Message: plan.UnansweredSentence(c.unanswered)})
	}
	for _, d := range c.Set.Documents {
		if d.Role == document.Resource && d.Name != "" && c.observed[d.Name] == nil {
			result.Resources = append(result.Resources, Resource{Name: d.Name, Outcome: plan.Held, Document: d})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.observed)) {
		kept := applied.Extract(object.Of(c.observed[name].GetResource()))
		result.Resources = append(result.Resources, Resource{Name: name, Outcome: plan.Kept, Object: kept, Protection: usage.Ours(name)})
	}
	return result
}

// recheck returns the lookups with which to put off a Fatal by one call, or nil if it stands.
//
// Crossplane answers a step's first call with the lookups of the last good reconcile, and after a
// Fatal it would do so for ever. A requirement that is new makes it fetch them all, and call again
// before it applies anything. Ours is named for the lookups, so its answer shows that theirs are fresh.
func (c *call) recheck() map[string]*fnv1.ResourceSelector {
	if len(c.Request.GetRequiredResources()) == 0 || !c.Protects || kube.CreatedAt(c.xr).IsZero() {
		return nil
	}
	lookups := map[string]*fnv1.ResourceSelector{}
	maps.Copy(lookups, c.Set.SpoiltRequirements)
	maps.Copy(lookups, c.Set.Requirements)
	name := usage.RecheckRequirement(lookups)
	if _, areFresh := c.OwnAnswers[name]; areFresh || len(lookups) == 0 {
		return nil
	}
	lookups[name] = lookups[slices.Min(slices.Collect(maps.Keys(lookups)))]
	return lookups
}
