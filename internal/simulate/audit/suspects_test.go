package audit

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/simulatetest"
)

var seeds = flag.Int("seeds", 12, "how many Compositions to generate")

// A tally counts outages.
type tally struct{ all, cleared, harmful int }

// compare tries every outage alone. Findings come only from those that do harm, so they are the same if none of those was cleared.
func (n *tally) compare(t *testing.T, paths project.Paths, installed bool) {
	t.Helper()
	p, err := project.Load(paths)
	if err != nil {
		t.Fatal(err)
	}
	s := simulate.New(p, simulate.Options{Installed: installed})
	defer s.Close()
	survey, err := s.Survey(t.Context(), func(int, int) {})
	if err != nil {
		t.Fatal(err)
	}
	for _, played := range survey.Played {
		if isFatal(played.Settled) {
			continue
		}
		outages := outagesOf(played.Settled)
		suspects, err := suspectsAmong(t.Context(), played.Settled, outages, func(int, int) {})
		if err != nil {
			t.Fatal(err)
		}
		n.all, n.cleared = n.all+len(outages), n.cleared+len(outages)-len(suspects)
		for _, o := range outages {
			alone, err := batch{o}.try(t.Context(), played.Settled)
			if err != nil {
				t.Fatal(err)
			}
			if len(alone.injuries) == 0 {
				continue
			}
			if n.harmful++; !slices.Contains(suspects, o) {
				t.Errorf("%s, installed %v: %q is cleared, but alone it harms %s", played.Name, installed, o.name, alone.injuries[0].subject)
			}
		}
	}
}

func TestBatchesClearNoHarmfulOutageOfTheExamples(t *testing.T) {
	examples, _ := filepath.Glob("../../../example/*/composition.yaml")
	var n tally
	for _, file := range examples {
		for _, installed := range []bool{false, true} {
			n.compare(t, project.Paths{Inputs: []string{filepath.Dir(file)}, XRsInEach: true}, installed)
		}
	}
	if t.Logf("%+v", n); n.cleared == 0 {
		t.Error("no outage was cleared")
	}
}

// In each of these, the outages of a and b at once do no harm, though that of a does alone.
func TestAnOutageDoesNotHideAnother(t *testing.T) {
	const head = "=== a\n=== b\n{{ $a := (getComposedResource $ \"a\").status.id }}{{ $b := (getComposedResource $ \"b\").status.id }}\n"
	for name, rest := range map[string]string{
		"InABranch":     "=== c\nspec: {size: {{ if $a }}1{{ else if $b }}2{{ else }}1{{ end }} }\n",
		"InANewBlock":   "{{ if not $a }}{{ if $b }}\n=== c\n{{ end }}{{ end }}\n",
		"BehindAFatal":  "=== c\nspec: {id: {{ $a | default 1 }} }\n=== d\nspec: {id: {{ if getComposedResource $ `b` }}{{ $b | upper }}{{ end }} }\n",
		"InAnError":     "{{ if and (getComposedResource $ `b`) (not (getComposedResource $ `a`)) }}{{ fail `a is gone` }}{{ end }}\n",
		"BehindItsWave": "{{ if $a }}\n" + resourceHead("c", 1, "~/on-outage: Follow") + "{{ end }}\n",
	} {
		t.Run(name, func(t *testing.T) {
			simulatetest.WriteApp(t, "function-go-templating", head+rest, "a")
			var n tally
			if n.compare(t, project.Paths{Inputs: []string{"."}}, false); n.harmful == 0 {
				t.Error("no outage does harm")
			}
		})
	}
}

func TestBatchesClearNoHarmfulOutageOfGeneratedCompositions(t *testing.T) {
	var n tally
	for seed := range *seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), hasWaves: seed%2 == 0} //nolint:gosec // It must repeat.
			simulatetest.WriteApp(t, "function-go-templating", g.template(), "a")
			simulatetest.Write(t, "found.txt", g.found())
			paths := project.Paths{Inputs: []string{"."}, Required: []string{"found.txt"}}
			if n.compare(t, paths, true); !g.hasWaves {
				n.compare(t, paths, false)
			}
			if text, _ := os.ReadFile("c.yaml"); t.Failed() {
				t.Log(string(text))
			}
		})
	}
	if t.Logf("%+v", n); n.cleared < n.all/5 || n.harmful < n.all/50 {
		t.Errorf("got %+v, want many outages cleared and many harmful", n)
	}
}

