package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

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
	// Place is where Cause is in a file on this machine.
	Place message.Place
	// XRs are those that meet it.
	XRs []string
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

// String says what happens.
func (h Harm) String() string {
	return fmt.Sprintf(map[Kind]string{
		Deleted: "%s is deleted", NeverBack: "%s doesn't come back", Changed: "%s is overwritten",
		Detail: "the XR's connection detail %s is overwritten", Created: "%s is created",
	}[h.Kind], h.Subject)
}

// Advice returns the remedy, or what to do for want of one.
func (f *Finding) Advice() string {
	return cmp.Or(f.Remedy, "Neither waves: {} nor a depends-on removes this. Rewrite the line so that it gives the same result during the outage.")
}

// add records a harm of an outage's.
func (f *Finding) add(outage string, harm Harm) {
	if !slices.Contains(f.Outages, outage) {
		f.Outages = append(f.Outages, outage)
	}
	if i := slices.IndexFunc(f.Harms, func(h Harm) bool { return h.Kind == harm.Kind && h.Subject == harm.Subject }); i >= 0 {
		f.Harms[i].Edits = firstOfEachField(append(f.Harms[i].Edits, harm.Edits...))
		return
	}
	f.Harms = append(f.Harms, harm)
	slices.SortStableFunc(f.Harms, func(a, b Harm) int { return cmp.Compare(a.Kind, b.Kind) })
}

// absorb adds what another XR suffers from the same line.
func (f *Finding) absorb(other *Finding) {
	f.XRs = append(f.XRs, other.XRs...)
	for _, outage := range other.Outages {
		f.add(outage, other.Harms[0])
	}
	for _, harm := range other.Harms {
		f.add(other.Outages[0], harm)
	}
}

// listed returns the finding as one of the list that all commands share.
func (f *Finding) listed() finding.Finding {
	const most = 2
	var harms []string
	for _, h := range f.Harms {
		harms = append(harms, h.String())
	}
	listed := finding.Harm.At(f.Place, "When %s, %s.", f.Outages[0], message.List(harms, most)).OnceFor(f.Cause.Place().String())
	listed.XRs, listed.Details = f.XRs, []string{f.Cause.String(), "Remedy: " + f.Advice()}
	return listed
}
