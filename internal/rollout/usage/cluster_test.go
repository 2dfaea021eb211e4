package usage

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

const xrUID = "xr-1"

var labels = map[string]any{kube.CompositeLabel: "demo"}

// A step is a step of the pipeline, and all that it and earlier steps render.
type step struct {
	nodes     []graph.Node
	unordered bool
}

// inWaves reads "a b | c" as two waves.
func inWaves(layout string) step {
	var s step
	for i, members := range strings.Split(layout, "|") {
		for name := range strings.FieldsSeq(members) {
			s.nodes = append(s.nodes, graph.Node{Name: name, Wave: int64(i + 1)})
		}
	}
	return s
}

func (s step) with(nodes ...graph.Node) step {
	s.nodes = slices.Concat(s.nodes, nodes)
	return s
}

// A cluster plays Crossplane for one XR, and fails the test where the real one
// would wedge, or delete what is wanted.
type cluster struct {
	tb        testing.TB
	namespace string
	live      map[string]*fnv1.Resource
	// held resources are rendered but never created.
	held map[string]bool
	// slow resources stay in leaving once they are pruned, until the test takes them out.
	slow    map[string]bool
	leaving map[string]*fnv1.Resource
	// replaced resources are rendered, but left out while they are live.
	replaced map[string]bool
	thawed   string
	// strict says that no resource may be pruned along with a Usage of it.
	strict bool
	// last is what the last step last returned.
	last Result
}

func newCluster(tb testing.TB, namespace string) *cluster {
	tb.Helper()
	return &cluster{
		tb: tb, namespace: namespace, live: map[string]*fnv1.Resource{}, held: map[string]bool{},
		slow: map[string]bool{}, leaving: map[string]*fnv1.Resource{}, replaced: map[string]bool{},
	}
}

func (c *cluster) resource(obj map[string]any) *fnv1.Resource {
	s, err := structpb.NewStruct(obj)
	if err != nil {
		c.tb.Fatal(err)
	}
	return &fnv1.Resource{Resource: s}
}

func (c *cluster) create(name, namespace string, annotations map[string]any) {
	all := map[string]any{kube.ResourceNameAnnotation: name}
	maps.Copy(all, annotations)
	c.live[name] = c.resource(map[string]any{
		"apiVersion": "example.org/v1", "kind": "Thing",
		"metadata": map[string]any{
			"name": "demo-" + name, "namespace": namespace, "annotations": all, "labels": labels,
			"ownerReferences": []any{map[string]any{"controller": true, "uid": xrUID}},
		},
	})
}

// edit merges fields into a live resource.
func (c *cluster) edit(name string, fields kube.Object) {
	obj := kube.FromStruct(c.live[name].GetResource())
	obj.Merge(fields)
	c.live[name] = c.resource(obj)
}

func (c *cluster) refuseDeletion(name string) {
	c.create(name, c.namespace, map[string]any{refusedKey: "Background"})
}

// input plays the planner: what is live and not rendered is dropped, and pruned
// unless the step has a node for it.
func (c *cluster) input(s step, desired map[string]*fnv1.Resource) Input {
	var nodes []*graph.Node
	for _, n := range s.nodes {
		nodes = append(nodes, &n)
		if n.Kind != graph.Gate && !c.held[n.Name] && (!c.replaced[n.Name] || c.live[n.Name] == nil) {
			desired[n.Name] = &fnv1.Resource{}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.live)) {
		if !Ours(name) && desired[name] == nil && !slices.ContainsFunc(s.nodes, func(n graph.Node) bool { return n.Name == name }) {
			nodes = append(nodes, &graph.Node{Name: name, Kind: graph.Dropped})
		}
	}
	graph, err := graph.New(nodes, limit.NewBudget(context.Background()))
	if err != nil {
		c.tb.Fatal(err)
	}
	if s.unordered {
		graph = nil
	}
	xr := c.resource(map[string]any{"metadata": map[string]any{"namespace": c.namespace, "labels": labels, "uid": xrUID}})
	return Input{
		Request: &fnv1.RunFunctionRequest{Observed: &fnv1.State{Composite: xr, Resources: c.live}, Desired: &fnv1.State{Resources: desired}},
		Step:    1, Graph: graph,
		Wanted:          func(name string) bool { return desired[name] != nil },
		Object:          func(name string) *structpb.Struct { return desired[name].GetResource() },
		Thawed:          func(name string) bool { return name == c.thawed },
		HasVolatileName: func(string) bool { return false },
	}
}

