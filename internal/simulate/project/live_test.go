package project

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

func TestTheIndexAgreesWithAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	anyOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var objects []*Observed
	for i := range 300 {
		o := kube.Object{"apiVersion": "example.org/v1", "kind": anyOf("App", "Part"), "metadata": map[string]any{
			"name": fmt.Sprint("o", i%100), "namespace": anyOf("", "north", "south"),
			"labels":      map[string]any{kube.CompositeLabel: anyOf("", "o1", "o2"), "tier": anyOf("gold", "tin")},
			"annotations": map[string]any{kube.ResourceNameAnnotation: fmt.Sprint("r", i)},
			"ownerReferences": []any{map[string]any{
				"apiVersion": "example.org/v1", "kind": "App", "name": anyOf("o1", "o2"), "controller": random.IntN(2) == 0,
			}},
		}}
		observed, err := FromCluster(o)
		if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, observed)
	}
	p := &Project{}
	p.observe(objects)
	scan := func(all []*Observed, matches func(*Observed) bool) []*Observed {
		return slices.DeleteFunc(slices.Clone(all), func(o *Observed) bool { return !matches(o) })
	}

	for range 200 {
		xr, isTop := ID{"example.org", "App", anyOf("", "north", "west"), anyOf("o1", "o2", "o3")}, random.IntN(2) == 0
		got, err := p.ResourcesOf(xr, isTop)
		if want := scan(objects, func(o *Observed) bool { return p.ownerOf(o).refersTo(xr, isTop) }); err != nil || !slices.Equal(want, got) {
			t.Fatalf("%v has %d resources, want %d (error %v)", xr, len(got), len(want), err)
		}

		selector := &fnv1.ResourceSelector{ApiVersion: "example.org/v1", Kind: "Part", Namespace: &xr.Namespace}
		labels := map[string]string{"tier": anyOf("gold", "lead"), kube.CompositeLabel: xr.Name}
		selector.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: labels}}
		isSelected := func(o *Observed) bool {
			isInScope := xr.Namespace == "" || o.Namespace == xr.Namespace
			return isInScope && o.Kind == "Part" && o.Document().HasLabels(kube.Object{"tier": labels["tier"], kube.CompositeLabel: xr.Name})
		}
		if isTop {
			selector.Match = &fnv1.ResourceSelector_MatchName{MatchName: xr.Name}
			isSelected = func(o *Observed) bool { return o.Kind == "Part" && o.Name == xr.Name && o.Namespace == xr.Namespace }
		}
		if want, got := scan(objects, isSelected), scan(p.ObservedFor(selector), isSelected); !slices.Equal(want, got) {
			t.Fatalf("%v finds %d objects, want %d", selector, len(got), len(want))
		}
	}
}
