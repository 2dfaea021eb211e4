package lives

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/syncwaves/function-sync-waves/test/world"
)

// A platform is a generated pipeline, whose resources read each other, the
// environment, a lookup, the XR's status and the context, in every way.
type platform struct {
	random *rand.Rand
	steps  []string
	input  world.Object
	names  []string
	// optional are the resources that the XR's spec switches on.
	optional []string
}

// A source is something to read: the map that has an id and a list zones.
// A sure one is there by the time that its reader is due.
type source struct {
	expression string
	sure       bool
}

// In a way, SRC is a source, and KEY a name of its own.
var (
	bareFields = []string{
		`KEY: {{ SRC.id }}`,
		`KEY: {{ SRC.id | quote }}`,
		`KEY: {{ include "upper" SRC }}`,
		`KEY: {{ (SRC | toJson | fromJson).id | quote }}`,
		`KEY: {{ SRC.zones | toJson }}`,
	}
	guardedFields = []string{
		`KEY: {{ SRC.id | default "pending" }}`,
		`KEY: {{ dig "id" "none" (SRC | default dict) }}`,
		`{{ with SRC.id }}KEY: {{ . }}{{ end }}`,
		`KEY: {{ coalesce $xr.spec.override SRC.id "none" }}`,
		`KEY: {{ if hasKey (SRC | default dict) "id" }}set{{ else }}unset{{ end }}`,
		`KEY: {{ ternary "none" "some" (empty SRC.zones) }}`,
		`KEY: [{{ range SRC.zones }}{{ . }}, {{ end }}]`,
		`KEY: {{ list "a" SRC.id | compact | join "-" }}`,
		`KEY: {{ (merge (dict) (SRC | default dict) (dict "id" "none")).id }}`,
		`{{ $v := "none" }}{{ if SRC.id }}{{ $v = SRC.id }}{{ end }}KEY: {{ $v }}`,
		`{{ $d := dict "n" 0 }}{{ range SRC.zones }}{{ $_ := set $d . true }}{{ end }}KEY: {{ keys $d | sortAlpha | join "" }}`,
		`KEY: {{ (include "state" SRC | fromYaml).id | default "none" }}`,
		`KEY: {{ (include "json" SRC | fromJson).id | default "none" }}`,
	}
	// In a block, DOC(NAME) is a document.
	blocks = []string{
		"{{ range SRC.zones }}\nDOC(KEY-{{.}})\n{{ end }}",
		"{{ if SRC.id }}\nDOC(KEY)\n{{ end }}",
		"{{ if SRC.id }}\nDOC(KEY)\n{{ else }}\nDOC(KEY-stand-in)\n{{ end }}",
		"{{ $n := SRC.id | default \"pending\" }}\nDOC(KEY-{{$n}})",
		"{{ $s := dict }}{{ with SRC.id }}{{ $_ := set $s \"on\" true }}{{ end }}{{ if $s.on }}\nDOC(KEY)\n{{ end }}",
		"{{ range list 1 }}{{ if not SRC.id }}{{ continue }}{{ end }}\nDOC(KEY)\n{{ end }}",
	}
	// In these, RES is a whole resource.
	readyBlocks = []string{
		"{{ if eq (getResourceCondition \"Ready\" RES).Status \"True\" }}\nDOC(KEY)\n{{ end }}",
		"{{ $up := false }}{{ range RES.status.conditions }}{{ if and (eq .type \"Ready\") (eq .status \"True\") }}{{ $up = true }}{{ end }}{{ end }}" +
			"{{ if $up }}\nDOC(KEY)\n{{ end }}",
	}
	passedOn = []string{
		`{id: {{ SRC.id | default "" | quote }}, zones: {{ SRC.zones | default list | toJson }} }`,
		`{id: {{ SRC.id }}, zones: {{ SRC.zones | toJson }} }`,
		"\n    name: x\n    {{- with SRC.id }}\n    id: {{ . }}\n    zones: {{ SRC.zones | toJson }}\n    {{- end }}",
	}
	documentCall = regexp.MustCompile(`DOC\((.*)\)`)
)

const helpers = `{{- define "upper" }}{{ .id | upper }}{{ end }}
{{- define "state" }}
size: 1
{{- with .id }}
id: {{ . }}
{{- end }}
{{- end }}
{{- define "json" }}{{ dict "id" .id | toJson }}{{ end }}
>>> ExtraResources
requirements:
  site: {apiVersion: v1, kind: ConfigMap, matchName: site, namespace: team}
{{- $site := dict }}{{ range getExtraResources . "site" }}{{ $site = .resource.data }}{{ end }}
`

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func resourceOf(name string) string {
	return fmt.Sprintf(`(getComposedResource $ %q | default dict)`, name)
}

