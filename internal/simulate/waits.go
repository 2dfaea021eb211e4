package simulate

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// An alarm is the time at which one of an XR's waits ends.
type alarm struct {
	at   time.Time
	of   *composite
	what string
}

// endWaits does what the gates that are due wait for, moves the clock to the
// next alarm, and reports whether there was anything to do.
func (w *World) endWaits() (ended bool) {
	var alarms []alarm
	for c := range w.top.all() {
		for gate := range c.waitingGates() {
			ended = w.passGate(c, gate) || ended
			if gate.Wait.Until.After(w.now) {
				alarms = append(alarms, alarm{gate.Wait.Until, c, "Gate " + gate.Name})
			}
		}
	}
	// A gate that has just opened may bring a value back.
	if !ended {
		alarms = append(alarms, w.graceAlarms()...)
	}
	if !ended && len(alarms) == 0 {
		alarms = w.deadlineAlarms()
	}
	if len(alarms) == 0 {
		return ended
	}
	next := slices.MinFunc(alarms, func(a, b alarm) int { return a.at.Compare(b.at) })
	w.event(next.of, "%s: the clock moves on by %s.", next.what, next.at.Sub(w.now))
	w.now = next.at
	return true
}

// graceAlarms returns the ends of the graces whose values are gone for good.
func (w *World) graceAlarms() (alarms []alarm) {
	for c, call := range w.calls() {
		for _, grace := range call.Graces {
			if grace.Ends.After(w.now) && w.whyItMayReturn(c, grace) == "" {
				alarms = append(alarms, alarm{grace.Ends, c, "The value that " + grace.Subject + " waits for is gone for good"})
			}
		}
	}
	return alarms
}

// deadlineAlarms returns the timeouts, unless the
// clock has to stay within the grace for a value.
func (w *World) deadlineAlarms() (alarms []alarm) {
	for c, call := range w.calls() {
		if len(call.Graces) > 0 {
			return nil
		}
		for _, d := range call.Deadlines {
			alarms = append(alarms, alarm{d.At, c, d.Name + " runs into its timeout"})
		}
	}
	return alarms
}

// whyItMayReturn says why a missing value needn't be gone for good, though
// nothing moves any more, or is empty.
func (w *World) whyItMayReturn(c *composite, grace function.Grace) string {
	switch {
	case w.isInOutage():
		return "the outage may end"
	case c.run.Skips():
		return "a skipped step may give it"
	case grace.LookedUp && w.lacksLookups():
		return "the cluster may have it. " + lookupFlags
	default:
		return ""
	}
}

func (w *World) isInOutage() bool { return w.Outage.Any() || len(w.Troubled()) > 0 }

const lookupFlags = "--required-resources and --context-files give what is looked up"

// lacksLookups reports whether the files have live state, but nothing of what it has looked up.
func (w *World) lacksLookups() bool {
	p := w.simulator.project
	return len(p.Observed) > 0 && p.Lookup == nil && len(p.Required) == 0 && len(p.Context.GetFields()) == 0
}

func waitsForLookup(pending function.Pending) bool {
	return slices.ContainsFunc(pending.Waits, func(wait function.Wait) bool { return wait.LookedUp && wait.Until.IsZero() })
}

// waitHints say why the waits that are left weren't ended.
func (w *World) waitHints(c *composite) (hints []string) {
	for gate := range c.waitingGates() {
		if why := c.whyShut(gate.Name); gate.Wait.Condition && why != "" {
			hints = append(hints, why)
		}
	}
	for _, call := range c.run.Calls {
		for _, grace := range call.Graces {
			if why := w.whyItMayReturn(c, grace); why != "" {
				hints = append(hints, "The clock stays within the grace for a missing value, as "+why+".")
			}
		}
		if w.lacksLookups() && slices.ContainsFunc(call.Pending, waitsForLookup) {
			hints = append(hints, "The cluster may have the missing value. "+lookupFlags+".")
		}
	}
	return slices.Compact(hints)
}

// waitingGates yields the gates that are due and shut.
func (c *composite) waitingGates() iter.Seq[*function.Node] {
	return func(yield func(*function.Node) bool) {
		for _, call := range c.run.Calls {
			for _, n := range call.Nodes {
				if n.Wait != nil && !yield(n) {
					return
				}
			}
		}
	}
}

func (w *World) passGate(c *composite, n *function.Node) (passed bool) {
	if n.Wait.Condition && !c.opened[n.Name] && c.whyShut(n.Name) == "" {
		c.opened[n.Name], passed = true, true
		w.event(c, "Gate %s: its condition is taken to hold.", n.Name)
	}
	if key := keys.ApprovePrefix + n.Name; n.Wait.Approval != "" && c.Annotation(key) != n.Wait.Approval {
		passed = c.Set(strings.Clone(n.Wait.Approval), "metadata", "annotations", key) || passed
		w.event(c, "Gate %s: approved, by the annotation %s=%s.", n.Name, key, n.Wait.Approval)
	}
	return passed
}

// whyShut says why no value from outside can open a gate, or is empty if one can.
func (c *composite) whyShut(gate string) string {
	for d := range c.run.NamedDocuments(function.GateRole) {
		if d.Name != gate {
			continue
		}
		neverComes := func(l *function.Lookup) bool {
			if r := c.byName[l.Name]; r != nil && l.Source == function.ComposedSource {
				return !r.MayGet(l.Path)
			}
			isThePipelines := l.Source == function.ComposedSource || l.Source == function.XRStatusSource
			return isThePipelines && !c.run.Skips()
		}
		switch {
		case d.LacksInput:
			return fmt.Sprintf("Gate %s reads a field that the XR lacks, so it stays shut.", gate)
		case slices.ContainsFunc(d.Lacking, neverComes):
			return fmt.Sprintf("Gate %s reads a value that nothing sets, so it stays shut.", gate)
		case len(d.Sources) == 0:
			return fmt.Sprintf("Gate %s reads nothing from outside the XR, so only a change to the XR opens it.", gate)
		}
	}
	return ""
}

// Pass lets time pass in a patient world, which settles at the end of each wait on the way.
func (w *World) Pass(ctx context.Context, d time.Duration) error {
	for end := w.now.Add(d); w.now.Before(end); {
		next := end
		for _, at := range w.wakeTimes() {
			if at.After(w.now) && at.Before(next) {
				next = at
			}
		}
		w.now = next
		if err := w.Settle(ctx); err != nil {
			return err
		}
	}
	return nil
}

// WaitsForTime reports whether anything would happen if only time passed.
func (w *World) WaitsForTime() bool {
	return slices.ContainsFunc(w.wakeTimes(), func(at time.Time) bool { return at.After(w.now) })
}

func (w *World) wakeTimes() (times []time.Time) {
	for _, call := range w.calls() {
		for _, n := range call.Nodes {
			if n.Wait != nil {
				times = append(times, n.Wait.Until)
			}
		}
		for _, grace := range call.Graces {
			times = append(times, grace.Ends)
		}
		for _, deadline := range call.Deadlines {
			times = append(times, deadline.At)
		}
	}
	return times
}
