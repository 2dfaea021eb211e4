package applied_test

import (
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
)

func TestQuantitiesCompareByAmount(t *testing.T) {
	cpu := []string{"spec", "template", "containers", "[0]", "resources", "limits", "cpu"}
	text := []string{"spec", "template", "containers", "[0]", "env", "[0]", "value"}
	cases := map[string]struct {
		path       []string
		live, next any
		same       bool
	}{
		"a fraction":      {cpu, "500m", 0.5, true},
		"a whole number":  {cpu, "2", 2.0, true},
		"a smaller unit":  {cpu, "1Gi", "1024Mi", true},
		"an exponent":     {cpu, "1k", "1e3", true},
		"another amount":  {cpu, "1Gi", "1G", false},
		"a tenth":         {cpu, "100", "10", false},
		"no quantities":   {cpu, "some", "any", false},
		"a huge exponent": {cpu, "1", "1e999999999", false},
		"plain text":      {text, "1Gi", "1024Mi", false},
		"a version":       {text, "1.1", "1.10", false},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			job := func(v any) object.View {
				o := kube.Object{"apiVersion": "batch/v1", "kind": "Job"}
				o.Set(v, tc.path...)
				s, err := o.Struct()
				if err != nil {
					t.Fatal(err)
				}
				return object.Of(s)
			}
			live, next := job(tc.live), job(tc.next)
			if changes := applied.Changes(live, next); (len(changes) == 0) != tc.same {
				t.Errorf("got the changes %v, want them the same: %t", changes, tc.same)
			}
			if applied.WouldChange(live, next, "spec", "template") == tc.same {
				t.Errorf("WouldChange: got %t", tc.same)
			}
		})
	}
}
