package pipeline

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/redact"
)

// A Run is one pass through a pipeline.
type Run struct {
	// Calls has one entry for each step that was reached.
	Calls []*Call
	// Desired has each resource under its template's name. Renamed gives that by
	// Crossplane's name, where the two differ.
	Desired *fnv1.State
	Renamed map[string]string
	// Fatal is set if the last call failed.
	Fatal *function.Finding

	// SecretNames are made from secrets, and are in documents that messages quote, such as a lookup.
	SecretNames []string

	// passedOn is the mask of what the steps have added to the request, and detailsMask that of the connection details.
	passedOn, detailsMask *redact.Mask
	// rendered, ranks and waiting are by resource name. A rank is a place among the documents, from 1.
	rendered map[string]*function.Document
	ranks    map[string]int
	waiting  map[string]Wait
}

// A Call is the last call of one step in a run.
type Call struct {
	Step *project.PipelineStep
	*Player
	// Request is nil, and the Explanation empty, for a step that is skipped.
	Request *fnv1.RunFunctionRequest
	*function.Explanation
	// Bases are the resources taken from the input of a step that is skipped.
	Bases []string
	// LackingSecrets are the Secrets of the step's credentials that weren't given.
	LackingSecrets []string
	// LackingSchemas are the kinds whose schemas the step requires, and the files lack.
	LackingSchemas []string
	// asked are the requirements that Request answers.
	asked *fnv1.Requirements
}

// Skipped reports whether nothing plays the step.
func (c *Call) Skipped() bool { return c.By == Nobody }

func (c *Call) fatal() *function.Finding {
	for _, result := range c.Response.GetResults() {
		if result.GetSeverity() == fnv1.Severity_SEVERITY_FATAL {
			return &function.Finding{Text: result.GetMessage(), Places: c.FatalPlaces}
		}
	}
	return nil
}

func (r *Run) rename() {
	r.Renamed = map[string]string{}
	for _, call := range r.Calls {
		maps.Copy(r.Renamed, call.Renamed)
	}
	resources := r.Desired.GetResources()
	for old, name := range r.Renamed {
		if resources[old] != nil {
			resources[name] = resources[old]
			delete(resources, old)
		}
	}
}

// Replaces reports whether a resource is left out only to be created again.
func (r *Run) Replaces(name string) bool {
	return slices.ContainsFunc(r.Calls, func(c *Call) bool { return slices.Contains(c.Replaced, name) })
}

// Skips reports whether some step is skipped.
func (r *Run) Skips() bool { return slices.ContainsFunc(r.Calls, (*Call).Skipped) }

// ShowsNothing reports whether every step that might compose something is skipped.
func (r *Run) ShowsNothing() bool {
	return r.Skips() && !slices.ContainsFunc(r.Calls, func(c *Call) bool { return c.By == ThisFunction || c.By == RealFunction })
}

// NamedDocuments yields the documents of a role that have a name.
func (r *Run) NamedDocuments(role function.Role) iter.Seq[*function.Document] {
	return func(yield func(*function.Document) bool) {
		for d := range r.Documents(role) {
			if d.Name != "" && !yield(d) {
				return
			}
		}
	}
}

// Documents yields those of a role, in the order of the steps.
func (r *Run) Documents(role function.Role) iter.Seq[*function.Document] {
	return func(yield func(*function.Document) bool) {
		for _, call := range r.Calls {
			for _, d := range call.Documents {
				if d.Role == role && !yield(d) {
					return
				}
			}
		}
	}
}

// A Wait says how a resource is kept from being as its document has it.
type Wait uint8

// The ways to wait.
const (
	NoWait Wait = iota
	// Held is left out of the response.
	Held
	// Kept stays as it is live, and PartlyKept does so in some fields.
	Kept
	PartlyKept
)

// index adds what the latest call says of its resources, which counts over what an earlier one did.
func (r *Run) index(call *Call) {
	if r.rendered == nil {
		size := len(call.Documents)
		r.rendered, r.ranks, r.waiting = make(map[string]*function.Document, size), make(map[string]int, size), map[string]Wait{}
	}
	first := 1
	for _, earlier := range r.Calls[:len(r.Calls)-1] {
		first += len(earlier.Documents)
	}
	for i, d := range call.Documents {
		if d.Role != function.ResourceRole {
			continue
		}
		delete(r.waiting, d.Name)
		if d.Name != "" {
			r.rendered[d.Name], r.ranks[d.Name] = d, first+i
		}
	}
	for wait, names := range [][]string{Held: call.Held, Kept: call.Kept, PartlyKept: call.PartlyKept} {
		for _, name := range names {
			r.waiting[name] = Wait(wait)
		}
	}
}

// Rendered returns each resource's document by its name.
func (r *Run) Rendered() map[string]*function.Document { return r.rendered }

// Waiting returns the resources that are held or kept.
func (r *Run) Waiting() map[string]Wait { return r.waiting }

// InOrder sorts resources' names as the templates have them. Others follow, by name.
func (r *Run) InOrder(names iter.Seq[string]) []string {
	type ranked struct {
		rank int
		name string
	}
	var all []ranked
	for name := range names {
		all = append(all, ranked{cmp.Or(r.ranks[name], math.MaxInt), name})
	}
	slices.SortFunc(all, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), strings.Compare(a.name, b.name)) })
	sorted := make([]string, len(all))
	for i := range all {
		sorted[i] = all[i].name
	}
	return sorted
}

// Waves yields the wave of each resource that is in one, if the XR has more
// waves than the default. A later step's comes later.
func (r *Run) Waves() iter.Seq2[string, int64] {
	return func(yield func(string, int64) bool) {
		for _, call := range r.Calls {
			for _, n := range call.Nodes {
				isInWave := call.Numbered && n.InWave && !n.Gate && !n.Last
				if isInWave && !yield(n.Name, n.Wave) {
					return
				}
			}
		}
	}
}

// Reporting returns the first call whose own condition isn't true, or else the
// last that has one. It is nil if none has.
func (r *Run) Reporting() (last *Call) {
	for _, call := range r.Calls {
		if call.Condition == nil {
			continue
		}
		if call.Condition.GetStatus() != fnv1.Status_STATUS_CONDITION_TRUE {
			return call
		}
		last = call
	}
	return last
}

// MayRenderMore reports whether some resources' names aren't known yet.
func (r *Run) MayRenderMore() bool {
	return slices.ContainsFunc(r.Calls, func(call *Call) bool { return call.MayRenderMore })
}

// Readiness returns what a resource's annotations say of when it is ready. The
// response no longer has them.
func (r *Run) Readiness(name string) kube.Readiness {
	if d := r.Rendered()[name]; d != nil {
		return d.Readiness
	}
	for _, call := range r.Calls {
		if earlier := call.Request.GetDesired().GetResources()[name]; earlier != nil {
			return function.ReadinessOf(earlier.GetResource())
		}
	}
	return kube.Readiness{}
}
