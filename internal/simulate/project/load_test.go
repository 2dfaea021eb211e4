package project

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// inFolderWith makes a new folder the working directory.
func inFolderWith(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func composition(name, kind string) string {
	return fmt.Sprintf("{apiVersion: apiextensions.crossplane.io/v1, kind: Composition, metadata: {name: %s, labels: {is: %[1]s}},\n"+
		"spec: {compositeTypeRef: {apiVersion: example.org/v1, kind: %s}, pipeline: [{step: a, functionRef: {name: f}}]}}\n", name, kind)
}

func xr(name, kind, spec string) string {
	return fmt.Sprintf("{apiVersion: example.org/v1, kind: %s, metadata: {name: %s}, spec: %s}\n", kind, name, spec)
}

func mustLoad(t *testing.T, paths Paths) *Project {
	t.Helper()
	p, err := Load(paths)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func wantSearch(t *testing.T, root string, excluded Exclusion, want ...string) {
	t.Helper()
	got, err := SearchBelow(root, excluded)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("%s: error %v, -want +got:\n%s", root, err, diff)
	}
}

func TestSearchPassesOverWhatIsIgnored(t *testing.T) {
	inFolderWith(t, map[string]string{
		".gitignore": "out/\r\n*.gen.yaml\r\n", "a.yaml": "", "a.gen.yaml": "", "out/b.yaml": "", "node_modules/c.json": "", ".hidden/d.yaml": "",
		"apis/.gitignore": "/local.yaml", "apis/local.yaml": "", "apis/e.yml": "", "apis/e.gen.yaml": "", "drafts/f.yaml": "",
	})
	drafts := Exclusion{Folder: ".", Patterns: []string{"/drafts"}}
	wantSearch(t, ".", drafts, "a.yaml", "apis/e.yml")
	wantSearch(t, "drafts", drafts, "drafts/f.yaml")
	wantSearch(t, "apis", Exclusion{AllTracked: true}, "apis/e.gen.yaml", "apis/e.yml", "apis/local.yaml")

	git(t, "init", "-q")
	git(t, "add", "-f", "a.gen.yaml", "drafts")
	wantSearch(t, ".", drafts, "a.gen.yaml", "a.yaml", "apis/e.yml")
	wantSearch(t, "apis", drafts, "apis/e.yml")
	wantSearch(t, "out", drafts, "out/b.yaml")

	if err := os.WriteFile("apis/.gitignore", []byte("/local.yaml\n!*.gen.yaml\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantSearch(t, ".", drafts, "a.gen.yaml", "a.yaml", "apis/e.gen.yaml", "apis/e.yml")

	if err := os.WriteFile(".git/info/exclude", []byte("e.yml\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	wantSearch(t, "apis", drafts, "apis/e.gen.yaml")
}

func TestSearchReadsPatternsAsGitDoes(t *testing.T) {
	for patterns, files := range map[string]struct{ ignored, found string }{
		"# a.yaml\nspace.yaml  \n":     {"space.yaml", "a.yaml"},
		"\ufeffa.yaml\n":               {"a.yaml", "b.yaml"},
		"# caf\xe9\na.yaml\n":          {"a.yaml", "b.yaml"},
		"out?/\n":                      {"out1/a.yaml", "out/a.yaml"},
		"[x-z].yaml\n[!k]k.yaml\n":     {"y.yaml ak.yaml", "a.yaml kk.yaml"},
		"c++/\n(old).yaml\n{a,b}.yaml": {"c++/a.yaml (old).yaml", "a.yaml cc/c.yaml old.yaml"},
		"sub/cache\n**/tmp/*.json\n":   {"sub/cache/a.yaml other/tmp/a.json", "other/sub/cache/a.yaml"},
		"apis/**\n!apis/*.yaml\n":      {"apis/a.json apis/deep/a.yaml", "apis/a.yaml"},
		"*.gen.yaml\n!apis/\n":         {"apis/a.gen.yaml", "apis/a.yaml"},
		"a/**/b/c.yaml\n":              {"a/b/b/c.yaml", "a/b/b/d.yaml"},
		"*\n!*/\n!*.yaml\n":            {"apis/a.json", "apis/a.yaml"},
	} {
		t.Run(patterns, func(t *testing.T) {
			all := map[string]string{".gitignore": patterns}
			for name := range strings.FieldsSeq(files.ignored + " " + files.found) {
				all[name] = ""
			}
			inFolderWith(t, all)
			wantSearch(t, ".", Exclusion{}, strings.Fields(files.found)...)
		})
	}
}

func TestSearchKnowsWhereARepositoryStarts(t *testing.T) {
	inFolderWith(t, map[string]string{
		".gitignore": "build/\nout/*\n", "build/a.yaml": "", "out/b.yaml": "", "lib/build/c.yaml": "", "kept/build/d.yaml": "", "kept/build/e.yaml": "",
	})
	git(t, "init", "-q", "lib")
	git(t, "init", "-q")
	git(t, "add", "-f", "kept/build/d.yaml")
	wantSearch(t, ".", Exclusion{}, "kept/build/d.yaml", "lib/build/c.yaml")
	wantSearch(t, "out", Exclusion{}, "out/b.yaml")
}

func git(t *testing.T, args ...string) {
	t.Helper()
	if err := exec.CommandContext(t.Context(), "git", args...).Run(); err != nil {
		t.Skip("the rest needs git:", err)
	}
}

func TestAliasesCantMakeASmallFileLarge(t *testing.T) {
	aliased := func(levels int) string {
		text := "apiVersion: v1\nkind: ConfigMap\na0: &a0 [x,x,x,x,x,x,x,x,x]\n"
		for i := range levels {
			text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 9))
		}
		return text
	}
	inFolderWith(t, map[string]string{"some.yaml": aliased(2), "many.yaml": aliased(5)})
	if _, err := ReadFile("some.yaml"); err != nil {
		t.Error(err)
	}
	if _, err := ReadFile("many.yaml"); err == nil || !strings.Contains(err.Error(), "its aliases make it too large") {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestSearchFollowsEachLinkedFolderOnce(t *testing.T) {
	inFolderWith(t, map[string]string{"root/own/a.yaml": "", "shared/b.yaml": ""})
	if err := errors.Join(os.Symlink("../shared", "root/linked"), os.Symlink("own", "root/alias"), os.Symlink("..", "root/own/up")); err != nil {
		t.Skip(err)
	}
	wantSearch(t, "root", Exclusion{}, "root/linked/b.yaml", "root/own/a.yaml")
}

func TestAPIsFindTheirOwnExamples(t *testing.T) {
	inFolderWith(t, map[string]string{
		"apis/app/c.yaml": composition("app", "App"), "apis/db/c.yaml": composition("db", "DB"),
		"examples/app.yaml": xr("shop", "App", "{}"), "examples/db.yaml": xr("orders", "DB", "{}"),
	})
	if got := mustLoad(t, Paths{Inputs: []string{"apis/db"}}).XRs; len(got) != 1 || got[0].Name() != "orders" {
		t.Errorf("got %v, want only orders", got)
	}
}

func TestTheNearestEnvironmentConfigCounts(t *testing.T) {
	const config = "{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: shared}}"
	inFolderWith(t, map[string]string{"app/c.yaml": composition("app", "App"), "app/z.yaml": config, "app/deeper/a.yaml": config, "a.yaml": config})
	p := mustLoad(t, Paths{Inputs: []string{"."}, XRsInEach: true})
	selector := &fnv1.ResourceSelector{
		ApiVersion: "apiextensions.crossplane.io/v1beta1", Kind: kindEnvironment, Match: &fnv1.ResourceSelector_MatchName{MatchName: "shared"},
	}
	if got := p.RequiredFor(p.Compositions()[0], selector); len(got) != 1 || got[0].Place.File != filepath.Join("app", "z.yaml") {
		t.Errorf("got %v, want the one beside the Composition", got)
	}
}

func TestChoose(t *testing.T) {
	inFolderWith(t, map[string]string{"a/c.yaml": composition("a", "App"), "b/c.yaml": composition("b", "App")})
	p := mustLoad(t, Paths{Inputs: []string{"."}, XRsInEach: true})
	for name, tc := range map[string]struct {
		spec       kube.Object
		near, want string
	}{
		"Any":            {nil, "xr.yaml", "a b "},
		"Nearest":        {nil, "b/xr.yaml", "b "},
		"Reference":      {kube.Object{"compositionRef": map[string]any{"name": "a"}}, "b/xr.yaml", "a "},
		"Selector":       {kube.Object{"compositionSelector": map[string]any{"matchLabels": map[string]any{"is": "b"}}}, "xr.yaml", "b "},
		"UnmetReference": {kube.Object{"compositionRef": map[string]any{"name": "c"}}, "b/xr.yaml", "b spec.compositionRef"},
	} {
		choice, got := p.Choose(kube.Object{"apiVersion": "example.org/v1", "kind": "App", "spec": map[string]any(tc.spec)}, tc.near), ""
		for _, c := range choice.Among {
			got += c.Name() + " "
		}
		if got += kube.Dotted(choice.Unmet...); got != tc.want {
			t.Errorf("%s: got %q, want %q", name, got, tc.want)
		}
	}
}

func TestOnlyABrokenFileThatMattersIsAGap(t *testing.T) {
	inFolderWith(t, map[string]string{
		"c.yaml": composition("app", "App"), "xr.yaml": "apiVersion: [\nkind: App", "pod.yaml": "apiVersion: [\nkind: Pod", "values.yaml": "a: [",
		"env.yaml": "apiVersion: [\nkind: EnvironmentConfig", "twice.yaml": strings.Replace(composition("db", "DB"), "is: db", "is: db, is: db", 1),
	})
	p := mustLoad(t, Paths{Inputs: []string{"."}, XRsInEach: true})
	got := map[string]finding.Severity{}
	for _, f := range p.Findings.All() {
		got[f.Place.File] = f.Severity
	}
	want := map[string]finding.Severity{"xr.yaml": finding.Gap, "env.yaml": finding.Gap, "pod.yaml": finding.Note, "twice.yaml": finding.Warning}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
	if n := len(p.Compositions()); n != 2 {
		t.Errorf("got %d Compositions, want the one with a repeated key too", n)
	}
}

func TestLeastXRMeetsARuleThatAsksForAnOptionalField(t *testing.T) {
	inFolderWith(t, map[string]string{"c.yaml": composition("app", "App"), "xrd.yaml": `
apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: apps.example.org}
spec:
  group: example.org
  names: {kind: App, plural: apps}
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        properties:
          spec:
            type: object
            properties: {comment: {type: string}, image: {type: string}}
            x-kubernetes-validations: [{rule: has(self.image)}]
`})
	p := mustLoad(t, Paths{Inputs: []string{"."}, XRsInEach: true})
	got, err := p.LeastXR(p.Compositions()[0])
	if want := "App made up from its XRD, with spec.image: example"; err != nil || got.Describe() != want || CompositionUsedBy(got.Object) != "app" {
		t.Errorf("got %v and error %v, want %s", got.Object, err, want)
	}
}