func newPlatform(seed uint64) *platform {
	r := rand.New(rand.NewPCG(seed, 2)) //nolint:gosec // Lives must repeat.
	p := &platform{random: r, input: world.Object{"waves": world.Object{
		"infer": r.IntN(4) == 0, "updates": pick(r, []string{"Immediate", "Immediate", "Ordered"}),
	}}}
	count, stepCount := 2+r.IntN(4), 1+r.IntN(2)
	p.steps = slices.Repeat([]string{helpers}, stepCount)
	waves, steps := make([]int, count), make([]int, count)
	for i := range count {
		p.names, waves[i], steps[i] = append(p.names, "r"+strconv.Itoa(i)), r.IntN(3), r.IntN(stepCount)
	}
	steps[0] = 0

	// The first step passes on what r0 reports.
	first := strings.NewReplacer("SRC", resourceOf("r0")+".status")
	p.steps[0] += ">>> XApp\nstatus:\n  out: " + first.Replace(pick(r, passedOn)) + "\n>>> Context\ndata:\n  out: " + first.Replace(pick(r, passedOn)) + "\n"

	for i, name := range p.names {
		sources := []source{{"$env", true}, {"$site", true}, {expression: "$xr.status.out"}}
		if steps[i] > 0 {
			sources = append(sources, source{expression: "$.context.out"})
		}
		for j, other := range p.names {
			sources = append(sources, source{resourceOf(other) + ".status", steps[j] <= steps[i] && waves[j] < waves[i]})
		}
		p.steps[steps[i]] += p.document(name, waves[i], sources) + "\n"
		if r.IntN(2) == 0 {
			way := pick(r, slices.Concat(blocks, readyBlocks))
			way = strings.NewReplacer("SRC", pick(r, sources).expression, "RES", resourceOf(pick(r, p.names)), "KEY", name+"-child").Replace(way)
			p.steps[steps[i]] += documentCall.ReplaceAllString(way, fmt.Sprintf("=== $1 %d", waves[i]+r.IntN(2))) + "\n"
		}
		if r.IntN(3) == 0 {
			p.optional = append(p.optional, name+"-extra")
			p.steps[steps[i]] += "{{ if $xr.spec.extras }}\n" + p.document(name+"-extra", waves[i], sources) + "\n{{ end }}\n"
		}
	}
	return p
}

func (p *platform) document(name string, wave int, sources []source) string {
	text := fmt.Sprintf("=== %s %d\nspec:\n  size: {{ $xr.spec.size }}", name, wave)
	for i := range p.random.IntN(3) {
		from, ways := pick(p.random, sources), guardedFields
		if from.sure {
			ways = slices.Concat(bareFields, guardedFields)
		}
		text += "\n  " + strings.NewReplacer("SRC", from.expression, "KEY", "f"+strconv.Itoa(i)).Replace(pick(p.random, ways))
	}
	return text
}

// rollOut returns a world in which all is well.
func (p *platform) rollOut(t *testing.T) *world.World {
	t.Helper()
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%v\n%s", p.input, strings.ReplaceAll(strings.Join(p.steps, "\n#### then\n"), helpers, ""))
		}
	})
	values := func(id string) world.Object { return world.Object{"id": id, "zones": []any{"a", "b"}} }
	w := world.New(t)
	w.Environment, w.Required, w.Statuses = values("env"), map[string][]world.Object{"site": {{"data": values("site")}}}, map[string]world.Object{}
	for _, name := range p.names {
		w.Statuses[name] = values(name + "-id")
	}
	for _, template := range p.steps {
		w.Steps = append(w.Steps, world.Step(template, p.input))
	}
	w.SetSpec(world.Object{"size": 1, "extras": true})
	if story := w.Settle(); w.Condition().GetReason() != "Complete" {
		t.Fatalf("the rollout stops after %q: %s", story, w.Condition().GetMessage())
	}
	return w
}

// outages take something away, and return the resource that they delete.
func (p *platform) outages() map[string]func(*world.World) string {
	all := map[string]func(*world.World) string{
		"the environment is empty":   func(w *world.World) string { w.Environment = world.Object{}; return "" },
		"there is no environment":    func(w *world.World) string { w.Environment = nil; return "" },
		"the lookup finds nothing":   func(w *world.World) string { w.Required = nil; return "" },
		"the XR has lost its status": func(w *world.World) string { delete(w.XR, "status"); return "" },
	}
	for _, name := range p.names {
		for _, trouble := range []world.Trouble{world.Unready, world.Bare, world.Lagging} {
			all[name+" is "+string(trouble)] = func(w *world.World) string { w.Troubles = map[string]world.Trouble{name: trouble}; return "" }
		}
		all[name+" is deleted"] = func(w *world.World) string {
			delete(w.Live, name)
			w.Troubles = map[string]world.Trouble{name: world.Bare}
			return name
		}
	}
	return all
}

// The oracle knows none of the rules: what happens to any other resource is harm.
func TestAnOutageThatHealsTouchesNothingElse(t *testing.T) {
	for seed := range *livesToPlay / 4 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := newPlatform(seed)
			w, outages := p.rollOut(t), p.outages()
			environment, required := w.Environment, w.Required
			for range 6 {
				name := pick(p.random, sortedKeys(outages))
				lost := outages[name](w)
				story := w.Settle()
				w.Now = w.Now.Add(48 * time.Hour)
				story = append(story, w.Settle()...)
				w.Environment, w.Required, w.Troubles = environment, required, nil
				story = append(story, w.Settle()...)
				for _, deed := range strings.Fields(strings.Join(story, " ")) {
					if deed[1:] != lost || deed[0] == '-' {
						t.Fatalf("%s, and that does %q", name, story)
					}
				}
				if w.Condition().GetReason() != "Complete" {
					t.Fatalf("%s, and afterwards: %s", name, w.Condition().GetMessage())
				}
			}
		})
	}
}

func TestAChangeOfTheSpecArrivesAtOnce(t *testing.T) {
	for seed := range *livesToPlay / 2 {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			p := newPlatform(seed)
			world.Child(p.input, "waves")["updates"] = "Immediate"
			w := p.rollOut(t)
			var want []string
			for _, name := range p.names {
				want = append(want, "~"+name)
			}
			for _, name := range p.optional {
				want = append(want, "-"+name)
			}
			w.SetSpec(world.Object{"size": 2})
			if got := w.Reconcile(); got != strings.Join(want, " ") {
				t.Fatalf("want %q, got %q: %s", want, got, w.Condition().GetMessage())
			}
		})
	}
}
