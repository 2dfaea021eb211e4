package simulate

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/advice"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// Findings returns what there is to say of all that has happened, apart from the Failure.
func (w *World) Findings() []finding.Finding {
	covered := w.coverage()
	return append(w.remarks(), covered.gaps()...)
}

// remarks are the Findings that no other XR can make void.
func (w *World) remarks() []finding.Finding {
	adviser := w.adviser.Fork()
	for c := range w.top.all() {
		w.advise(adviser, c)
	}
	w.noteUnchecked(adviser)
	var shown finding.List
	for _, f := range adviser.All() {
		if f.Rule == finding.StepWarning && strings.Contains(f.Message, message.NoValue) {
			for c := range w.top.all() {
				f = w.excused(c, c.documentAt(f.Place), f)
			}
		}
		shown.Add(w.show(f))
	}
	return shown.All()
}

// ForgetRemarks drops the findings that have come up so far.
func (w *World) ForgetRemarks() { w.adviser = advice.New() }

// advise judges an XR's last reconcile. Faults of earlier ones came from values that have arrived since.
func (w *World) advise(adviser *advice.Adviser, c *composite) {
	var resources []*provider.Controlled
	for _, r := range c.resources {
		resources = append(resources, r.Controlled)
		adviser.Add(r.faults...)
	}
	adviser.Add(w.checkStatus(c)...)
	adviser.Conclude(w.forAdviser(c), resources)
	if w.failure == nil {
		for _, hint := range advice.Hints(w.forAdviser(c)) {
			adviser.Add(finding.Assumed.Says("%s", hint))
		}
	}
}

// show masks a finding's secrets, and moves it from a place in a template to the file that holds that.
func (w *World) show(f finding.Finding) finding.Finding {
	f = w.Locate(f)
	f.Message = w.screen.Text(f.Message)
	return f
}

// Locate moves a finding from a place in a template to the file on this machine that holds it.
func (w *World) Locate(f finding.Finding) finding.Finding {
	for c := range w.top.all() {
		if inFile := w.inFile(c, f.Place); inFile.File != "" {
			return moved(f, inFile)
		}
	}
	return f
}

func moved(f finding.Finding, inFile message.Place) finding.Finding {
	if within, isQuoted := strings.CutPrefix(f.String(), inFile.String()+": "); isQuoted {
		// A quoted or folded template is one line of its file, so the message keeps the line within it.
		f.Message = within
	}
	f.Place = inFile
	return f
}
