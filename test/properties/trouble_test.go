package properties

import (
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/test/world"
)

// A trouble is something that goes wrong with a source. None gives another value, and none takes
// one key from a map that keeps others, below a source's top level: nothing tells those from an edit.
type trouble struct {
	description string
	// of are the sources that it touches.
	of     []source
	effect effect
	// strikes happens once. lasts is done to a healthy world for as long as the trouble lasts. Either may be nil.
	strikes, lasts func(*world.World)
}

// An effect is what a trouble does to its sources' values.
type effect int

const (
	// The zero effect loses them.
	_ effect = iota
	// deletes loses them with their resource.
	deletes
	// emptiesValues leaves "" and a shorter list, in an object that says it isn't well.
	emptiesValues
	// keepsValues changes only the conditions or the state.
	keepsValues
)

// An outage is one or two troubles at once.
type outage []trouble

func (g *generator) outage(c composition) outage {
	troubles := slices.DeleteFunc(troublesOf(c), func(t trouble) bool { return !t.isReadBy(c) && !g.oneIn(4) })
	if len(troubles) == 0 {
		return nil
	}
	first, second := pick(g, troubles), pick(g, troubles)
	mayOverlap := !slices.ContainsFunc(first.of, second.touches) && !c.hidesFromEarlierStep(first) && !c.hidesFromEarlierStep(second)
	if g.oneIn(3) && mayOverlap {
		return outage{first, second}
	}
	return outage{first}
}

// hidesFromEarlierStep reports whether a trouble deletes a resource that an earlier step reads. If a second trouble
// keeps that from coming back, the earlier step can't tell it from one that is gone for good, and the grace ends.
func (c composition) hidesFromEarlierStep(t trouble) bool {
	return t.effect == deletes && c.isReadBefore(t.of[0], c.parts[c.indexOf(t.of[0])].step)
}

func (t trouble) touches(s source) bool { return slices.Contains(t.of, s) }

// losesStatus reports whether it is the XR's status that is gone, which is no source of its own.
func (t trouble) losesStatus() bool { return t.of == nil }

func (o outage) touches(s source) bool {
	return slices.ContainsFunc(o, func(t trouble) bool { return t.touches(s) })
}

func (o outage) deletes(s source) bool {
	return slices.ContainsFunc(o, func(t trouble) bool { return t.effect == deletes && t.touches(s) })
}

func (t trouble) isReadBy(c composition) bool {
	return t.losesStatus() || slices.ContainsFunc(c.reads(), func(r read) bool { return t.touches(r.from) })
}

// begin starts an outage, and reconciles nothing yet.
func (c *cluster) begin(o outage) {
	c.suffer(o)
	for _, t := range o {
		c.note("Outage: %s.", t.description)
		if t.strikes != nil {
			t.strikes(c.World)
		}
	}
}

func troublesOf(c composition) []trouble {
	sharedStatus := func(w *world.World) world.Object { return world.Child(w.Required["shared"][0], "status") }
	troubles := []trouble{
		{description: "the XR loses its status", strikes: func(w *world.World) { delete(w.XR, "status") }},
		{description: "there is no environment", of: []source{environment, network}, lasts: func(w *world.World) { w.Environment = nil }},
		{description: "the environment is empty", of: []source{environment, network}, lasts: func(w *world.World) { clear(w.Environment) }},
		{description: "the environment lacks network", of: []source{network}, lasts: func(w *world.World) { delete(w.Environment, "network") }},
		{description: "the environment has only network", of: []source{environment}, lasts: func(w *world.World) {
			w.Environment = world.Object{"network": valuesOf("network")}
		}},
		{description: "site isn't found", of: []source{site}, lasts: func(w *world.World) { delete(w.Required, "site") }},
		{description: "shared isn't found", of: []source{shared}, lasts: func(w *world.World) { delete(w.Required, "shared") }},
		{description: "shared has no status", of: []source{shared}, lasts: func(w *world.World) { delete(w.Required["shared"][0], "status") }},
		{description: "shared is unready", of: []source{shared}, effect: keepsValues, lasts: func(w *world.World) {
			sharedStatus(w)["state"], sharedStatus(w)["conditions"] = "failed", []any{condition("Ready", "False")}
		}},
	}
	for _, p := range c.parts {
		troubles = append(troubles, troublesOfResource(p.name)...)
	}
	return slices.DeleteFunc(troubles, func(t trouble) bool { return t.effect == emptiesValues && c.addsWhenEmpty(t) || c.disguises(t) })
}

// disguises reports whether a trouble reaches a step as other values, in a field of the XR's status that
// a later step writes. No step can know what a later one makes a field from, so that looks like an edit.
func (c composition) disguises(t trouble) bool {
	for _, r := range c.readsOfLaterStatus() {
		givesOtherValues := t.effect == emptiesValues || t.effect == keepsValues || c.passesFallback(r.from)
		writer, _ := c.relayOf(r.from)
		fallsBackOnStatus := t.losesStatus() && writer.from.isRelay() && c.passesFallback(r.from)
		if givesOtherValues && t.touches(c.originOf(r.from)) || fallsBackOnStatus {
			return true
		}
	}
	return false
}

func (c composition) passesFallback(s source) bool {
	r, isRelay := c.relayOf(s)
	return isRelay && (r.is(fallback) || c.passesFallback(r.from))
}

// addsWhenEmpty reports whether a trouble's empty value would only add a field or a resource.
// That is meant to go through, as an alert for an unready database must.
func (c composition) addsWhenEmpty(t trouble) bool {
	return slices.ContainsFunc(c.reads(), func(r read) bool { return r.is(negative) && t.touches(c.originOf(r.from)) })
}

func troublesOfResource(name string) []trouble {
	of := []source{source(name)}
	is := func(t world.Trouble) func(*world.World) { return func(w *world.World) { w.Troubles[name] = t } }
	reports := func(changes world.Object) func(*world.World) {
		return func(w *world.World) {
			w.Statuses[name] = valuesOf(name)
			maps.Copy(w.Statuses[name], changes)
		}
	}
	unready, throttled := []any{condition("Ready", "False")}, []any{condition("Ready", "True"), condition("Synced", "False")}
	return []trouble{
		{description: name + " has no status", of: of, lasts: is(world.Bare)},
		{description: name + " is Ready, with no values", of: of, lasts: is(world.Lagging)},
		{
			description: name + " is deleted, and slow to come back", of: of, effect: deletes,
			strikes: func(w *world.World) { delete(w.Live, name) }, lasts: is(world.Bare),
		},
		{description: name + " is unready", of: of, effect: keepsValues, lasts: is(world.Unready)},
		{description: name + " is Ready, and backing up", of: of, effect: keepsValues, lasts: reports(world.Object{"state": "backing-up"})},
		{
			description: name + ` is unready, with the id "" and one zone`, of: of, effect: emptiesValues,
			lasts: reports(world.Object{"conditions": unready, "id": "", "zones": []any{"a"}}),
		},
		{
			description: name + ` is out of sync, with the id "" and no zones`, of: of, effect: emptiesValues,
			lasts: reports(world.Object{"conditions": throttled, "id": "", "zones": []any{}}),
		},
	}
}
