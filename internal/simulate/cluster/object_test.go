package cluster

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

func TestApplyRemovesOnlyWhatItOwned(t *testing.T) {
	xr := NewXR(kube.Object{"kind": "App", "metadata": fields{"name": "demo"}}, nil, nil, time.Time{})
	live := xr.NewResource(kube.Object{"spec": fields{"size": "s", "tags": fields{"ours": "1"}}}, nil, time.Time{}, 1)
	live.Set("2", "spec", "tags", "theirs")

	next := kube.Object{"spec": fields{"size": "l"}}
	if diff := cmp.Diff([]Edit{{[]string{"spec", "size"}, "s", "l"}, {[]string{"spec", "tags", "ours"}, "1", nil}}, live.Apply(next, false)); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(kube.Object{"size": "l", "tags": fields{"theirs": "2"}}, live.Map("spec")); diff != "" {
		t.Error(diff)
	}
	if again := live.Apply(next.Clone(), false); len(again) > 0 || live.Generation() != 2 {
		t.Errorf("a second apply changed %v, and left the generation at %d", again, live.Generation())
	}
}
