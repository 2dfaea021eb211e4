package rollout_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/testing/protocmp"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/function/functiontest"
	"github.com/syncwaves/function-sync-waves/internal/function/functiontest/served"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

var now = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// Observed objects, as YAML. In all YAML here, ~/ is the prefix of our annotations.
const (
	ready    = "status: {conditions: [{type: Ready, status: 'True'}]}\n"
	creating = "status: {conditions: [{type: Ready, status: 'False', reason: Creating}]}\n"
)

func readyWith(status string) string {
	return "status: {conditions: [{type: Ready, status: 'True'}], " + status + "}\n"
}

func readyFor(d time.Duration) string {
	return "status: {conditions: [{type: Ready, status: 'True', lastTransitionTime: " + ago(d) + "}]}\n"
}

func ago(d time.Duration) string { return "'" + now.Add(-d).Format(time.RFC3339) + "'" }

func annotated(annotations string) string { return "metadata: {annotations: {" + annotations + "}}\n" }

// thing is the text of a resource's document.
func thing(name, annotations string, lines ...string) string {
	return "---\napiVersion: example.org/v1\nkind: Thing\nmetadata:\n  annotations:\n    ~/composition-resource-name: " + name + "\n" +
		annotationLines(annotations) + strings.Join(append(lines, ""), "\n")
}

// gate is the text of a gate's document.
func gate(name, annotations, spec string) string {
	return meta("Gate", "metadata:\n  name: "+name+"\n  annotations:\n"+annotationLines(annotations)+"spec: {"+spec+" }")
}

func meta(kind, body string) string {
	return "---\napiVersion: " + keys.MetaAPIVersion + "\nkind: " + kind + "\n" + body + "\n"
}

func xrStatus(status string) string {
	return "---\napiVersion: example.org/v1\nkind: XApp\nstatus:\n  " + status + "\n"
}

var bareWave = regexp.MustCompile(`^-?\d+$`)

// annotationLines takes annotations that semicolons divide. A bare number is a wave.
func annotationLines(annotations string) string {
	var text strings.Builder
	for a := range strings.SplitSeq(annotations, "; ") {
		if bareWave.MatchString(a) {
			a = `sync-wave: "` + a + `"`
		}
		if a != "" {
			text.WriteString("    ~/" + a + "\n")
		}
	}
	return text.String()
}

type objects map[string]string

// A step is one of ours, or another function's if it has others.
type step struct {
	template, input string
	// others are added to the desired state by a function that erases the XR's mark.
	others objects
}

var orderOnly = step{input: "waves: {}"}

// A scene is one reconcile, and what must come of it.
type scene struct {
	// template and input make the first step.
	template, input string
	then            []step
	xr              string
	observed        objects
	// earlier are desired by another function before the first step.
	earlier  objects
	required map[string][]string

	want want
}

type want struct {
	// desired lists the desired resources, a kept one with * after its name.
	desired string
	// reason and unready are the last condition's, and whether the XR is marked not ready.
	reason  string
	unready bool
	// message is the last condition's. It and the next two are checked for these parts.
	message, warnings, fatal []string
	// fields maps "NAME path" to a value.
	fields map[string]any
	ttl    time.Duration
}

// A result is what a pipeline made of a scene.
type result struct {
	last            *fnv1.RunFunctionResponse
	kept            map[string]bool
	conditions      []*fnv1.Condition
	warnings, fatal []string
}

func parse(tb testing.TB, texts ...string) *structpb.Struct {
	tb.Helper()
	merged := map[string]any{}
	for _, text := range texts {
		var fields map[string]any
		if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "~/", keys.Prefix)), &fields); err != nil {
			tb.Fatalf("%v in:\n%s", err, text)
		}
		maps.Copy(merged, fields)
	}
	s, err := structpb.NewStruct(merged)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func (o objects) resources(tb testing.TB) map[string]*fnv1.Resource {
	tb.Helper()
	resources := map[string]*fnv1.Resource{}
	for name, text := range o {
		resources[name] = &fnv1.Resource{Resource: parse(tb, "{apiVersion: example.org/v1, kind: Thing}", text)}
	}
	return resources
}

func (s step) toInput(tb testing.TB) *structpb.Struct {
	tb.Helper()
	input := parse(tb, "{apiVersion: gotemplating.fn.crossplane.io/v1beta1, kind: GoTemplate}", s.input)
	if s.template != "" {
		inline, _ := structpb.NewValue(map[string]any{"template": strings.ReplaceAll(s.template, "~/", keys.Prefix)})
		input.Fields["source"], input.Fields["inline"] = structpb.NewStringValue("Inline"), inline
	}
	return input
}

func (s scene) request(tb testing.TB) *fnv1.RunFunctionRequest {
	tb.Helper()
	xr := parse(tb, "{apiVersion: example.org/v1, kind: XApp, metadata: {name: demo}, spec: {}}", s.xr)
	req := &fnv1.RunFunctionRequest{
		Observed:          &fnv1.State{Composite: &fnv1.Resource{Resource: xr}, Resources: s.observed.resources(tb)},
		Desired:           &fnv1.State{Resources: s.earlier.resources(tb)},
		RequiredResources: map[string]*fnv1.Resources{},
	}
	for name, items := range s.required {
		req.RequiredResources[name] = &fnv1.Resources{}
		for _, item := range items {
			req.RequiredResources[name].Items = append(req.RequiredResources[name].Items, &fnv1.Resource{Resource: parse(tb, item)})
		}
	}
	return req
}

