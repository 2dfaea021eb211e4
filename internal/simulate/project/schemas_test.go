package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

// definitionOf returns an XRD or a CRD of a kind whose spec.size has some type.
func definitionOf(typeMeta, kind string, size schema.Type) string {
	return fmt.Sprintf(`%s
metadata: {name: things}
spec:
  group: example.org
  names: {kind: %s}
  versions: [{name: v1, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: %s}}}}}}}]
`, typeMeta, kind, size)
}

const (
	xrdMeta = "apiVersion: apiextensions.crossplane.io/v2\nkind: CompositeResourceDefinition"
	crdMeta = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition"
)

func wantIntegerSize(t *testing.T, set *schema.Set, kind string) {
	t.Helper()
	if s, err := set.Find("example.org/v1", kind); s.TypeAt("spec", "size") != schema.Integer {
		t.Errorf("the size of %s is %q, want an integer (error %v)", kind, s.TypeAt("spec", "size"), err)
	}
}

func TestANamedSchemaCountsOverOneAmongTheFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"app/c.yaml":   "{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, spec: {compositeTypeRef: {apiVersion: example.org/v1, kind: App}}}",
		"app/xrd.yaml": definitionOf(xrdMeta, "App", schema.String), "xrd.yaml": definitionOf(xrdMeta, "App", schema.Integer),
		"app/crd.yaml": definitionOf(crdMeta, "Part", schema.String), "crd.yaml": definitionOf(crdMeta, "Part", schema.Integer),
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	p, err := Load(Paths{Inputs: []string{"app"}, XRsElsewhere: true, Definitions: []string{"xrd.yaml"}, Schemas: []string{"crd.yaml"}})
	if err != nil {
		t.Fatal(err)
	}
	wantIntegerSize(t, p.Schemas, "App")
	wantIntegerSize(t, p.Schemas, "Part")
}

func TestSchemasFromAPipe(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there is no /dev/fd")
	}
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	_, err = w.WriteString(definitionOf(crdMeta, "Part", schema.Integer))
	if err := errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	set, _, err := ReadSchemas(fmt.Sprint("/dev/fd/", r.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	wantIntegerSize(t, set, "Part")
}
