package e2e

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

func containerOf(deployment *kube.Object) *kube.Object {
	return kube.Items(deployment, "spec.template.spec.containers")[0]
}

func TestLostSettings(t *testing.T) {
	t.Parallel()
	// The outage outlasts this grace many times over.
	briefGrace := map[string]any{"ttl": "1s", "waves": map[string]any{"grace": "1s"}}
	cases := map[string]struct {
		source func(*testing.T, *cluster.XR) settings
		style  style
		input  map[string]any
	}{
		"Lookup":           {inConfigMap, plain, everySecond},
		"EnvironmentWaves": {inEnvironmentConfig, inOrder, briefGrace},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scope := cluster.Namespaced
			xr := plane.NewXR(t, scope)
			server, s := ownServer(t, xr), tc.source(t, xr)
			s.put(allSettings())
			step := cluster.Step{Function: xr.Name, Template: fromSettings(scope, tc.style) + webServer(tc.style.second), Input: tc.input}
			xr.Compose(s.mixedPipeline(scope, step)...)
			xr.Create(nil)
			others := []string{"bucket", "db", "vault", "cache-north", "monitor"}
			all := append([]string{"web"}, others...)
			ready := settledWith(xr, all...)
			wantIdle(t, xr, server, 1)
			before := xr.Snapshot()

			t.Log("The outage writes nothing.")
			s.remove()
			xr.WaitForCondition(tc.style.condition, "WaitingForValue", "db", "vault", "cache-north", "web")
			wantNoWrites(t, xr, server, 1)
			wantNotWritten(t, xr, before, all...)
			wantAlways(t, xr, ready, "Ready")

			t.Log("A new image arrives during it.")
			xr.Change(map[string]any{"image": "web:2"})
			xr.WaitUntil("web", "at web:2", func(o *kube.Object) bool { return kube.Text(containerOf(o), "image") == "web:2" })
			xr.Reconcile()

			t.Log("Its end writes nothing either.")
			s.put(allSettings())
			xr.WaitForCondition(tc.style.condition, "Complete")
			wantOnly(t, xr, all...)
			wantNotWritten(t, xr, before, others...)
			history := xr.History()
			for _, c := range history.Of("web") {
				if region := kube.Text(kube.Items(containerOf(c.Object), "env")[0], "value"); region != "north" || c.Object.GetGeneration() > before["web"].GetGeneration()+1 {
					t.Errorf("at %d web has the region %q, in generation %d", c.Revision, region, c.Object.GetGeneration())
				}
			}
			if created := history.Of("cache-pending"); len(created) > 0 {
				t.Errorf("a resource was named after the default:\n%s", created)
			}
		})
	}
}

func TestTheGraceForARemovedTag(t *testing.T) {
	t.Parallel()
	const (
		grace = 12 * time.Second
		// The other functions ask to be called after a minute, less a tenth at most.
		nextCall = 54 * time.Second
	)
	for name, pauses := range map[string]bool{"Untouched": false, "Paused": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scope := cluster.Namespaced
			xr := plane.NewXR(t, scope)
			s := inEnvironmentConfig(t, xr)
			s.put(map[string]any{"tags": map[string]any{"team": "shop", "trial": "yes"}})
			input := map[string]any{"ttl": "1h", "waves": map[string]any{"grace": grace.String()}}
			xr.Compose(s.mixedPipeline(scope, cluster.Step{Template: thing(scope, "db", "{{ toJson ($settings.tags | default dict) }}"), Input: input})...)
			xr.Create(nil)
			ready := settledWith(xr, "db")

			started := time.Now()
			s.put(map[string]any{"tags": map[string]any{"team": "shop"}})
			xr.WaitForWaves("WaitingForValue", "trial", "missing for 12s")
			if pauses {
				xr.Pause()
				<-time.After(grace) // The first grace ends meanwhile.
				started = time.Now()
				xr.Resume()
			}
			db := xr.WaitUntil("db", "without the tag", func(o *kube.Object) bool { return kube.Field(o, valueField+".trial") == nil })
			// The memo has the start of the grace in whole seconds.
			if waited := time.Since(started); waited < grace-time.Second || waited > nextCall {
				t.Errorf("the tag went after %s, with a grace of %s", waited, grace)
			}
			if kube.Text(db, valueField+".team") != "shop" {
				t.Errorf("the other tag went too: %v", kube.Field(db, valueField))
			}
			xr.WaitForWaves("Complete")
			wantAlways(t, xr, ready, "Ready")
		})
	}
}

