// Package check gives one verdict for a whole repository, from what simulate, audit and test find.
package check

import (
	"cmp"
	"context"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/audit"
	"github.com/syncwaves/function-sync-waves/internal/simulate/compare"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/rollouttest"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A Result is what all the checks have found.
type Result struct {
	// Path is the first that was checked.
	Path     string
	Findings []finding.Finding
	// Compositions, XRs, Outages and Tests count what was tried. MadeUp is how many of the XRs were made from XRDs.
	Compositions, XRs, MadeUp, Outages, Tests int
	Blocks                                    simulate.Blocks
	// Edit is what the edit since the base does. It is nil without a base.
	Edit *compare.Result
}

// Verdict is strict: a warning fails too.
func (r *Result) Verdict() finding.Verdict { return finding.JudgeStrictly(r.Findings) }

// Run compiles every Composition, rolls out and audits XRs until their blocks have run, and adds what the tests found.
func Run(ctx context.Context, s *simulate.Simulator, tests []*rollouttest.Result, progress story.Progress) (*Result, error) {
	// The rollouts take about a tenth of the time, and the variations another.
	part := func(from, share int) story.Progress {
		return func(done, total int) { progress(from*total+share*done, 10*total) }
	}
	survey, err := s.Survey(ctx, part(0, 1))
	if err != nil {
		return nil, err
	}
	if _, err := survey.Explore(ctx, s.Project().Compositions(), part(1, 1)); err != nil {
		return nil, err
	}
	audited, err := audit.Run(ctx, survey, part(2, 8))
	if err != nil {
		return nil, err
	}

	r := &Result{Path: s.Project().Root, XRs: len(survey.Played), Tests: len(tests), Blocks: survey.Blocks(), Compositions: len(survey.Compositions())}
	r.Outages, _, _ = audited.Count()
	for _, p := range survey.Played {
		if p.Manifest.MadeUp {
			r.MadeUp++
		}
	}
	r.Add(slices.Concat(survey.Findings(), audited.Harms())...)
	for _, t := range tests {
		r.Add(slices.DeleteFunc(t.Findings(), r.hasError)...)
	}
	return r, nil
}

// hasError reports whether an error says the same already, as of a wrong file that a test uses too.
func (r *Result) hasError(f finding.Finding) bool {
	return slices.ContainsFunc(r.Findings, func(known finding.Finding) bool {
		return known.Severity == finding.Error && known.Rule != f.Rule && known.String() == f.String()
	})
}

// Add keeps the findings in the order of their places, each once.
func (r *Result) Add(findings ...finding.Finding) {
	var all finding.List
	for _, f := range slices.Concat(r.Findings, findings) {
		if f.Rule == finding.UnreadFile {
			// Other commands are about the files that they can read. This one answers for all.
			f.Severity = finding.Error
		}
		all.Add(f)
	}
	r.Findings = all.All()
	slices.SortStableFunc(r.Findings, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(a.Place.File, b.Place.File), a.Place.Line-b.Place.Line)
	})
}
