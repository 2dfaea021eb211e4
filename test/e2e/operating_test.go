package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

// These are the steps of docs/guides/operating.md that take kubectl.
func TestPausingAndClearingALeftoverCondition(t *testing.T) {
	t.Parallel()
	const leftover = "WavesReady2"
	scope := cluster.Claimed
	xr := plane.NewXR(t, scope)
	first := cluster.Step{Template: thing(scope, "a", specField("version"), wave(1))}
	xr.Compose(first, cluster.Step{Template: approvalGate("go", 1) + thing(scope, "b", "x", wave(2))})
	xr.Create(map[string]any{"version": "v1"})
	claim, composite := "legacyapp/"+xr.Name, "xlegacyapp/"+xr.Object().GetName()
	read := func(target string) *kube.Object {
		objects, err := kube.Parse(plane.Kubectl(t, "get", target, "--namespace="+xr.Namespace, "--output=yaml"))
		cluster.Must(t, err)
		return objects[0]
	}
	cluster.Eventually(t, func() error {
		return cluster.Expect(kube.ConditionOf(read(claim), leftover).Reason == "WaitingForGate", "the claim doesn't show the gate")
	})
	xr.Compose(first)
	live(t, xr, 0, "wait", claim, "--timeout=3m")
	xr.SettleAtWaves("Complete")
	wantWords(t, live(t, xr, 0, "status", claim), "The condition "+leftover+" is False, but no step writes it any more.")

	for _, target := range []string{composite, claim} {
		cluster.Eventually(t, func() error {
			o := read(target)
			status, _ := kube.Field(o, "status").(map[string]any)
			for _, field := range []string{"conditions", "claimConditionTypes"} {
				if items, has := status[field].([]any); has {
					status[field] = slices.DeleteFunc(items, func(item any) bool {
						condition, _ := item.(map[string]any)
						return fmt.Sprint(item) == leftover || condition["type"] == leftover
					})
				}
			}
			_, err := plane.Client.Update(t.Context(), o, "status")
			return err
		})
	}

	plane.Kubectl(t, "annotate", composite, "crossplane.io/paused=true")
	xr.WaitUntil("", "paused", func(o *kube.Object) bool { return kube.ConditionOf(o, "Synced").Reason == "ReconcilePaused" })
	xr.Change(map[string]any{"version": "v2"})
	xr.WaitForField("", "spec.version", "v2")
	if x := liveStatus(t, xr, claim)[0]; x.Reason != "Paused" || x.states()["a"] != "ready update" {
		t.Errorf("while it is paused, status gives %+v", x)
	}
	plane.Kubectl(t, "annotate", composite, "crossplane.io/paused-")
	live(t, xr, 0, "wait", claim, "--timeout=3m")
	for _, target := range []string{composite, claim} {
		if c := kube.ConditionOf(read(target), leftover); c.Status != "" {
			t.Errorf("%s has the condition again: %+v", target, c)
		}
	}
}
