package simulate

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

var examples = []string{"flexible-server", "mattermost", "release", "inferred", "other-function"}

func exampleFolder(name string) string { return filepath.Join("..", "..", "example", name) }

func converge(tb testing.TB, folder string) *story.Rollout {
	tb.Helper()
	p, err := project.Load(project.Paths{Inputs: []string{folder}})
	if err != nil {
		tb.Fatal(err)
	}
	s := New(p, Options{})
	defer s.Close()
	rollouts, errs := s.Play(tb.Context(), s.XRs(), WhatIf{}, func(int, int) {})
	if errs != nil {
		tb.Fatal(errs)
	}
	rollout := rollouts[0]
	if rollout.Failure != nil {
		tb.Fatal(rollout.Failure.Cause)
	}
	return rollout
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	ways := map[string]func(string) string{
		"CRLF":           crlf,
		"CR":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"ByteOrderMark":  func(text string) string { return "\uFEFF" + text },
		"NoFinalNewline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"Separators":     func(text string) string { return "--- # start\n" + text + "...\n" },
		"UTF16": func(text string) string {
			var raw []byte
			for _, unit := range utf16.Encode([]rune("\uFEFF" + crlf(text))) {
				raw = binary.LittleEndian.AppendUint16(raw, unit)
			}
			return string(raw)
		},
	}
	for _, example := range []string{"mattermost", "release"} {
		want := converge(t, exampleFolder(example))
		for name, save := range ways {
			t.Run(example+"/"+name, func(t *testing.T) {
				got := converge(t, saveAgain(t, exampleFolder(example), save))
				// The revision is a hash of the template's text.
				ignore := cmp.FilterPath(func(p cmp.Path) bool { return strings.Contains(p.Last().String(), "/revision") }, cmp.Ignore())
				if diff := cmp.Diff(want.Resources, got.Resources, ignore); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

// saveAgain copies a folder, and leaves an editor's leftovers beside each file.
func saveAgain(t *testing.T, folder string, save func(string) string) string {
	t.Helper()
	to := t.TempDir()
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(to, name)
		if err != nil || entry.IsDir() {
			return errors.Join(err, os.MkdirAll(path, 0o750))
		}
		text, err := project.ReadText(filepath.Join(folder, name))
		return errors.Join(err,
			os.WriteFile(path, []byte(save(text)), 0o600),
			os.WriteFile(path+"~", []byte(text), 0o600),
			os.WriteFile(filepath.Join(filepath.Dir(path), "._"+entry.Name()), []byte{0, 5, 22, 7}, 0o600))
	})
	if err != nil {
		t.Fatal(err)
	}
	return to
}

// writeWaves writes a project in which each resource reads one of the wave before.
func writeWaves(tb testing.TB, waves, width int) string {
	tb.Helper()
	folder := tb.TempDir()
	text := fmt.Sprintf(`apiVersion: example.org/v1
kind: Grid
metadata: {name: grid}
---
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: grid}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: Grid}
  pipeline:
  - step: render
    functionRef: {name: function-sync-waves}
    input:
      source: Inline
      inline:
        template: |
          {{- range $wave := until %d }}{{ range $i := until %d }}
          ---
          apiVersion: ec2.aws.upbound.io/v1beta1
          kind: Subnet
          metadata:
            annotations:
              {{ setResourceNameAnnotation (printf "r-%%d-%%d" $wave $i) }}
              gotemplating.fn.crossplane.io/sync-wave: "{{ $wave }}"
          spec:
            forProvider:
              region: eu-west-1
              cidrBlock: 10.{{ $wave }}.{{ $i }}.0/24
              {{- if $wave }}
              parentId: {{ (getComposedResource $ (printf "r-%%d-%%d" (sub $wave 1) $i)).status.atProvider.id }}
              {{- end }}
          {{- end }}{{ end }}
`, waves, width)
	if err := os.WriteFile(filepath.Join(folder, "grid.yaml"), []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return folder
}

func TestEachWaveTakesOneReconcile(t *testing.T) {
	rollout := converge(t, writeWaves(t, 3, 2))
	var created [][]string
	for _, m := range rollout.Moments {
		created = append(created, m.Reconcile.Names(story.Created))
	}
	if diff := cmp.Diff([][]string{{"r-0-0", "r-0-1"}, {"r-1-0", "r-1-1"}, {"r-2-0", "r-2-1"}, {}}, created); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff("(known later: r-1-1.status.atProvider.id)", rollout.Resources[5].Object.Str("spec", "forProvider", "parentId")); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkSimulate(b *testing.B) {
	run := func(name, folder string) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				converge(b, folder)
			}
		})
	}
	for _, example := range examples {
		run(example, exampleFolder(example))
	}
	run("400-resources-in-20-waves", writeWaves(b, 20, 20))
	run("1000-resources-in-100-waves", writeWaves(b, 100, 10))
}
