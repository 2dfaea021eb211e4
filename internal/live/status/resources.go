package status

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/live/replay"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
)

// ownObjects starts the resource names of the Usages and barriers that order deletion.
const ownObjects = "sync-waves-"

// liveResource says how a live object stands. judged is a step's word on it, or nil.
func liveResource(name string, live kube.Object, encoded *structpb.Struct, judged *function.Standing) *Resource {
	if judged == nil {
		judged = new(function.StandingOf(encoded))
	}
	r := &Resource{Name: name, Kind: live.Kind(), Object: live.Name(), State: Ready, Since: judged.Since, live: live, encoded: encoded}
	if wave, err := strconv.ParseInt(live.Annotation(keys.SyncWave), 10, 64); err == nil {
		r.Wave = &wave
	}
	unsynced, hasOldStatus := function.Unsynced(encoded)
	r.isUnsynced, r.hasOldStatus = unsynced != "", hasOldStatus
	switch {
	case judged.Failed:
		r.State, r.Detail = Broken, judged.Status
	case !judged.Ready:
		r.State, r.Detail = Unready, strings.TrimSuffix(judged.Status+". "+judged.Advice, ". ")
		r.Since = cmp.Or(r.Since, timeOf(live.Condition("Ready").Str("lastTransitionTime")), timeOf(live.Str("metadata", "creationTimestamp")))
	case r.isUnsynced:
		r.State, r.Detail, r.Since = Syncing, unsynced, time.Time{}
	}
	return r
}

// A runReader gathers the resources and the gates from one run of a pipeline.
type runReader struct {
	*replay.Result
	// shown are the cluster's conditions, by type. Theirs is the only clock for what is held or kept.
	shown            map[string]condition
	resources, gates map[string]*Resource
	// waiting has what is held or kept, once every step has had its say.
	waiting map[string]pipeline.Wait
}

// readReplay fills an XR in from a run that has no Fatal.
func (x *XR) readReplay(result *replay.Result, shown []condition) {
	run := result.Run
	x.Replayed, x.isWhole = true, !run.Skips()
	x.needsEachReady = x.isWhole && run.Desired.GetComposite().GetReady() != fnv1.Ready_READY_TRUE
	p := runReader{
		Result: result, waiting: run.Waiting(),
		shown: map[string]condition{}, resources: map[string]*Resource{}, gates: map[string]*Resource{},
	}
	for _, c := range shown {
		p.shown[c.kind] = c
	}
	p.addLive()
	var conditions []condition
	for _, call := range run.Calls {
		var since time.Time
		if c := call.Condition; c != nil {
			own := p.conditionOf(c)
			conditions, since = append(conditions, own), own.since
		}
		p.addDocuments(call)
		p.addNodes(call, since)
		p.addWaits(call, since)
		x.NotFound = append(x.NotFound, notFound(call)...)
	}
	if x.isWhole {
		p.addActions()
	}

	for _, c := range shown {
		isWritten := slices.ContainsFunc(conditions, func(own condition) bool { return own.kind == c.kind })
		if !isWritten && c.reason != Complete {
			x.Leftovers = append(x.Leftovers, c.kind)
		}
	}
	x.readConditions(conditions)
	x.Resources = append(x.Resources, slices.DeleteFunc(inOrder(p.resources), isPlumbing)...)
	x.Gates = inOrder(p.gates)
	explainTurns(slices.Concat(x.Resources, x.Gates), run)
}

// isPlumbing is true of a Usage or a barrier of ours that needs no attention.
func isPlumbing(r *Resource) bool {
	return strings.HasPrefix(r.Name, ownObjects) && r.Line == 0 && r.State == Ready && r.Pending == ""
}

func inOrder(byName map[string]*Resource) []*Resource {
	return slices.SortedFunc(maps.Values(byName), func(a, b *Resource) int {
		return cmp.Or(CompareWaves(a, b), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Name, b.Name))
	})
}

// CompareWaves puts what is in no wave last.
func CompareWaves(a, b *Resource) int {
	switch {
	case a.Wave != nil && b.Wave != nil:
		return cmp.Compare(*a.Wave, *b.Wave)
	case a.Wave != nil:
		return -1
	case b.Wave != nil:
		return 1
	default:
		return 0
	}
}

// conditionOf dates a replayed condition, unless the cluster has yet to come to the same reason.
func (p runReader) conditionOf(c *fnv1.Condition) condition {
	own := condition{kind: c.GetType(), reason: Reason(c.GetReason()), message: c.GetMessage()}
	if shown := p.shown[own.kind]; shown.reason == own.reason {
		own.since = shown.since
	}
	return own
}

func (p runReader) addLive() {
	for stored, live := range p.Live {
		name := cmp.Or(p.Run.Renamed[stored], stored)
		var judged *function.Standing
		for _, call := range p.Run.Calls {
			// A step without waves knows nothing of the rules by which an earlier one judges its resources.
			if standing, judges := call.Standings[name]; judges && (judged == nil || call.UsesWaves) {
				judged = &standing
			}
		}
		isMarkedReady := p.Run.Desired.GetResources()[name].GetReady() == fnv1.Ready_READY_TRUE
		isDecided := judged != nil && (judged.Ready || judged.Failed)
		if isMarkedReady && !isDecided {
			judged = &function.Standing{Ready: true}
		}
		p.resources[name] = liveResource(name, live, p.Observed.GetResources()[stored].GetResource(), judged)
	}
}

func (p runReader) resource(name string) *Resource {
	if p.resources[name] == nil {
		p.resources[name] = &Resource{Name: name, State: Absent}
	}
	return p.resources[name]
}

