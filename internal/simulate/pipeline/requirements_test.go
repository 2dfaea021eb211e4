package pipeline

import (
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

func TestOnlyLabelsSelectAcrossNamespaces(t *testing.T) {
	o := kube.Object{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{
		"name": "c", "namespace": "team", "labels": map[string]any{"tier": "db"},
	}}
	for namespace, want := range map[string]struct{ byName, byLabels bool }{"team": {true, true}, "": {false, true}, "other": {}} {
		s := &fnv1.ResourceSelector{ApiVersion: "v1", Kind: "ConfigMap", Namespace: &namespace}
		if s.Match = (&fnv1.ResourceSelector_MatchName{MatchName: "c"}); Selects(s, o) != want.byName {
			t.Errorf("by name in %q: want %v", namespace, want.byName)
		}
		s.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: map[string]string{"tier": "db"}}}
		if Selects(s, o) != want.byLabels {
			t.Errorf("by labels in %q: want %v", namespace, want.byLabels)
		}
	}
}
