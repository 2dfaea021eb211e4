// Package simulatetest writes the files that the tests of the offline commands start from.
package simulatetest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// TemplateLine is the line of c.yaml that a template starts at.
const TemplateLine = 13

// WriteApp makes a new folder the working directory. It gets c.yaml, whose one step calls a
// function with a template, and xr.yaml with an App of each name. In the
// template, the line "=== NAME" stands for four: a separator, and the head of a resource. A wave may follow the name.
func WriteApp(t *testing.T, function, template string, xrs ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	var apps strings.Builder
	for _, name := range xrs {
		fmt.Fprintf(&apps, "---\n{apiVersion: example.org/v1, kind: App, metadata: {name: %s, namespace: team}}\n", name)
	}
	Write(t, "c.yaml", composition(function, template))
	Write(t, "xr.yaml", apps.String())
}

func composition(function, template string) string {
	var text strings.Builder
	text.WriteString(`apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
  pipeline:
  - step: render
    functionRef: {name: ` + function + `}
    input:
      source: Inline
      inline:
        template: |
`)
	for line := range strings.Lines(template) {
		lines := []string{strings.TrimSuffix(line, "\n")}
		if head, isHead := strings.CutPrefix(lines[0], "=== "); isHead {
			name, wave, hasWave := strings.Cut(head, " ")
			annotations := keys.ResourceName + ": " + name
			if hasWave {
				annotations += ", " + keys.SyncWave + ": '" + wave + "'"
			}
			lines = []string{"---", "apiVersion: example.crossplane.io/v1", "kind: Thing", "metadata: {annotations: {" + annotations + "}}"}
		}
		for _, line := range lines {
			text.WriteString("          " + line + "\n")
		}
	}
	return text.String()
}

// Write writes a file.
func Write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
