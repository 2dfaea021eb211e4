package rollouttest

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// checkSteps refuses what has the right shape but makes no sense.
func (t *Test) checkSteps() error {
	if len(t.Spec.Steps) == 0 {
		return t.fault([]string{"spec", "steps"}, "is empty")
	}
	for i, step := range t.Spec.Steps {
		expects := step.Expect != nil && !reflect.ValueOf(*step.Expect).IsZero()
		if step.Wait != "" {
			if d, err := time.ParseDuration(step.Wait); err != nil || d <= 0 {
				return t.fault(stepPath(i, "wait"), "must be a time such as 90s, 30m or 24h")
			}
		}
		if err := cmp.Or(t.checkPatch(i, step.Patch), t.checkFilled(i, step)); err != nil {
			return err
		}
		others := step
		others.Delete = false
		switch {
		case step.Expect != nil && !expects:
			return t.fault(stepPath(i, "expect"), "is empty")
		case !step.acts() && !expects:
			return t.fault(stepPath(i), "does nothing and expects nothing")
		case step.Delete && (others.acts() || i < len(t.Spec.Steps)-1):
			return t.fault(stepPath(i, "delete"), "must be the only action of the last step")
		case step.Delete && expects && !reflect.DeepEqual(*step.Expect, Expect{Order: step.Expect.Order, Deleted: step.Expect.Deleted}):
			return t.fault(stepPath(i, "expect"), "can have only order and deleted, as the XR is gone")
		}
	}
	return nil
}

// checkPatch refuses what the API server would refuse, or drop, whatever the XRD.
func (t *Test) checkPatch(i int, patch kube.Object) error {
	for _, key := range slices.Sorted(maps.Keys(patch)) {
		isMetadata := key == "metadata" && patch.Map(key) != nil
		switch {
		case key != "spec" && key != "status" && !isMetadata:
			return t.fault(stepPath(i, "patch", key), "can't be patched: a patch has spec, status, or a map of metadata")
		case patch[key] != nil && patch.Map(key) == nil:
			return t.fault(stepPath(i, "patch", key), "must be a map")
		}
	}
	metadata := patch.Map("metadata")
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		switch {
		case key != "labels" && key != "annotations":
			return t.fault(stepPath(i, "patch", "metadata", key), "can't be patched: of metadata, only labels and annotations can")
		case metadata[key] != nil && metadata.Map(key) == nil:
			return t.fault(stepPath(i, "patch", "metadata", key), "must be a map")
		}
		for _, name := range slices.Sorted(maps.Keys(metadata.Map(key))) {
			v := metadata.Get(key, name)
			if _, isText := v.(string); !isText && v != nil {
				return t.fault(stepPath(i, "patch", "metadata", key, name), "must be a string, so put it in quotes")
			}
		}
	}
	return nil
}

// checkFilled refuses an action that can't do anything, and an expectation that can't fail.
func (t *Test) checkFilled(i int, step Step) error {
	var paths [][]string
	for _, action := range []string{"composition", "patch", "statuses", "lose", "fail", "unready", "recover", "approve", "open", "thaw"} {
		paths = append(paths, stepPath(i, action))
	}
	for _, key := range []string{"order", "unchanged", "resources", "status", "connectionDetails", "conditions"} {
		paths = append(paths, stepPath(i, "expect", key))
	}
	for group := range cmp.Or(step.Expect, &Expect{}).Order {
		paths = append(paths, stepPath(i, "expect", "order", kube.Index(group)))
	}
	for _, path := range paths {
		if v := t.document.Get(path...); v != nil && reflect.ValueOf(v).Len() == 0 {
			return t.fault(path, "is empty")
		}
	}
	return nil
}

func (s Step) acts() bool {
	s.Name, s.Expect = "", nil
	return !reflect.ValueOf(s).IsZero()
}

func stepPath(i int, rest ...string) []string {
	return append([]string{"spec", "steps", kube.Index(i)}, rest...)
}
