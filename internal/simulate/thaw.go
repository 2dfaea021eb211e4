package simulate

import (
	"iter"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// Thawable returns the resources that the last reconciles offered a token for, as they are shown.
func (w *World) Thawable() (paths []string) {
	for c, pending := range w.offers() {
		paths = append(paths, w.screen.Name(c.pathOf(pending.Name)))
	}
	return paths
}

// Thaw adds the tokens of some thawable resources to the annotation thaw of their XRs.
func (w *World) Thaw(paths ...string) {
	for c, pending := range w.offers() {
		if slices.Contains(paths, w.screen.Name(c.pathOf(pending.Name))) {
			entries := strings.TrimPrefix(c.Annotation(keys.Thaw)+","+pending.Token, ",")
			c.Set(entries, "metadata", "annotations", keys.Thaw)
		}
	}
}

// offers yields each wait that has a token, with its XR.
func (w *World) offers() iter.Seq2[*composite, function.Pending] {
	return func(yield func(*composite, function.Pending) bool) {
		for c := range w.top.all() {
			for _, call := range c.run.Calls {
				for _, pending := range call.Pending {
					if pending.Token != "" && !yield(c, pending) {
						return
					}
				}
			}
		}
	}
}
