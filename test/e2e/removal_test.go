package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

const podTemplate = "{metadata: {labels: {app: x}}, spec: {restartPolicy: %s, containers: [{name: x, image: x}]}}"

func deleting(o *kube.Object) bool { return o.GetDeletionTimestamp() != nil }

// wantGoneFirst checks that one resource was gone before another's deletion began.
func wantGoneFirst(t *testing.T, xr *cluster.XR, first, then string) {
	t.Helper()
	history := xr.History()
	if xr.First(history.Of(then), cluster.Deleting) < xr.First(history.Of(first), cluster.Gone) {
		t.Errorf("%s was deleted before %s was gone", then, first)
	}
}

func TestDroppedTogether(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		scope      cluster.Scope
		dropped    string
		protection int
	}{
		"Chain":   {cluster.Namespaced, "a | b | c", 3},
		"Barrier": {cluster.ClusterScoped, "a b c | x y z", 10},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			waves := inWaves(tc.dropped)
			xr := plane.NewXR(t, tc.scope)
			xr.Compose(reversed(thing(tc.scope, "base", specField("value"), wave(0)) +
				"{{- if .observed.composite.resource.spec.more }}\n" + thingsIn(tc.scope, tc.dropped) + "{{- end }}"))
			xr.Create(map[string]any{"more": true, "value": "first"})
			xr.WaitReady()
			waitForProtection(t, xr, tc.protection)

			xr.Set(provider.Paused, slices.Concat(waves...)...)
			since := kube.Revision(xr.Object())
			xr.Change(map[string]any{"more": false})
			for i, names := range slices.Backward(waves) {
				for _, name := range names {
					xr.WaitUntil(name, "being deleted", deleting)
				}
				if i > 0 {
					xr.WaitForWaves("Waiting", waves[i-1][0], "would be deleted, but waits until "+names[0])
				}
				// Other changes go on meanwhile.
				xr.Change(map[string]any{"value": "while-" + names[0]})
				xr.WaitForField("base", valueField, "while-"+names[0])
				xr.WaitReady()
				wantUntouched(t, xr, slices.Concat(waves[:i]...)...)
				xr.Set(provider.Ready, names...)
				xr.WaitGone(names...)
			}
			waitForProtection(t, xr, 0)
			xr.WaitForWaves("Complete")
			wantUntouched(t, xr, "base")
			for _, c := range xr.History().Of("").After(since) {
				if !kube.Is(c.Object, "Synced") {
					t.Errorf("at %d the XR had Synced %+v", c.Revision, kube.ConditionOf(c.Object, "Synced"))
				}
			}
		})
	}
}

// nested returns a document for an XR whose Composition is that of inner.
func nested(inner *cluster.XR, name string, annotations ...string) string {
	return document(cluster.APIVersion, "App", name, "spec: {crossplane: {compositionRef: {name: "+inner.Name+"}}}", annotations...)
}

func TestReverseThroughANestedXR(t *testing.T) {
	t.Parallel()
	for name, above := range map[string]string{"Last": "", "Between": "| | top"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			innermost, inner, xr := plane.NewXR(t, cluster.Namespaced), plane.NewXR(t, cluster.Namespaced), plane.NewXR(t, cluster.Namespaced)
			innermost.Compose(cluster.Step{Template: thingsIn(cluster.Namespaced, "leaf")})
			inner.Compose(cluster.Step{Template: nested(innermost, "innermost", wave(1))})
			xr.Compose(reversed(thingsIn(cluster.Namespaced, "base"+above) + nested(inner, "inner", wave(2))))
			xr.Create(nil)
			xr.WaitReady()
			waitForProtection(t, xr, 1+strings.Count(above, "top"))

			xr.Set(provider.Paused, "leaf")
			xr.Delete(metav1.DeletePropagationBackground)
			waitForRefusal(xr, "base")
			xr.WaitUntil("leaf", "being deleted", deleting)
			if xr.Snapshot()["inner"] == nil {
				t.Error("the nested XR went before its resources")
			}
			xr.Set(provider.Ready, "leaf")
			xr.WaitGone("leaf", "inner", "base")
			wantGoneFirst(t, xr, "leaf", "base")
		})
	}
}

