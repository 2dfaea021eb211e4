package compare_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/compare"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

const xr = "{apiVersion: example.org/v1, kind: App, metadata: {name: demo, namespace: team}}\n"

// thing is a document of a template. Rest goes on from its annotations.
func thing(name string, wave int, rest string) string {
	return fmt.Sprintf(`---
apiVersion: example.org/v1
kind: Thing
metadata:
  annotations:
    gotemplating.fn.crossplane.io/composition-resource-name: %s
    gotemplating.fn.crossplane.io/sync-wave: "%d"
%s
`, name, wave, rest)
}

func db(forProvider string) string { return thing("db", 1, "spec: {forProvider: {"+forProvider+"} }") }

// composition is one for App. Steps come before that of the template.
func composition(template string, steps ...string) string {
	return `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
  pipeline:
` + strings.Join(steps, "\n") + `
  - step: render
    functionRef: {name: function-sync-waves}
    input:
      source: Inline
      inline:
        template: |
          ` + strings.ReplaceAll(template, "\n", "\n          ") + "\n"
}

func otherStep(input string) string {
	return "  - {step: other, functionRef: {name: function-kcl}, input: {source: " + input + "}}"
}

// live is an exported XR with more fields, and its resource db.
func live(metadata, spec, dbReady string) string {
	return `{apiVersion: example.org/v1, kind: App, metadata: {name: demo, namespace: team, uid: a` + metadata + `}, spec: {crossplane: {` + spec + `}}}
---
apiVersion: example.org/v1
kind: Thing
metadata: {name: db, namespace: team, uid: b, labels: {crossplane.io/composite: demo}, annotations: {crossplane.io/composition-resource-name: db}}
spec: {forProvider: {size: 1}}
status: {atProvider: {id: real}, conditions: [{type: Ready, status: "` + dbReady + `"}]}
`
}

func liveApp(forProvider string) string {
	return `---
apiVersion: example.org/v1
kind: Thing
metadata: {name: app, namespace: team, uid: c, labels: {crossplane.io/composite: demo}, annotations: {crossplane.io/composition-resource-name: app}}
spec: {forProvider: {` + forProvider + `}}
status: {conditions: [{type: Ready, status: "True"}]}
`
}

const crd = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.example.org}
spec:
  group: example.org
  names: {kind: Thing}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
          spec:
            type: object
            properties:
              forProvider:
                type: object
                properties:
                  size: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf, message: it may only grow}]}
                  tier: {type: string, description: Changing this does not force a new resource.}
                  engine: {type: string, description: "The engine. Changing this\nforces a new resource to be created."}
                  key: {type: object, properties: {id: {type: string, description: (Forces new resource)}}}
`

const xrd = `apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: {name: apps.example.org}
spec:
  group: example.org
  names: {kind: App, plural: apps}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {zone: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}}}
