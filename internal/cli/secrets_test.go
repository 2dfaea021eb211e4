package cli

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

var secretSeeds = flag.Int("secret-seeds", 6, "how many Compositions TestNoOutputShowsASecret makes")

const password = "zq7hunter2wx9-0987654321"

// secretSources are expressions that give the password, or "" where the files lack it.
var secretSources = []string{
	`dig "credentials" "cloud" "credentialData" "data" "password" "" $ | b64dec`,
	`dig "observed" "resources" "db" "connectionDetails" "password" "" $ | b64dec`,
	`dig "resource" "data" "password" "" (getExtraResources $ "login" | default (list dict) | first) | b64dec`,
}

// A disguise is a pipeline that makes something of the password, and a text that gives it away.
type disguise struct{ pipeline, telltale string }

var disguises = []disguise{
	{`toString`, "hunter2"},
	{`upper`, "hunter2"},
	{`replace "hunter" "gatherer"`, "gatherer2"},
	{`trunc -10`, "987654321"},
	{`trunc -9 | atoi`, "987654321"},
	{`printf "x%sx"`, "hunter2"},
	{`sha256sum | printf "h%.12s"`, hex.EncodeToString(new(sha256.Sum256([]byte(password)))[:6])},
	{`trunc 12 | upper | b64enc`, base64.StdEncoding.EncodeToString([]byte(strings.ToUpper(password[:12])))},
}

// secretFields are ways to print VALUE under forProvider. KEY is a key of their own.
var secretFields = []string{
	`KEY: {{ VALUE }}`,
	`KEY: {{ VALUE | quote }}`,
	`KEY: "user:{{ VALUE }}@db"`,
	`KEY: { {{ VALUE | quote }}: key }`,
	`KEY: [first, {{ VALUE | quote }}]`,
	`KEY: [{name: a, value: public}, {name: b, value: {{ VALUE | quote }} }]`,
	`KEY: {{ dict (toString VALUE) (list VALUE) | toJson }}`,
	`KEY: {{ dict "inner" VALUE | toJson | quote }}`,
	"KEY:\n      {{- dict \"inner\" (dict (toString VALUE) VALUE) | toYaml | nindent 6 }}",
	`{{- dict "KEY" VALUE | toYaml | nindent 4 }}`,
	"KEY: |\n      first\n      {{- print \"second \" VALUE | nindent 6 }}",
	`KEY: {a: &KEY {{ VALUE | quote }}, b: [*KEY]}`,
	`KEY: {{ include "same" VALUE | quote }}`,
	`KEY: {{ tpl "{{ .v }}" (dict "v" VALUE) | quote }}`,
	`KEY: {{ if $password }}{{ VALUE | quote }}{{ else }}none{{ end }}`,
	"{{- if $password }}\n    KEY: {{ VALUE | quote }}\n    {{- end }}",
	"KEY:\n    {{- range $password | splitList \"-\" | compact }}\n    - {{ . | quote }}\n    {{- end }}",
}

// secretDocuments are other ways to use VALUE. SIZE is what the edit changes.
var secretDocuments = []string{
	"=== KEY 2\n  name: n{{ VALUE | toString | lower }}\n  labels: {KEY: {{ VALUE | quote }} }\nspec: {size: SIZE}\n",
	"=== KEY 2 v1 Secret\nstringData: { {{ print \"k\" VALUE }}: {{ VALUE | quote }}, size: \"SIZE\" }\n",
	"=== KEY 3\nspec: {copy: {{ dig \"status\" \"atProvider\" \"own\" \"\" (getComposedResource $ \"app\" | default dict) | toString | title | quote }} }\n",
	"=== KEY 3\nspec: {copy: {{ dig \"status\" \"echo\" \"\" $.observed.composite.resource | toString | title | quote }} }\n" +
		"---\napiVersion: example.org/v1\nkind: App\nstatus: {echo: {{ VALUE | quote }} }\n",
	metaDocument("ExtraResources") + "requirements: {KEY: {apiVersion: v1, kind: ConfigMap, matchName: n{{ VALUE }} } }\n",
	metaDocument("ClaimConditions") + "conditions: [{type: KEY, status: \"True\", reason: Set, message: \"is {{ VALUE }}\"}]\n",
	metaDocument("CompositeConnectionDetails") + "data: { {{ print \"k\" VALUE }}: {{ VALUE | toString | b64enc | quote }} }\n",
	metaDocument("Gate") + "metadata: {name: KEY, annotations: {gotemplating.fn.crossplane.io/sync-wave: \"3\"}}\nspec: {open: false, message: \"is {{ VALUE }}\"}\n",
}

