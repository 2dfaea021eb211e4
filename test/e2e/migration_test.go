package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

// guarded is a template as people write it for function-go-templating. The
// annotations go on the resource that comes first, and on those that follow.
func guarded(first, second string) string {
	const ready = `ready: "True"`
	scope := cluster.Namespaced
	return thing(scope, "db", "{size: 010, ratio: 1.5, public: no, big: 4294967296, none: {}}", ready, first) +
		`{{- with dig "resources" "db" "resource" "status" "atProvider" "id" "" .observed }}` + "\n" +
		thing(scope, "config", "{{ . }}", ready, second) +
		document("v1", "Secret", "secret", "data:\n  id: {{ b64enc . }}", ready, second) +
		document("v1", "ConfigMap", "settings", "data:\n  spec: {{ toYaml $.observed.composite.resource.spec.settings | quote }}", ready, second) +
		document("v1", "Service", "service", "spec:\n  ports: [{port: 80}]", ready, second) +
		"{{- end }}\n{{- if $settings.backups }}\n" + thing(scope, "vault", "vault", ready, second) + "{{- end }}\n" +
		webServer(ready, second)
}

// waitUntilCalled waits until Crossplane calls that address for the XR. Of the addresses that it may call, only ours counts calls.
func waitUntilCalled(t *testing.T, xr *cluster.XR, ours *cluster.Server, address string) {
	t.Helper()
	cluster.Eventually(t, func() error {
		before := ours.Calls(t)
		xr.Reconcile()
		return cluster.Expect((ours.Calls(t) > before) == (address == ours.Address), "Crossplane doesn't call %s", address)
	})
	xr.Reconcile()
}

func TestSwappingThePackage(t *testing.T) {
	t.Parallel()
	const function = "swapped"
	registry := newRegistry(t)
	ourImage, peerImage := registry+"/team/function-sync-waves:v1.0.0", registry+"/team/other-function:v2.0.0"
	crossplane(t, "xpkg", "push", "--package-files", ourPackage(), ourImage)
	crossplane(t, "xpkg", "push", "--package-files", buildOtherPackage(t), peerImage)
	crossplane(t, "xpkg", "install", "function", peerImage, function)
	actAsRuntime(t, function, peerImage, plane.PeerAddress())
	ours := plane.Serve(t, plane.Function(), plane.NewAddress())

	xr := plane.NewXR(t, cluster.Namespaced)
	swap := func(image, address string) {
		plane.Kubectl(t, "patch", "function", function, "--type=merge", fmt.Sprintf(`--patch={"spec":{"package":%q}}`, image))
		actAsRuntime(t, function, image, address)
		waitUntilCalled(t, xr, ours, address)
	}
	s := inEnvironmentConfig(t, xr)
	s.put(allSettings())
	xr.Compose(s.mixedPipeline(cluster.Namespaced, cluster.Step{Function: function, Template: guarded("", "")})...)
	xr.Create(map[string]any{"settings": map[string]any{"retries": 3, "hosts": []any{"a", "b"}}})
	ready, onPeer := settledWith(xr, "bucket", "config", "vault", "web", "monitor"), xr.Snapshot()
	all := []string{"bucket", "db", "config", "secret", "settings", "service", "vault", "web", "monitor"}

	t.Log("Our package writes nothing but memos.")
	swap(ourImage, ours.Address)
	wantOnly(t, xr, all...)
	wantUnharmedButForMemos(t, xr, onPeer)
	wantNotWritten(t, xr, onPeer, "bucket", "monitor")
	if got, want := conditionTypes(xr.Object()), conditionTypes(ready); !slices.Equal(got, want) || len(results(xr)) > 0 {
		t.Errorf("the XR has the conditions %q and the results %q, want %q and none", got, results(xr), want)
	}

	t.Log("With nothing turned on, it protects.")
	s.remove()
	xr.Set(provider.Blank, "db")
	xr.WaitForCondition("ChangesApplied", "WaitingForValue", "vault", "config")
	wantOnly(t, xr, all...)
	s.put(allSettings())
	xr.Set(provider.Ready, "db")
	xr.WaitForCondition("ChangesApplied", "Complete")

	t.Log("Going back leaves each resource as it was.")
	swap(peerImage, plane.PeerAddress())
	wantUnharmedButForMemos(t, xr, onPeer)
	for name, o := range xr.Snapshot() {
		if memoOf(o) != "" {
			t.Errorf("%s still has a memo", name)
		}
	}
	xr.WaitReady()

	t.Log("Adding waves writes only annotations.")
	swap(ourImage, ours.Address)
	before := xr.Snapshot()
	xr.Compose(s.mixedPipeline(cluster.Namespaced, cluster.Step{Function: function, Template: guarded(wave(1), wave(2))})...)
	settled(xr)
	wantUnharmedButFor(t, xr, before, "memo", "sync-wave")
	for name, old := range before {
		if writes := withOtherContent(old, xr.History().Of(name).After(kube.Revision(old))); len(writes) > 1 {
			t.Errorf("%s was changed %d times, want once at most:\n%s", name, len(writes), writes)
		}
	}
}

