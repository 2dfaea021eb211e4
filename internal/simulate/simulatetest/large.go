package simulatetest

import (
	"fmt"
	"strings"
)

// XR is one for a Chain, and for Lookups.
const XR = "apiVersion: example.org/v1\nkind: App\nmetadata: {name: demo, namespace: team}\nspec: {region: north}\n"

// Chain returns a Composition whose resources each read one of the wave before. A guarded
// one is written for function-go-templating, so that outages do harm.
func Chain(resources, width int, size string, guarded bool) string {
	var template strings.Builder
	for i := range resources {
		parent := fmt.Sprintf(`(getComposedResource $ "r%d").status.atProvider.id`, i-width)
		head := fmt.Sprintf("=== r%d", i)
		if !guarded {
			head += fmt.Sprint(" ", i/width)
		}
		document := head + "\nspec:\n  forProvider:\n    region: {{ $.observed.composite.resource.spec.region }}\n    size: " + size + "\n"
		if i >= width {
			document += "    parentId: {{ " + parent + " }}\n"
		}
		if guarded && i >= width {
			document = "{{ if " + parent + " }}\n" + document + "{{ end }}\n"
		}
		template.WriteString(document)
	}
	if guarded {
		return composition("function-go-templating", template.String())
	}
	return composition("function-sync-waves", template.String())
}

// Lookups returns a Composition whose resources each read a lookup of their own, and the objects that those find.
func Lookups(count int) (text, found string) {
	var requirements, resources, objects strings.Builder
	for i := range count {
		fmt.Fprintf(&requirements, "  l%d: {apiVersion: example.org/v1, kind: Network, matchName: n%[1]d}\n", i)
		fmt.Fprintf(&resources, "=== r%d 0\nspec:\n  forProvider:\n    network: {{ (index (getExtraResources $ \"l%[1]d\") 0).resource.status.id }}\n", i)
		fmt.Fprintf(&objects, "---\n{apiVersion: example.org/v1, kind: Network, metadata: {name: n%d}, status: {id: id%[1]d, conditions: [{type: Ready, status: 'True'}]}}\n", i)
	}
	const head = "apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: ExtraResources\nrequirements:\n"
	return composition("function-sync-waves", head+requirements.String()+resources.String()), objects.String()
}

// Tenants returns a Composition that looks up an object of its XR's own, once by name and once by label, and those objects for an Export.
func Tenants(xrs int, size string) (text, found string) {
	var objects strings.Builder
	for i := range xrs {
		fmt.Fprintf(&objects, "---\n{apiVersion: example.org/v1, kind: Tenant, metadata: {name: app%d, labels: {app: app%[1]d}}, spec: {region: region%[1]d}}\n", i)
	}
	return composition("function-sync-waves", `apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1
kind: ExtraResources
requirements:
  named: {apiVersion: example.org/v1, kind: Tenant, matchName: {{ .observed.composite.resource.metadata.name }} }
  labelled: {apiVersion: example.org/v1, kind: Tenant, matchLabels: {app: {{ .observed.composite.resource.metadata.name }} }}
=== r0 0
spec:
  forProvider:
    region: {{ (index (getExtraResources . "named") 0).resource.spec.region }}
    size: `+size+"\n"), objects.String()
}

// Export returns live XRs of a Chain, numbered from first on, as kubectl get -o yaml --show-managed-fields prints them.
func Export(first, xrs, resources, width int) string {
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
	for x := first; x < first+xrs; x++ {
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
