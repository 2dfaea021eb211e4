package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/audit"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// mostHarms is how many of a finding's are shown.
const mostHarms = 10

var harms = map[audit.Kind]struct {
	format string
	colour colour
}{
	audit.Deleted:   {"- %s is deleted", red},
	audit.NeverBack: {"! %s doesn't come back", red},
	audit.Changed:   {"~ %s is overwritten", yellow},
	audit.Detail:    {"~ the XR's connection detail %s is overwritten", yellow},
	audit.Created:   {"+ %s is created", yellow},
}

// Audit writes each XR's findings, and a count.
func Audit(w io.Writer, r *audit.Result, coloured bool) error {
	p := &page{coloured: coloured}
	for _, xr := range r.XRs {
		p.gap()
		p.line(bold, "%s, composed by %s", xr.Name, xr.File)
		if xr.Failure != nil {
			p.failure("  ", xr.Failure)
		}
		for _, f := range xr.Findings {
			p.gap()
			p.finding(f)
		}
		if len(xr.Findings) == 0 && xr.Outages > 0 {
			p.line(plain, "  No harm in %s.", count(xr.Outages, "outage"))
		}
	}
	p.findings(r.Remarks.All())
	outages, findings, failures := r.Count()
	c, text := green, fmt.Sprintf("%s, from %s of %s.", count(findings, "finding"), count(outages, "outage"), count(len(r.XRs), "XR"))
	if failures > 0 {
		text += fmt.Sprintf(" %s didn't roll out.", count(failures, "XR"))
	}
	if findings+failures > 0 {
		c = red
	}
	c, text = withSkipped(c, text, r.Skipped)
	p.gap()
	p.line(c, "%s", text)
	return p.writeTo(w)
}

func (p *page) finding(f *audit.Finding) {
	p.source(bold, "  ", f.Cause)
	p.line(plain, "    When %s:", anyOf(f.Outages))
	for _, h := range f.Harms[:min(mostHarms, len(f.Harms))] {
		p.line(harms[h.Kind].colour, "      "+harms[h.Kind].format, h.Subject)
		for _, e := range h.Edits[:min(mostFields, len(h.Edits))] {
			from, to := fromDifference(story.Value(e.From), story.Value(e.To))
			p.line(plain, "          %s: %s -> %s", e.Path, story.Cut(from), story.Cut(to))
		}
		if more := len(h.Edits) - mostFields; more > 0 {
			p.line(plain, "          %s", message.More(more))
		}
		if h.Why != "" {
			p.paragraph(plain, "          ", h.Why)
		}
	}
	if more := len(f.Harms) - mostHarms; more > 0 {
		p.line(plain, "      %s", message.More(more))
	}
	p.paragraph(cyan, "    Remedy: ", cmp.Or(f.Remedy, "Neither waves: {} nor a depends-on removes this. Rewrite the line so that it gives the same result during the outage."))
}

// fromDifference drops a long start that two texts share, so that a cut leaves where they differ.
func fromDifference(a, b string) (string, string) {
	const context = 30
	runesA, runesB, shared := []rune(a), []rune(b), 0
	for shared < min(len(runesA), len(runesB)) && runesA[shared] == runesB[shared] {
		shared++
	}
	if shared <= 2*context {
		return a, b
	}
	return "..." + string(runesA[shared-context:]), "..." + string(runesB[shared-context:])
}

type jsonAudit struct {
	Outages  int           `json:"outages"`
	Harms    []jsonHarm    `json:"harms"`
	Failures []jsonFailure `json:"failures"`
	Skipped  []string      `json:"skipped"`
	jsonTexts
	jsonVerdict
}

// A jsonHarm is one finding. Outage is the first of Outages.
type jsonHarm struct {
	XR                string   `json:"xr"`
	Outage            string   `json:"outage"`
	Outages           []string `json:"outages"`
	Deleted           []string `json:"deleted"`
	Changed           []string `json:"changed"`
	Created           []string `json:"created"`
	NeverBack         []string `json:"neverBack"`
	ConnectionDetails []string `json:"connectionDetails"`
	Place             string   `json:"place"`
	Remedy            string   `json:"remedy"`
}

// AuditJSON writes the findings as one object.
func AuditJSON(w io.Writer, r *audit.Result) error {
	all := r.Findings()
	out := jsonAudit{
		Harms: []jsonHarm{}, Failures: []jsonFailure{}, Skipped: append([]string{}, r.Skipped...),
		jsonTexts: textsJSON(r.Remarks.All()), jsonVerdict: verdictJSON(finding.Judge(all), all),
	}
	for _, xr := range r.XRs {
		out.Outages += xr.Outages
		if xr.Failure != nil {
			out.Failures = append(out.Failures, jsonFailure{xr.Name, xr.Failure.Cause})
		}
		for _, f := range xr.Findings {
			out.Harms = append(out.Harms, jsonHarm{
				XR: xr.Name, Outage: f.Outages[0], Outages: f.Outages, Place: f.Cause.Place().String(), Remedy: f.Remedy,
				Deleted: f.Subjects(audit.Deleted), Changed: f.Subjects(audit.Changed), Created: f.Subjects(audit.Created),
				NeverBack: f.Subjects(audit.NeverBack), ConnectionDetails: f.Subjects(audit.Detail),
			})
		}
	}
	return writeJSON(w, out)
}

// anyOf lists outages so that they don't read as one sequence of events.
func anyOf(outages []string) string {
	const most = 4
	var shown []string
	for _, outage := range outages[:min(len(outages), most)] {
		shown = append(shown, story.Cut(outage))
	}
	if more := len(outages) - most; more > 0 {
		shown = append(shown, fmt.Sprintf("in %d more of the outages", more))
	}
	return strings.Join(shown, ", or ")
}