func conditionTypes(o *kube.Object) []string {
	var types []string
	for _, c := range kube.Items(o, "status.conditions") {
		types = append(types, kube.Text(c, "type"))
	}
	return slices.Sorted(slices.Values(types))
}

// withOtherContent returns the writes that changed more than the status.
func withOtherContent(last *kube.Object, writes cluster.History) cluster.History {
	return writes.Where(func(c cluster.Change) bool {
		differs := !cmp.Equal(content(last), content(c.Object))
		last = c.Object
		return differs
	})
}

func TestUpgradeFromTheLastRelease(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		updates string
		// duringOutage leaves the last release's memos as all that there is to go by.
		duringOutage bool
	}{
		"Immediate":    {"Immediate", false},
		"Ordered":      {"Ordered", false},
		"DuringOutage": {"Ordered", true},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			xr := plane.NewXR(t, cluster.Namespaced)
			release := plane.Serve(t, cluster.Repository("bin", "last-release"), plane.NewAddress())
			ours, s := plane.Serve(t, plane.Function(), plane.NewAddress()), inConfigMap(t, xr)
			plane.Route(t, xr.Name, release.Address)
			s.put(allSettings())
			xr.SetValues("db", databaseValues())
			step := withWaves(fromStatuses()+webServer(wave(2)), "updates", tc.updates, "deletion", "Reverse")
			step.Function = xr.Name
			xr.Compose(s.pipeline(step)...)
			xr.Create(nil)
			xr.WaitForField("relayed", valueField, "db.internal")
			settled(xr)
			waitForProtection(t, xr, len(protection(xr.Snapshot())))
			ready, before := xr.Object(), xr.Snapshot()
			wantMemoVersion(t, before["web"], 1)
			upgrade := func() {
				plane.Route(t, xr.Name, ours.Address)
				waitUntilCalled(t, xr, ours, ours.Address)
				wantOnly(t, xr, slices.Collect(maps.Keys(before))...)
			}

			if !tc.duringOutage {
				upgrade()
				wantAlways(t, xr, ready, "Ready", "WavesReady")
			}
			xr.Set(provider.Blank, "db")
			s.remove()
			if tc.duringOutage {
				xr.WaitForWaves("Waiting", "replica-a", "web")
				upgrade()
			}
			xr.WaitForWaves("WaitingForValue", "web@", "replica-a")
			xr.Set(provider.Ready, "db")
			s.put(allSettings())
			settled(xr)
			wantUnharmedButForMemos(t, xr, before)

			xr.Change(map[string]any{"image": "web:2"})
			wantMemoVersion(t, xr.WaitUntil("web", "at web:2", runs("web:2")), 2)
			xr.WaitForWaves("Complete")
		})
	}
}

func wantMemoVersion(t *testing.T, o *kube.Object, version int) {
	t.Helper()
	if !strings.HasPrefix(memoOf(o), fmt.Sprintf("version %d\n", version)) {
		t.Errorf("%s has the memo %q, want one of version %d", kube.ResourceName(o), memoOf(o), version)
	}
}
