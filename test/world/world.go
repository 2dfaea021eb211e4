// Package world plays Crossplane, an API server and providers around the
// function, for tests that follow an XR through its life. It shares no code
// with simulate, and knows none of the function's rules.
package world

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/function/functiontest"
	"github.com/syncwaves/function-sync-waves/internal/function/functiontest/served"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// An Object is a Kubernetes object, or a map in one.
type Object = map[string]any

// Trouble is what is wrong with a resource.
type Trouble string

// The troubles.
const (
	Unready Trouble = "unready"
	// Bare has no status and no connection details.
	Bare Trouble = "bare"
	// Lagging is Ready, but has neither values nor connection details.
	Lagging Trouble = "lagging"
	// Unseen keeps its status, as its controller is down.
	Unseen Trouble = "unseen"
	// Lingering stays once it is deleted, and only a requirement finds it.
	Lingering Trouble = "lingering"
)

// A World is one XR and all around it.
type World struct {
	// Steps are the inputs of the pipeline.
	Steps       []Object
	XR          Object
	Details     map[string][]byte
	Environment Object
	Required    map[string][]Object
	// Statuses and Secrets are what resources report once they are well.
	Statuses map[string]Object
	Secrets  map[string]map[string][]byte
	Troubles map[string]Trouble
	Live     map[string]*Resource
	Now      time.Time

	// Responses are those of the last reconcile's steps.
	Responses []*fnv1.RunFunctionResponse
	// Warnings are those since the last call of Settle began.
	Warnings []string
	// Writes counts, by resource, the changes since then to a live one, be they only to our annotations.
	Writes map[string]int

	t        testing.TB
	function served.Function
	moved    bool
	// revision stands for the Steps of the last reconcile.
	revision string
	// creations counts the objects so far, for their uids.
	creations int
	// lingering are the deleted objects that are still there, by resource name.
	lingering map[string]Object
}

// A Resource is a live composed resource. Its maps are replaced, never changed.
type Resource struct {
	Applied    Object
	Generation int
	uid        string
	created    time.Time
	status     Object
	secrets    map[string][]byte
}

// New returns a world with an XR that has composed nothing yet.
func New(t testing.TB) *World {
	w := &World{t: t, Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), Live: map[string]*Resource{}, lingering: map[string]Object{}, Writes: map[string]int{}}
	w.XR = Object{"apiVersion": "example.org/v1", "kind": "XApp", "spec": Object{}, "metadata": Object{
		"name": "demo", "uid": "xr", "generation": 1.0, "creationTimestamp": w.stamp(),
	}}
	w.function = served.New(function.Options{Now: func() time.Time { return w.Now }})
	return w
}

func (w *World) stamp() string { return w.Now.Format(time.RFC3339) }

// SetSpec replaces the XR's spec.
func (w *World) SetSpec(spec Object) {
	metadata := Child(w.XR, "metadata")
	generation, _ := metadata["generation"].(float64)
	w.XR["spec"], metadata["generation"] = spec, generation+1
}

// Settle reconciles until nothing changes. It returns what each reconcile that
// did something did: +created ~changed -deleted. Our annotations and Usages don't count.
func (w *World) Settle() []string {
	w.t.Helper()
	const patience = 80
	story := []string{}
	w.Warnings, w.Writes = nil, map[string]int{}
	for range patience {
		if deeds := w.Reconcile(); deeds != "" {
			story = append(story, deeds)
		}
		if !w.moved {
			return story
		}
	}
	w.t.Fatalf("it never settles: %q, and says %q", story, w.Condition().GetMessage())
	return nil
}