// run calls again with the answers, as Crossplane does.
func (c *cluster) run(in Input) Result {
	first := Compose(in)
	in.Answers = map[string]*fnv1.Resources{}
	for name, selector := range first.Requirements {
		in.Answers[name] = nil
		if r := c.leaving[strings.TrimPrefix(selector.GetMatchName(), "demo-")]; r != nil {
			in.Answers[name] = &fnv1.Resources{Items: []*fnv1.Resource{r}}
		}
	}
	second := Compose(in)
	if !proto.Equal(&fnv1.Requirements{Resources: first.Requirements}, &fnv1.Requirements{Resources: second.Requirements}) {
		c.tb.Fatal("the requirements don't settle")
	}
	return second
}

// reconcile reports whether anything changed.
func (c *cluster) reconcile(steps ...step) bool {
	desired := map[string]*fnv1.Resource{}
	for i, s := range steps {
		in := c.input(s, desired)
		in.Step = i + 1
		c.last = c.run(in)
		for _, r := range c.last.Resources {
			desired[r.Name] = &fnv1.Resource{Resource: r.Object}
		}
	}
	before := maps.Clone(c.live)
	c.prune(desired)
	for name, r := range desired {
		if Ours(name) {
			c.apply(name, r.GetResource().AsMap())
		} else if c.live[name] == nil {
			c.create(name, c.namespace, nil)
			delete(c.replaced, name)
		}
	}
	if _, stuck := DeletionOrder(c.live); len(stuck) > 0 {
		c.tb.Fatalf("a cycle of Usages keeps %v", stuck)
	}
	return !maps.EqualFunc(before, c.live, func(a, b *fnv1.Resource) bool { return proto.Equal(a, b) })
}

func (c *cluster) prune(desired map[string]*fnv1.Resource) {
	for name, l := range c.links() {
		of := object.Of(c.live[l.of.name].GetResource())
		switch kept, wanted := desired[name] != nil, desired[l.of.name] != nil; {
		case !wanted && of.Exists() && (kept || c.strict):
			c.tb.Fatalf("%s is dropped, but its Usage by %s may refuse that", l.of.name, l.by.name)
		case !kept && wanted && l.replay && of.Get("metadata", "annotations", refusedKey).Exists():
			c.tb.Fatalf("dropping its Usage by %s deletes %s", l.by.name, l.of.name)
		}
	}
	for name, r := range c.live {
		if desired[name] == nil {
			if delete(c.live, name); c.slow[name] {
				c.leaving[name] = r
			}
		}
	}
}

func (c *cluster) apply(name string, obj map[string]any) {
	metadata, _ := obj["metadata"].(map[string]any)
	metadata["name"], metadata["finalizers"] = "demo-"+name, []any{"usage.apiextensions.crossplane.io"}
	if c.namespace != "" {
		metadata["namespace"] = c.namespace
	}
	kube.Object(obj).SetCondition(kube.Object{"type": "Ready", "status": "True"})
	if obj["kind"] == "Job" {
		kube.Object(obj).SetCondition(kube.Object{"type": "Complete", "status": "True"})
	}
	c.live[name] = c.resource(obj)
}

func (c *cluster) settle(steps ...step) {
	for range 10 {
		if !c.reconcile(steps...) {
			return
		}
	}
	c.tb.Fatal("the Usages never settle")
}

// links are the Usages that keep something.
func (c *cluster) links() map[string]link {
	links := map[string]link{}
	for name, r := range c.live {
		if l := readLink(object.Of(r.GetResource())); isUsage(name) && !l.isReleased() {
			links[name] = l
		}
	}
	return links
}

// usages lists them as OF<BY, with a barrier as (what it comes after), and a !
// where replay is off.
func (c *cluster) usages() string {
	show := func(name string) string {
		if isBarrier(name) {
			return "(" + object.Of(c.live[name].GetResource()).Get("metadata", "annotations", afterKey).Str() + ")"
		}
		return name
	}
	var all []string
	for _, l := range c.links() {
		all = append(all, show(l.of.name)+"<"+show(l.by.name)+map[bool]string{false: "!"}[l.replay])
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// outlives reports whether Usages keep of until by is gone.
func (c *cluster) outlives(of, by string) bool { return c.keptFor(by)[of] }

func (c *cluster) keptFor(by string) map[string]bool {
	links, reached := c.links(), map[string]bool{by: true}
	for size := 0; size < len(reached); {
		size = len(reached)
		for _, l := range links {
			if reached[l.by.name] && c.live[l.of.name] != nil {
				reached[l.of.name] = true
			}
		}
	}
	delete(reached, by)
	return reached
}
