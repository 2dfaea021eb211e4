package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

func TestUndoingARefusedChange(t *testing.T) {
	t.Parallel()
	scope := cluster.Namespaced
	xr := plane.NewXR(t, scope)
	xr.Compose(withWaves(thing(scope, "db", specField("size"), wave(1))+thing(scope, "app", specField("version"), wave(2)), "updates", "Ordered"))
	xr.Create(map[string]any{"size": "small", "version": "v1"})
	xr.WaitReady()

	xr.Set(provider.Paused, "db")
	xr.Change(map[string]any{"size": "bogus", "version": "v2"})
	xr.WaitForField("db", valueField, "bogus")
	xr.Set(provider.Refused, "db")
	xr.WaitForWaves("Failed", "ApplyFailure")
	if got := kube.Text(xr.Snapshot()["app"], valueField); got != "v1" {
		t.Errorf("app is at %s while db's change is refused", got)
	}

	// Conditions are dated to the second.
	refusal := kube.ConditionOf(xr.Snapshot()["db"], "LastAsyncOperation")
	cluster.Eventually(t, func() error {
		return cluster.Expect(time.Now().UTC().Format(time.RFC3339) > refusal.LastTransitionTime, "no second has passed")
	})
	xr.Set(provider.Ready, "db")
	xr.Change(map[string]any{"size": "small", "version": "v2"})
	xr.WaitForField("app", valueField, "v2")
	xr.WaitForWaves("Complete")
	if left := kube.ConditionOf(xr.Snapshot()["db"], "LastAsyncOperation"); left != refusal {
		t.Errorf("the provider didn't leave its old condition: %+v", left)
	}
}

func TestAPauseReachesEveryWave(t *testing.T) {
	t.Parallel()
	scope := cluster.Namespaced
	things := thing(scope, "net", "x", wave(1)) + thing(scope, "db", "x", wave(2))
	pausable := strings.ReplaceAll(things, "  annotations:\n", "  annotations:\n    crossplane.io/paused: '"+specField("paused")+"'\n")
	xr := plane.NewXR(t, scope)
	xr.Compose(withWaves(pausable, "updates", "Ordered"))
	xr.Create(map[string]any{"paused": "false"})
	xr.WaitReady()

	for _, step := range []struct{ paused, reason string }{{"true", "ReconcilePaused"}, {"false", "ReconcileSuccess"}} {
		xr.Change(map[string]any{"paused": step.paused})
		for _, name := range []string{"net", "db"} {
			xr.WaitUntil(name, step.reason, func(o *kube.Object) bool { return kube.ConditionOf(o, "Synced").Reason == step.reason })
		}
		xr.Reconcile()
		xr.WaitForWaves("Complete")
	}
}
