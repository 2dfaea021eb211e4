package e2e

import (
	"testing"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

// threeWaves passes an id from a to b, and from b to c.
func threeWaves(scope cluster.Scope) string {
	return thing(scope, "a", "first", wave(1)) + thing(scope, "b", idOf("a"), wave(2)) + thing(scope, "c", idOf("b"), wave(3))
}

func TestNotReadyBeforeLastWave(t *testing.T) {
	t.Parallel()
	scopes := map[string]cluster.Scope{"Namespaced": cluster.Namespaced, "ClusterScoped": cluster.ClusterScoped, "Claimed": cluster.Claimed}
	for name, scope := range scopes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			xr := plane.NewXR(t, scope)
			xr.Compose(cluster.Step{Template: threeWaves(scope)})
			waves := []string{"a", "b", "c"}
			xr.Set(provider.Unready, waves...)
			xr.Create(nil)

			for i, name := range waves {
				xr.WaitForWaves("Waiting", name+" (Creating)")
				wantOnly(t, xr, waves[:i+1]...)
				xr.Set(provider.Ready, name)
			}
			xr.WaitReady()
			xr.WaitForWaves("Complete")

			wantInOrder(t, xr, waves...)
			xr.WaitForField("c", valueField, provider.ID(xr.WaitFor("b")))
		})
	}
}

func TestClaimShowsTheWait(t *testing.T) {
	t.Parallel()
	xr := plane.NewXR(t, cluster.Claimed)
	xr.Compose(cluster.Step{Template: threeWaves(cluster.Claimed)})
	xr.Set(provider.Unready, "b")
	xr.Create(nil)
	claimShows := func(conditionType, reason string) {
		cluster.Eventually(t, func() error {
			got := kube.ConditionOf(xr.Root(), conditionType)
			return cluster.Expect(got.Reason == reason, "the claim's %s is %+v, want %s", conditionType, got, reason)
		})
	}

	claimShows("WavesReady", "Waiting")
	xr.Set(provider.Ready, "b")
	claimShows("WavesReady", "Complete")
	claimShows("Ready", "Available")
	wantInOrder(t, xr, "a", "b", "c")
}

func TestAnotherInstanceFinishes(t *testing.T) {
	t.Parallel()
	xr := plane.NewXR(t, cluster.Namespaced)
	first := ownServer(t, xr)
	xr.Compose(cluster.Step{Function: xr.Name, Template: threeWaves(cluster.Namespaced)})
	xr.Set(provider.Unready, "b")
	xr.Create(nil)
	xr.WaitForWaves("Waiting", "b (Creating)")
	before := xr.Snapshot()

	first.Kill()
	xr.Set(provider.Ready, "b")
	b := xr.WaitForReady("b")
	second := plane.Serve(t, plane.Function(), first.Address)

	xr.WaitReady()
	xr.WaitForField("c", valueField, provider.ID(b))
	wantInOrder(t, xr, "a", "b", "c")
	wantUnharmed(t, xr, before, "a", "b")
	if second.Calls(t) == 0 {
		t.Error("the second instance answered no call")
	}
}

func TestValueThatNeverComesIsReported(t *testing.T) {
	t.Parallel()
	scope := cluster.Namespaced
	xr := plane.NewXR(t, scope)
	xr.Compose(cluster.Step{Template: thing(scope, "a", "first", wave(1)) +
		thing(scope, "b", `{{ (getComposedResource . "a").status.atProvider.arn }}`, wave(2))})
	xr.Create(nil)

	xr.WaitForWaves("WaitingForValue", "arn")
	wantOnly(t, xr, "a")
	xr.WaitForWarning("inline.template:", "arn")
}

func TestOrderedUpdate(t *testing.T) {
	t.Parallel()
	scope := cluster.Namespaced
	xr := plane.NewXR(t, scope)
	xr.Compose(cluster.Step{
		Template: thing(scope, "a", specField("version"), wave(1)) + thing(scope, "b", specField("version"), wave(2)),
		Input:    map[string]any{"waves": map[string]any{"updates": "Ordered"}},
	})
	xr.Create(map[string]any{"version": "old"})
	xr.WaitReady()
	before := xr.Snapshot()

	// While its provider hasn't noticed the change, a still says that it is ready.
	xr.Set(provider.Paused, "a")
	xr.Change(map[string]any{"version": "new"})
	xr.WaitForField("a", valueField, "new")
	xr.Reconcile()
	xr.Set(provider.Unready, "a")
	xr.WaitForWaves("Waiting", "a (Creating)")
	xr.Reconcile()
	wantUnharmed(t, xr, before, "b")

	xr.Set(provider.Ready, "a")
	xr.WaitForField("b", valueField, "new")
	xr.WaitForWaves("Complete")
}