// namedBySecret aren't printed at all without the password, so only an export has their names.
var namedBySecret = []string{
	"=== n{{ VALUE }} 2\nspec: {size: SIZE}\n",
	"=== KEY 2\n  name: o{{ VALUE | toString | lower }}\nspec: {size: SIZE}\n",
}

// secretMistakes end a rollout with a message.
var secretMistakes = []string{
	`{{ if $password }}{{ fail (print "wrong: " VALUE) }}{{ end }}`,
	"{{ if $password }}\n=== KEY 2\nspec: {a: b: {{ VALUE }} ]\n{{ end }}",
	"{{ if $password }}\n=== KEY 2\n  name: Not_{{ VALUE }}\n{{ end }}",
	"{{ if $password }}\n=== KEY w{{VALUE}}\n{{ end }}",
	"{{ if $password }}\n=== KEY 2\n    gotemplating.fn.crossplane.io/depends-on: n{{ VALUE }}\n{{ end }}",
	"{{ if $password }}\n=== KEY 2\n  labels: {KEY: \"not a label: {{ VALUE }}\"}\n{{ end }}",
}

func metaDocument(kind string) string {
	return "---\napiVersion: meta.gotemplating.fn.crossplane.io/v1alpha1\nkind: " + kind + "\n"
}

// A secretTemplate is a template that uses the password in many ways.
type secretTemplate struct {
	random *rand.Rand
	// start has the database, and rest all that uses the password.
	start, rest string
	keys        int
}

func newSecretTemplate(seed int) *secretTemplate {
	s := &secretTemplate{random: rand.New(rand.NewPCG(uint64(seed), 0))}
	s.start = `{{- define "same" }}{{ . }}{{ end }}` + "\n{{- $password := " + secretSources[seed%len(secretSources)] + " }}\n" +
		metaDocument("ExtraResources") + "requirements: {login: {apiVersion: v1, kind: Secret, matchName: login, namespace: team}}\n" +
		"=== db 1\nspec: {writeConnectionSecretToRef: {name: db}}\n"
	s.rest = s.fill("=== app 2\nspec:\n  forProvider:\n    size: SIZE\n    own: {{ VALUE | quote }}\n")
	for _, i := range s.random.Perm(len(secretFields))[:8] {
		s.rest += s.fill("    " + secretFields[i] + "\n")
	}
	for _, i := range s.random.Perm(len(secretDocuments))[:4] {
		s.rest += s.fill(secretDocuments[i])
	}
	for _, document := range namedBySecret {
		s.rest += s.fill("{{- if $password }}\n" + document + "{{- end }}\n")
	}
	return s
}

func (s *secretTemplate) fill(text string) string {
	s.keys++
	value := "($password|" + disguises[s.random.IntN(len(disguises))].pipeline + ")"
	// A document's head has no room for spaces, so the value goes by a variable.
	variable := fmt.Sprint("$value", s.keys)
	return "{{- " + variable + " := " + value + " }}\n" + strings.NewReplacer("{{ VALUE }} 2", "{{"+variable+"}} 2", "VALUE", variable, "KEY", fmt.Sprint("key", s.keys)).Replace(text)
}

