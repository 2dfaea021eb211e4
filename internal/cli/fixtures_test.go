package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/cli/serve"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// chain returns a Composition whose resources each read one of the wave before. A guarded
// one is written for function-go-templating, so that outages do harm.
func chain(resources, width int, size string, guarded bool) string {
	var template strings.Builder
	for i := range resources {
		parent := fmt.Sprintf(`(getComposedResource $ "r%d")`, i-width)
		document := fmt.Sprintf("=== r%d %d\nspec:\n  forProvider:\n    region: {{ $.observed.composite.resource.spec.region }}\n    size: %s\n", i, i/width, size)
		if i >= width {
			document += "    parentId: {{ " + parent + ".status.atProvider.id }}\n"
		}
		if document = expandHeads(document); guarded {
			document = strings.Replace(document, "gotemplating.fn.crossplane.io/sync-wave", "example.org/layer", 1)
		}
		if guarded && i >= width {
			document = "{{ if " + parent + ".status.atProvider.id }}\n" + document + "{{ end }}\n"
		}
		template.WriteString(document)
	}
	if guarded {
		return strings.Replace(compositionOf(template.String()), "function-sync-waves", "function-go-templating", 1)
	}
	return compositionOf(template.String())
}

const chainXR = "apiVersion: example.org/v1\nkind: App\nmetadata: {name: demo, namespace: team}\nspec: {region: north}\n"

// exportOf returns live XRs of a chain, as kubectl get -o yaml --show-managed-fields prints them.
func exportOf(xrs, resources, width int) string {
	var text strings.Builder
	text.WriteString("apiVersion: v1\nkind: List\nitems:\n")
	const conditions = `    conditions:
    - lastTransitionTime: "2026-01-01T00:00:00Z"
      reason: Available
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-01-01T00:00:00Z"
      reason: ReconcileSuccess
      status: "True"
      type: Synced
`
	for x := range xrs {
		fmt.Fprintf(&text, "- apiVersion: example.org/v1\n  kind: App\n  metadata:\n    generation: 1\n    name: app%d\n    namespace: team\n    uid: uid%[1]d\n"+
			"  spec:\n    region: region%[1]d\n    crossplane:\n      compositionRef:\n        name: app\n      resourceRefs:\n", x)
		for i := range resources {
			fmt.Fprintf(&text, "      - apiVersion: example.crossplane.io/v1\n        kind: Thing\n        name: app%d-r%d\n", x, i)
		}
		text.WriteString("  status:\n" + conditions)
		for i := range resources {
			parent := ""
			if i >= width {
				parent = fmt.Sprintf("      parentId: id-%d-%d\n", x, i-width)
			}
			fmt.Fprintf(&text, `- apiVersion: example.crossplane.io/v1
  kind: Thing
  metadata:
    annotations:
      crossplane.io/composition-resource-name: r%[2]d
    creationTimestamp: "2026-01-01T00:00:00Z"
    generation: 1
    labels:
      crossplane.io/composite: app%[1]d
    managedFields:
    - apiVersion: example.crossplane.io/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:metadata:
          f:annotations:
            f:crossplane.io/composition-resource-name: {}
          f:labels:
            f:crossplane.io/composite: {}
          f:ownerReferences:
            k:{"uid":"uid%[1]d"}: {}
        f:spec:
          f:forProvider:
            f:parentId: {}
            f:region: {}
            f:size: {}
      manager: apiextensions.crossplane.io/composed/0a1b
      operation: Apply
    name: app%[1]d-r%[2]d
    namespace: team
    ownerReferences:
    - apiVersion: example.org/v1
      blockOwnerDeletion: true
      controller: true
      kind: App
      name: app%[1]d
      uid: uid%[1]d
    uid: uid%[1]d-%[2]d
  spec:
    forProvider:
%[3]s      region: region%[1]d
      size: small
  status:
    atProvider:
      id: id-%[1]d-%[2]d
%[4]s`, x, i, parent, conditions)
		}
	}
	return text.String()
}

func examples(tb testing.TB) string {
	folder, err := filepath.Abs("../../example")
	if err != nil {
		tb.Fatal(err)
	}
	return folder
}

// commandIn writes files to a new working directory. What it returns runs a whole
// command there, in this process, and checks how its output ends.
func commandIn(tb testing.TB, files map[string]string, args ...string) func(want string) {
	tb.Chdir(tb.TempDir())
	for path, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			tb.Fatal(err)
		}
	}
	return func(want string) {
		tb.Helper()
		var c commands
		_, errParse := newParser(&c, serve.Program{}).Parse(args)
		out, err := os.Create("output.txt")
		if err := errors.Join(errParse, err); err != nil {
			tb.Fatal(err)
		}
		defer out.Close()
		stdout := os.Stdout
		os.Stdout = out
		_, errs := map[string]func(context.Context) (finding.Verdict, []error){"test": c.Test.run, "diff": c.Diff.run, "audit": c.Audit.run}[args[0]](tb.Context())
		os.Stdout = stdout
		if text, _ := os.ReadFile(out.Name()); errors.Join(errs...) != nil || !strings.HasSuffix(string(text), want+"\n") {
			tb.Fatalf("errors %v, or no %q at the end of:\n%s", errs, want, text[max(0, len(text)-2000):])
		}
	}
}
