package report

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/check"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// Check writes what an edit does, the findings, the blocks that ran, and the verdict.
func Check(w io.Writer, r *check.Result, coloured bool) error {
	if r.Edit != nil {
		if err := Diff(w, r.Edit, coloured); err != nil {
			return err
		}
		fmt.Fprintln(w)
	}
	p := &page{coloured: coloured}
	p.findings(forPeople(r.Findings))
	p.gap()
	p.checkSummary(r)
	p.line(verdictColours[r.Verdict()], "%s", verdictLine(r))
	return p.writeTo(w)
}

// forPeople leaves out what the simulation assumed and what the base has too, and says which XRs meet the rest.
func forPeople(all []finding.Finding) (shown []finding.Finding) {
	const mostXRs = 3
	all = slices.DeleteFunc(slices.Clone(all), func(f finding.Finding) bool { return f.Rule == finding.Assumed || f.InBase })
	for _, f := range finding.Folded(all) {
		if len(f.XRs) > 0 && f.Cause == "" {
			f.Details = append(slices.Clip(f.Details), "Met by "+strings.Join(message.Cut(f.XRs, mostXRs), "; "))
		}
		shown = append(shown, f)
	}
	return shown
}

func (p *page) checkSummary(r *check.Result) {
	xrs := message.Count(r.XRs, "XR")
	if r.MadeUp > 0 {
		xrs += fmt.Sprintf(" (%d made up)", r.MadeUp)
	}
	p.line(terminal.Plain, "Checked %s, with %s, %s and %s.", message.Count(r.Compositions, "Composition"), xrs, message.Count(r.Outages, "outage"), message.Count(r.Tests, "test"))
	text := fmt.Sprintf("%d of %s of documents ran.", r.Blocks.Ran, message.Count(r.Blocks.Ran+len(r.Blocks.NotRun), "block"))
	if len(r.Blocks.NotRun) > 0 {
		text += " These didn't:"
	}
	p.line(terminal.Plain, "%s", text)
	for rest := r.Blocks.NotRun; len(rest) > 0; {
		file := rest[0].File
		var lines []string
		for ; len(rest) > 0 && rest[0].File == file; rest = rest[1:] {
			lines = append(lines, strconv.Itoa(rest[0].Line))
		}
		p.line(terminal.Faint, "  %s:%s", file, strings.Join(slices.Compact(lines), ", "))
	}
}

// verdictLine has none of the user's text.
func verdictLine(r *check.Result) string {
	var parts []string
	shown := forPeople(r.Findings)
	if n := len(finding.Of(shown, finding.Error)); n > 0 {
		parts = append(parts, message.Count(n, "error"))
	}
	if n := len(finding.Of(shown, finding.Warning)); n > 0 {
		parts = append(parts, message.Count(n, "warning"))
	}
	if n := len(finding.Of(shown, finding.Gap)); n > 0 {
		parts = append(parts, message.Count(n, "thing")+" not seen")
	}
	text := map[finding.Verdict]string{finding.Passed: "Passed", finding.Failed: "Failed", finding.Unjudged: "Unjudged"}[r.Verdict()]
	if len(parts) > 0 {
		text += ": " + strings.Join(parts, ", ")
	}
	text += "."
	if old := len(slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return !f.InBase })); old > 0 {
		text += fmt.Sprintf(" The base has %s that this lets pass.", message.Count(old, "finding"))
	}
	return text
}

// CheckMarkdown writes the same for a pull request. All of the user's text is inside code.
func CheckMarkdown(w io.Writer, r *check.Result) error {
	var out strings.Builder
	out.WriteString("## " + verdictLine(r) + "\n\n")
	findings, summary := &page{}, &page{}
	findings.findings(forPeople(r.Findings))
	if findings.Len() > 0 {
		out.WriteString(codeBlock("text", findings.String()) + "\n")
	}
	if r.Edit != nil {
		if err := DiffMarkdown(&out, r.Edit); err != nil {
			return err
		}
		out.WriteString("\n")
	}
	summary.checkSummary(r)
	_, err := io.WriteString(w, out.String()+codeBlock("text", summary.String()))
	return err
}

type jsonCheck struct {
	jsonVerdict
	Compositions int        `json:"compositions"`
	XRs          int        `json:"xrs"`
	Outages      int        `json:"outages"`
	Tests        int        `json:"tests"`
	Blocks       jsonBlocks `json:"blocks"`
	// Changes are what the edit does. There are none without a base.
	Changes []jsonChange `json:"changes"`
}

type jsonBlocks struct {
	Ran    int         `json:"ran"`
	NotRun []jsonPlace `json:"notRun"`
}

type jsonPlace struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// CheckJSON writes the result as one object.
func CheckJSON(w io.Writer, r *check.Result) error {
	out := jsonCheck{
		jsonVerdict: verdictJSON(r.Verdict(), r.Findings), Compositions: r.Compositions, XRs: r.XRs, Outages: r.Outages, Tests: r.Tests,
		Blocks: jsonBlocks{Ran: r.Blocks.Ran, NotRun: []jsonPlace{}}, Changes: []jsonChange{},
	}
	for _, place := range r.Blocks.NotRun {
		out.Blocks.NotRun = append(out.Blocks.NotRun, jsonPlace{filepath.ToSlash(place.File), place.Line})
	}
	if r.Edit != nil {
		out.Changes = changesJSON(r.Edit)
	}
	return writeJSON(w, out)
}
