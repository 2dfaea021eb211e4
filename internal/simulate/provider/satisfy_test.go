package provider

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

func TestReadyWhenIsSatisfiedOrAssumed(t *testing.T) {
	for rule, assumed := range map[string]bool{
		`self.status.phase in ["Up", "On"] && self.status.count > 2`:         false,
		`has(self.status.id) && !self.status.busy`:                           false,
		`self.status.conditions.exists(c, c.type == "A" && c.status == "B")`: false,
		`self.status.url.startsWith("https")`:                                true,
		`self.spec.size == 3`:                                                true,
	} {
		live := cluster.Create(kube.Object{"apiVersion": "test.org/v1", "kind": "Part"}, time.Time{}, 0)
		r := New(live, "part", project.Status{}, later.NewTable())
		if err := r.TurnReady(kube.Readiness{ReadyWhen: rule}, time.Time{}); err != nil || r.AssumedReady != assumed {
			t.Errorf("%s: assumed is %v, want %v (error %v)", rule, r.AssumedReady, assumed, err)
		}
	}
}

func TestReadyWhenCopiesFromTheSpecButNeverDoublesTheStatus(t *testing.T) {
	rule := "self.status.selector == self.spec.selector"
	for i := range 10 {
		rule += fmt.Sprintf(" && self.status.copy%d == self.status && self.status.all%[1]d == self", i)
	}
	spec := map[string]any{"selector": map[string]any{"app": "shop"}}
	live := cluster.Create(kube.Object{"apiVersion": "test.org/v1", "kind": "Part", "spec": spec}, time.Time{}, 0)
	r := New(live, "part", project.Status{}, later.NewTable())
	r.satisfy(rule)
	if got := slices.Collect(maps.Keys(r.Map("status"))); len(got) != 1 || r.Str("status", "selector", "app") != "shop" {
		t.Errorf("the status has %v, want only the spec's selector", got)
	}
}
