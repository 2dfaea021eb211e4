package compare

import (
	"path"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// renameWarnings pairs each deletion with the creation beside it that is most
// like it, if that has its kind and at least half of its values.
func renameWarnings(changes []story.Effect) (warnings []finding.Finding) {
	taken := map[string]bool{}
	for _, deleted := range changes {
		if deleted.Verb != story.Delete {
			continue
		}
		best, most := "", 0.0
		for _, created := range changes {
			isSibling := created.Resource != deleted.Resource && path.Dir(created.Resource) == path.Dir(deleted.Resource)
			if created.Verb != story.Create || created.Kind != deleted.Kind || !isSibling || taken[created.Resource] {
				continue
			}
			if share := likeness(deleted.Edits, created.Edits); share >= 0.5 && share > most {
				best, most = created.Resource, share
			}
		}
		if best != "" {
			taken[best] = true
			warnings = append(warnings, finding.LikelyRename.Says("%s is deleted, and %s is created much like it. If that is a rename, keep the object with renamed: {%q: %q} in the step's input.",
				deleted.Resource, best, path.Base(deleted.Resource), path.Base(best)))
		}
	}
	return warnings
}

// likeness is the share of values that two resources have in common. The same object name settles it.
func likeness(lost, gained []story.Edit) float64 {
	values := map[string]any{}
	for _, e := range lost {
		values[e.Path] = e.From
	}
	same := 0
	for _, e := range gained {
		if !kube.Equal(values[e.Path], e.To) {
			continue
		}
		if e.Path == "metadata.name" {
			return 1
		}
		same++
	}
	if len(lost)+len(gained) == 0 {
		return 1
	}
	return float64(same) / float64(max(len(lost), len(gained)))
}
