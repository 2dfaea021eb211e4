package simulate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

func load(t *testing.T, paths project.Paths) *Simulator {
	t.Helper()
	p, err := project.Load(paths)
	if err != nil {
		t.Fatal(err)
	}
	s := New(p, Options{})
	t.Cleanup(s.Close)
	return s
}

func start(t *testing.T, s *Simulator) *World {
	t.Helper()
	w, err := s.Start(s.XRs()[0])
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func settle(t *testing.T, w *World) []string {
	t.Helper()
	return changesBy(t, w, w.Settle)
}

// changesBy returns each change once, such as "+db" or "~db spec.size: 1 -> 2", and then "stuck" if it is.
func changesBy(t *testing.T, w *World, play func(context.Context) error) (changes []string) {
	t.Helper()
	start := len(w.moments)
	if err := play(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, m := range w.moments[start:] {
		if m.Reconcile == nil {
			continue
		}
		for _, c := range m.Reconcile.Changes {
			text := map[story.Action]string{story.Created: "+", story.Updated: "~", story.Deleted: "-", story.Kept: "="}[c.Action] + c.Name
			for _, e := range c.Edits {
				text += fmt.Sprintf(" %s: %v -> %v", e.Path, e.From, e.To)
			}
			if !slices.Contains(changes, text) {
				changes = append(changes, text)
			}
		}
	}
	if w.Failure() != nil {
		changes = append(changes, "stuck")
	}
	return changes
}

func wantChanges(t *testing.T, w *World, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, settle(t, w)); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// withTemplate loads a project in which "=== NAME" starts a resource's document.
func withTemplate(t *testing.T, template string) *Simulator {
	t.Helper()
	template = strings.NewReplacer("~/", "gotemplating.fn.crossplane.io/", "=== ", `---
apiVersion: example.crossplane.io/v1
kind: Thing
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: `).Replace(template)
	path := filepath.Join(t.TempDir(), "all.yaml")
	text := fmt.Sprintf(`{apiVersion: example.org/v1, kind: App, metadata: {name: demo}, spec: {size: 1}}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
  pipeline:
  - {step: render, functionRef: {name: function-sync-waves}, input: {source: Inline, autoReady: true, inline: {template: %q}}}
`, template)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return load(t, project.Paths{Inputs: []string{path}, ContextValues: map[string]string{"apiextensions.crossplane.io/environment": "{zone: north}"}})
}

const followsOutages = `=== db
spec: {rules: [{days: {{ .observed.composite.resource.spec.size }} }]}
{{- if eq (getResourceCondition "Ready" .observed.resources.db).Status "True" }}
=== app
    ~/on-outage: Follow
spec: {zone: {{ dig "apiextensions.crossplane.io/environment" "zone" "none" .context }} }
{{- end }}`

func TestForksGoTheirOwnWays(t *testing.T) {
	base := start(t, withTemplate(t, followsOutages))
	wantChanges(t, base, "+db", "+app")
	before := base.Story()

	for _, trouble := range []provider.Trouble{provider.Unready, provider.NoStatus} {
		w := base.Fork()
		w.Disturb("db", trouble)
		wantChanges(t, w, "-app", "stuck")
		w.Disturb("db", provider.Healthy)
		wantChanges(t, w, "+app")
	}

	w := base.Fork()
	w.Lose("db")
	wantChanges(t, w, "+db", "-app", "+app")

	w = base.Fork()
	w.Outage = pipeline.Outage{Environment: true}
	wantChanges(t, w, "~app spec.zone: north -> none")

	w = base.Fork()
	w.Patch(kube.Object{"spec": map[string]any{"size": int64(2)}})
	wantChanges(t, w, "~db spec.rules[0].days: 1 -> 2")

	w = base.Fork()
	if err := w.Switch(withTemplate(t, "=== app\nspec: {zone: north}\n=== queue")); err != nil {
		t.Fatal(err)
	}
	wantChanges(t, w, "+queue", "-db")

	wantChanges(t, base)
	if diff := cmp.Diff(before, base.Story()); diff != "" {
		t.Errorf("the forks changed their origin:\n%s", diff)
	}
}

func TestAForkOfNestedXRsIsItsOwn(t *testing.T) {
	base := start(t, load(t, project.Paths{Inputs: []string{exampleFolder("mattermost")}}))
	settle(t, base)
	before := base.Story()
	first, second := base.Fork(), base.Fork()
	first.Lose("postgres/release")
	second.Lose("postgres/release")
	changes := settle(t, first)
	if !slices.Contains(changes, "+release") {
		t.Errorf("the release wasn't created again: %q", changes)
	}
	if diff := cmp.Diff(changes, settle(t, second)) + cmp.Diff(before, base.Story()); diff != "" {
		t.Error(diff)
	}
}

func TestAPatientWorldWaitsAtGates(t *testing.T) {
	w := start(t, withTemplate(t, `=== db
---
apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: Gate
metadata: {name: go, annotations: {~/sync-wave: "1"}}
spec: {approval: true, delay: 1h}
=== app
    ~/sync-wave: "2"`))
	w.Patient = true
	wantChanges(t, w, "+db", "stuck")
	w.Approve("go", "true")
	for _, step := range []struct {
		wait time.Duration
		want string
	}{{59 * time.Minute, "stuck"}, {time.Minute, "+app"}} {
		got := changesBy(t, w, func(ctx context.Context) error { return errors.Join(w.Pass(ctx, step.wait), w.Settle(ctx)) })
		if diff := cmp.Diff([]string{step.want}, got); diff != "" {
			t.Errorf("after %s, -want +got:\n%s", step.wait, diff)
		}
	}
}

func TestMemoryGrowsWithTheRollout(t *testing.T) {
	kept := func(waves int) float64 {
		heap := func() float64 {
			var stats runtime.MemStats
			// The second collection empties the pools.
			runtime.GC()
			runtime.GC()
			runtime.ReadMemStats(&stats)
			return float64(stats.HeapAlloc)
		}
		before := heap()
		w := start(t, load(t, project.Paths{Inputs: []string{writeWaves(t, waves, 3)}}))
		settle(t, w)
		defer runtime.KeepAlive(w)
		return heap() - before
	}
	kept(1) // It sets up what all runs share.
	if small, large := kept(20), kept(80); large > 4.6*small {
		t.Errorf("four times the waves keep %.1f times the memory: %.0f bytes against %.0f", large/small, large, small)
	}
}
