package cluster

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

type fields = map[string]any

func observed(t *testing.T, r *LiveObject) kube.Object {
	t.Helper()
	resource, err := r.Observe()
	if err != nil {
		t.Fatal(err)
	}
	return kube.FromStruct(resource.GetResource())
}

func TestPackAgreesWithTheLibrary(t *testing.T) {
	o := kube.Object{"v": []any{
		nil, "", "é", int64(1) << 60, 2, 1.5, true, false, []any{}, []any{nil, "b", "a"}, fields{}, fields{"a": nil, "b": []any{fields{"c": int64(1)}}},
	}}
	want, err := o.Struct()
	if err != nil {
		t.Fatal(err)
	}
	got, err := (&LiveObject{Object: o}).pack()
	if diff := cmp.Diff(kube.FromStruct(want), kube.FromStruct(got)); diff != "" || err != nil {
		t.Errorf("error %v, -want +got:\n%s", err, diff)
	}
}

func TestManagedFieldsListWhatWasApplied(t *testing.T) {
	xr := NewXR(kube.Object{"kind": "App", "metadata": fields{"name": "demo"}}, nil, nil, time.Time{})
	applied := kube.Object{"kind": "Part", "metadata": fields{"name": "db", "labels": fields{"a": "b"}}, "spec": fields{"zones": []any{fields{"name": "x"}}}}
	want := kube.Object{"f:metadata": fields{"f:labels": fields{"f:a": fields{}}}, "f:spec": fields{"f:zones": fields{}}}
	got := observed(t, xr.NewResource(applied, nil, time.Time{}, 1)).Map("metadata", "managedFields", "[0]", "fieldsV1")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAWriteIsSeenOnlyByItsObject(t *testing.T) {
	ready := kube.Object{"type": "Ready", "status": "False"}
	type writer interface {
		Set(any, ...string) bool
		Remove(...string)
		Merge(kube.Object)
		SetCondition(kube.Object)
	}
	for name, write := range map[string]func(writer){
		"SetField":     func(o writer) { o.Set("b", "spec", "tags", "a") },
		"SetItem":      func(o writer) { o.Set("y", "spec", "zones", "[0]", "name") },
		"SetNew":       func(o writer) { o.Set(nil, "data", "key") },
		"Remove":       func(o writer) { o.Remove("spec", "tags", "a") },
		"Merge":        func(o writer) { o.Merge(kube.Object{"spec": fields{"tags": fields{"c": "d"}}}) },
		"SetCondition": func(o writer) { o.SetCondition(ready) },
	} {
		t.Run(name, func(t *testing.T) {
			origin := Create(kube.Object{
				"spec":   fields{"tags": fields{"a": "a"}, "zones": []any{fields{"name": "x"}}},
				"status": fields{"conditions": []any{fields{"type": "Ready", "status": "True"}}},
			}, time.Time{}, 0)
			before, want, fork := observed(t, origin), origin.Clone(), origin.Fork()
			write(want)
			write(fork)
			if diff := cmp.Diff(want, observed(t, fork)) + cmp.Diff(before, origin.Object); diff != "" {
				t.Error(diff)
			}
		})
	}
}
