package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

// wantOnly checks that, even after further reconciles, the XR has composed just these resources.
func wantOnly(t *testing.T, xr *cluster.XR, names ...string) {
	t.Helper()
	xr.Reconcile()
	if diff := cmp.Diff(slices.Sorted(slices.Values(names)), slices.Sorted(maps.Keys(xr.Snapshot()))); diff != "" {
		t.Errorf("composed resources (-want +got):\n%s", diff)
	}
}

// wantInOrder checks that each resource was created only after the one before it
// was ready, and that neither the XR nor its claim was Ready before the last.
func wantInOrder(t *testing.T, xr *cluster.XR, names ...string) {
	t.Helper()
	h := xr.History()
	var ready int64
	for _, name := range names {
		if created := xr.First(h.Of(name), cluster.Added); created < ready {
			t.Errorf("%s was created at %d, before its predecessor was ready at %d", name, created, ready)
		}
		ready = xr.First(h.Of(name), cluster.Ready)
	}
	if first := xr.First(h.Of(""), cluster.Ready); first < ready {
		t.Errorf("the XR was Ready at %d, before its last resource at %d", first, ready)
	}
}

// wantUnharmed checks that the resources kept their content through every write since the snapshot.
func wantUnharmed(t *testing.T, xr *cluster.XR, snapshot map[string]*kube.Object, names ...string) {
	t.Helper()
	h := xr.History()
	for _, name := range names {
		for _, c := range h.Of(name).After(kube.Revision(snapshot[name])) {
			if cluster.Deleting(c) {
				t.Errorf("%s was deleted at %d", name, c.Revision)
			} else if diff := cmp.Diff(content(snapshot[name]), content(c.Object)); diff != "" {
				t.Errorf("%s changed at %d (-before +after):\n%s", name, c.Revision, diff)
			}
		}
	}
}

// content returns an object without its status and the API server's bookkeeping.
func content(o *kube.Object) map[string]any {
	fields := o.DeepCopy().Object
	delete(fields, "status")
	for _, key := range []string{"managedFields", "resourceVersion", "generation"} {
		unstructured.RemoveNestedField(fields, "metadata", key)
	}
	return fields
}

// revisions gives each resource's resourceVersion, which every write changes.
func revisions(snapshot map[string]*kube.Object) map[string]int64 {
	out := map[string]int64{}
	for name, o := range snapshot {
		out[name] = kube.Revision(o)
	}
	return out
}

// results returns the events that Crossplane made of functions' results.
func results(xr *cluster.XR) []string {
	return slices.DeleteFunc(xr.Events(), func(e string) bool { return !strings.Contains(e, "Pipeline step") })
}

// ownServer starts the function for one XR alone, under that XR's name.
func ownServer(tb testing.TB, xr *cluster.XR) *cluster.Server {
	tb.Helper()
	server := plane.Serve(tb, plane.Function(), plane.NewAddress())
	plane.Route(tb, xr.Name, server.Address)
	return server
}

// wantAlways checks that the XR has had these conditions at every write since it was in that state.
func wantAlways(t *testing.T, xr *cluster.XR, since *kube.Object, conditions ...string) {
	t.Helper()
	for _, c := range xr.History().Of("").After(kube.Revision(since)) {
		for _, condition := range conditions {
			if !kube.Is(c.Object, condition) {
				t.Errorf("at %d the XR's %s is %+v", c.Revision, condition, kube.ConditionOf(c.Object, condition))
			}
		}
	}
}

// wantUnharmedButForMemos checks that only memos have been written to the resources since the snapshot.
func wantUnharmedButForMemos(t *testing.T, xr *cluster.XR, snapshot map[string]*kube.Object) {
	t.Helper()
	wantUnharmedButFor(t, xr, snapshot, "memo")
}

// wantUnharmedButFor checks that only those annotations of ours have been written to the resources since the snapshot.
func wantUnharmedButFor(t *testing.T, xr *cluster.XR, snapshot map[string]*kube.Object, annotations ...string) {
	t.Helper()
	rest := func(o *kube.Object) map[string]any {
		fields := content(o)
		for _, annotation := range annotations {
			unstructured.RemoveNestedField(fields, "metadata", "annotations", prefix+annotation)
		}
		return fields
	}
	history := xr.History()
	for name, old := range snapshot {
		for _, c := range history.Of(name).After(kube.Revision(old)) {
			if diff := cmp.Diff(rest(old), rest(c.Object)); diff != "" || cluster.Deleting(c) {
				t.Errorf("%s was deleted or changed at %d (-before +after):\n%s", name, c.Revision, diff)
			}
		}
	}
}

// settled waits for the rollout and the writes that follow it, and returns the XR.
func settled(xr *cluster.XR) *kube.Object {
	xr.WaitForWaves("Complete")
	xr.WaitReady()
	xr.Reconcile()
	return xr.Object()
}

func memoOf(o *kube.Object) string { return o.GetAnnotations()[prefix+"memo"] }

// wantNotWritten checks that nothing at all has been written to the resources since the snapshot.
func wantNotWritten(t *testing.T, xr *cluster.XR, snapshot map[string]*kube.Object, names ...string) {
	t.Helper()
	history := xr.History()
	for _, name := range names {
		if writes := history.Of(name).After(kube.Revision(snapshot[name])); len(writes) > 0 {
			t.Errorf("%s was written:\n%s\nThe first write (-before +after):\n%s", name, writes, cmp.Diff(content(snapshot[name]), content(writes[0].Object)))
		}
	}
}
