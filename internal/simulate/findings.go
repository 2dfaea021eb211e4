package simulate

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate/advice"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// Findings returns what there is to say of all that has happened, apart from the Failure.
func (w *World) Findings() []finding.Finding {
	adviser := w.adviser.Fork()
	for c := range w.top.all() {
		w.advise(adviser, c)
	}
	var shown finding.List
	for _, f := range adviser.All() {
		f = w.locate(f)
		f.Message = w.screen.Text(f.Message)
		shown.Add(f)
	}
	return shown.All()
}

// Remarks returns the findings as texts.
func (w *World) Remarks() (notes, warnings []string) {
	all := w.Findings()
	return finding.Texts(finding.Of(all, finding.Note)), finding.Texts(finding.Of(all, finding.Warning, finding.Gap, finding.Error))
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
	adviser.Add(c.faults...)
	adviser.Conclude(w.scene(c), resources)
	if w.failure == nil {
		for _, hint := range advice.Hints(w.scene(c)) {
			adviser.Add(finding.Assumed.Says("%s", hint))
		}
	}
}

// locate moves a finding from a place in a template to the file on this machine that holds it.
func (w *World) locate(f finding.Finding) finding.Finding {
	for c := range w.top.all() {
		inFile := w.inFile(c, f.Place)
		if inFile.File == "" {
			continue
		}
		if within, isQuoted := strings.CutPrefix(f.String(), inFile.String()+": "); isQuoted {
			// A quoted or folded template is one line of its file, so the message keeps the line within it.
			f.Message = within
		}
		f.Place = inFile
		break
	}
	return f
}
