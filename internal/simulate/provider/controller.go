// Package provider plays the controllers of composed resources: it turns them
// ready, and reports the values that templates look for.
package provider

import (
	"maps"
	"slices"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// An Origin says how a resource came into the simulation.
type Origin uint8

// The origins of a resource.
const (
	Created Origin = iota
	// Exported is one of the user's observed resources.
	Exported
	// Simulated is one from an earlier simulation's output.
	Simulated
)

// A Trouble is what ails a resource.
type Trouble uint8

// The troubles of a resource.
const (
	Healthy Trouble = iota
	// Unready keeps the values in its status.
	Unready
	// NoStatus is unready, and has neither a status nor connection details.
	NoStatus
	// NoValues is still ready, but its status has nothing else.
	NoValues
	// Throttled is as it was, but its provider can't reach it.
	Throttled
)

// Controlled is a live object with its controller.
type Controlled struct {
	*cluster.LiveObject
	// Path names the resource from the top XR.
	Path string
	// Given is what the user says that the controller reports.
	Given   project.Status
	Origin  Origin
	Trouble Trouble
	// Real says that it was exported ready or failed, so nothing is made up inside it.
	Real bool
	// Up says that the controller has done its work.
	Up bool
	// AssumedReady and AssumedUnready say that the object doesn't show what it should.
	AssumedReady, AssumedUnready bool

	// firstPath names its placeholders, which must stay the same when it is renamed.
	firstPath string
	// seen is the generation that the controller last acted on.
	seen int64
	// healthyStatus and healthyDetails are from before its trouble.
	healthyStatus  any
	healthyDetails map[string][]byte
	// edited are the paths under forProvider that changed since the controller acted.
	edited [][]string
	// hasSecret says that its connection details are real.
	hasSecret    bool
	placeholders *later.Table
	guesses      map[string]*Guess
}

// neverSeen is no object's generation.
const neverSeen = -1

// New returns a resource that its controller hasn't seen yet.
func New(live *cluster.LiveObject, path string, given project.Status, placeholders *later.Table) *Controlled {
	return &Controlled{
		LiveObject: live, Path: path, firstPath: path, Given: given, seen: neverSeen,
		hasSecret: live.ConnectionDetails != nil, placeholders: placeholders, guesses: map[string]*Guess{},
	}
}

// Fork returns a copy that can change by itself.
func (r *Controlled) Fork(placeholders *later.Table) *Controlled {
	fork := *r
	fork.LiveObject, fork.placeholders, fork.edited = r.LiveObject.Fork(), placeholders, slices.Clip(r.edited)
	fork.guesses = make(map[string]*Guess, len(r.guesses))
	for field, g := range r.guesses {
		fork.guesses[field] = new(*g)
	}
	return &fork
}

// Recognise leaves an exported resource as it is if it is ready or has failed.
// Any other is still on its way, and will turn ready.
func (r *Controlled) Recognise(rule kube.Readiness) error {
	ready, failed, err := r.judge(rule)
	r.Real = ready || failed
	if r.Real {
		r.Up, r.seen = ready, r.Generation()
		r.ReportGiven()
	}
	return err
}

// Notice tells the controller what an apply changed.
func (r *Controlled) Notice(edits []cluster.Edit) {
	for _, e := range edits {
		if kube.HasPrefix(e.Path, "spec", "forProvider") && len(e.Path) > 2 {
			r.edited = append(r.edited, e.Path[2:])
		}
	}
}

// Pending reports whether the controller has something to act on.
func (r *Controlled) Pending() bool { return r.seen != r.Generation() }

// TurnReady makes the object ready in its kind's way, or its author's. What
// the user gave has the last word, so it may keep the object unready.
func (r *Controlled) TurnReady(readiness kube.Readiness, now time.Time) error {
	if r.Real && !r.Up {
		// The change may be what mends it.
		r.Real = false
		r.Remove("status")
	}
	r.Up, r.seen = true, r.Generation()
	if !r.Real {
		r.assignAddress()
	}
	MakeReady(r.Writable("status"), now)
	if r.IsManaged() || r.Condition("Synced") != nil {
		r.SetCondition(kube.Object{"type": "Synced", "status": "True", "reason": "ReconcileSuccess", "lastTransitionTime": now.UTC().Format(time.RFC3339)})
	}
	if !r.Real {
		r.reportFirstWork(now)
		r.satisfy(readiness.ReadyWhen)
	}
	r.ReportGiven()
	r.reportEdits()
	if readiness.ReadyWhen == "" || r.Given.Fields["status"] != nil {
		return nil
	}
	ready, _, err := r.judge(readiness)
	r.AssumedReady = !ready
	return err
}

// reportEdits brings up to date what atProvider shows of the fields that changed.
func (r *Controlled) reportEdits() {
	for _, path := range r.edited {
		shown, asked := append([]string{"status", "atProvider"}, path...), r.Map("spec", "forProvider").Get(path...)
		if r.Get(shown...) != nil && asked != nil {
			r.Set(asked, shown...)
		}
	}
	r.edited = nil
}

// reportFirstWork reports the first work of the kinds that are ready before they have
// done any. function-auto-ready waits for that.
func (r *Controlled) reportFirstWork(now time.Time) {
	switch r.Group() + "/" + r.Kind() {
	case "autoscaling/HorizontalPodAutoscaler":
		r.SetCondition(kube.Object{"type": "ScalingActive", "status": "True", "reason": "ValidMetricFound"})
	case "batch/CronJob":
		r.Set(now.UTC().Format(time.RFC3339), "status", "lastScheduleTime")
		r.Set(now.UTC().Format(time.RFC3339), "status", "lastSuccessfulTime")
	}
}

// assignAddress gives a load balancer placeholders for its address.
func (r *Controlled) assignAddress() {
	path := []string{"resource", "status", "loadBalancer", "ingress", "[0]"}
	balanced := r.Kind() == "Ingress" || r.Kind() == "Service" && r.Str("spec", "type") == "LoadBalancer"
	if balanced && function.HasReadinessRule(r.Object) && r.Value(path) == nil {
		address := map[string]any{"ip": r.token(append(path, "ip")), "hostname": r.token(append(path, "hostname"))}
		r.Set([]any{address}, "status", "loadBalancer", "ingress")
	}
}

// ReportGiven writes what the user gave. Conditions that are given are all that it has.
func (r *Controlled) ReportGiven() {
	r.Merge(r.Given.Fields)
	if r.ConnectionDetails == nil {
		r.ConnectionDetails = map[string][]byte{}
	}
	maps.Copy(r.ConnectionDetails, r.Given.ConnectionDetails)
}

// Reported returns what would give another object the identity and the values that this one has.
func (r *Controlled) Reported() project.Status {
	o, fields := r.Manifest(), kube.Object{}
	fields.Merge(r.Given.Fields)
	paths := [][]string{{"status"}, {"metadata", "annotations", kube.ExternalNameAnnotation}}
	if r.Origin == Exported || r.Given.Fields["spec"] != nil {
		paths = append(paths, []string{"spec"})
	}
	for _, g := range r.guesses {
		if g.Path[0] == ResourceKey {
			paths = append(paths, g.Path[1:])
		}
	}
	for _, path := range paths {
		if v := o.Get(path...); v != nil {
			fields.Set(v, path...)
		}
	}
	fields.Set(r.Get("metadata", "uid"), "metadata", "uid")
	return project.Status{Fields: fields, ConnectionDetails: maps.Clone(r.ConnectionDetails), Place: r.Given.Place}
}

// Suffer makes the object show a trouble, or be as it was before.
func (r *Controlled) Suffer(trouble Trouble) error {
	if r.Trouble == Healthy {
		r.healthyStatus, r.healthyDetails = r.Get("status"), r.ConnectionDetails
	}
	r.Remove("status")
	if r.healthyStatus != nil {
		r.Set(r.healthyStatus, "status")
	}
	r.ConnectionDetails = maps.Clone(r.healthyDetails)
	r.Trouble, r.Up, r.AssumedUnready, r.seen = trouble, false, false, r.Generation()

	switch trouble {
	case Healthy:
		r.Up, r.seen = r.Real, neverSeen
	case Throttled:
		r.SetCondition(kube.Object{"type": "Synced", "status": "False", "reason": "ReconcileError", "message": "Rate exceeded"})
		r.Up = true
	case NoValues:
		maps.DeleteFunc(r.Writable("status").Map("status"), func(key string, _ any) bool { return key != "conditions" })
		r.ConnectionDetails = nil
	case NoStatus:
		r.Remove("status")
		r.ConnectionDetails = nil
		return r.turnUnready()
	case Unready:
		return r.turnUnready()
	}
	return nil
}

// turnUnready falls back on an assumption where the object's kind has no condition Ready that could say so.
func (r *Controlled) turnUnready() error {
	if !function.HasReadinessRule(r.Object) {
		r.SetCondition(kube.Object{"type": "Ready", "status": "False", "reason": "Creating"})
	}
	looksReady, _, err := r.judge(kube.Readiness{})
	r.AssumedUnready = looksReady || r.AssumedReady || r.Trouble == Unready
	return err
}

// judge takes an invalid rule for one that doesn't hold. The function reports those.
func (r *Controlled) judge(rule kube.Readiness) (ready, failed bool, err error) {
	observed, err := r.Observe()
	if err != nil {
		return false, false, err
	}
	ready, failed = function.Judge(observed.GetResource(), kube.Readiness{ReadyWhen: rule.ReadyWhen, FailedWhen: rule.FailedWhen})
	return ready, failed, nil
}
