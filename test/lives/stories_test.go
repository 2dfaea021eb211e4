package lives

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/test/world"
)

// An event changes the world, which then settles. What it sets stays, but for trouble.
type event struct {
	// Steps are templates, and Input holds more fields of the first one's input.
	Steps []string
	Input world.Object
	// EveryStep gives them to all steps.
	EveryStep   bool
	Spec        world.Object
	Annotations map[string]string
	Environment world.Object
	Required    map[string][]world.Object
	Statuses    map[string]world.Object
	Secrets     map[string]map[string]string
	Trouble     map[string]world.Trouble
	Delete      []string
	// Thaw sets the tokens that the conditions offer for these resources.
	Thaw []string
	// Status replaces the XR's.
	Status     world.Object
	LoseStatus bool
	Memos      map[string]string
	Wait       string
	// Reconciles is how many to run, for a world that never settles.
	Reconciles int

	// Story is what must happen. The rest is checked if it is given.
	Story    []string
	Reason   string
	Says     []string
	NeverSay []string
	Warns    []string
	Quiet    bool
	Withheld *bool
	// Unwritten says that no live resource changes, not even in our annotations.
	Unwritten bool
	// Writes counts such changes by resource.
	Writes map[string]int
	// Conditions has the reasons of the XR's conditions by their types, and Marks the resources' ready marks.
	Conditions, Marks map[string]string
	Specs             map[string]world.Object
	Details           map[string]string
}

// TestStories plays the lives in testdata, each a list of events under its name.
func TestStories(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.yaml")
	if len(files) == 0 {
		t.Fatal("there are no stories")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var stories map[string][]event
		if err := yaml.UnmarshalStrict(text, &stories); err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		for name, events := range stories {
			t.Run(name, func(t *testing.T) { playStory(t, events) })
		}
	}
}

func playStory(t *testing.T, events []event) {
	t.Helper()
	w, pipeline := world.New(t), event{}
	for i, e := range events {
		e.happen(t, w, &pipeline)
		if problems := e.check(w, e.play(w)); len(problems) > 0 {
			t.Fatalf("event %d: %s\nThe condition says %q\nThe memos say %q", i+1, strings.Join(problems, "\n"), w.Condition().GetMessage(), memosOf(w))
		}
	}
}

func memosOf(w *world.World) map[string]string {
	memos := map[string]string{}
	for name, r := range w.Live {
		memos[name] = kube.Object(r.Applied).Annotation(keys.Memo)
	}
	return memos
}

func replace[M ~map[string]V, V any](to *M, with M) {
	if with != nil {
		*to = with
	}
}

// withManyKeys gives each key many-N, at any depth, that many long keys in its place.
func withManyKeys(o world.Object) world.Object {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		var count int
		if inner, isMap := o[key].(world.Object); isMap {
			withManyKeys(inner)
		}
		if _, err := fmt.Sscanf(key, "many-%d", &count); err == nil {
			for i := range count {
				o[fmt.Sprintf("key-with-a-rather-long-name-%03d", i)] = o[key]
			}
			delete(o, key)
		}
	}
	return o
}

func (e event) happen(t *testing.T, w *world.World, pipeline *event) {
	t.Helper()
	if e.Steps != nil {
		pipeline.Steps, pipeline.EveryStep = e.Steps, e.EveryStep
	}
	replace(&pipeline.Input, e.Input)
	w.Steps = []world.Object{world.Step(pipeline.Steps[0], pipeline.Input)}
	for _, template := range pipeline.Steps[1:] {
		var input world.Object
		if pipeline.EveryStep {
			input = pipeline.Input
		}
		w.Steps = append(w.Steps, world.Step(template, input))
	}
	if e.Wait != "" {
		d, err := time.ParseDuration(e.Wait)
		if err != nil {
			t.Fatal(err)
		}
		w.Now = w.Now.Add(d)
	}
	if e.Spec != nil {
		w.SetSpec(e.Spec)
	}
	if e.Annotations != nil {
		annotations := world.Object{}
		for key, text := range e.Annotations {
			annotations[strings.ReplaceAll(key, "~/", keys.Prefix)] = text
		}
		world.Child(w.XR, "metadata")["annotations"] = annotations
	}
	if e.Thaw != nil {
		w.Thaw(e.Thaw...)
	}
	replace(&w.Environment, withManyKeys(e.Environment))
	replace(&w.Required, e.Required)
	replace(&w.Statuses, e.Statuses)
	if e.Secrets != nil {
		w.Secrets = map[string]map[string][]byte{}
		for name, details := range e.Secrets {
			w.Secrets[name] = map[string][]byte{}
			for key, text := range details {
				w.Secrets[name][key] = []byte(text)
			}
		}
	}
	for _, name := range e.Delete {
		delete(w.Live, name)
	}
	for name, text := range e.Memos {
		world.Child(w.Live[name].Applied, "metadata", "annotations")[keys.Memo] = text
	}
	if e.Status != nil {
		w.XR["status"] = e.Status
	}
	if w.Troubles = e.Trouble; e.LoseStatus {
		delete(w.XR, "status")
	}
}

func (e event) play(w *world.World) (story []string) {
	if e.Reconciles == 0 {
		return w.Settle()
	}
	for range e.Reconciles {
		story = append(story, w.Reconcile())
	}
	return story
}

func (e event) check(w *world.World, story []string) (problems []string) {
	compare := func(what string, want, got any) {
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			problems = append(problems, what+", -want +got:\n"+diff)
		}
	}
	mention := func(words []string, text string, want bool) {
		for _, word := range words {
			compare(fmt.Sprintf("%q in %q", word, text), want, strings.Contains(text, word))
		}
	}
	compare("the story", e.Story, story)
	if e.Reason != "" {
		compare("the reason", e.Reason, w.Condition().GetReason())
	}
	if e.Withheld != nil {
		compare("the XR is marked not ready", *e.Withheld, w.Withheld())
	}
	if e.Unwritten {
		compare("the writes", map[string]int{}, w.Writes)
	}
	if e.Writes != nil {
		compare("the writes", e.Writes, w.Writes)
	}
	if e.Quiet {
		compare("the Warnings", []string{}, w.Warnings)
	}
	mention(e.Says, w.Condition().GetMessage(), true)
	mention(e.Warns, strings.Join(w.Warnings, "\n"), true)
	mention(e.NeverSay, fmt.Sprint(w.Warnings, w.XR["status"], memosOf(w)), false)
	for conditionType, reason := range e.Conditions {
		compare("the reason of "+conditionType, reason, kube.Object(w.XR).Condition(conditionType).Str("reason"))
	}
	for name, mark := range e.Marks {
		compare("the mark of "+name, mark, w.Responses[len(w.Responses)-1].GetDesired().GetResources()[name].GetReady().String())
	}
	for name, spec := range e.Specs {
		compare("the spec of "+name, any(spec), w.Live[name].Applied["spec"])
	}
	for key, text := range e.Details {
		compare("the connection detail "+key, text, string(w.Details[key]))
	}
	return problems
}