func TestAnEndedJobCanBeRunAgain(t *testing.T) {
	t.Parallel()
	xr := plane.NewXR(t, cluster.Namespaced)
	job := document("batch/v1", "Job", "job", "spec: {template: "+fmt.Sprintf(podTemplate, "Never")+"}", wave(2))
	xr.Compose(reversed(thingsIn(cluster.Namespaced, "db | | app") + job))
	xr.Create(nil)
	xr.WaitReady()

	// The second run fails, with the application live after it.
	for _, outcome := range []struct {
		state provider.State
		waves string
	}{{provider.Failed, "Failed"}, {provider.Ready, "Complete"}} {
		waitForProtection(t, xr, 2)
		old := xr.WaitUntil("job", "free to go", func(o *kube.Object) bool { return !inUse(o) })
		xr.Set(outcome.state, "job")
		cluster.Must(t, plane.Client.Delete(t.Context(), old, metav1.DeletePropagationBackground))
		xr.WaitUntil("job", "created again", func(o *kube.Object) bool { return o.GetUID() != old.GetUID() })
		xr.WaitForWaves(outcome.waves)
	}
	wantUntouched(t, xr, "db", "app")
	waitForProtection(t, xr, 2)
	deleteInReverse(t, xr, metav1.DeletePropagationBackground, "db | app")
}

func TestCreatedAgainDuringTeardown(t *testing.T) {
	t.Parallel()
	xr := plane.NewXR(t, cluster.Namespaced)
	web := document("apps/v1", "Deployment", "web",
		"  name: web\nspec: {selector: {matchLabels: {app: x}}, template: "+fmt.Sprintf(podTemplate, "Always")+"}", wave(2))
	xr.Compose(reversed(thingsIn(cluster.Namespaced, "db | | slow") + web))
	xr.Create(nil)
	xr.WaitReady()
	waitForProtection(t, xr, 2)
	old := xr.Snapshot()

	xr.Set(provider.Paused, "slow")
	xr.Delete(metav1.DeletePropagationBackground)
	xr.WaitGone("")
	xr.Create(nil)
	xr.WaitForWaves("Waiting", "web would be created, but waits until Usage", old["db"].GetName())
	xr.Set(provider.Ready, "slow")
	xr.WaitReady()

	cluster.Eventually(t, func() error {
		history := xr.History()
		for name, o := range old {
			if !slices.ContainsFunc(history, func(c cluster.Change) bool { return cluster.Gone(c) && c.Object.GetUID() == o.GetUID() }) {
				return fmt.Errorf("the old XR's %s is left", name)
			}
		}
		return nil
	})
	waitForProtection(t, xr, 2)
}

func TestReverseWithInferredEdges(t *testing.T) {
	t.Parallel()
	const layout = "a b c | x y z"
	var template strings.Builder
	for _, name := range inWaves(layout)[0] {
		template.WriteString(thing(cluster.Namespaced, name, "x"))
	}
	for _, name := range inWaves(layout)[1] {
		template.WriteString(thing(cluster.Namespaced, name, idOf("a")+idOf("b")+idOf("c")))
	}
	xr := plane.NewXR(t, cluster.Namespaced)
	xr.Compose(cluster.Step{Template: template.String(), Input: map[string]any{"waves": map[string]any{"deletion": "Reverse", "infer": true}}})
	xr.Create(nil)
	xr.WaitReady()
	waitForProtection(t, xr, 7)
	deleteInReverse(t, xr, metav1.DeletePropagationBackground, layout)
}

func TestDroppedTogetherFromAnotherFunction(t *testing.T) {
	t.Parallel()
	xr := plane.NewXR(t, cluster.Namespaced)
	template := "{{- if .observed.composite.resource.spec.more }}\n" + thingsIn(cluster.Namespaced, "a | b") + "{{- end }}"
	xr.Compose(cluster.Step{Function: cluster.Peer, Template: template}, reversed(""))
	xr.Create(map[string]any{"more": true})
	xr.WaitReady()
	waitForProtection(t, xr, 1)

	xr.Set(provider.Paused, "b")
	xr.Change(map[string]any{"more": false})
	xr.WaitUntil("b", "being deleted", deleting)
	xr.Reconcile()
	xr.WaitForWaves("Waiting", "a would be deleted, but waits until b is gone")
	xr.Set(provider.Ready, "b")
	xr.WaitGone("b", "a")
	wantGoneFirst(t, xr, "b", "a")
	// While requirements settle, the step gets its own context back.
	if second := kube.ConditionOf(xr.Object(), "WavesReady2"); second.Status != "" {
		t.Errorf("the step took itself for a second one: %+v", second)
	}
}
