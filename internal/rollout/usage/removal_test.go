package usage

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// removal settles with every resource slow to go, and returns the rounds in which they went.
func (c *cluster) removal(steps ...step) string {
	for name := range c.live {
		c.slow[name] = !Ours(name)
	}
	var rounds []string
	for c.settle(steps...); len(c.leaving) > 0; c.settle(steps...) {
		rounds = append(rounds, strings.Join(slices.Sorted(maps.Keys(c.leaving)), " "))
		clear(c.leaving)
	}
	return strings.Join(rounds, " | ")
}

func TestDroppedTogether(t *testing.T) {
	cases := map[string]struct {
		before, after      []step
		thawed, want, left string
	}{
		"Chain":          {before: layouts("a | b | c"), after: layouts(""), want: "c | b | a"},
		"AroundOneStays": {before: layouts("a | m | x"), after: layouts("| m"), want: "x | a"},
		"BelowOneStays":  {before: layouts("a | b | c | x"), after: layouts("a | | | x"), want: "c | b", left: "a<x"},
		"Barrier":        {before: layouts(large), after: layouts(""), want: "x y z | a b c"},
		"BarrierStays":   {before: layouts(large), after: layouts("a b | x y"), want: "z | c", left: "(wave 1)<x (wave 1)<y a<(wave 1) b<(wave 1)"},
		"Thawed":         {before: layouts("a | b | c"), after: layouts(""), thawed: "a", want: "a c | b"},
		"SecondStep":     {before: layouts("a", "a | b | c"), after: layouts("a", "a"), want: "c | b"},
		"AcrossSteps":    {before: layouts("a | b", "a | b | c"), after: layouts("", ""), want: "c | b | a"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, "team")
			c.settle(tc.before...)
			c.strict, c.thawed = true, tc.thawed
			if got := c.removal(tc.after...); got != tc.want {
				t.Errorf("they went as %q, want %q", got, tc.want)
			}
			c.wantUsages(tc.left)
			if c.last.Pending || c.last.Requirements != nil {
				t.Errorf("at rest, the result is %+v", c.last)
			}
		})
	}
}

func layouts(all ...string) []step {
	var steps []step
	for _, layout := range all {
		steps = append(steps, inWaves(layout))
	}
	return steps
}

func TestDroppedOneAfterTheOther(t *testing.T) {
	c := newCluster(t, "")
	c.settle(inWaves("a | b"))
	c.slow["b"] = true
	c.settle(inWaves("a"))
	c.settle(inWaves(""))
	if diff := cmp.Diff([]Wait{{Name: "a", For: "b"}}, c.last.Kept); diff != "" || !c.last.Pending {
		t.Errorf("Pending is %v, and Kept: -want, +got:\n%s", c.last.Pending, diff)
	}
	// Another resource has the object's name now.
	c.create("other", "", nil)
	c.leaving["b"] = c.live["other"]
	if c.settle(inWaves("other")); c.live["a"] != nil {
		t.Error("a waits for an object that isn't b")
	}
}

func TestAnEarlierStepLeavesALaterStepsResourcesAlone(t *testing.T) {
	c := newCluster(t, "")
	c.settle(layouts("a", "a | b | c")...)
	got := Compose(c.input(inWaves("a"), map[string]*fnv1.Resource{}))
	if diff := cmp.Diff(Result{}, got); diff != "" {
		t.Errorf("Compose: -want, +got:\n%s", diff)
	}
}

func TestASuccessorTakesItsObjectAtOnce(t *testing.T) {
	c := newCluster(t, "team")
	c.settle(inWaves("old | user"))
	in := c.input(inWaves("new"), map[string]*fnv1.Resource{})
	in.Object = func(string) *structpb.Struct { return c.live["old"].GetResource() }
	if got := Compose(in); slices.ContainsFunc(got.Resources, func(o Object) bool { return o.Name == "old" }) {
		t.Error("two resources name one object")
	}
}

func TestAReplacedResourceGoesAndIsProtectedAgain(t *testing.T) {
	c := newCluster(t, "team")
	c.settle(inWaves("a | job | c"))
	c.strict, c.replaced["job"], c.slow["job"] = true, true, true
	c.settle(inWaves("a | job | c"))
	if c.leaving["job"] == nil {
		t.Error("it was never deleted")
	}
	c.wantUsages("a<job job<c")
}

