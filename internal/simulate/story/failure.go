package story

import (
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// A Failure says why a rollout didn't converge.
type Failure struct {
	Fatal bool
	// WantsValue says that the cause may be something that the simulation lacks, and a cluster has.
	WantsValue bool
	Cause      string
	// Place is where in the user's files the cause is.
	Place message.Place
	// Lines are the source lines that the cause names.
	Lines []Line
	// Hints say what might get it further.
	Hints []string
}

// Finding returns the failure as one of a list.
func (f *Failure) Finding() finding.Finding {
	rule := finding.Stuck
	switch {
	case f.WantsValue:
		rule = finding.WantsValue
	case f.Fatal:
		rule = finding.Fatal
	}
	found := rule.Quotes(f.Cause, f.Place)
	for _, l := range f.Lines {
		found.Details = append(found.Details, l.String())
	}
	found.Details = append(found.Details, f.Hints...)
	return found
}

// A Line is one line of a user's file.
type Line struct {
	File   string
	Number int
	Text   string
}

// Place returns where the line is.
func (l Line) Place() message.Place { return message.Place{File: l.File, Line: l.Number} }

// String gives PLACE | TEXT, or only the place if the text isn't known.
func (l Line) String() string {
	if l.Text == "" {
		return l.Place().String()
	}
	return l.Place().String() + " | " + l.Text
}