// A generator makes a template whose resources read each other and lookups, in all the usual ways.
type generator struct {
	*rand.Rand
	hasWaves bool
}

const generatedResources, generatedLookups = 7, 3

func (g generator) oneOf(choices ...string) string { return choices[g.IntN(len(choices))] }

func (generator) found() (text string) {
	for i := range generatedLookups {
		text += fmt.Sprintf("---\n{apiVersion: example.org/v1, kind: Cluster, metadata: {name: l%d}, status: {id: id%[1]d, conditions: [{type: Ready, status: \"True\"}]}}\n", i)
	}
	return text
}

func (g generator) template() string {
	text := "apiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: ExtraResources\nrequirements:\n"
	for i := range generatedLookups {
		text += fmt.Sprintf("  l%d: {apiVersion: example.org/v1, kind: Cluster, matchName: l%[1]d}\n", i)
	}
	for i := range generatedResources {
		text += g.resource(i)
	}
	if g.IntN(3) == 0 {
		text += "---\napiVersion: example.org/v1\nkind: App\nstatus: {id: \"{{ " + g.value(generatedResources) + " | default `` }}\"}\n"
	}
	return text
}

func (g generator) resource(i int) string {
	wave, annotations := -1, ""
	if g.hasWaves {
		wave, annotations = i/2, g.oneOf("", "", "", "~/on-outage: Follow", "~/on-outage: Follow", `~/on-outage: Follow, ~/replace: "true"`)
	}
	head := resourceHead(fmt.Sprint("r", i), wave, annotations)
	field := g.oneOf(
		"1", "1", "{{ "+g.value(i)+" }}", "{{ "+g.value(i)+" | default 1 }}", "{{ "+g.value(generatedResources)+" | default 1 }}",
		"{{ if "+g.test(i)+" }}1{{ else if "+g.test(i)+" }}2{{ else }}1{{ end }}", "{{ if or "+g.test(i)+" "+g.test(i)+" }}1{{ end }}",
	)
	document := head + "spec: {forProvider: {field: \"" + field + "\"}}\n"
	switch g.IntN(10) {
	case 0, 1:
		return "{{ if " + g.test(i) + " }}\n" + document + "{{ end }}\n"
	case 2:
		return "{{ if or " + g.test(i) + " " + g.test(i) + " }}\n" + document + "{{ end }}\n"
	case 3:
		return document + "{{ if and (not " + g.test(i) + ") " + g.test(i) + " }}\n" + resourceHead(fmt.Sprint("spare", i), wave, annotations) + "{{ end }}\n"
	default:
		return document
	}
}

// source is a lookup's object, or one of the first resources.
func (g generator) source(first int) string {
	if first == 0 || g.IntN(4) == 0 {
		return fmt.Sprintf("(getExtraResources $ `l%d` | default (list dict) | first)", g.IntN(generatedLookups))
	}
	return fmt.Sprintf("(index ($.observed.resources | default dict) `r%d` | default dict)", g.IntN(first))
}

func (g generator) value(first int) string {
	if g.IntN(40) == 0 {
		return "$.observed.composite.resource.status.id"
	}
	return g.source(first) + ".resource.status.id"
}

func (g generator) test(first int) string {
	return g.oneOf(g.value(first), "(eq (getResourceCondition `Ready` "+g.source(first)+").Status `True`)")
}

// resourceHead has no wave if that is below 0. In more annotations, ~/ stands for the prefix.
func resourceHead(name string, wave int, more string) string {
	annotations := []string{"~/composition-resource-name: " + name}
	if wave >= 0 {
		annotations = append(annotations, fmt.Sprintf(`~/sync-wave: "%d"`, wave))
	}
	text := strings.ReplaceAll(strings.Join(append(annotations, more), ", "), "~/", keys.Prefix)
	return "---\napiVersion: example.crossplane.io/v1\nkind: Thing\nmetadata: {annotations: {" + text + "}}\n"
}
