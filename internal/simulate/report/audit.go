package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/audit"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// mostHarms is how many of a finding's are shown.
const mostHarms = 10

var harmSigns = map[audit.Kind]sign{
	audit.Deleted:   {"-", terminal.Red},
	audit.NeverBack: {"!", terminal.Red},
	audit.Changed:   {"~", terminal.Yellow},
	audit.Detail:    {"~", terminal.Yellow},
	audit.Created:   {"+", terminal.Yellow},
}

// Audit writes each XR's findings, and a count.
func Audit(w io.Writer, r *audit.Result, coloured bool) error {
	p := &page{coloured: coloured}
	for _, xr := range r.XRs {
		p.gap()
		p.audited(xr)
	}
	p.findings(finding.Folded(r.Remarks))
	outages, findings, failures := r.Count()
	text := fmt.Sprintf("%s, from %s of %s.", message.Count(findings, "finding"), message.Count(outages, "outage"), message.Count(len(r.XRs), "XR"))
	if failures > 0 {
		text += fmt.Sprintf(" %s didn't roll out.", message.Count(failures, "XR"))
	}
	c, text := withSkipped(verdictColours[finding.Judge(r.Findings())], text, r.Skipped)
	p.gap()
	p.line(c, "%s", text)
	return p.writeTo(w)
}

func (p *page) audited(xr *audit.XR) {
	p.line(terminal.Bold, "%s, composed by %s", xr.Name, xr.File)
	if xr.Failure != nil {
		p.line(terminal.Red, "  Its rollout doesn't end, so not all of it is audited.")
	}
	for _, f := range xr.Findings {
		p.gap()
		p.harm(f)
	}
	var above []string
	for _, f := range xr.Repeated {
		above = append(above, f.Cause.Place().String())
	}
	switch {
	case len(above) > 0:
		p.line(terminal.Plain, "  It shares these findings with another XR: %s.", story.List(above, mostHarms))
	case len(xr.Findings) > 0 || xr.Outages == 0:
	case xr.Partial || xr.Failure != nil:
		p.line(terminal.Cyan, "  Not all of it was seen. What was stays as it is in %s.", message.Count(xr.Outages, "outage"))
	default:
		p.line(terminal.Plain, "  No harm in %s.", message.Count(xr.Outages, "outage"))
	}
}

func (p *page) harm(f *audit.Finding) {
	p.source(terminal.Bold, "  ", f.Cause)
	p.line(terminal.Plain, "    When %s:", anyOf(f.Outages))
	for _, h := range f.Harms[:min(mostHarms, len(f.Harms))] {
		p.line(harmSigns[h.Kind].colour, "      %s %s", harmSigns[h.Kind].text, h)
		for _, e := range h.Edits[:min(mostFields, len(h.Edits))] {
			from, to := fromDifference(story.Value(e.From), story.Value(e.To))
			p.line(terminal.Plain, "          %s: %s -> %s", e.Path, story.Cut(from), story.Cut(to))
		}
		p.more("          ", len(h.Edits), mostFields)
		if h.Why != "" {
			p.paragraph(terminal.Plain, "          ", h.Why)
		}
	}
	p.more("      ", len(f.Harms), mostHarms)
	p.paragraph(terminal.Cyan, "    Remedy: ", f.Advice())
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

// A jsonHarm is one finding. XR is the first of XRs, and Outage of Outages.
type jsonHarm struct {
	XR                string   `json:"xr"`
	XRs               []string `json:"xrs"`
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
		jsonTexts: textsJSON(r.Remarks), jsonVerdict: verdictJSON(finding.Judge(all), all),
	}
	for _, xr := range r.XRs {
		out.Outages += xr.Outages
		if xr.Failure != nil {
			out.Failures = append(out.Failures, jsonFailure{xr.Name, xr.Failure.Cause})
		}
		for _, f := range xr.Findings {
			out.Harms = append(out.Harms, jsonHarm{
				XR: xr.Name, XRs: f.XRs, Outage: f.Outages[0], Outages: f.Outages, Place: f.Cause.Place().String(), Remedy: f.Remedy,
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
