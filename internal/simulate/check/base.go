package check

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate/compare"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// Excuse lets the findings pass that the base has too, wherever their lines have
// moved. Original gives the path in the user's files for one in the base's copy.
func (r *Result) Excuse(base *Result, original func(path string) string) {
	old := map[fingerprint]int{}
	for _, f := range base.Findings {
		file := original(f.Place.File)
		if _, err := os.Stat(file); err != nil {
			// The file may have been renamed.
			file = anyFile
		}
		old[fingerprintOf(f, file)]++
	}
	for i, f := range r.Findings {
		for _, same := range []fingerprint{fingerprintOf(f, f.Place.File), fingerprintOf(f, anyFile)} {
			if f.Severity != finding.Note && old[same] > 0 {
				old[same]--
				r.Findings[i].Severity, r.Findings[i].InBase = finding.Note, true
				break
			}
		}
	}
}

// AddEdit adds what the edit since the base does. Only a deletion, an immutable field, a
// failure and what keeps those from being ruled out count for the verdict.
func (r *Result) AddEdit(edit *compare.Result) {
	r.Edit = &compare.Result{XRs: edit.XRs}
	for _, f := range edit.Findings(story.Delete, story.Immutable) {
		switch {
		case f.Severity == finding.Note:
			continue
		case f.Rule == finding.Fatal || f.Rule == finding.Stuck:
			f = f.OnceForLine("")
		case f.Severity == finding.Warning:
			f.Severity = finding.Note
		case f.Severity == finding.Gap:
			// The edit touches what wasn't seen, so it is no excuse that the base has the gap too.
			r.Findings = slices.DeleteFunc(r.Findings, func(old finding.Finding) bool { return old.InBase && old.Rule == f.Rule && old.Place == f.Place })
		}
		r.Add(f)
	}
}

const anyFile = ""

// A fingerprint is what stays of a finding when its line moves.
type fingerprint struct{ rule, file, message string }

// placeInText matches a file's path, a line's number, or both.
var placeInText = regexp.MustCompile(`[^\s(]*\.(?:ya?ml|json|(?:go)?tmpl|tpl)\b(?::\d+)*|:\d+(?::\d+)?\b`)

func fingerprintOf(f finding.Finding, file string) fingerprint {
	if resolved, err := filepath.EvalSymlinks(file); err == nil && file != anyFile {
		file, _ = filepath.Abs(resolved) // Without a working directory nothing could have been read.
	}
	// Which of the expected and the actual values differ tells one failure of a test from another.
	text := f.Message
	if f.Rule == finding.FailedTest {
		text += strings.Join(f.Details, "\n")
	}
	return fingerprint{f.Rule.ID, file, placeInText.ReplaceAllString(text, "")}
}