// Reconcile lets the providers report, runs the pipeline and applies the result.
func (w *World) Reconcile() (deeds string) {
	w.t.Helper()
	w.moved, w.Responses = false, nil
	// Crossplane first puts a Composition's new revision into the XR's spec.
	if revision := fmt.Sprint(w.Steps); revision != w.revision {
		if w.revision != "" {
			w.SetSpec(Child(w.XR, "spec"))
		}
		w.revision = revision
	}
	maps.DeleteFunc(w.lingering, func(name string, _ Object) bool { return w.Troubles[name] != Lingering })
	observed := &fnv1.State{Composite: &fnv1.Resource{Resource: w.toStruct(w.XR), ConnectionDetails: w.Details}, Resources: map[string]*fnv1.Resource{}}
	for name, r := range w.Live {
		w.provide(name, r)
		observed.Resources[name] = &fnv1.Resource{Resource: w.toStruct(r.observed()), ConnectionDetails: r.secrets}
	}
	last := &fnv1.RunFunctionResponse{Desired: &fnv1.State{}}
	if w.Environment != nil {
		last.Context = w.toStruct(Object{keys.EnvironmentContext: w.Environment})
	}
	for _, input := range w.Steps {
		last = w.runStep(&fnv1.RunFunctionRequest{Input: w.toStruct(input), Observed: observed, Desired: last.GetDesired(), Context: last.GetContext()})
		w.Responses = append(w.Responses, last)
		for _, result := range last.GetResults() {
			if result.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
				w.t.Fatalf("Fatal: %s", result.GetMessage())
			}
			w.Warnings = append(w.Warnings, result.GetMessage())
		}
	}
	w.applyToXR(last.GetDesired())
	return w.apply(last.GetDesired().GetResources())
}

func (w *World) runStep(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionResponse {
	var asked *fnv1.Requirements
	for range 5 {
		rsp := functiontest.OverTheWire(w.t, w.function, req)
		if proto.Equal(asked, rsp.GetRequirements()) || len(functiontest.Messages(rsp, fnv1.Severity_SEVERITY_FATAL)) > 0 {
			return rsp
		}
		asked, req.Context, req.RequiredResources = rsp.GetRequirements(), rsp.GetContext(), map[string]*fnv1.Resources{}
		for name, selector := range asked.GetResources() {
			found := &fnv1.Resources{}
			for _, item := range w.lingering {
				if item["kind"] == selector.GetKind() && Child(item, "metadata")["name"] == selector.GetMatchName() {
					found.Items = append(found.Items, &fnv1.Resource{Resource: w.toStruct(item)})
				}
			}
			for _, item := range w.Required[name] {
				found.Items = append(found.Items, &fnv1.Resource{Resource: w.toStruct(item)})
			}
			req.RequiredResources[name] = found
		}
	}
	w.t.Fatal("the requirements never settle")
	return nil
}

// Condition returns the last condition that the pipeline set.
func (w *World) Condition() (last *fnv1.Condition) {
	for _, rsp := range w.Responses {
		for _, c := range rsp.GetConditions() {
			last = c
		}
	}
	return last
}

// Thaw annotates the XR with the tokens that its conditions offer for some resources.
func (w *World) Thaw(names ...string) {
	w.t.Helper()
	var tokens []string
	for _, name := range names {
		offer := regexp.MustCompile(`[=,](` + regexp.QuoteMeta(name) + `@\w+)`).FindStringSubmatch(fmt.Sprint(w.XR["status"]))
		if offer == nil {
			w.t.Fatalf("no token is offered for %s: %q", name, w.Condition().GetMessage())
		}
		tokens = append(tokens, offer[1])
	}
	Child(w.XR, "metadata", "annotations")[keys.Thaw] = strings.Join(tokens, ",")
}

// Withheld reports whether the pipeline marks the XR not ready.
func (w *World) Withheld() bool {
	return w.Responses[len(w.Responses)-1].GetDesired().GetComposite().GetReady() == fnv1.Ready_READY_FALSE
}

func (w *World) toStruct(o Object) *structpb.Struct {
	s, err := structpb.NewStruct(o)
	if err != nil {
		w.t.Fatal(err)
	}
	return s
}

// Child returns the map at a path, which it makes if need be.
func Child(o Object, path ...string) Object {
	for _, key := range path {
		next, ok := o[key].(Object)
		if !ok {
			next = Object{}
			o[key] = next
		}
		o = next
	}
	return o
}