// offeredToken waits until the condition of the claim, or else of the XR, offers a token for a resource.
func offeredToken(t *testing.T, xr *cluster.XR, conditionType, name string) string {
	t.Helper()
	pattern := regexp.MustCompile(`[=,](` + name + `@[0-9a-f]+)`)
	var match []string
	cluster.Eventually(t, func() error {
		message := kube.ConditionOf(xr.Root(), conditionType).Message
		match = pattern.FindStringSubmatch(message)
		return cluster.Expect(match != nil, "%s offers no token for %s: %s", conditionType, name, message)
	})
	return match[1]
}

// It runs by itself, because Crossplane sends all XRs' events through one queue, and drops what doesn't fit.
func TestATokenWorksOnce(t *testing.T) { //nolint:paralleltest,tparallel // See above.
	cases := map[string]struct {
		scope cluster.Scope
		style style
	}{
		"Waves": {cluster.Namespaced, inOrder},
		"Claim": {cluster.Claimed, plain},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			xr := plane.NewXR(t, tc.scope)
			s, condition := inEnvironmentConfig(t, xr), tc.style.condition
			s.put(allSettings())
			xr.Compose(s.mixedPipeline(tc.scope, cluster.Step{Template: fromSettings(tc.scope, tc.style)})...)
			xr.Create(nil)
			all := []string{"bucket", "db", "vault", "cache-north", "monitor"}
			settledWith(xr, all...)
			first := xr.Snapshot()

			s.remove()
			tokens := []string{offeredToken(t, xr, condition, "db"), offeredToken(t, xr, condition, "vault")}
			xr.WaitForWarning("vault would be deleted", tokens[1])
			// A Warning in each reconcile would use up the 25 that Kubernetes lets through, and the thaw's would be lost.
			for range 3 {
				xr.Reconcile()
			}
			wantNotWritten(t, xr, first, all...)

			t.Log("Tokens confirm a change and a deletion, and nothing else.")
			xr.Annotate(prefix+"thaw", strings.Join(tokens, ","))
			xr.WaitForField("db", valueField, "small")
			xr.WaitGone("vault")
			xr.WaitForWarning("thaw has ended the wait of vault")
			wantOnly(t, xr, "bucket", "db", "cache-north", "monitor")

			t.Log("Left on, they do nothing in the next outage.")
			s.put(allSettings())
			xr.WaitForField("db", valueField, "large")
			xr.WaitForCondition(condition, "Complete")
			settledWith(xr, all...)
			second := xr.Snapshot()
			s.remove()
			xr.WaitForCondition(condition, "WaitingForValue", "db@", "vault@")
			xr.Reconcile()
			if left := xr.Object().GetAnnotations()[prefix+"thaw"]; left != strings.Join(tokens, ",") {
				t.Errorf("the XR's thaw is %q, so this shows nothing", left)
			}

			t.Log("Nor does a bare name.")
			xr.Annotate(prefix+"thaw", "vault")
			xr.WaitForCondition(condition, "WaitingForValue", "thaw does nothing for vault")
			xr.Reconcile()
			wantNotWritten(t, xr, second, all...)
		})
	}
}

