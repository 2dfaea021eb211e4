// Package audit tries every single outage on a rollout, and finds the lines of
// its templates that make one harm something else.
package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/parallel"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A Result has the XRs, the gravest first.
type Result struct {
	XRs []*XR
	// Remarks are what the rollouts show, before any outage.
	Remarks []finding.Finding
	// Skipped names the steps that didn't run.
	Skipped []string
}

// An XR is the audit of one.
type XR struct {
	Name, File string
	// Outages is how many were tried.
	Outages int
	// Findings are those that no earlier XR has met, the gravest first. Repeated are the others.
	Findings, Repeated []*Finding
	// Failure is set if the rollout doesn't get far enough for all of it to be tried.
	Failure *story.Failure
	// Partial says that something wasn't seen, which may hide a harm.
	Partial bool
}

// Count returns how many outages were tried, how many findings there are, and how many XRs failed.
func (r *Result) Count() (outages, findings, failures int) {
	for _, xr := range r.XRs {
		outages += xr.Outages
		findings += len(xr.Findings)
		if xr.Failure != nil {
			failures++
		}
	}
	return outages, findings, failures
}

// Harms returns a finding for each line that makes an outage do harm.
func (r *Result) Harms() (all []finding.Finding) {
	for _, xr := range r.XRs {
		for _, f := range xr.Findings {
			all = append(all, f.listed())
		}
	}
	return all
}

// Findings returns all that there is to say.
func (r *Result) Findings() []finding.Finding { return slices.Concat(r.Remarks, r.Harms()) }

// Run audits each XR that a survey has rolled out.
func Run(ctx context.Context, survey *simulate.Survey, progress story.Progress) (*Result, error) {
	r := &Result{Remarks: survey.Findings()}
	known := map[story.Line]*Finding{}
	const share = 100
	for i, played := range survey.Played {
		a := newAuditor(ctx, played)
		if err := a.audit(ctx, known, func(done, total int) { progress(i*share+done*share/total, len(survey.Played)*share) }); err != nil {
			return nil, err
		}
		r.XRs, r.Skipped = append(r.XRs, a.XR), append(r.Skipped, played.Settled.Skipped()...)
	}
	r.excuseStuck()
	slices.SortStableFunc(r.XRs, func(a, b *XR) int { return cmp.Compare(a.mildness(), b.mildness()) })
	slices.Sort(r.Skipped)
	r.Skipped = slices.Compact(r.Skipped)
	return r, nil
}

// excuseStuck lets an XR pass that is stuck with all its resources there, as with an export in which one has failed.
func (r *Result) excuseStuck() {
	for i, f := range r.Remarks {
		isCutShort := func(xr *XR) bool { return xr.Failure != nil && slices.Contains(f.XRs, xr.Name) }
		if f.Rule == finding.Stuck && !slices.ContainsFunc(r.XRs, isCutShort) {
			r.Remarks[i].Severity = finding.Warning
			r.Remarks[i].Message = fmt.Sprintf("%s is audited as it stands, though it doesn't converge: %s", f.XRs[0], f.Message)
		}
	}
}

// mildness ranks new findings by their harm, and then come repeated ones, a failure, and nothing.
func (xr *XR) mildness() int {
	switch {
	case len(xr.Findings) > 0:
		return int(xr.Findings[0].Harms[0].Kind)
	case len(xr.Repeated) > 0:
		return int(Created) + 1
	case xr.Failure != nil:
		return int(Created) + 2
	default:
		return int(Created) + 3
	}
}

// An auditor works on one XR.
type auditor struct {
	*XR
	// fresh is the world before its rollout, and settled after it.
	fresh, settled *simulate.World
	// usual returns the inquiry into settled, which only a harm needs.
	usual func() (*simulate.Inquiry, error)
}

func newAuditor(ctx context.Context, played *simulate.Played) *auditor {
	w := played.Settled
	a := &auditor{XR: &XR{}, fresh: played.Fresh, settled: w, usual: sync.OnceValues(func() (*simulate.Inquiry, error) { return w.Inquire(ctx) })}
	a.Name, a.File = w.Subject()
	a.Partial = len(finding.Of(w.Findings(), finding.Gap)) > 0
	return a
}

// audit tries every outage. Known has the findings of earlier XRs, and gets this one's.
func (a *auditor) audit(ctx context.Context, known map[story.Line]*Finding, progress story.Progress) error {
	if failure := a.settled.Failure(); failure != nil {
		held, _ := a.settled.Waiting()
		hasNothingToTry := failure.Fatal || len(a.settled.Resources())+len(held) == 0
		if hasNothingToTry || len(held) > 0 {
			a.Failure = failure
		}
		if hasNothingToTry {
			return nil
		}
	}
	// Trying the remedies takes the last third of the time.
	found, err := a.tryOutages(ctx, func(done, total int) { progress(2*done, 3*total) })
	if err != nil {
		return err
	}
	for _, f := range found {
		if earlier := known[f.Cause]; earlier != nil {
			earlier.absorb(f)
			a.Repeated = append(a.Repeated, earlier)
		} else {
			known[f.Cause] = f
			a.Findings = append(a.Findings, f)
		}
	}
	return a.findRemedies(ctx, func(done, total int) { progress(2*total+done, 3*total) })
}

func (a *auditor) tryOutages(ctx context.Context, progress story.Progress) ([]*Finding, error) {
	outages := outagesOf(a.settled)
	a.Outages = len(outages)
	outages, err := suspectsAmong(ctx, a.settled, outages, progress.Part(0, 2))
	if err != nil {
		return nil, err
	}
	charges, err := parallel.Map(outages, progress.Part(1, 2), func(o outage) ([]charge, error) {
		t, err := batch{o}.try(ctx, a.settled)
		if err != nil || len(t.injuries) == 0 {
			return nil, err
		}
		return a.blame(ctx, o, t)
	})
	if err != nil {
		return nil, err
	}
	byCause := map[story.Line]*Finding{}
	for i, o := range outages {
		for _, c := range charges[i] {
			f := byCause[c.cause]
			if f == nil {
				f = &Finding{Cause: c.cause, Place: a.settled.Locate(finding.Finding{Place: c.cause.Place()}).Place, XRs: []string{a.Name}}
				byCause[c.cause] = f
			}
			if !slices.Contains(f.outages, o) {
				f.outages = append(f.outages, o)
			}
			f.add(o.name, c.harm)
		}
	}
	return slices.SortedFunc(maps.Values(byCause), func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(a.Harms[0].Kind, b.Harms[0].Kind), cmp.Compare(a.Cause.File, b.Cause.File), a.Cause.Number-b.Cause.Number)
	}), nil
}
