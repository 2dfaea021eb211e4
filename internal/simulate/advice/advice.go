// Package advice watches a simulation for what would go wrong in a cluster,
// and for what the simulation had to assume.
package advice

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// A Reconcile is one run of an XR's pipeline.
type Reconcile struct {
	// Nested is the path of a nested XR, and empty for the top one.
	Nested  string
	XR      *cluster.XR
	Run     *pipeline.Run
	Catalog *project.Catalog
	// Resource returns the XR's live resource of that name, or nil.
	Resource func(name string) *provider.Controlled
}

// An Adviser gathers findings.
type Adviser struct {
	finding.List
	// first has the resources of each XR's first whole output, by the XR's path.
	first map[string]map[string]bool
}

// New returns an Adviser with nothing to say yet.
func New() *Adviser { return &Adviser{first: map[string]map[string]bool{}} }

// Fork returns a copy that can change by itself.
func (a *Adviser) Fork() *Adviser {
	fork := &Adviser{List: a.Clone(), first: map[string]map[string]bool{}}
	for path, names := range a.first {
		fork.first[path] = maps.Clone(names)
	}
	return fork
}

// Observe looks at one reconcile on the way.
func (a *Adviser) Observe(r Reconcile) {
	for i, call := range r.Run.Calls {
		a.notePlayer(call)
		a.addWarnings(call.Mistakes)
		for _, secret := range call.LackingSecrets {
			a.Add(finding.WantsValue.At(call.Step.Place, "step %q runs without its credentials, the Secret %s. Give that with --function-credentials.", call.Step.Name, secret))
		}
		for _, kind := range call.LackingSchemas {
			a.Add(finding.WantsValue.At(call.Step.Place, "step %q runs without the schema of %s that it requires. Give its CRD with --schemas.", call.Step.Name, kind))
		}
		if call.UsesWaves {
			a.checkReads(call)
			a.checkPatches(call, r.Run.Calls[i+1:])
		}
	}
	a.checkGuardedDocuments(r)
	a.checkLastStep(r.Run)
}

// Conclude looks at an XR's last reconcile, and at its resources.
func (a *Adviser) Conclude(r Reconcile, resources []*provider.Controlled) {
	if r.XR.Definition == nil && r.XR.Schema == nil {
		a.Add(finding.Assumed.Says("No XRD is at hand for %s, so it has no defaults. --xrd gives one.", r.XR.Kind()))
	}
	for _, call := range r.Run.Calls {
		a.noteRequirements(call)
		a.checkRetyped(call)
		// Those of earlier reconciles were about values that have come since.
		a.addWarnings(call.Warnings)
	}
	a.askForValues(resources)
	for _, resource := range resources {
		a.checkKind(r, resource)
		a.checkScope(r, resource)
		a.noteEarlyEnd(r, resource)
	}
	a.checkClaims(r, resources)
	a.checkMarks(r)
	a.checkPathsRead(r)
}

func (a *Adviser) notePlayer(call *pipeline.Call) {
	a.Add(call.Findings...)
	if !call.Skipped() {
		return
	}
	why := fmt.Sprintf("it calls another function (%s)", call.Step.Function)
	if call.Step.OwnFolder != "" {
		why = call.Step.OwnFolder + " holds other files than Go templates"
	}
	bases := ""
	if len(call.Bases) > 0 {
		bases = fmt.Sprintf(" Its bases stand in for its resources, without their patches: %s.", strings.Join(call.Bases, ", "))
	}
	a.Add(finding.SkippedStep.At(call.Step.Place, "Step %q is skipped, as %s.%s --function %s=TARGET runs it.", call.Step.Name, why, bases, call.Step.Function).CausedBy(call.Step.Function))
}

func (a *Adviser) noteRequirements(call *pipeline.Call) {
	if call.Skipped() {
		return
	}
	selectors := call.Unanswered()
	for _, name := range slices.Sorted(maps.Keys(selectors)) {
		s := selectors[name]
		what := strings.TrimSpace(s.GetKind() + " " + path.Join(s.GetNamespace(), s.GetMatchName()))
		if s.GetMatchName() == "" {
			what = s.GetKind() + " by labels"
		}
		a.Add(finding.Assumed.Says("Requirement %q (%s) finds nothing. --required-resources gives objects to find.", name, what))
	}
}

// name returns a resource's name within its own XR.
func (r Reconcile) name(resource *provider.Controlled) string {
	if r.Nested == "" {
		return resource.Path
	}
	return strings.TrimPrefix(resource.Path, r.Nested+"/")
}

// placeOf returns where a resource is written, or no place.
func (r Reconcile) placeOf(resource *provider.Controlled) message.Place {
	return cmp.Or(r.Run.Rendered()[r.name(resource)], &function.Document{}).Place
}

// addWarnings adds the Warnings of a step. One with a column is about an expression, so it is given once, however many resources meet it.
func (a *Adviser) addWarnings(warnings []function.Finding) {
	for _, warning := range warnings {
		f := finding.StepWarning.Quotes(warning.Text, warning.Places...)
		if f.Place.Column > 0 {
			f = f.OnceFor(f.Place.String())
		}
		a.Add(f)
	}
}

// trap words a trap that lies ahead.
func trap(rule finding.Rule, t message.Trap, place message.Place, names ...any) finding.Finding {
	return rule.At(place, "%v", t.Ahead(place, names...).Cause)
}