func TestAnEndedJobIsKeptByNothing(t *testing.T) {
	job := func(conditions ...any) kube.Object {
		return kube.Object{"apiVersion": "batch/v1", "kind": "Job", "status": map[string]any{"conditions": conditions}}
	}
	for _, outcome := range []string{"Complete", "Failed"} {
		c, s := newCluster(t, "team"), inWaves("a | job | c")
		c.settle(s)
		c.edit("job", job())
		c.settle(s)
		c.wantUsages("a<job job<c")
		c.edit("job", job(map[string]any{"type": outcome, "status": "True"}))
		c.settle(s)
		c.wantUsages("a<c a<job")
	}
}

// Whatever is dropped from whatever order, nothing goes before what came after it.
func TestRandomRemovals(t *testing.T) {
	for seed := range uint64(40) {
		r := rand.New(rand.NewPCG(seed, 1))
		c, before := newCluster(t, "team"), randomStep(r)
		c.settle(before)
		order := c.input(before, map[string]*fnv1.Resource{}).Graph
		after := step{nodes: slices.DeleteFunc(slices.Clone(before.nodes), func(graph.Node) bool { return r.IntN(2) == 0 })}
		c.strict = true
		roundOf := map[string]int{}
		for i, round := range strings.Split(c.removal(after), "|") {
			for name := range strings.FieldsSeq(round) {
				roundOf[name] = i + 1
			}
		}
		for _, of := range before.nodes {
			stays := slices.ContainsFunc(after.nodes, func(n graph.Node) bool { return n.Name == of.Name })
			if of.Kind != graph.Gate && stays == (roundOf[of.Name] > 0) {
				t.Fatalf("seed %d: %s should stay: %v, but went in round %d", seed, of.Name, stays, roundOf[of.Name])
			}
			for by, round := range roundOf {
				if roundOf[of.Name] > 0 && roundOf[of.Name] <= round && reaches(order.Resource(by), of.Name) {
					t.Fatalf("seed %d: %s went in round %d, and %s in round %d", seed, of.Name, roundOf[of.Name], by, round)
				}
			}
		}
	}
}

func TestSharedPredecessorsGetBarriers(t *testing.T) {
	const size = 30
	names := func(prefix string, n int) (all []string) {
		for i := range n {
			all = append(all, prefix+strconv.Itoa(i))
		}
		return all
	}
	for name, needs := range map[string]func(i int) []string{
		"All":             func(int) []string { return names("r", size) },
		"AllAndItsOwn":    func(i int) []string { return append(names("r", size), "own"+strconv.Itoa(i)) },
		"EachOneMore":     func(i int) []string { return names("r", i+1) },
		"AllOfItsOwnKind": func(i int) []string { return names("s", i) },
	} {
		t.Run(name, func(t *testing.T) {
			var s step
			for i := range size {
				id := strconv.Itoa(i)
				s = s.with(graph.Node{Name: "r" + id}, graph.Node{Name: "own" + id}, graph.Node{Name: "s" + id, Needs: needs(i)})
			}
			c := newCluster(t, "team")
			for round := 0; c.reconcile(s); round++ {
				if n := len(c.links()); n > 5*size || round > 8 {
					t.Fatalf("reconcile %d leaves %d Usages", round, n)
				}
			}
			for i := range size {
				kept := c.keptFor("s" + strconv.Itoa(i))
				for _, of := range slices.Concat(names("r", size), names("own", size), names("s", size)) {
					if kept[of] != slices.Contains(needs(i), of) {
						t.Fatalf("%s outlives s%d: %v", of, i, kept[of])
					}
				}
			}
		})
	}
}

