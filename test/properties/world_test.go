package properties

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/test/world"
)

// An xrSpec is all that templates read of the XR's spec.
type xrSpec struct {
	Size   string   `json:"size"`
	Site   string   `json:"site"`
	Extras bool     `json:"extras"`
	Users  []string `json:"users"`
}

var firstSpec = xrSpec{Size: "size-1", Site: "north", Extras: true, Users: []string{"ann", "bob"}}

// A cluster is a world that keeps a log of what happens in it, for a person to read.
type cluster struct {
	*world.World

	composition composition
	spec        xrSpec
	// stepOf has the step of each part that there is, or has been.
	stepOf map[string]int
	// follows turns the protection off.
	follows bool
	log     *strings.Builder
	// deeds are what has happened to resources: +created ~changed -deleted, and *written, be it only to an annotation.
	deeds []string
}

// rollOut returns a cluster in which the scenario's composition has come up.
func rollOut(t testing.TB, s scenario, log *strings.Builder) *cluster {
	t.Helper()
	c := &cluster{World: world.New(t), follows: s.follows, log: log, stepOf: map[string]int{}}
	c.install(s.composition, firstSpec)
	c.converge(s.slow)
	c.deeds = nil
	return c
}

func (c *cluster) note(format string, args ...any) { fmt.Fprintf(c.log, format+"\n", args...) }

// install gives the XR a composition and a spec, with all well around it.
func (c *cluster) install(next composition, spec xrSpec) {
	c.composition, c.Steps = next, nil
	for step := range next.usesWaves {
		options := next.options(step)
		if c.follows {
			options["onOutage"] = "Follow"
		}
		c.Steps = append(c.Steps, world.Step(next.template(step), options))
		c.note("# Step %d, with %s:\n%s", step+1, toJSON(options), strings.TrimSpace(next.template(step)))
	}
	for _, p := range next.parts {
		c.stepOf[p.name] = p.step
	}
	c.setSpec(spec)
	c.suffer(nil)
}

func (c *cluster) setSpec(spec xrSpec) {
	if toJSON(spec) == toJSON(c.spec) {
		return
	}
	users := []any{}
	for _, user := range spec.Users {
		users = append(users, user)
	}
	c.spec = spec
	c.SetSpec(world.Object{"size": spec.Size, "site": spec.Site, "extras": spec.Extras, "users": users})
	c.note("The spec is %s.", toJSON(spec))
}

func valuesOf(name string) world.Object {
	return world.Object{"id": name + "-id", "state": "available", "zones": []any{"a", "b"}, "tags": world.Object{"team": name, "tier": "gold"}}
}

func condition(conditionType, status string) world.Object {
	return world.Object{"type": conditionType, "status": status, "reason": "Because"}
}

// suffer makes all the sources well, but for some troubles.
func (c *cluster) suffer(troubles []trouble) {
	c.Environment = valuesOf("env")
	c.Environment["network"] = valuesOf("network")
	data, status := valuesOf(c.spec.Site), valuesOf("shared")
	if c.spec.Site != firstSpec.Site {
		delete(data, "tags")
	}
	status["conditions"] = []any{condition("Ready", "True")}
	c.Required = map[string][]world.Object{
		"site":   {{"apiVersion": "example.org/v1", "kind": "Site", "metadata": world.Object{"name": c.spec.Site}, "data": data}},
		"shared": {{"apiVersion": "example.org/v1", "kind": "Network", "metadata": world.Object{"name": "shared"}, "status": status}},
	}
	c.Statuses, c.Troubles = map[string]world.Object{}, map[string]world.Trouble{}
	// A resource that an edit drops is well until it is deleted.
	for name := range c.stepOf {
		c.Statuses[name] = valuesOf(name)
	}
	for _, t := range troubles {
		if t.lasts != nil {
			t.lasts(c.World)
		}
	}
}

// converge settles. If the providers are slow, each new resource has no status until all else has settled.
func (c *cluster) converge(slow bool) {
	for {
		for _, p := range c.composition.parts {
			if slow && c.Live[p.name] == nil {
				c.Troubles[p.name] = world.Bare
			}
		}
		c.settle()
		creating := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Troubles)), func(name string) bool { return c.Live[name] == nil })
		clear(c.Troubles)
		if len(creating) == 0 {
			break
		}
		c.note("Only now do %v report a status.", creating)
	}
	// A step never sees a later one's resource printed, so it can't know that one was dropped on purpose.
	// Nor can it know what a later one makes a field of the XR's status from.
	for name, step := range c.stepOf {
		isRelayed := func(r read) bool { return c.composition.originOf(r.from) == source(name) }
		isReadBlindly := c.composition.isReadBefore(source(name), step) || slices.ContainsFunc(c.composition.readsOfLaterStatus(), isRelayed)
		if c.Live[name] == nil && isReadBlindly {
			c.thawAll()
		}
	}
}

var token = regexp.MustCompile(`[\w-]+@\w+`)

// thawAll confirms what the conditions offer, until they offer no more.
func (c *cluster) thawAll() {
	for range len(c.composition.parts) {
		tokens := strings.Join(token.FindAllString(strings.Join(c.complaints(), " "), -1), ",")
		if tokens == "" {
			return
		}
		c.note("The user thaws %s.", tokens)
		world.Child(c.XR, "metadata", "annotations")[keys.Thaw] = tokens
		c.settle()
	}
}

func (c *cluster) settle() {
	before := c.memos()
	story, written := c.Settle(), slices.Sorted(maps.Keys(c.Writes))
	for _, name := range written {
		story = append(story, "*"+name)
	}
	c.record(story...)
	for _, name := range written {
		if before[name] != "" && *showsMemos {
			c.note("    %s had  %s\n    and has %s", name, before[name], c.memos()[name])
		}
	}
}

func (c *cluster) memos() map[string]string {
	memos := map[string]string{}
	for name, r := range c.Live {
		memos[name] = kube.Object(r.Applied).Annotation(keys.Memo)
	}
	return memos
}

func (c *cluster) record(story ...string) {
	c.deeds = append(c.deeds, strings.Fields(strings.Join(story, " "))...)
	c.note("    %q %s", story, strings.Join(c.complaints(), " "))
}

func (c *cluster) wait(d time.Duration) {
	c.note("%s pass.", d)
	c.Now = c.Now.Add(d)
	c.settle()
}

// complaints returns the messages of the steps whose conditions aren't True.
func (c *cluster) complaints() []string {
	var messages []string
	for _, rsp := range c.Responses {
		for _, condition := range rsp.GetConditions() {
			if condition.GetReason() != "Complete" {
				messages = append(messages, condition.GetType()+": "+condition.GetMessage())
			}
		}
	}
	return messages
}

// specs returns the spec of each live resource, as JSON.
func (c *cluster) specs() map[string]string {
	specs := map[string]string{}
	for name, r := range c.Live {
		specs[name] = toJSON(r.Applied["spec"])
	}
	return specs
}

func toJSON(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}
