package e2e

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

// everySecond has Crossplane reconcile again and again with no write to provoke it.
var everySecond = map[string]any{"ttl": "1s"}

// wantIdle checks that several reconciles write nothing, and that no result has become an event.
func wantIdle(t *testing.T, xr *cluster.XR, server *cluster.Server, callsPerReconcile int) {
	t.Helper()
	wantNoWrites(t, xr, server, callsPerReconcile)
	if events := results(xr); len(events) > 0 {
		t.Errorf("results became events: %q", events)
	}
}

// wantNoWrites checks that several reconciles write neither the XR nor its resources.
func wantNoWrites(t *testing.T, xr *cluster.XR, server *cluster.Server, callsPerReconcile int) {
	t.Helper()
	state := func() map[string]int64 {
		all := revisions(xr.Snapshot())
		all["the XR"] = kube.Revision(xr.Object())
		return all
	}
	// Let the writes end that the last change set off. From a stale cache Crossplane
	// puts old conditions back and then mends them, so their number isn't fixed.
	xr.Reconcile()
	var before map[string]int64
	cluster.Eventually(t, func() error {
		before = state()
		server.WaitForCalls(t, 3*callsPerReconcile)
		return cluster.Expect(cmp.Equal(before, state()), "every few reconciles write something")
	})
	server.WaitForCalls(t, 5*callsPerReconcile)
	if diff := cmp.Diff(before, state()); diff != "" {
		t.Errorf("writes while idle (-before +after):\n%s", diff)
	}
}

func TestWaitingIsQuiet(t *testing.T) {
	t.Parallel()
	scope := cluster.Namespaced
	xr := plane.NewXR(t, scope)
	server := ownServer(t, xr)
	status := "---\napiVersion: " + cluster.APIVersion + "\nkind: App\nstatus:\n  outputs:\n    first: " + idOf("a") + "\n    last: " + idOf("c") + "\n"
	xr.Compose(cluster.Step{Function: xr.Name, Template: threeWaves(scope) + status, Input: everySecond})
	xr.Set(provider.Unready, "b")
	xr.Create(nil)

	xr.WaitForWaves("Waiting", "b (Creating)", "Held: c")
	wantIdle(t, xr, server, 1)

	xr.Set(provider.Ready, "b")
	xr.WaitReady()
	xr.Set(provider.Blank, "a")
	xr.WaitForWaves("Waiting", "Kept: b")
	wantIdle(t, xr, server, 1)
	// A field of the XR's status keeps its value while that of its source is gone.
	xr.WaitForField("", "status.outputs.first", provider.ID(xr.WaitFor("a")))
}

// severalSteps are two steps that use waves, the second with a gate, and then one of function-go-templating.
func severalSteps(function string) []cluster.Step {
	scope := cluster.Namespaced
	return []cluster.Step{
		{Function: function, Input: everySecond, Template: thing(scope, "a", "first", wave(1)) + thing(scope, "b", idOf("a"), wave(2))},
		{Function: function, Template: thing(scope, "c", idOf("b"), wave(3)) + approvalGate("go", 4) + thing(scope, "d", idOf("c"), wave(5))},
		{Function: cluster.Peer, Template: thing(scope, "other", "unordered", `ready: "True"`)},
	}
}

func waitForGate(xr *cluster.XR, conditionType string) {
	xr.WaitUntil("", "behind its gate", func(o *kube.Object) bool { return kube.ConditionOf(o, conditionType).Reason == "WaitingForGate" })
}

func approve(t *testing.T, xr *cluster.XR, gate string) {
	t.Helper()
	plane.Kubectl(t, "annotate", "--namespace", xr.Namespace, xr.Object().GetKind(), xr.Name, "approve."+prefix+gate+"=true")
}

func TestSeveralStepsDoNotFlap(t *testing.T) {
	t.Parallel()
	xr := plane.NewXR(t, cluster.Namespaced)
	server := ownServer(t, xr)
	xr.Compose(severalSteps(xr.Name)...)
	xr.Set(provider.Unready, "a")
	xr.Create(nil)

	xr.WaitForWaves("Waiting", "a (Creating)")
	xr.WaitForReady("other")
	wantIdle(t, xr, server, 2)
	wantOnly(t, xr, "a", "other")

	xr.Set(provider.Ready, "a")
	waitForGate(xr, "WavesReady2")
	wantIdle(t, xr, server, 2)
	wantOnly(t, xr, "a", "b", "c", "other")

	approve(t, xr, "go")
	xr.WaitUntil("", "complete", func(o *kube.Object) bool { return kube.Is(o, "WavesReady") && kube.Is(o, "WavesReady2") })
	wantIdle(t, xr, server, 2)
	if deleted := xr.History().Where(cluster.Deleting); len(deleted) > 0 {
		t.Errorf("resources were deleted:\n%s", deleted)
	}
}

// function-go-templating erases the not-ready mark of the steps before it.
func TestLastStepKeepsXRUnready(t *testing.T) {
	t.Parallel()
	xr := plane.NewXR(t, cluster.Namespaced)
	server := ownServer(t, xr)
	onlyOrders := cluster.Step{Function: xr.Name, Input: map[string]any{"waves": map[string]any{}}}
	xr.Compose(append(severalSteps(xr.Name), onlyOrders)...)
	xr.Create(nil)

	waitForGate(xr, "WavesReady3")
	xr.WaitForReady("other")
	wantIdle(t, xr, server, 3)
	wantOnly(t, xr, "a", "b", "c", "other")

	approve(t, xr, "go")
	xr.WaitReady()
	wantInOrder(t, xr, "a", "b", "c", "d")
}
