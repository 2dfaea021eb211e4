package health

import (
	"path"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// View is for the tests that import the simulator, and so can't be in this package.
var View = view

// Samples returns the fixtures' objects, and a new object of each kind that has a rule.
func Samples(t *testing.T) map[string]kube.Object {
	t.Helper()
	objects := map[string]kube.Object{}
	for name, f := range fixtures(t) {
		objects[name] = f.Object
	}
	for k := range kindRules {
		objects["new "+k.kind] = kube.Object{"apiVersion": path.Join(k.group, "v1"), "kind": k.kind, "metadata": map[string]any{"generation": 2.0}}
	}
	return objects
}
