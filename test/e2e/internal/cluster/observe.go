package cluster

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

// latest returns the journal's last state of a resource, or with "" of the XR. It is nil if there is none now.
func (x *XR) latest(name string) *kube.Object {
	for _, c := range slices.Backward(x.cluster.journal.of(x.Name)) {
		switch {
		case c.Name != name, name == "" && c.Object.GroupVersionKind() != x.composite:
		case Gone(c):
			return nil
		default:
			return c.Object
		}
	}
	return nil
}

// WaitUntil waits until the named resource, or with "" the XR, exists and is as described. It returns that state.
func (x *XR) WaitUntil(name, description string, holds func(*kube.Object) bool) *kube.Object {
	x.tb.Helper()
	var o *kube.Object
	Eventually(x.tb, func() error {
		o = x.latest(name)
		return Expect(o != nil && holds(o), "resource %q of %s is not %s", name, x.Name, description)
	})
	return o
}

// WaitFor waits until the named resource exists, and returns it.
func (x *XR) WaitFor(name string) *kube.Object {
	x.tb.Helper()
	return x.WaitUntil(name, "created", func(*kube.Object) bool { return true })
}

// WaitForField waits until a resource has the string at a dotted path.
func (x *XR) WaitForField(name, path, want string) *kube.Object {
	x.tb.Helper()
	return x.WaitUntil(name, fmt.Sprintf("at %s=%q", path, want), func(o *kube.Object) bool { return kube.Text(o, path) == want })
}

// WaitGone waits until the named resources, which must have existed, no longer do.
func (x *XR) WaitGone(names ...string) {
	x.tb.Helper()
	for _, name := range names {
		Eventually(x.tb, func() error {
			existed := len(x.cluster.journal.of(x.Name).Of(name)) > 0
			return Expect(existed && x.latest(name) == nil, "resource %q of %s is not gone", name, x.Name)
		})
	}
}

// WaitReady waits until the XR is Ready.
func (x *XR) WaitReady() {
	x.tb.Helper()
	x.WaitForReady("")
}

// WaitForReady waits until the named resource is Ready, and returns it.
func (x *XR) WaitForReady(name string) *kube.Object {
	x.tb.Helper()
	return x.WaitUntil(name, "Ready", func(o *kube.Object) bool { return kube.Is(o, "Ready") })
}

// WaitForWaves waits until WavesReady has the reason, and a message with all the given words.
func (x *XR) WaitForWaves(reason string, words ...string) {
	x.tb.Helper()
	x.WaitForCondition("WavesReady", reason, words...)
}

// SettleAtWaves is WaitForWaves for a test that goes on to read the condition again. Each reconcile
// first applies the conditions in Crossplane's cache, so one that has just changed can flick back.
func (x *XR) SettleAtWaves(reason string, words ...string) {
	x.tb.Helper()
	// Reconcile won't do here, since its pause can flick back too.
	const quiet = 3 * time.Second
	var revision int64
	var since time.Time
	Eventually(x.tb, func() error {
		x.WaitForWaves(reason, words...)
		if now := kube.Revision(x.Object()); now != revision {
			revision, since = now, time.Now()
		}
		return Expect(time.Since(since) >= quiet, "%s is still being written", x.Name)
	})
}

// WaitForCondition waits until a condition of the XR has the reason, and a message with all the given words. It returns that message.
func (x *XR) WaitForCondition(conditionType, reason string, words ...string) string {
	x.tb.Helper()
	o := x.WaitUntil("", fmt.Sprintf("at %s=%s with %q", conditionType, reason, words), func(o *kube.Object) bool {
		c := kube.ConditionOf(o, conditionType)
		return c.Reason == reason && containsAll(c.Message, words)
	})
	return kube.ConditionOf(o, conditionType).Message
}