`

type files = map[string]string

// A summary is what a test looks at of a Result.
type summary struct {
	// Changes are "VERB RESOURCE", with what each waits for.
	Changes []string
	// Rules are those of the findings that aren't notes, under --fail-on delete,immutable.
	Rules []string
}

func TestRun(t *testing.T) {
	const dbID = `{{ (getComposedResource . "db").status.atProvider.id }}`
	const lowerID = `{{ (getComposedResource . "db").status.atProvider.id | lower }}`
	const password = `{{ (getComposedConnectionDetails . "db").password | b64dec }}`
	reader := func(fields string) string { return thing("app", 2, "spec: {forProvider: {"+fields+"} }") }
	const gate = "---\napiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: Gate\n" +
		"metadata: {name: promote, annotations: {gotemplating.fn.crossplane.io/sync-wave: '2'}}\nspec: {approval: true}\n"
	second := func(template string) string {
		return strings.Replace(composition(template), "{name: app}", "{name: second}", 1)
	}
	guarded := func(name string) string {
		return `{{ if eq (dig "status" "atProvider" "state" "" (getComposedResource . "db" | default dict)) "up" }}` + "\n" + thing(name, 2, "") + "{{ end }}"
	}

	for name, c := range map[string]struct {
		reason string
		// old and new are the Compositions. both are further files, and an empty one takes the XR away.
		old, new     string
		both, edited files
		export       string
		immutable    string
		want         summary
		// says is in some event or finding.
		says string
	}{
		"Update": {
			old: composition(db("tier: a")), new: composition(db("tier: b")), both: files{"crd.yaml": crd},
			want: summary{Changes: []string{"update db"}},
		},
		"Region": {
			old: composition(db("region: north")), new: composition(db("region: south")),
			want: summary{[]string{"immutable db"}, []string{"immutable"}},
		},
		"ExternalName": {
			old:  composition(thing("db", 1, "    crossplane.io/external-name: a\nspec: {forProvider: {} }")),
			new:  composition(thing("db", 1, "    crossplane.io/external-name: b\nspec: {forProvider: {} }")),
			want: summary{[]string{"immutable db"}, []string{"immutable"}},
		},
		"Description": {
			old: composition(db("engine: a")), new: composition(db("engine: b")), both: files{"crd.yaml": crd},
			want: summary{[]string{"immutable db"}, []string{"immutable"}},
		},
		"DescriptionInsideANewBlock": {
			old: composition(db("tier: a")), new: composition(db("tier: a, key: {id: k}")), both: files{"crd.yaml": crd},
			want: summary{[]string{"immutable db"}, []string{"immutable"}},
		},
		"Listed": {
			old: composition(db("disks: [{type: a}]")), new: composition(db("disks: [{type: a}, {type: b}]")), immutable: "Thing.example.org:spec.forProvider.disks[*].type",
			want: summary{[]string{"immutable db"}, []string{"immutable"}},
		},
		"ListedForAnotherKind": {
			old: composition(db("type: a")), new: composition(db("type: b")), immutable: "Cluster:spec.forProvider.type",
			want: summary{Changes: []string{"update db"}},
		},
		"RuleAllowsIt": {
			old: composition(db("size: 1")), new: composition(db("size: 2")), both: files{"crd.yaml": crd},
			want: summary{Changes: []string{"update db"}},
		},
		"RuleRefusesIt": {
			old: composition(db("size: 2")), new: composition(db("size: 1")), both: files{"crd.yaml": crd},
			want: summary{[]string{"immutable db"}, []string{"immutable", "stuck"}}, says: "it may only grow",
		},
		"ReplacedOnPurpose": {
			reason: "A new object may have any value.",
			old:    composition(thing("db", 1, "    gotemplating.fn.crossplane.io/replace: 'true'\nspec: {forProvider: {size: 2} }")),
			new:    composition(thing("db", 1, "    gotemplating.fn.crossplane.io/replace: 'true'\nspec: {forProvider: {size: 1} }")),
			both:   files{"crd.yaml": crd}, want: summary{Changes: []string{"replace db"}},
		},
		"RuleOfTheXRD": {
			old: composition(db("")), new: composition(db("")),
			both:   files{"xrd.yaml": xrd, "xr.yaml": strings.Replace(xr, "}}", "}, spec: {zone: a}}", 1)},
			edited: files{"xr.yaml": strings.Replace(xr, "}}", "}, spec: {zone: b}}", 1)},
			want:   summary{Rules: []string{"refused"}},
		},
		"NewFault": {
			old: composition(db("tier: a")), new: composition(db("tier: a, teir: b")), both: files{"crd.yaml": crd},
			want: summary{Rules: []string{"refused"}},
		},
		"OtherGroup": {
			old: composition(db("")), new: composition(strings.Replace(db(""), "example.org", "example.com", 1)),
			want: summary{[]string{"replace db"}, []string{"abandoned", "delete"}},
		},
		"OldFatal": {
			reason: "The same Fatal on another line isn't the edit's doing, but it hides what the edit does.",
			old:    composition(`{{ fail "no" }}`), new: composition("# A comment\n" + `{{ fail "no" }}`),
			want: summary{Rules: []string{"old-failure", "wants-value"}},
		},
		"AnotherFatal": {
			old: composition(`{{ fail "no" }}`), new: composition(`{{ fail "never" }}`),
			want: summary{Rules: []string{"fatal", "old-failure"}},
		},
		"NoNewXRComesUp": {
			old: composition(db("size: 1") + reader("host: "+dbID)), new: composition(db("size: 1") + thing("app", 0, "spec: {forProvider: {host: "+lowerID+"} }")),
			export: live("", "", "True") + liveApp("host: real"),
			want:   summary{Rules: []string{"order", "stuck"}}, says: "no new XR like this one can come up",
		},
		"RenamedComposition": {
			old: composition(db("")), new: strings.Replace(composition(db("")), "{name: app}", "{name: app-v2}", 1),
			want: summary{Rules: []string{"renamed-composition"}},
		},
		"SkippedStepIsEdited": {
			old: composition(db(""), otherStep("a")), new: composition(db(""), otherStep("b")),
			want: summary{Rules: []string{"skipped-step"}},
		},
		"SkippedStepIsTakenOut": {
			old: composition(db(""), otherStep("a")), new: composition(db("")),
			want: summary{Rules: []string{"skipped-step"}},
		},
		"SkippedStepIsUntouched": {
			old: composition(db("size: 1"), otherStep("a")), new: composition(db("size: 2"), otherStep("a")),
			want: summary{Changes: []string{"update db"}},
		},
		"SkippedStepHidesNoDeletion": {
			old: composition(db("size: 1"), otherStep("a")), new: composition("# Nothing", otherStep("a")), export: live("", "", "True"),
			want: summary{[]string{"delete db"}, []string{"delete"}},
		},
		"UnplayedBlockIsEdited": {
			old: composition(db("") + guarded("schema")), new: composition(db("") + guarded("tables")),
			want: summary{Rules: []string{"unplayed-block"}},
		},
		"UnplayedBlockIsUntouched": {
			old: composition(db("size: 1") + guarded("schema")), new: composition(db("size: 2") + guarded("schema")),
			want: summary{Changes: []string{"update db"}},
		},
		"TwoFoldersShareAName": {
			old: composition(db("size: 1")), new: composition(db("size: 2")), both: files{"other/composition.yaml": composition(db("size: 3"))},
			want: summary{Changes: []string{"update db"}},
		},
		"XRFitsTwoCompositions": {
			reason: "Crossplane may pick either.",
			old:    composition(db("")), new: composition(db("")),
			both: files{"second.yaml": second(db(""))}, edited: files{"second.yaml": second("# Nothing")},
			want: summary{[]string{"delete db"}, []string{"delete"}},
		},
		"AnotherXRIsWrong": {
			old: composition(db("size: 1")), new: composition(db("size: 2")), both: files{"wrong.yaml": strings.Replace(xr, "demo", "Not_A_Name", 1)},
			want: summary{Changes: []string{"update db"}}, says: "Not_A_Name is passed over",
		},
		"NoXR": {
			old: composition(db("size: 1")), new: composition(db("size: 2")), both: files{"xr.yaml": ""},
			want: summary{Rules: []string{"no-xr"}},
		},
		"XRFromTheXRD": {
			old: composition(db("")), new: composition("# Nothing"), both: files{"xr.yaml": "", "xrd.yaml": xrd},
			want: summary{[]string{"delete db"}, []string{"delete"}},
		},
		"ExportLacksAResource": {
			old: composition(db("size: 1")), new: composition(db("size: 2")),
			export: live("", "resourceRefs: [{apiVersion: example.org/v1, kind: Thing, name: gone}]", "True"),
			want:   summary{[]string{"update db"}, []string{"partial-export"}},
		},
		"ExportLacksAResourceAndNothingIsEdited": {
			old: composition(db("size: 1")), new: composition(db("size: 1")),
			export: live("", "resourceRefs: [{apiVersion: example.org/v1, kind: Thing, name: gone}]", "True"),
		},
		"ExportLacksASecret": {
			reason: "A placeholder that both sides put in place of a live value is no change.",
			old:    composition(thing("db", 1, "spec: {forProvider: {size: 1}, writeConnectionSecretToRef: {name: db} }") + reader("region: "+password)),
			new:    composition(thing("db", 1, "spec: {forProvider: {size: 2}, writeConnectionSecretToRef: {name: db} }") + reader("region: "+password)),
			export: strings.Replace(live("", "", "True"), "{size: 1}", "{size: 1}, writeConnectionSecretToRef: {name: db}", 1) + liveApp("region: hunter2"),
			want:   summary{Changes: []string{"update db"}},
		},
		"BeingDeleted": {
			old: composition(db("size: 1")), new: composition(db("size: 2")), export: live(", deletionTimestamp: '2026-01-01T00:00:00Z'", "", "True"),
			want: summary{Rules: []string{"no-xr"}}, says: "App team/demo is passed over, as it is being deleted",
		},
		"RevisionSelector": {
			old: composition(db("size: 1")), new: composition(db("size: 2")), export: live("", "compositionRevisionSelector: {matchLabels: {channel: stable}}", "True"),
			want: summary{Changes: []string{"update db"}}, says: "compositionRevisionSelector excludes the edit",
		},
		"WaitsForAGate": {
			old: composition(db("")), new: composition(db("") + gate + thing("app", 3, "spec: {forProvider: {} }")),
			want: summary{Changes: []string{"create app after the gate promote"}},
		},
		"WaitsForAnUnreadyResource": {
			old: composition(db("size: 1")), new: composition(db("size: 1") + reader("")), export: live("", "", "False"),
			want: summary{Changes: []string{"create app after db to turn ready"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			edit := compare.Edit{
				Before: open(t, c.export, files{"composition.yaml": c.old}, c.both),
				After:  open(t, c.export, files{"composition.yaml": c.new}, c.both, c.edited),
			}
			if c.immutable != "" {
				field, err := compare.ParseField(c.immutable)
				if err != nil {
					t.Fatal(err)
				}
				edit.Immutable = []compare.Field{field}
			}
			result, err := compare.Run(t.Context(), edit, func(int, int) {})
			if err != nil {
				t.Fatal(err)
			}
			got, said := summarise(result)
			if diff := cmp.Diff(c.want, got, cmpopts.EquateEmpty()); diff != "" || !strings.Contains(said, c.says) {
				t.Errorf("%s Want it to say %q (-want +got):\n%s\n%s", c.reason, c.says, diff, said)
			}
		})
	}
}

// open returns the Simulator of an XR and some files, of which the later ones win.
func open(t *testing.T, export string, sets ...files) *simulate.Simulator {
	t.Helper()
	write := func(folder, name, text string) string {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
		return path
	}
	paths := project.Paths{Inputs: []string{t.TempDir()}, XRsElsewhere: true}
	for _, set := range append([]files{{"xr.yaml": xr}}, sets...) {
		for name, text := range set {
			write(paths.Inputs[0], name, text)
		}
	}
	if export != "" {
		paths.Observed = []string{write(t.TempDir(), "live.yaml", export)}
	}
	p, err := project.Load(paths)
	if err != nil {
		t.Fatal(err)
	}
	s := simulate.New(p, simulate.Options{})
	t.Cleanup(s.Close)
	return s
}

func summarise(result *compare.Result) (s summary, said string) {
	var texts []string
	for _, xr := range result.XRs {
		texts = append(texts, xr.Events...)
		for _, change := range xr.Changes {
			s.Changes = append(s.Changes, strings.Join(append([]string{string(change.Verb) + " " + change.Resource}, change.WaitsFor...), " after "))
		}
	}
	for _, f := range result.Findings(story.Delete, story.Immutable) {
		if texts = append(texts, f.String()); f.Severity != finding.Note {
			s.Rules = append(s.Rules, f.Rule.ID)
		}
	}
	slices.Sort(s.Rules)
	s.Rules = slices.Compact(s.Rules)
	return s, strings.Join(texts, "\n")
}

func TestParseFieldNamesWhatIsWrong(t *testing.T) {
	for _, text := range []string{"", "Thing:", "spec..size", "spec.zones[0"} {
		if _, err := compare.ParseField(text); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("%q", text)) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