func (p runReader) gate(name string) *Resource {
	if p.gates[name] == nil {
		p.gates[name] = &Resource{Name: name, State: Open}
	}
	return p.gates[name]
}

func (p runReader) addDocuments(call *pipeline.Call) {
	for _, d := range call.Documents {
		var r *Resource
		switch {
		case d.Name == "":
			continue
		case d.Role == function.ResourceRole:
			r = p.resource(d.Name)
			r.Kind = cmp.Or(r.Kind, d.Kind)
		case d.Role == function.GateRole:
			r = p.gate(d.Name)
		default:
			continue
		}
		r.Step, r.File, r.Line = call.Step.Name, d.Place.File, d.Place.Line
	}
}

func (p runReader) addNodes(call *pipeline.Call, since time.Time) {
	for _, n := range call.Nodes {
		r := p.resources[n.Name]
		if n.Gate {
			r = p.gates[n.Name]
		}
		if r == nil || !n.InWave {
			continue
		}
		if call.Numbered && !n.Last {
			r.Wave = new(n.Wave)
		}
		// A later step only repeats what the gate's own has said.
		if n.Gate && r.Step != call.Step.Name {
			continue
		}
		r.isDone, r.after = n.Done, n.After
		switch reason := Reason(n.Reason); {
		case reason == Failed:
			r.State, r.Detail, r.Since = Broken, strings.TrimPrefix(n.Obstacle, "failed: "), cmp.Or(r.Since, since)
		case n.Gate && !n.Due && !n.Done:
			r.State = Queued
		case n.Gate && !n.Done:
			r.State, r.Detail, r.Since = Shut, n.Obstacle, since
		case reason == WaitingForValue:
			r.Detail, r.lacksValue = n.Obstacle, true
		case r.State == Ready && n.Obstacle != "":
			r.State, r.Detail, r.Since = Syncing, n.Obstacle, since
		}
		if n.Wait != nil && n.Wait.Approval != "" {
			r.awaitApproval(n.Wait.Approval)
		}
		if n.Wait != nil && n.Wait.Until.After(time.Now()) {
			r.Waits = []Wait{{Rule: "delay", Why: "Its delay is running", Until: n.Wait.Until}}
		}
	}
}

func (p runReader) addWaits(call *pipeline.Call, since time.Time) {
	for _, pending := range call.Pending {
		waits := slices.DeleteFunc(slices.Clone(pending.Waits), func(w function.Wait) bool { return w.Rule == function.EarlierStepRule })
		isBlocked := slices.ContainsFunc(waits, func(w function.Wait) bool { return w.Rule != function.CloudUpdateRule })
		_, staysBlocked := p.waiting[pending.Name]
		isOverruled := isBlocked && !staysBlocked && p.Run.Rendered()[pending.Name] != nil
		if len(waits) == 0 || isOverruled {
			continue
		}
		r := p.resource(pending.Name)
		r.Token, r.rawToken = pending.Token, pending.Token
		for _, w := range waits {
			r.addWait(w)
		}
		if !isBlocked {
			continue
		}
		r.Pending, r.Fields, r.Partly = pending.Action, pending.Fields, slices.Contains(call.PartlyKept, r.Name)
		switch {
		case r.State == Broken:
		case pending.Action == Create:
			r.State, r.Since = Held, since
		case r.State == Unready:
			r.State, r.Since, r.isKeptUnready = Kept, since, true
		default:
			r.State, r.Since = Kept, since
		}
	}
}

func (r *Resource) addWait(w function.Wait) {
	wait := Wait{Rule: w.Rule, On: w.On, Why: w.Why, Advice: w.Advice, Until: w.Until, reason: Reason(w.Reason)}
	switch {
	case w.Rule == function.CloudUpdateRule:
		wait.Why = "Later waves wait until the cloud shows its update"
	case w.Source != "" && wait.reason == WaitingForValue:
		// The values that differ from XR to XR were most likely lost together.
		wait.cause = "A value is missing from " + w.Source
	case w.Why != "" && (w.On == "" || wait.reason != Waiting):
		wait.cause = r.Name + " is kept, " + w.Why
	}
	if !slices.Contains(r.Waits, wait) {
		r.Waits = append(r.Waits, wait)
	}
}

// addActions gives what waits for nothing its action, by comparing the desired state with the live one.
func (p runReader) addActions() {
	desired := p.Run.Desired.GetResources()
	for name := range desired {
		p.resource(name)
	}
	for name, r := range p.resources {
		switch wanted := desired[name].GetResource(); {
		case r.Pending != "":
		case r.live == nil && wanted != nil:
			r.Pending, r.Kind = Create, cmp.Or(r.Kind, kube.FromStruct(wanted).Kind())
		case r.live == nil: // A later step has taken it out.
			delete(p.resources, name)
		case p.Run.Replaces(name):
			r.Pending = Replace
		case wanted == nil:
			r.Pending = Delete
		default:
			r.Fields = function.ChangedFields(r.encoded, wanted, p.Run.Rendered()[name])
			if len(r.Fields) > 0 {
				r.Pending = Update
			}
		}
	}
}

// notFound names a step's lookups that find nothing.
func notFound(call *pipeline.Call) (names []string) {
	if call.Skipped() {
		return nil
	}
	for _, selector := range call.Unanswered() {
		name := path.Join(selector.GetNamespace(), selector.GetMatchName())
		if selector.GetMatchName() == "" {
			name = "with the labels " + labels.Set(selector.GetMatchLabels().GetLabels()).String()
		}
		names = append(names, selector.GetKind()+" "+name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