// TestNoOutputShowsASecret runs every command in every format: with the secret among the
// files, and then on an export that has what was made of it, but not the secret.
func TestNoOutputShowsASecret(t *testing.T) {
	for seed := range *secretSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			template := newSecretTemplate(seed)
			folder := writeSecretFiles(t, template, template.fill(secretMistakes[seed%len(secretMistakes)]))
			const secrets = " --function-credentials login.yaml -e login.yaml --statuses statuses.yaml"

			revealed, _ := runIn(t, folder, "simulate old --output yaml --show-secrets"+secrets)
			if !strings.Contains(revealed, "Ready") || len(telltalesIn(revealed)) == 0 {
				t.Fatalf("even --show-secrets shows none:\n%s", revealed)
			}
			writeFile(t, filepath.Join(folder, "live.yaml"), exportWithoutSecrets(t, revealed))

			commands := []string{
				"simulate old --delete", "simulate old --output yaml", "simulate old --output json", "simulate old --graph mermaid", "simulate wrong",
				"check old wrong --output json", "check old --output sarif", "check wrong --output github",
				"audit old", "audit old --output json", "test a_test.yaml", "diff old new", "diff old gone --output json", "diff gone old --output markdown", "diff old wrong",
				"check old --output json", "check wrong --output sarif", "check wrong --output github",
			}
			for i := range commands {
				commands[i] += secrets
			}
			commands = append(commands,
				"diff old new -o live.yaml --output markdown", "diff old gone -o live.yaml --output json", "diff gone new -o live.yaml --output json",
				"simulate old -o live.yaml --output json")
			for _, command := range commands {
				stdout, stderr := runIn(t, folder, command)
				if lines := telltalesIn(stdout + stderr); len(lines) > 0 {
					t.Errorf("%s shows:\n%s", command, strings.Join(lines, ""))
				}
			}
		})
	}
}

func writeSecretFiles(t *testing.T, template *secretTemplate, mistake string) (folder string) {
	folder = t.TempDir()
	const credentials = "- credentials: [{name: cloud, source: Secret, secretRef: {namespace: team, name: login}}]"
	for name, rest := range map[string]string{
		"old":   strings.ReplaceAll(template.rest, "SIZE", "1"),
		"new":   strings.ReplaceAll(template.rest, "SIZE", "2"),
		"wrong": mistake + "\n",
		"gone":  "",
	} {
		composition := strings.Replace(compositionOf(template.start+rest, "waves: {deletion: Reverse}"), "- step:", credentials+"\n    step:", 1)
		writeFile(t, filepath.Join(folder, name, "composition.yaml"), composition)
		writeFile(t, filepath.Join(folder, name, "xr.yaml"), "{apiVersion: example.org/v1, kind: App, metadata: {name: demo, namespace: team}}")
	}
	writeFile(t, filepath.Join(folder, "login.yaml"), "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: team}, stringData: {password: "+password+"}}")
	writeFile(t, filepath.Join(folder, "statuses.yaml"), "db: {connectionDetails: {password: "+password+"}}")
	writeFile(t, filepath.Join(folder, "a_test.yaml"), `{apiVersion: test.gotemplating.fn.crossplane.io/v1alpha1, kind: RolloutTest, metadata: {name: a},
  spec: {xr: old/xr.yaml, composition: old/composition.yaml, steps: [{expect: {resources: {app: {spec: {forProvider: wrong}}}}}]}}`)
	return folder
}

// exportWithoutSecrets turns a simulation's output into what kubectl would give.
func exportWithoutSecrets(t *testing.T, output string) string {
	var export []string
	for text := range strings.SplitSeq(output, "\n---\n") {
		var o kube.Object
		if err := yaml.Unmarshal([]byte(text), &o); err != nil {
			t.Fatal(err)
		}
		if o.Kind() == "" || o.IsSecret() && o.Annotation(kube.ResourceNameAnnotation) == "" {
			continue
		}
		o.Set(fmt.Sprint("uid-", len(export)), "metadata", "uid")
		o.SetCondition(kube.Object{"type": "Ready", "status": "True"})
		encoded, err := yaml.Marshal(o)
		if err != nil {
			t.Fatal(err)
		}
		export = append(export, string(encoded))
	}
	return strings.Join(export, "---\n")
}

func telltalesIn(output string) (lines []string) {
	for line := range strings.Lines(output) {
		if slices.ContainsFunc(disguises, func(d disguise) bool { return strings.Contains(strings.ToLower(line), strings.ToLower(d.telltale)) }) {
			lines = append(lines, line)
		}
	}
	return lines
}

// runIn returns all that a command writes. Wrong usage would show nothing, so it fails the test.
func runIn(t *testing.T, folder, command string) (stdout, stderr string) {
	var out, errs strings.Builder
	run := exec.CommandContext(t.Context(), "function-sync-waves", strings.Fields(command)...)
	run.Dir, run.Stdout, run.Stderr = folder, &out, &errs
	err := run.Run()
	if code := run.ProcessState.ExitCode(); code == 2 || code < 0 {
		t.Fatalf("%s: %v\n%s", command, err, &errs)
	}
	return out.String(), errs.String()
}

func writeFile(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
