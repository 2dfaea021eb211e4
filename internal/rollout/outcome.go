package rollout

import (
	"fmt"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// An outcome is the plan, and what the response holds for it.
type outcome struct {
	*inquiry

	snapshot  *plan.Snapshot
	decisions plan.Decisions
	resources []Resource
	usages    usage.Result
}

// newOutcome makes the plan. The Usages follow from it, and if they add waits it is made again.
func newOutcome(q *inquiry, snapshot *plan.Snapshot) *outcome {
	o := planned(q, snapshot)
	usages := o.composeUsages()
	if withUsages := o.withUsages(usages); withUsages != snapshot {
		o = planned(q, withUsages)
	}
	o.usages, o.resources = usages, o.withUsageObjects(usages)
	return o
}

func planned(q *inquiry, snapshot *plan.Snapshot) *outcome {
	o := &outcome{inquiry: q, snapshot: snapshot, decisions: plan.Plan(snapshot)}
	memos := newMemos(o)
	o.resources = make([]Resource, 0, len(o.members))
	for m := range o.all {
		if d := o.decision(m); o.changesDesired(m, d) {
			r := Resource{Name: m.Name, Outcome: d.Outcome, Object: o.objectOf(m, memos), Ready: o.markOf(m), Document: m.document}
			o.resources = append(o.resources, r)
		}
	}
	return o
}

func (o *outcome) decision(m *member) *plan.Decision { return &o.decisions.Resources[m.ID()] }

func (o *outcome) resource(m *member) *plan.Resource { return &o.snapshot.Resources[m.ID()] }

// changesDesired reports whether the step has anything to say of a member in the desired state.
func (o *outcome) changesDesired(m *member, d *plan.Decision) bool {
	switch r := o.resource(m); r.Role {
	case plan.Printed, plan.Received:
		return true
	case plan.PassedThrough:
		return o.usesWaves && d.Outcome != plan.Emitted
	case plan.Dropped:
		takesOutKept := m.desired != nil && r.Owner == plan.ThisStep // An earlier step has kept it for this one.
		hasSay := d.Outcome == plan.Kept || takesOutKept
		return hasSay && !m.isKeptEarlier
	default:
		return false
	}
}

func (o *outcome) objectOf(m *member, memos *memos) *structpb.Struct {
	var obj object.View
	var edits []object.Edit
	switch o.decision(m).Outcome {
	case plan.Emitted:
		obj = o.emitted(m)
		if m.role == plan.Received && m.earlierDecision == nil {
			edits = corrections(m.desiredAnnotations())
		}
	case plan.Kept:
		obj, edits = object.Of(applied.Extract(m.live)), o.keptEdits(m)
	default:
		return nil
	}
	if o.Protects {
		edits = memos.appendEdits(edits, m, obj)
	}
	return obj.Annotated(edits).Packed()
}

// emitted returns a member's document, less the changes that are blocked.
func (o *outcome) emitted(m *member) object.View {
	doc, changes := o.documentOf(m), o.examinations[m.ID()].changes
	var kept []applied.Change
	for i, change := range changes {
		lacksValue := o.state(m).lack != nil && isUnknown(doc, change)
		if lacksValue || slices.Contains(o.decision(m).KeptFields, i) {
			kept = append(kept, change)
		}
	}
	// The API server would refuse a Job another Pod template, and chance is no reason to replace it.
	if o.differsByChance(m) && m.ref.Is("batch", "Job") {
		kept = append(kept, slices.DeleteFunc(applied.Changes(m.live, doc), func(c applied.Change) bool { return !c.Path.IsUnder("spec", "template") })...)
	}
	if len(kept) == 0 {
		return doc
	}
	return object.Of(applied.Keep(doc, kept))
}

// isUnknown reports whether a change to an incomplete document is to a field that lacks
// a value, or removes one from a map in which some lines couldn't be printed.
func isUnknown(doc object.View, change applied.Change) bool {
	if change.Holds(stream.Placeholder) {
		return true
	}
	return change.Removes && change.Path.ParentIn(doc).Get(stream.Placeholder).Exists()
}

// differsByChance reports whether only the clock or chance keeps a live resource that may be replaced from having its document.
func (o *observation) differsByChance(m *member) bool {
	s := o.state(m)
	return m.isLive() && m.mayBeReplaced() && s.timeline.Digest != "" && !s.hasUpdate && m.document.Provenance.Volatile()
}

// keptEdits returns the annotations that still reach a kept resource: those of the earlier step that
// kept it, and a pause. A pause mustn't wait for predecessors that are paused themselves.
func (o *outcome) keptEdits(m *member) []object.Edit {
	var edits []object.Edit
	if m.isKeptInEarlierOrder() {
		for _, key := range [...]string{keys.Revision, keys.Memo} {
			if text := m.desiredAnnotations().Get(key).Str(); text != "" {
				edits = append(edits, object.Edit{Key: key, Text: text})
			}
		}
	}
	waitsForOutage := slices.ContainsFunc(o.decision(m).Waits, func(w plan.Wait) bool { return w.Why != "" })
	if m.role != plan.Dropped && !waitsForOutage && kube.Annotations(m.rendering()).Get(kube.PausedAnnotation).Str() == "true" {
		edits = append(edits, object.Edit{Key: kube.PausedAnnotation, Text: "true"})
	}
	return edits
}

// corrections make another function's annotations what they would be on a
// document of this step's: some are stripped, and the rest are strings.
func corrections(annotations object.View) []object.Edit {
	var edits []object.Edit
	for _, key := range [...]string{keys.Ready, keys.ReadyWhen, keys.FailedWhen} {
		if annotations.Get(key).Exists() {
			edits = append(edits, object.Edit{Key: key, Remove: true})
		}
	}
	for _, key := range [...]string{keys.SyncWave, keys.Blocking} {
		if v := annotations.Get(key); v.Kind() == object.Number || v.Kind() == object.Bool {
			edits = append(edits, object.Edit{Key: key, Text: fmt.Sprint(v.Any())})
		}
	}
	return edits
}

// markOf returns a resource's ready mark. A step without waves or autoReady sets none of its own.
func (o *outcome) markOf(m *member) fnv1.Ready {
	switch {
	case m.role == plan.PassedThrough && m.earlierDecision == nil:
		return m.desired.GetReady()
	case o.usesWaves:
		return markOf(o.state(m).ready)
	case o.Config.AutoReady:
		return markOf(o.state(m).verdict.State == health.Ready)
	case m.document != nil:
		return m.document.Readiness.Stated
	case m.record != nil:
		return storedMark(m.record.Mark)
	default:
		return fnv1.Ready_READY_UNSPECIFIED
	}
}

// result returns all that the response needs. problems are Warnings about the template.
func (o *outcome) result(problems []message.Problem) *Result {
	result := &Result{
		Resources: o.resources, Requirements: o.usages.Requirements, KeptDetails: o.keptDetails(), WithheldStatus: o.withheldStatus(),
		Unready: o.decisions.Unready, TTL: o.decisions.TTL, Snapshot: o.snapshot, Decisions: o.decisions,
		Warnings: cutWarnings(slices.Concat(o.decisions.Warnings, problems)),
	}
	for _, text := range o.usages.Warnings {
		result.Warnings = append(result.Warnings, message.Problem{Cause: message.Text(text)})
	}
	if o.Protects {
		result.Condition, result.Context = o.conditionOf(o.decisions.Condition), o.Earlier.With(o.step, o.entry())
	}
	return result
}

func (c *call) conditionOf(condition *plan.Condition) *fnv1.Condition {
	if condition == nil {
		return nil
	}
	status := fnv1.Status_STATUS_CONDITION_FALSE
	if condition.Reason == plan.Complete {
		status = fnv1.Status_STATUS_CONDITION_TRUE
	}
	// The response is scrubbed only of this step's own secrets.
	return &fnv1.Condition{
		Type: c.step.Condition(), Status: status, Reason: condition.Reason.String(),
		Message: new(message.Redact(condition.Message, c.Earlier.Secret)), Target: fnv1.Target_TARGET_COMPOSITE_AND_CLAIM.Enum(),
	}
}

// keptDetails names the XR's connection details that stay as they are.
func (o *outcome) keptDetails() []string {
	var kept []string
	d := &o.decisions.Resources[len(o.members)]
	for i, field := range o.details.fields {
		if d.Outcome == plan.Kept || slices.Contains(d.KeptFields, i) {
			kept = append(kept, field.Path)
		}
	}
	return kept
}

// withheldStatus returns the lost fields of the XR's status that the template would fill with a wrong
// value. That would end the wait of what is kept for the old one, which would then be destroyed.
func (o *outcome) withheldStatus() [][]string {
	var paths [][]string
	for _, loss := range o.lost {
		if !request.StatusRoot.Holds(loss.Gone) || !o.isWaitedFor(loss.Key()) {
			continue
		}
		for _, origin := range o.origins.writes(request.StatusRoot) {
			if !origin.Open && loss.Gone.Holds(origin.Address) && o.findings.HasFound(origin.Address) && o.mayBeRefilledWrongly(origin) {
				paths = append(paths, origin.Address.Keys()[1:])
			}
		}
	}
	return paths
}

// mayBeRefilledWrongly reports whether a field is random, or latches what it reads of a resource that isn't done.
func (o *outcome) mayBeRefilledWrongly(origin evidence.Origin) bool {
	waitsForField := func(condition *evidence.Evidence) bool { return condition.Touches(origin.Address) }
	isUndone := func(name string) bool {
		m := o.named(name)
		if m == nil {
			return o.expectedUnless(waitsForField).Has("", name)
		}
		// Its document needn't be complete, since it may lack this very field.
		return !o.state(m).ready || o.state(m).troubled
	}
	return origin.Volatile || origin.Evidence.Touches(origin.Address) && slices.ContainsFunc(origin.Evidence.Resources(), isUndone)
}

// isWaitedFor reports whether a wait that no thaw has ended has the cause with that key.
func (o *outcome) isWaitedFor(key string) bool {
	for i := range o.decisions.Resources {
		if slices.ContainsFunc(o.decisions.Resources[i].Blocking(&o.snapshot.Resources[i]), func(w plan.Wait) bool { return w.Key == key }) {
			return true
		}
	}
	return false
}
