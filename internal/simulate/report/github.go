package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/check"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// The runner decodes these, so that no text can end a command or start another.
var (
	githubMessage  = strings.NewReplacer("%", "%25", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

var githubLevels = map[finding.Severity]string{finding.Error: "error", finding.Warning: "warning", finding.Gap: "warning", finding.Note: "notice"}

// CheckGitHub writes each finding as an annotation of a GitHub workflow, and the rest as text for its log.
func CheckGitHub(w io.Writer, r *check.Result) error {
	if r.Edit != nil {
		if err := Diff(w, r.Edit, false); err != nil {
			return err
		}
	}
	p := &page{}
	for _, f := range forPeople(r.Findings) {
		var properties []string
		if f.Place.File != "" {
			properties = append(properties, "file="+githubProperty.Replace(terminal.Visible(repositoryPath(f.Place.File))), "line="+strconv.Itoa(max(1, f.Place.Line)))
		}
		properties = append(properties, "title="+f.Rule.ID)
		fmt.Fprintf(p, "::%s %s::%s\n", githubLevels[f.Severity], strings.Join(properties, ","), githubMessage.Replace(withDetails(f)))
	}
	p.checkSummary(r)
	p.line(terminal.Plain, "%s", verdictLine(r))
	return p.writeTo(w)
}

// withDetails returns a finding's message and details, with no control but line breaks.
func withDetails(f finding.Finding) string {
	p := &page{}
	for _, text := range append([]string{f.Message}, f.Details...) {
		p.paragraph(terminal.Plain, "", text)
	}
	return strings.TrimSuffix(p.String(), "\n")
}

// repositoryPath returns a file's path from the root of its repository, which is how GitHub knows it.
func repositoryPath(file string) string {
	absolute, _ := filepath.Abs(file) // Without a working directory nothing could have been read.
	for folder := range project.FoldersAbove(absolute) {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			file, _ = filepath.Rel(folder, absolute) // Both are absolute.
		}
	}
	return filepath.ToSlash(filepath.Clean(file))
}