// An annotation raises a Deployment's generation, so that it looks half-way through a rollout.
func TestAMemoLeavesADeploymentDone(t *testing.T) {
	t.Parallel()
	xr := plane.NewXR(t, cluster.Namespaced)
	s := inConfigMap(t, xr)
	s.put(map[string]any{"other": "value"})
	xr.Compose(s.pipeline(cluster.Step{Template: webServer(wave(1)) + thing(cluster.Namespaced, "dns", "web", wave(2))})...)
	xr.Create(nil)
	ready, before := settled(xr), xr.Snapshot()
	xr.Set(provider.Paused, "web")

	// The value equals the default, so only the memo changes.
	s.put(map[string]any{"region": "pending"})
	web := xr.WaitUntil("web", "given another memo", func(o *kube.Object) bool { return memoOf(o) != memoOf(before["web"]) })
	if seen := kube.Field(web, "status.observedGeneration"); seen == web.GetGeneration() {
		t.Fatalf("the Deployment's controller has seen generation %v, so this shows nothing", seen)
	}
	xr.Reconcile()
	wantAlways(t, xr, ready, "Ready", "WavesReady")
	wantUnharmedButForMemos(t, xr, before)

	s.put(map[string]any{"region": "north"})
	xr.WaitForWaves("Waiting", "web")
}

func TestOurAnnotationsRestartNoNestedPods(t *testing.T) {
	t.Parallel()
	scope := cluster.Namespaced
	inner, xr := plane.NewXR(t, scope), plane.NewXR(t, scope)
	inner.Compose(cluster.Step{Template: document("apps/v1", "Deployment", "web", `spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata:
      labels: {app: web}
      annotations: {{ toJson .observed.composite.resource.metadata.annotations }}
    spec:
      containers: [{name: web, image: web}]`, `ready: "True"`)})
	s := inEnvironmentConfig(t, xr)
	s.put(map[string]any{"other": "value"})
	step := func(number int) []cluster.Step {
		site := document(cluster.APIVersion, "App", "site", `    example.org/team: {{ $settings.team | default "shop" }}
spec: {size: `+specField("size")+`, crossplane: {compositionRef: {name: `+inner.Name+`}}}`, wave(number), `protect: "true"`)
		return s.mixedPipeline(scope, withWaves(thing(scope, "db", "db", wave(1))+site, "updates", "Ordered"))
	}
	xr.Compose(step(2)...)
	xr.Create(map[string]any{"size": "small"})
	settled(xr)
	web := xr.WaitFor("web")

	for _, change := range []struct {
		annotation string
		cause      func()
	}{
		{"memo", func() { s.put(map[string]any{"team": "shop"}) }},
		{"revision", func() { xr.Change(map[string]any{"size": "large"}) }},
		{"sync-wave", func() { xr.Compose(step(3)...) }},
	} {
		key := prefix + change.annotation
		old := xr.Snapshot()["site"].GetAnnotations()[key]
		change.cause()
		xr.WaitUntil("site", "given another "+change.annotation, func(o *kube.Object) bool { return o.GetAnnotations()[key] != old })
		settled(xr)
	}

	// The user's own annotation does arrive, and after all of ours.
	s.put(map[string]any{"team": "bank"})
	restarted := xr.WaitUntil("web", "given the new team", func(o *kube.Object) bool { return podAnnotations(o)["example.org/team"] == "bank" })
	for _, c := range xr.History().Of("web") {
		got := podAnnotations(c.Object)
		isOurs := func(key string) bool { return strings.HasPrefix(key, prefix) }
		isExpected := maps.Equal(got, podAnnotations(web)) || maps.Equal(got, podAnnotations(restarted))
		if !isExpected || slices.ContainsFunc(slices.Collect(maps.Keys(got)), isOurs) {
			t.Errorf("at %d the Pods have the annotations %v", c.Revision, got)
		}
	}
}

func podAnnotations(deployment *kube.Object) map[string]string {
	template, _ := kube.Field(deployment, "spec.template").(map[string]any)
	return (&kube.Object{Object: template}).GetAnnotations()
}