// WaitForWarning waits until the XR has a Warning event with all the given words.
func (x *XR) WaitForWarning(words ...string) {
	x.tb.Helper()
	Eventually(x.tb, func() error {
		found := slices.ContainsFunc(x.Events(), func(e string) bool { return strings.HasPrefix(e, "Warning") && containsAll(e, words) })
		return Expect(found, "%s has no Warning with %q", x.Name, words)
	})
}

func containsAll(text string, words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// list asks the API server, not the journal, for the XR, its claim and all that it composed.
func (x *XR) list() []*kube.Object {
	x.tb.Helper()
	var objects []*kube.Object
	// A claim has no label, and an XR gets its own only when it is first reconciled.
	if root, err := x.cluster.Client.Get(x.tb.Context(), x.manifest); !errors.IsNotFound(err) {
		Must(x.tb, err)
		objects = append(objects, root)
	}
	label := kube.CompositeLabel
	if x.claimed() {
		label = kube.ClaimLabel
	}
	for _, kind := range x.cluster.watchedKinds() {
		labelled, err := x.cluster.Client.List(x.tb.Context(), kind, metav1.ListOptions{LabelSelector: label + "=" + x.Name})
		Must(x.tb, err)
		objects = append(objects, labelled...)
	}
	return objects
}

// Snapshot returns the composed resources that exist now, by name. Those of nested XRs are among them.
func (x *XR) Snapshot() map[string]*kube.Object {
	x.tb.Helper()
	resources := map[string]*kube.Object{}
	for _, o := range x.list() {
		if name := kube.ResourceName(o); name != "" {
			resources[name] = o
		}
	}
	return resources
}

// History returns every change so far. It waits for the watches to catch up, so
// a change that it lacks had not happened when it was called.
func (x *XR) History() History {
	x.tb.Helper()
	var history History
	// What the journal knows before the listing, and the listing lacks, has been deleted.
	before := lastChanges(x.cluster.journal.of(x.Name))
	listed := x.list()
	for _, o := range listed {
		delete(before, o.GetUID())
	}
	Eventually(x.tb, func() error {
		history = x.cluster.journal.of(x.Name)
		last := lastChanges(history)
		behind := slices.ContainsFunc(listed, func(o *kube.Object) bool { return last[o.GetUID()].Revision < kube.Revision(o) })
		for uid := range before {
			// The listing also lacks what is being pruned, as that has lost its labels.
			pruned := last[uid].Name != "" && last[uid].Object.GetLabels()[kube.CompositeLabel] == ""
			behind = behind || !Gone(last[uid]) && !pruned
		}
		return Expect(!behind, "the watches are behind the API server")
	})
	return history
}

func lastChanges(h History) map[types.UID]Change {
	last := map[types.UID]Change{}
	for _, c := range h {
		last[c.Object.GetUID()] = c
	}
	return last
}

// First returns the revision of the first matching change in a history, which must have one.
func (x *XR) First(h History, match func(Change) bool) int64 {
	x.tb.Helper()
	i := slices.IndexFunc(h, match)
	if i < 0 {
		x.tb.Fatalf("the change that the test looks for isn't among these:\n%s", h)
	}
	return h[i].Revision
}

// Events returns the XR's events, each as "TYPE REASON: MESSAGE".
func (x *XR) Events() []string {
	x.tb.Helper()
	events, err := x.cluster.events(x.tb.Context(), x.Object())
	Must(x.tb, err)
	return events
}

func (c *Cluster) events(ctx context.Context, about *kube.Object) ([]string, error) {
	events, err := c.Client.List(ctx, schema.FromAPIVersionAndKind("v1", "Event"),
		metav1.ListOptions{FieldSelector: "involvedObject.uid=" + string(about.GetUID())})
	lines := make([]string, len(events))
	for i, e := range events {
		lines[i] = fmt.Sprintf("%s %s: %s", kube.Text(e, "type"), kube.Text(e, "reason"), kube.Text(e, "message"))
	}
	return lines, err
}
