// Package audit tries every single outage on a rollout, and finds the lines of
// its templates that make one harm something else.
package audit

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/parallel"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A Result has the XRs, the gravest first.
type Result struct {
	XRs []*XR
	// Remarks are the findings of the rollouts, before any outage.
	Remarks finding.List
	// Skipped names the steps that didn't run.
	Skipped []string
}

// An XR is the audit of one.
type XR struct {
	Name, File string
	// Outages is how many were tried.
	Outages int
	// Findings are in order, the gravest first.
	Findings []*Finding
	// Failure is set if the rollout doesn't get far enough for all of it to be tried.
	Failure *story.Failure
}

// A Kind is a kind of harm. The gravest is first.
type Kind uint8

// The kinds of harm.
const (
	Deleted Kind = iota
	// NeverBack is a resource that isn't created again, or an XR that stays Fatal.
	NeverBack
	Changed
	// Detail is one of the XR's connection details that is overwritten.
	Detail
	// Created is a resource that only the outage brings about.
	Created
)

// A Finding is one cause, with all the harm that it does.
type Finding struct {
	Cause story.Line
	// Outages are those that bring it out.
	Outages []string
	// Harms are in order, the gravest first.
	Harms []Harm
	// Remedy is an edit under which none of those outages does this harm. It is
	// empty if none that was tried helps.
	Remedy string

	outages []outage
}

// A Harm is what happens to one resource, or to one connection detail.
type Harm struct {
	Kind    Kind
	Subject string
	// Edits are those of a change, in the first outage that makes it.
	Edits []story.Edit
	// Why says what keeps it from coming back.
	Why string
}

// Subjects returns those that suffer a kind of harm.
func (f *Finding) Subjects(kind Kind) []string {
	subjects := []string{}
	for _, h := range f.Harms {
		if h.Kind == kind {
			subjects = append(subjects, h.Subject)
		}
	}
	return subjects
}

// Count returns how many outages were tried, how many findings there are, and how many XRs failed.
func (r *Result) Count() (outages, findings, failures int) {
	for _, xr := range r.XRs {
		if outages, findings = outages+xr.Outages, findings+len(xr.Findings); xr.Failure != nil {
			failures++
		}
	}
	return outages, findings, failures
}

// Findings returns all that there is to say.
func (r *Result) Findings() []finding.Finding {
	all := r.Remarks.Clone()
	for _, xr := range r.XRs {
		if xr.Failure != nil {
			all.AddFor(xr.Name, xr.Failure.Finding())
		}
		for _, f := range xr.Findings {
			all.AddFor(xr.Name, finding.Harm.At(f.Cause.Place(), "When %s, %s is harmed.", f.Outages[0], f.Harms[0].Subject).OnceForLine(""))
		}
	}
	return all.All()
}

// Run audits each XR. An error means that the files are wrong.
func Run(ctx context.Context, s *simulate.Simulator, xrs []project.Document, progress story.Progress) (*Result, error) {
	r := &Result{}
	r.Remarks.Add(s.Project().Findings.All()...)
	const share = 100
	for i, manifest := range xrs {
		xr, err := r.audit(ctx, s, manifest, func(done, total int) { progress(i*share+done*share/total, len(xrs)*share) })
		if err != nil {
			return nil, err
		}
		r.XRs = append(r.XRs, xr)
	}
	slices.SortStableFunc(r.XRs, func(a, b *XR) int { return cmp.Compare(a.mildness(), b.mildness()) })
	slices.Sort(r.Skipped)
	r.Skipped = slices.Compact(r.Skipped)
	return r, nil
}

func (xr *XR) mildness() int {
	switch {
	case len(xr.Findings) > 0:
		return int(xr.Findings[0].Harms[0].Kind)
	case xr.Failure != nil:
		return int(Created) + 1
	default:
		return int(Created) + 2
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

func (r *Result) audit(ctx context.Context, s *simulate.Simulator, manifest project.Document, progress story.Progress) (*XR, error) {
	w, err := s.Start(manifest)
	if err != nil {
		return nil, err
	}
	a := &auditor{XR: &XR{}, fresh: w.Fork(), settled: w, usual: sync.OnceValues(func() (*simulate.Inquiry, error) { return w.Inquire(ctx) })}
	if err := w.Settle(ctx); err != nil {
		return nil, err
	}
	a.Name, a.File = w.Subject()
	r.Remarks.AddFor(a.Name, w.Findings()...)
	r.Skipped = append(r.Skipped, w.Skipped()...)
	switch held, _ := w.Waiting(); {
	case w.Failure() == nil:
	case w.Failure().Fatal || len(w.Resources())+len(held) == 0:
		a.Failure = w.Failure()
		return a.XR, nil
	case len(held) > 0:
		a.Failure = w.Failure()
	default:
		r.Remarks.Add(finding.Assumed.Says("%s is audited as it stands, though it doesn't converge: %s", a.Name, w.Failure().Cause))
	}

	outages := outagesOf(w)
	a.Outages = len(outages)
	// Trying the remedies takes the rest of the time.
	charges, err := parallel.Map(outages, func(done, total int) { progress(2*done, 3*total) }, func(o outage) ([]charge, error) {
		t, err := o.try(ctx, w)
		if err != nil || len(t.injuries) == 0 {
			return nil, err
		}
		return a.blame(ctx, o, t)
	})
	if err != nil {
		return nil, err
	}
	for i, o := range outages {
		for _, c := range charges[i] {
			a.addCharge(c.cause, o, c.harm)
		}
	}
	for _, f := range a.Findings {
		slices.SortStableFunc(f.Harms, func(a, b Harm) int { return cmp.Compare(a.Kind, b.Kind) })
	}
	slices.SortStableFunc(a.Findings, func(a, b *Finding) int {
		return cmp.Or(cmp.Compare(a.Harms[0].Kind, b.Harms[0].Kind), cmp.Compare(a.Cause.File, b.Cause.File), a.Cause.Number-b.Cause.Number)
	})
	return a.XR, a.findRemedies(ctx, func(done, total int) { progress(2*total+done, 3*total) })
}
