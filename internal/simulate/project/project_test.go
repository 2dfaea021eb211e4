package project

import (
	"strings"
	"testing"
)

func TestFunctionNameIsADNSLabel(t *testing.T) {
	for repository, want := range map[string]string{
		"acme/shop":                       "acme-shoprender",
		"acme.io/team/my-shop":            "acme-io-team-my-shoprender",
		"acme/" + strings.Repeat("x", 55): "acme-" + strings.Repeat("x", 55) + "re",
	} {
		if got := functionName(repository, "render"); got != want {
			t.Errorf("%s: got %s, want %s", repository, got, want)
		}
	}
}

func TestLineOfFindsTheNearestKey(t *testing.T) {
	const text = "kind: Part\nspec:\n  ports:\n  - name: a\n  - name: b\n    port: 1\n"
	for path, want := range map[string][2]int{
		"spec ports [1] port": {6, 4},
		"spec ports [0] port": {4, 3},
		"spec size":           {2, 1},
		"status":              {0, 0},
	} {
		if line, steps := LineOf(text, strings.Fields(path)...); [2]int{line, steps} != want {
			t.Errorf("%s: got line %d after %d steps, want %v", path, line, steps, want)
		}
	}
}

func TestOnlyFilesOfCRDsAreLeftUnparsed(t *testing.T) {
	const crd = "---\napiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  names:\n    kind: Part\n"
	for text, want := range map[string]bool{
		crd + crd:                          true,
		crd + "---\nkind: Composition\n":   false,
		crd + "---\n{kind: App}\n":         false,
		"{{- if .x }}\n" + crd + "{{end}}": false,
		"":                                 false,
	} {
		if holdsOnlyCRDs(text) != want {
			t.Errorf("want %v for %q", want, text)
		}
	}
}
