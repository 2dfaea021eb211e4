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

// Crossplane answers a step's first call with the last good reconcile's lookups, and keeps those after a Fatal.
func TestPointingALookupElsewhereEndsAFatal(t *testing.T) {
	t.Parallel()
	for name, annotation := range map[string]string{"NoWaves": "", "Waves": wave(1)} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			xr := plane.NewXR(t, cluster.Namespaced)
			first, second := inNamedConfigMap(t, xr, "first"), inNamedConfigMap(t, xr, "second")
			first.put(map[string]any{"size": "small"})
			second.put(map[string]any{"size": "large"})
			xr.Compose(cluster.Step{Template: lookUpConfigMap(xr, specField("config")) +
				`{{- if .requiredResources }}{{ $found := getExtraResources . "settings" }}{{ if not $found }}{{ fail "no settings" }}{{ end }}` + "\n" +
				thing(cluster.Namespaced, "db", "{{ (first $found).resource.data.size }}", annotation) + "{{- end }}"})
			xr.Create(map[string]any{"config": "first"})
			xr.WaitForField("db", valueField, "small")

			first.remove()
			xr.WaitForCondition("Synced", "ReconcileError", "fatal", "no settings")
			xr.Change(map[string]any{"config": "second"})
			xr.WaitForField("db", valueField, "large")
			xr.WaitForCondition("Synced", "ReconcileSuccess")
			wantUntouched(t, xr, "db")
		})
	}
}

// Once a rollout has opened the circuit breaker, Crossplane drops the XR's events but for one in 30 s.
func TestAnEditAfterALongRollout(t *testing.T) { //nolint:paralleltest // It restarts Crossplane.
	plane.UseStockCircuitBreaker(t)
	xr := plane.NewXR(t, cluster.Namespaced)
	xr.Compose(cluster.Step{Template: chain(30) + thing(cluster.Namespaced, "app", specField("version"), wave(31))})
	xr.Create(map[string]any{"version": "v1"})
	xr.WaitReady()
	xr.WaitForWaves("Complete")

	// That one event may bring one of the edits, but not both.
	for _, version := range []string{"v2", "v3"} {
		if responsive := kube.ConditionOf(xr.Object(), "Responsive"); responsive.Status != "False" {
			t.Fatalf("the circuit breaker isn't open, so this shows nothing: %+v", responsive)
		}
		edited := time.Now()
		xr.Change(map[string]any{"version": version})
		xr.WaitForField("app", valueField, version)
		if took := time.Since(edited); took > 15*time.Second {
			t.Errorf("%s arrived after %s", version, took)
		}
	}
}
