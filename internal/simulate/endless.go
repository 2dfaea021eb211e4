package simulate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
)

// These end a rollout that would go on for ever.
const (
	// mostRounds allows for a long chain, which takes one round a link.
	mostRounds = 1000
	// mostIdleRounds is how long fields may go on changing while nothing else does.
	mostIdleRounds = 5
	// mostPruningRounds is how many rounds may delete something that an earlier one created.
	mostPruningRounds = 20
	// mostGrowingRounds is how many rounds may bring a name that no earlier one
	// had. A chain of guards brings one a link.
	mostGrowingRounds = 256
	// mostFeedingRounds is how many of those may make it from what the rollout
	// itself enlarges: all its resources, the XR's status, or a lookup.
	mostFeedingRounds = 40
	// manyReads is from how many resources on a document counts as reading them all.
	manyReads = 24
	// A rollout that doubles would fill the memory before that, so a large one gets fewer.
	largeRollout, mostLargeFeedingRounds = 2000, 5
)

// endlessRounds counts those of each kind that can't go on for ever.
type endlessRounds struct{ pruning, growing, feeding int }

// add returns why the rollout will never settle, or "".
func (t *endlessRounds) add(r *round) string {
	if r.pruned != "" {
		t.pruning++
	}
	if r.grown != "" {
		t.growing++
	}
	if r.feedsItself {
		t.feeding++
	}
	isLargeAndFeeding := r.feedsItself && r.resources > largeRollout && t.feeding > mostLargeFeedingRounds
	switch {
	case t.pruning > mostPruningRounds:
		return fmt.Sprintf("The rollout never settles: resources such as %s are created and deleted again and again.", r.pruned)
	case t.growing > mostGrowingRounds || t.feeding > mostFeedingRounds || isLargeAndFeeding:
		return fmt.Sprintf("The rollout never settles: %d reconciles have each added resources that no earlier one rendered, such as %s.", t.growing, r.grown)
	default:
		return ""
	}
}

// noteGrowth looks for a resource that no earlier reconcile of the XR had.
func (c *composite) noteGrowth(r *round) {
	isFirst := len(c.rendered) == 0
	var added []string
	for name := range c.run.Desired.GetResources() {
		if !c.rendered[name] {
			added = append(added, name)
		}
	}
	for _, name := range c.run.InOrder(slices.Values(added)) {
		c.rendered[strings.Clone(name)] = true
		if !isFirst && !function.IsProtection(name) {
			r.grown, r.feedsItself = c.pathOf(name), r.feedsItself || mayFeedItself(c.run.Rendered()[name])
		}
	}
	for name := range c.run.Waiting() {
		if !c.rendered[name] {
			c.rendered[strings.Clone(name)] = true
		}
	}
}

// mayFeedItself reports whether a document reads something that the rollout enlarges. It is nil for another function's resource.
func mayFeedItself(d *function.Document) bool {
	return d == nil || len(d.Reads) > manyReads || slices.ContainsFunc(d.Sources, func(s function.Source) bool {
		return s == function.AllComposedSource || s == function.XRStatusSource || s == function.RequiredSource
	})
}
