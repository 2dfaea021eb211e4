package report

import (
	"cmp"
	"io"
	"net/url"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/syncwaves/function-sync-waves/internal/simulate/check"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

var sarifLevels = map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Gap: "warning", finding.Note: "note"}

// CheckSARIF writes the findings as SARIF 2.1.0, for code scanning. That refuses a result
// with no location, so a finding about the whole run is put at the path that was checked.
func CheckSARIF(w io.Writer, r *check.Result) error {
	run := sarif.NewRun().WithTool(sarif.NewTool().WithDriver(sarif.NewToolComponent().WithName("function-sync-waves")))
	for _, f := range forPeople(r.Findings) {
		run.AddRule(f.Rule.ID).WithDescription(f.Rule.Summary)
		uri := (&url.URL{Path: repositoryPath(cmp.Or(f.Place.File, r.Path))}).String()
		line := max(1, f.Place.Line)
		place := sarif.NewPhysicalLocation().WithArtifactLocation(sarif.NewSimpleArtifactLocation(uri)).WithRegion(sarif.NewSimpleRegion(line, line))
		run.CreateResultForRule(f.Rule.ID).WithLevel(sarifLevels[f.Severity]).WithMessage(sarif.NewTextMessage(sarifText.Replace(withDetails(f)))).
			AddLocation(sarif.NewLocationWithPhysicalLocation(place))
	}
	log := sarif.NewReport()
	log.AddRun(run)
	return writeJSON(w, log)
}

// sarifText keeps the user's brackets from becoming a link.
var sarifText = strings.NewReplacer(`](`, `\](`)
