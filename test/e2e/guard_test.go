package e2e

import (
	"testing"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

func TestANewGuardOnALaterFunctionsStatus(t *testing.T) {
	t.Parallel()
	scope := cluster.Namespaced
	xr := plane.NewXR(t, scope)
	db := thing(scope, "db", "db", plain.first)
	xr.Compose(cluster.Step{Template: db})
	xr.Create(nil)
	settledWith(xr, "db")

	guardedBy := func(field string) cluster.Step {
		return cluster.Step{Template: "{{- if .observed.composite.resource.status.outputs." + field + " }}\n" + db + "{{- end }}\n"}
	}
	key := cluster.Step{Function: cluster.PatchAndTransform, Input: map[string]any{
		"apiVersion": "pt.fn.crossplane.io/v1beta1", "kind": "Resources",
		"resources": []any{map[string]any{
			"name":    "key",
			"base":    map[string]any{"apiVersion": cluster.APIVersion, "kind": scope.Thing, "spec": map[string]any{"forProvider": map[string]any{"value": "key"}}},
			"patches": []any{map[string]any{"type": "ToCompositeFieldPath", "fromFieldPath": "status.atProvider.id", "toFieldPath": "status.outputs.key"}},
		}},
	}}
	xr.Set(provider.Unready, "key")
	xr.Compose(guardedBy("key"), key)
	xr.WaitForCondition(plain.condition, "Waiting", "db would be deleted", "outputs.key")
	wantOnly(t, xr, "db", "key")

	xr.Set(provider.Ready, "key")
	xr.WaitForCondition(plain.condition, "Complete")
	settledWith(xr, "db", "key")
	if deleted := xr.History().Where(cluster.Deleting); len(deleted) > 0 {
		t.Errorf("the edit has deleted:\n%s", deleted)
	}

	t.Log("A field that nothing writes isn't waited for once the XR is ready.")
	xr.Compose(guardedBy("nothing"), key)
	xr.WaitGone("db")
}