func TestANewResourceWaitsForLeftoversThatNameIt(t *testing.T) {
	old := newCluster(t, "team")
	old.settle(inWaves("db | web"))
	leftover := old.live[usageName("db", "web", "team")]
	cases := map[string]struct {
		answer []*fnv1.Resource
		thawed string
		want   []string
	}{
		"None":     {},
		"Leftover": {answer: []*fnv1.Resource{leftover}, want: []string{"web"}},
		"Thawed":   {answer: []*fnv1.Resource{leftover}, thawed: "web"},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t, "team")
			c.thawed = tc.thawed
			in := c.input(inWaves("web"), map[string]*fnv1.Resource{})
			in.Object = func(string) *structpb.Struct { return old.live["web"].GetResource() }
			in.Answers = map[string]*fnv1.Resources{}
			for name, selector := range Compose(in).Requirements {
				if label := object.Of(leftover.GetResource()).Get("metadata", "labels", byLabel).Str(); selector.GetMatchLabels().GetLabels()[byLabel] == label {
					in.Answers[name] = &fnv1.Resources{Items: tc.answer}
				}
			}
			if diff := cmp.Diff(tc.want, Compose(in).Withdrawn); diff != "" {
				t.Errorf("Withdrawn: -want, +got:\n%s", diff)
			}
		})
	}
}

func TestNestedXRsCascade(t *testing.T) {
	spec := func(size int) kube.Object { return kube.Object{"spec": map[string]any{"size": size}} }
	cases := map[string]struct {
		upgraded bool
		metadata map[string]any
		size     int
		want     []string
	}{
		"New":                {want: []string{"nested"}},
		"Upgraded":           {upgraded: true},
		"UpgradedAndChanged": {upgraded: true, size: 1, want: []string{"nested"}},
		"HasItAlready":       {upgraded: true, metadata: map[string]any{"finalizers": []any{kube.ForegroundFinalizer}}, want: []string{"nested"}},
		"BeingDeleted":       {metadata: map[string]any{"deletionTimestamp": "2026-01-01T00:00:00Z"}},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			c, s := newCluster(t, "team"), inWaves("first | nested plain")
			c.settle(s)
			c.edit("nested", spec(0))
			c.edit("nested", kube.Object{"metadata": tc.metadata, "spec": map[string]any{"crossplane": map[string]any{"compositionRef": map[string]any{}}}})
			for name, l := range c.links() {
				l.cascades = !tc.upgraded
				c.apply(name, l.object().AsMap())
			}
			c.settle(s)
			in := c.input(s, map[string]*fnv1.Resource{})
			in.Object = func(string) *structpb.Struct { return c.resource(spec(tc.size)).GetResource() }
			if diff := cmp.Diff(tc.want, Compose(in).Cascading); diff != "" {
				t.Errorf("Cascading: -want, +got:\n%s", diff)
			}
		})
	}
}

func TestTakeAnswers(t *testing.T) {
	req := &fnv1.RunFunctionRequest{
		Observed: &fnv1.State{}, RequiredResources: map[string]*fnv1.Resources{"theirs": {}, goneRequirement("a"): nil},
	}
	rest, ours := TakeAnswers(req)
	got := [][]string{slices.Sorted(maps.Keys(rest.GetRequiredResources())), slices.Sorted(maps.Keys(ours))}
	if diff := cmp.Diff([][]string{{"theirs"}, {goneRequirement("a")}}, got); diff != "" {
		t.Errorf("-want, +got:\n%s", diff)
	}
	if rest.GetObserved() != req.GetObserved() || len(req.GetRequiredResources()) != 2 {
		t.Error("the request was changed, or not handed on whole")
	}
}

func TestARenamedResourceKeepsItsPlace(t *testing.T) {
	c := newCluster(t, "")
	c.settle(inWaves("net | db | app"))
	c.live["pg"] = c.live["db"]
	delete(c.live, "db")
	before := c.links()
	c.reconcile(inWaves("net | pg | app"))
	for name, l := range before {
		if c.live[name] == nil {
			t.Errorf("the Usage of %s by %s goes before another is in force", l.of.name, l.by.name)
		}
	}
	if c.settle(inWaves("net | pg | app")); c.usages() != "net<pg pg<app" {
		t.Errorf("the Usages are %s", c.usages())
	}

	// Its object still has the old resource name.
	c.settle(inWaves("net | pg"))
	c.leaving["db"] = c.live["pg"]
	c.settle(inWaves(""))
	if c.live["net"] == nil {
		t.Error("net goes before pg is gone")
	}
}
