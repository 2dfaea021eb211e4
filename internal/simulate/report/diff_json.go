package report

import (
	"io"

	"github.com/syncwaves/function-sync-waves/internal/simulate/compare"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

type jsonDiff struct {
	Changes  []jsonChange  `json:"changes"`
	Failures []jsonFailure `json:"failures"`
	Skipped  []string      `json:"skipped"`
	jsonTexts
	jsonVerdict
}

type jsonChange struct {
	XR       string      `json:"xr"`
	Resource string      `json:"resource"`
	Kind     string      `json:"kind"`
	Action   story.Verb  `json:"action"`
	WaitsFor []string    `json:"waitsFor"`
	Fields   []jsonField `json:"fields"`
}

type jsonField struct {
	Path      string `json:"path"`
	From      any    `json:"from"`
	To        any    `json:"to"`
	Immutable string `json:"immutable,omitempty"`
}

type jsonFailure struct {
	XR    string `json:"xr"`
	Error string `json:"error"`
}

// DiffJSON writes what an edit does as one object. Its verdict counts those actions as failures.
func DiffJSON(w io.Writer, r *compare.Result, failOn ...story.Verb) error {
	all := r.Findings(failOn...)
	out := jsonDiff{
		Changes: changesJSON(r), Failures: []jsonFailure{}, Skipped: append([]string{}, r.Skipped...),
		jsonTexts: textsJSON(r.Remarks.All()), jsonVerdict: verdictJSON(finding.Judge(all), all),
	}
	for _, xr := range r.XRs {
		if xr.Failure != nil {
			out.Failures = append(out.Failures, jsonFailure{xr.Name, xr.Failure.Cause})
		}
	}
	return writeJSON(w, out)
}

func changesJSON(r *compare.Result) []jsonChange {
	changes := []jsonChange{}
	for _, xr := range r.XRs {
		for _, e := range xr.Changes {
			change := jsonChange{XR: xr.Name, Resource: e.Resource, Kind: e.Kind, Action: e.Verb, WaitsFor: append([]string{}, e.WaitsFor...), Fields: []jsonField{}}
			for _, edit := range e.Edits {
				change.Fields = append(change.Fields, jsonField{edit.Path, edit.From, edit.To, edit.Immutable})
			}
			changes = append(changes, change)
		}
	}
	return changes
}
