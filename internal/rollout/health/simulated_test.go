package health_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// A rule that the simulator can't satisfy would make every simulation of its kind wait for ever.
func TestSimulatedControllersSatisfyEveryRule(t *testing.T) {
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, obj := range health.Samples(t) {
		if obj.Get("metadata", "deletionTimestamp") != nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			provider.MakeReady(obj, now)
			made := health.View(t, obj)
			verdict, err := health.Check(made, kube.Readiness{}, limit.NewBudget(t.Context()))
			if err != nil || verdict.State != health.Ready {
				t.Errorf("Check = %+v, %v, want it ready", verdict, err)
			}
			if !health.Synced(made) && health.UnsyncedReason(made) == "" {
				t.Error("its controller seems not to have seen it")
			}
			provider.MakeReady(obj, now.Add(time.Hour))
			if diff := cmp.Diff(made.Any(), health.View(t, obj).Any()); diff != "" {
				t.Errorf("a second call changed the object:\n%s", diff)
			}
		})
	}
}
