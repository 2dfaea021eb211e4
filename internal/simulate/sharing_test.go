package simulate

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// A ledger has each version of each object that it was shown, beside a deep copy.
type ledger [][2]kube.Object

// playRounds checks after each round that a function would see each object as it is.
func (l *ledger) playRounds(t *testing.T, w *World) {
	t.Helper()
	for changed := true; changed; {
		r, err := w.round(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		changed = w.failure == nil && (r.changed || w.endWaits())
		objects := []*cluster.LiveObject{w.top.LiveObject}
		for _, r := range w.top.everyResource() {
			objects = append(objects, r.LiveObject)
		}
		for _, live := range objects {
			*l = append(*l, [2]kube.Object{live.Object, live.Clone()}, [2]kube.Object{live.LastApplied(), live.LastApplied().Clone()})
			observed, err := live.Observe()
			seen := kube.FromStruct(observed.GetResource())
			seen.Remove("metadata", "managedFields")
			if err != nil || !kube.Equal(live.Object, seen) {
				t.Fatalf("error %v, or the encoding is stale:\n%s", err, cmp.Diff(live.Object, seen))
			}
		}
	}
}

func TestNoObjectIsChangedInPlace(t *testing.T) {
	for _, example := range examples {
		t.Run(example, func(t *testing.T) {
			var versions ledger
			settled := start(t, load(t, project.Paths{Inputs: []string{exampleFolder(example)}}))
			versions.playRounds(t, settled)
			resources := settled.Resources()
			for _, r := range []Resource{resources[0], resources[len(resources)/2], resources[len(resources)-1]} {
				for _, trouble := range []provider.Trouble{provider.Unready, provider.NoStatus, provider.NoValues, provider.Throttled} {
					w := settled.Fork()
					for _, next := range []provider.Trouble{trouble, provider.Healthy} {
						w.Disturb(r.Path, next)
						versions.playRounds(t, w)
					}
				}
				w := settled.Fork()
				w.Lose(r.Path)
				w.Patch(kube.Object{"status": nil, "metadata": map[string]any{"labels": map[string]any{"edited": "yes"}}})
				versions.playRounds(t, w)
			}
			for _, version := range versions {
				if !kube.Equal(version[1], version[0]) {
					t.Fatalf("an earlier version has changed:\n%s", cmp.Diff(version[1], version[0]))
				}
			}
		})
	}
}