func newFunction() served.Function {
	return served.New(function.Options{Now: func() time.Time { return now }})
}

func (s scene) run(t *testing.T) result {
	t.Helper()
	steps := s.then
	if s.template != "" {
		steps = append([]step{{template: s.template, input: s.input}}, steps...)
	}
	f, req, r := newFunction(), s.request(t), result{kept: map[string]bool{}}
	for _, step := range steps {
		if step.others != nil {
			req.Desired = &fnv1.State{Resources: maps.Clone(req.GetDesired().GetResources())}
			maps.Copy(req.GetDesired().GetResources(), step.others.resources(t))
			maps.DeleteFunc(r.kept, func(name string, _ bool) bool { _, replaced := step.others[name]; return replaced })
			continue
		}
		req.Input = step.toInput(t)
		explained := f.Explain(t.Context(), req, function.Assumptions{})
		rsp := explained.Response
		again := functiontest.OverTheWire(t, f, req)
		if diff := cmp.Diff(rsp, again, protocmp.Transform()); diff != "" {
			t.Errorf("the same request got another response:\n%s", diff)
		}
		if r.note(rsp, explained); r.fatal != nil {
			break
		}
		req.Desired, req.Context = rsp.GetDesired(), rsp.GetContext()
	}
	return r
}

func (r *result) note(rsp *fnv1.RunFunctionResponse, explained *function.Explanation) {
	r.last, r.conditions = rsp, append(r.conditions, rsp.GetConditions()...)
	for _, res := range rsp.GetResults() {
		if res.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
			r.fatal = append(r.fatal, res.GetMessage())
		} else {
			r.warnings = append(r.warnings, res.GetMessage())
		}
	}
	for _, d := range explained.Documents {
		if d.Role == function.ResourceRole {
			delete(r.kept, d.Name)
		}
	}
	for _, name := range explained.Kept {
		r.kept[name] = true
	}
}

func (r result) desired() string {
	names := slices.Sorted(maps.Keys(r.last.GetDesired().GetResources()))
	for i, name := range names {
		if r.kept[name] {
			names[i] += "*"
		}
	}
	return strings.Join(names, " ")
}

func (r result) condition() *fnv1.Condition {
	if len(r.conditions) == 0 {
		return nil
	}
	return r.conditions[len(r.conditions)-1]
}

func (r result) field(key string) any {
	name, path, _ := strings.Cut(strings.ReplaceAll(key, "~/", keys.Prefix), " ")
	v, _ := fieldpath.Pave(r.last.GetDesired().GetResources()[name].GetResource().AsMap()).GetValue(path)
	return v
}

func (r result) revision(name string) string {
	return fmt.Sprint(r.field(name + " metadata.annotations[~/revision]"))
}

func play(t *testing.T, scenes map[string]scene) {
	t.Helper()
	for name, s := range scenes {
		t.Run(name, func(t *testing.T) { s.want.check(t, s.run(t)) })
	}
}

func (w want) check(t *testing.T, r result) {
	t.Helper()
	if mentions(t, "Fatal", w.fatal, r.fatal); w.fatal != nil || r.fatal != nil {
		return
	}
	type summary struct {
		Desired, Reason string
		Unready         bool
	}
	got := summary{r.desired(), r.condition().GetReason(), r.last.GetDesired().GetComposite().GetReady() == fnv1.Ready_READY_FALSE}
	if diff := cmp.Diff(summary{w.desired, w.reason, w.unready}, got); diff != "" {
		t.Errorf("-want, +got:\n%s\nmessage: %s", diff, r.condition().GetMessage())
	}
	mentions(t, "Warnings", w.warnings, r.warnings)
	if w.message != nil {
		mentions(t, "message", w.message, []string{r.condition().GetMessage()})
	}
	for key, value := range w.fields {
		if diff := cmp.Diff(value, r.field(key)); diff != "" {
			t.Errorf("%s: -want, +got:\n%s", key, diff)
		}
	}
	if ttl := r.last.GetMeta().GetTtl().AsDuration(); w.ttl != 0 && ttl != w.ttl {
		t.Errorf("TTL: want %s, got %s", w.ttl, ttl)
	}
}

// mentions checks that texts hold all parts, and that there are none if no part is wanted.
func mentions(t *testing.T, what string, parts, texts []string) {
	t.Helper()
	if parts == nil && texts != nil {
		t.Errorf("%s: want none, got %q", what, texts)
	}
	for _, part := range parts {
		if !strings.Contains(strings.Join(texts, "\n"), strings.ReplaceAll(part, "~/", keys.Prefix)) {
			t.Errorf("%s: want %q in %q", what, part, texts)
		}
	}
}

func has(parts ...string) []string { return parts }
