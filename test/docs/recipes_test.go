package docs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

const (
	peer     = "function-go-templating"
	recipeXR = "apiVersion: example.org/v1\nkind: App\nmetadata: {name: demo, namespace: team}\nspec: {version: 1.0.0}\n"

	autoReadyStep = "\n  - {step: ready, functionRef: {name: function-auto-ready}}\n"

	compositionHead = `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
  pipeline:
  - step: render
    functionRef: {name: %s}
    input:
      apiVersion: gotemplating.fn.crossplane.io/v1beta1
      kind: GoTemplate
`
)

// TestRecipes runs a script for each recipe, which is named for its heading. The
// script finds the recipe's Nth block as N.yaml, and that in a Composition as
// N/composition.yaml, beside N/xr.yaml.
func TestRecipes(t *testing.T) {
	for name, blocks := range readRecipes(t) {
		t.Run(name, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Files: []string{filepath.Join("testdata", "recipes", name+".txtar")},
				Setup: func(env *testscript.Env) error {
					for i, block := range blocks {
						folder := filepath.Join(env.WorkDir, fmt.Sprint(i+1))
						writeRecipe(t, folder, program, block)
						writeFile(t, folder+".yaml", block)
					}
					return nil
				},
			})
		})
	}
}

// The README's commands run on a template that has guards, in a step that calls function-go-templating.
func TestReadme(t *testing.T) {
	folder := t.TempDir()
	network := filepath.Join(folder, "apis", "network")
	writeRecipe(t, network, peer, readRecipes(t)["from-a-state-dict-to-waves"][0])
	composition := filepath.Join(network, "composition.yaml")
	writeFile(t, composition, readFile(t, composition)+autoReadyStep)
	follow(t, readPage(t, filepath.Join(root, "README.md")), folder)
}

// readRecipes returns the blocks of each recipe, by the anchor of its heading.
func readRecipes(t *testing.T) map[string][]string {
	t.Helper()
	recipes := map[string][]string{}
	for _, block := range readPage(t, filepath.Join(root, "docs", "guides", "recipes.md")).blocks {
		recipes[block.section] = append(recipes[block.section], block.text)
	}
	if len(recipes) == 0 {
		t.Fatal("found no recipes")
	}
	return recipes
}

func writeRecipe(t *testing.T, folder, functionName, input string) {
	t.Helper()
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	const indent = "      "
	writeFile(t, filepath.Join(folder, "xr.yaml"), recipeXR)
	writeFile(t, filepath.Join(folder, "composition.yaml"), fmt.Sprintf(compositionHead, functionName)+indent+strings.ReplaceAll(input, "\n", "\n"+indent))
}
