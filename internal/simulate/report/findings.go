package report

import (
	"cmp"
	"path/filepath"

	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// severities are in the order in which they are shown, so that the gravest is nearest to the prompt.
var severities = []struct {
	finding.Severity
	label  string
	colour terminal.Colour
}{
	{finding.Note, "Note", terminal.Faint},
	{finding.Gap, "Unjudged", terminal.Cyan},
	{finding.Warning, "Warning", terminal.Yellow},
	{finding.Error, "Error", terminal.Red},
}

var errorLabels = map[finding.Rule]string{finding.Fatal: "Fatal", finding.Stuck: "Stuck"}

var verdictColours = map[finding.Verdict]terminal.Colour{finding.Passed: terminal.Green, finding.Failed: terminal.Red, finding.Unjudged: terminal.Yellow}

// findings writes each with its details, after a gap.
func (p *page) findings(all []finding.Finding) {
	if len(all) > 0 {
		p.gap()
	}
	for _, severity := range severities {
		for _, f := range finding.Of(all, severity.Severity) {
			label := severity.label
			if f.Severity == finding.Error {
				label = cmp.Or(errorLabels[f.Rule], label)
			}
			p.paragraph(severity.colour, label+": ", f.String())
			for _, detail := range f.Details {
				p.paragraph(terminal.Plain, "  ", detail)
			}
		}
	}
}

// A jsonVerdict is a part of each command's JSON.
type jsonVerdict struct {
	Verdict  finding.Verdict `json:"verdict"`
	Findings []jsonFinding   `json:"findings"`
}

type jsonFinding struct {
	Rule     string           `json:"rule"`
	Severity finding.Severity `json:"severity"`
	File     string           `json:"file"`
	Line     int              `json:"line"`
	Message  string           `json:"message"`
	Details  []string         `json:"details"`
	XRs      []string         `json:"xrs"`
	InBase   bool             `json:"inBase,omitempty"`
}

func verdictJSON(verdict finding.Verdict, all []finding.Finding) jsonVerdict {
	out := jsonVerdict{Verdict: verdict, Findings: []jsonFinding{}}
	for _, f := range all {
		out.Findings = append(out.Findings, jsonFinding{
			Rule: f.Rule.ID, Severity: f.Severity, File: filepath.ToSlash(f.Place.File), Line: f.Place.Line, Message: f.Message,
			Details: append([]string{}, f.Details...), XRs: append([]string{}, f.XRs...), InBase: f.InBase,
		})
	}
	return out
}

// jsonTexts are the findings as plain texts.
type jsonTexts struct {
	Notes    []string `json:"notes"`
	Warnings []string `json:"warnings"`
}

func textsJSON(all []finding.Finding) jsonTexts {
	return jsonTexts{
		Notes:    finding.Texts(finding.Of(all, finding.Note, finding.Gap)),
		Warnings: finding.Texts(finding.Of(all, finding.Warning, finding.Error)),
	}
}
