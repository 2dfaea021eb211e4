package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

// A Change is one write to an XR, its claim, or something that it composed.
type Change struct {
	Type watch.EventType
	// Name is the composition resource name. It is empty for the XR and its claim.
	Name string
	// Revision orders the changes of all objects.
	Revision int64
	// Object is the state after the change, or the last state of a deleted object. Don't modify it.
	Object *kube.Object
}

// Added says whether the change created the object.
func Added(c Change) bool { return c.Type == watch.Added }

// Deleting says whether the object's deletion has begun.
func Deleting(c Change) bool { return Gone(c) || c.Object.GetDeletionTimestamp() != nil }

// Gone says whether the change removed the object.
func Gone(c Change) bool { return c.Type == watch.Deleted }

// Ready says whether the object has the condition by which its kind shows success.
func Ready(c Change) bool {
	return kube.Is(c.Object, "Ready") || kube.Is(c.Object, "Complete") || kube.Is(c.Object, "Available")
}

// A History is a list of changes, oldest first.
type History []Change

// Of returns the changes of one resource, or with "" those of the XR and its claim.
func (h History) Of(name string) History {
	return h.Where(func(c Change) bool { return c.Name == name })
}

// Where returns the changes that match.
func (h History) Where(match func(Change) bool) History {
	return slices.DeleteFunc(slices.Clone(h), func(c Change) bool { return !match(c) })
}

// After returns the changes that came after a revision.
func (h History) After(revision int64) History {
	return h.Where(func(c Change) bool { return c.Revision > revision })
}

// String gives one line for each change.
func (h History) String() string {
	var b strings.Builder
	for _, c := range h {
		fmt.Fprintf(&b, "%6d %-8s %s %s generation=%d ready=%t deleting=%t",
			c.Revision, c.Type, c.Object.GetKind(), cmp.Or(c.Name, c.Object.GetName()), c.Object.GetGeneration(), Ready(c), Deleting(c))
		for _, conditionType := range []string{"WavesReady", "ChangesApplied", "Synced"} {
			if condition := kube.ConditionOf(c.Object, conditionType); condition.Message != "" {
				fmt.Fprintf(&b, " %s: %s", condition.Reason, condition.Message)
			}
		}
		b.WriteByte('\n')
	}
	return b.String()
}

// A journal keeps every change to the watched kinds, by root XR.
type journal struct {
	mu      sync.Mutex
	changes map[string]History
	// roots remembers whose an object is, since Crossplane strips its labels before pruning it.
	roots map[types.UID]string
}

func (j *journal) record(event watch.EventType, o *kube.Object) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.changes == nil {
		j.changes, j.roots = map[string]History{}, map[types.UID]string{}
	}
	root := kube.Root(o)
	if known := j.roots[o.GetUID()]; known != "" && root == o.GetName() {
		root = known
	}
	j.roots[o.GetUID()] = root
	j.changes[root] = append(j.changes[root], Change{event, kube.ResourceName(o), kube.Revision(o), o})
}

// of may lag behind the API server, and by another amount for each kind.
func (j *journal) of(root string) History {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.SortedStableFunc(slices.Values(j.changes[root]), func(a, b Change) int { return cmp.Compare(a.Revision, b.Revision) })
}
