package rollouttest

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.yaml.in/yaml/v2"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// takeSnapshot leaves out the function's own records and messages, which any release may
// change. A snapshot has no kind, so no command takes it for an XR or for live state.
func (c *check) takeSnapshot() (string, error) {
	rollout := c.world.Story()
	s := kube.Object{"resources": map[string]any{}}
	status := rollout.Composite.Map("status")
	delete(status, "conditions")
	if len(status) > 0 {
		s["status"] = map[string]any(status)
	}
	for key, v := range rollout.ConnectionDetails {
		s.Set(v, "connectionDetails", key)
	}
	for _, r := range rollout.Resources {
		if r.Protection {
			continue
		}
		maps.DeleteFunc(r.Object.Map("metadata", "annotations"), func(key string, _ any) bool { return strings.HasPrefix(key, keys.Prefix) })
		r.Object.Remove("status", "conditions")
		r.Object.Remove("spec", "resourceRefs")
		r.Object.Remove("spec", "crossplane", "resourceRefs")
		s.Set(map[string]any(r.Object), "resources", r.Name)
	}
	text, err := yaml.Marshal(s)
	return string(text), err
}

func (c *check) snapshot(file string) error {
	if file == "" {
		return nil
	}
	got, err := c.takeSnapshot()
	if err != nil {
		return err
	}
	file = c.resolve(file)
	c.writing.Lock()
	defer c.writing.Unlock()
	if earlier, taken := c.snapshots[file]; taken && earlier != got && c.Update {
		return c.fault(stepPath(c.step, "expect", "snapshot"), "names %s, which another step needs for another state", file)
	}
	c.snapshots[file] = got
	text, err := project.ReadText(file)
	switch want, missing := normalised(file, text), errors.Is(err, fs.ErrNotExist); {
	case err != nil && !missing:
		return fmt.Errorf("%s: %w", c.document.PlaceOf(stepPath(c.step, "expect", "snapshot")...), err)
	case want == got || text == got:
	case !missing && !isSnapshot(want):
		return c.fault(stepPath(c.step, "expect", "snapshot"), "names %s, which holds something else", file)
	case c.Update:
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(got), 0o644)); err != nil {
			return fmt.Errorf("cannot write the snapshot: %w", err)
		}
		c.result.Written = append(c.result.Written, file)
	case missing:
		c.mismatch([]string{"snapshot"}, "the snapshot", file, "no such file. --update writes it.")
	default:
		c.mismatch([]string{"snapshot"}, "the snapshot, which --update rewrites", "", "").Diff = udiff.Unified(file, "actual", want, got)
	}
	return nil
}

// normalised returns a snapshot as it would be written, so that a formatter or a comment
// makes no difference. Text that isn't one object, as after a merge conflict, stays as it is.
func normalised(file, text string) string {
	if documents, _ := project.ReadFile(file); len(documents) == 1 {
		if written, err := yaml.Marshal(documents[0].Object); err == nil {
			return string(written)
		}
	}
	return text
}

// isSnapshot keeps --update from overwriting a manifest whose name was given by mistake.
func isSnapshot(text string) bool {
	hasKey := func(key string) bool { return strings.Contains("\n"+text, "\n"+key+":") }
	if strings.TrimSpace(text) == "" {
		return true
	}
	return hasKey("resources") && !hasKey("kind")
}
