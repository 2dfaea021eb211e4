package rollout

import (
	"errors"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

func hasError(d *document.Document) bool { return d.Invalid != nil || d.Provenance.Unknown() }

// lackOf says why a member's document is incomplete. It is nil if that has all its values.
func (o *order) lackOf(m *member) *plan.Lack {
	d := m.document
	awaited := first(d.Provenance.Absent(), func(l *value.Lookup) bool { return o.isAwaited(l, m) })
	isGateWithoutTerms := m.role == plan.Gate && d.Gate == nil
	if m.role != plan.Block && !hasError(d) && awaited == nil && !isGateWithoutTerms {
		return nil
	}
	problem, found := problemOf(d, awaited, m.noun())
	if !found {
		problem = m.problem(message.Text("can't be rendered yet"))
	}
	return &plan.Lack{Problem: problem, From: o.lacks(m), HasRest: m.isLive() && d.Rest().Exists()}
}

// isAwaited reports whether an absent value makes the member's document incomplete.
func (o *order) isAwaited(lookup *value.Lookup, m *member) bool {
	source := lookup.Source
	switch {
	case !o.Set.Waits:
		return false
	case source != nil && o.isPending(source):
		return true
	case source != nil && source.Kind == request.Desired, !o.usesWaves:
		return o.awaitsEarlier(source, m)
	case !m.HasPredecessors():
		return o.awaitsEarlier(source, m) || o.awaitsBlank(source, m)
	case source != nil && source.Kind == request.Composed:
		return o.graph.Precedes(source.Name, &m.Node)
	default:
		return true
	}
}

// awaitsEarlier reports whether the document lacks a value that an earlier step
// is yet to pass on, and that can come while the member waits.
func (o *order) awaitsEarlier(source *value.Source, m *member) bool {
	return source != nil && slices.ContainsFunc(o.Earlier.Awaited(m.document.Provenance, source), func(from *evidence.Evidence) bool {
		return m.isLive() || !o.anyWaitsFor(from.Resources(), m)
	})
}

func (o *order) anyWaitsFor(names []string, m *member) bool {
	return slices.ContainsFunc(names, func(name string) bool { return o.reach.WaitsFor(name, &m.Node) })
}

// awaitsBlank reports whether a document with no predecessors would print text
// such as <no value> for a source's value, and had better wait for that.
func (o *order) awaitsBlank(source *value.Source, m *member) bool {
	d := m.document
	if source == nil || d.Piece == nil || d.Role != document.Resource {
		return false
	}
	i := slices.IndexFunc(d.Piece.Prints, func(p stream.Print) bool {
		return message.ShowsMissing(d.Piece.Text[p.Start:p.End]) && p.Provenance.Lacks(source)
	})
	switch {
	case i < 0:
		return false
	case m.isLive():
		return applied.WouldShowMissing(m.live, d.Object)
	default:
		return o.canComeFirst(source, d.Piece.Prints[i].Provenance, m)
	}
}

// canComeFirst reports whether a source's missing value can come before the member is created.
func (o *order) canComeFirst(source *value.Source, p *value.Provenance, m *member) bool {
	lacked := o.lackedBy(p)
	isUnprinted := func(name string) bool { return o.named(name) == nil }
	switch {
	case o.anyWaitsFor(lacked, m):
		return false
	case source.Kind != request.XRStatus && source.Kind != request.Composed:
		return true
	case len(lacked) > 0 && !slices.ContainsFunc(lacked, isUnprinted):
		return true
	// Nothing printed so far gives the value. A block that didn't run may, but perhaps only once the member is there.
	case o.anyWaitsFor(slices.Concat(o.origins.Gather(p).Resources(), o.origins.Gather(o.untakenBranches()).Resources()), m):
		return false
	case source.Kind == request.Composed && o.mayYetBePrinted(source.Name):
		return true
	}
	// A later step may give it too, perhaps from the member itself. That can't be seen, so the wait lasts only while something else moves.
	created := kube.CreatedAt(o.xr)
	isOverdue := source.Kind == request.XRStatus && !created.IsZero() && o.Now.Sub(created) >= o.Config.Grace
	if isOverdue {
		return false
	}
	return o.isUnderWay()
}

func (c *call) mayYetBePrinted(name string) bool {
	return c.Set.Printable.Spells(name) || c.Earlier.MayPrint(name)
}

// isEditedOrUnready reports whether the XR has just been edited, as by a new revision, or some resource isn't ready.
func (c *call) isEditedOrUnready() bool {
	if kube.HasNewSpec(c.xr) {
		return true
	}
	for _, r := range c.observed {
		if verdict, _ := health.Check(object.Of(r.GetResource()), kube.Readiness{}, c.Budget); verdict.State == health.NotReady {
			return true
		}
	}
	return false
}

// lacks names the resources that a member lacks a value from.
func (o *order) lacks(m *member) []string {
	switch {
	case m.earlierDecision != nil:
		return m.earlierDecision.Lacks
	case m.document == nil || !m.document.Provenance.Incomplete():
		return nil
	default:
		return o.lackedBy(m.document.Provenance)
	}
}

// lackedBy names the resources whose missing values a value waits for, be it through the XR's status or the context.
func (c *call) lackedBy(p *value.Provenance) []string {
	for _, fault := range p.Faults() {
		p = value.Join(p, fault.Inputs)
	}
	if !slices.ContainsFunc(p.Absent(), func(l *value.Lookup) bool { return l.Source != nil && l.Source.Kind != request.Composed }) {
		return appendLacking(nil, p)
	}
	var names []string
	for _, r := range c.origins.Gather(p).Reads {
		isNeeded := r.Unguarded || r.Relayed
		if name := r.Address.Resource(); name != "" && isNeeded && c.finder.Find(r.Address).Found == 0 {
			names = append(names, name)
		}
	}
	return names
}

// appendLacking appends the composed resources that a value is absent from.
func appendLacking(names []string, p *value.Provenance) []string {
	for _, lookup := range p.Absent() {
		if lookup.Source != nil && lookup.Source.Kind == request.Composed {
			names = append(names, lookup.Source.Name)
		}
	}
	return names
}

// problemOf returns a document's first hole, or else an absent value or what makes it invalid.
func problemOf(d *document.Document, absent *value.Lookup, noun string) (problem message.Problem, found bool) {
	switch {
	case d.Provenance.Unknown():
		return d.Provenance.Faults()[0].Problem().About(noun), true
	case absent != nil:
		place, expression := absent.Site.Describe()
		return message.Problem{Place: place, Subject: noun, Cause: message.Text(expression + " has no value" + within(absent.Source))}, true
	default:
		return errors.AsType[message.Problem](d.Invalid)
	}
}

func within(source *value.Source) string {
	switch {
	case source == nil:
		return ""
	case source.Kind == request.Composed:
		return " in " + source.Name
	case source.Kind == request.XRStatus:
		return " in the XR's status"
	case source.Kind == request.Context:
		return " in the context"
	case source.Kind == request.Desired:
		return " in what earlier steps desire"
	case source.Kind == request.Required:
		return strings.TrimSuffix(" in the required resources "+source.Name, " ")
	default:
		return ""
	}
}

// first returns the first item that fits, or nil. Any item fits a nil test.
func first[T any](items []*T, fits func(*T) bool) *T {
	for _, item := range items {
		if fits == nil || fits(item) {
			return item
		}
	}
	return nil
}
