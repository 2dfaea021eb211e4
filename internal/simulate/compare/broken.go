package compare

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// checkBroken looks for a manifest that only one side can read. To pass it over
// would show all that it holds as deleted, or as new.
func (c *comparison) checkBroken() (warnings []finding.Finding, err error) {
	if c.Before == nil {
		return nil, nil
	}
	before, after := c.Before.Project(), c.After.Project()
	if broken := brokenOnlyIn(after, before); len(broken) > 0 {
		return nil, broken[0].Err
	}
	for _, file := range brokenOnlyIn(before, after) {
		warnings = append(warnings, finding.UnusedInput.Says("An old file is passed over, so what it holds counts as new: %v", file.Err))
	}
	return warnings, nil
}

// findingsOfFiles returns what there is to say of the new files. One that can't be read is no gap if the edit leaves it as it was.
func (c *comparison) findingsOfFiles() []finding.Finding {
	after := c.After.Project()
	all := after.Findings.All()
	for i, f := range all {
		relative, err := filepath.Rel(after.Root, f.Place.File)
		if f.Severity != finding.Gap || c.Before == nil || err != nil {
			continue
		}
		was, errWas := os.ReadFile(filepath.Join(c.Before.Project().Root, relative))
		if now, _ := os.ReadFile(f.Place.File); errWas == nil && bytes.Equal(was, now) {
			all[i] = asNote(f)
		}
	}
	return all
}

func brokenOnlyIn(side, other *project.Project) (files []project.BrokenFile) {
	for _, file := range side.Broken {
		relative, err := filepath.Rel(side.Root, file.Path)
		if err != nil || !filepath.IsLocal(relative) {
			continue
		}
		twin := filepath.Join(other.Root, relative)
		if _, err := os.Stat(twin); err == nil && !slices.ContainsFunc(other.Broken, func(f project.BrokenFile) bool { return f.Path == twin }) {
			files = append(files, file)
		}
	}
	return files
}
