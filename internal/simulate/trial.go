package simulate

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
)

// A Trial is an edit of the Compositions that is played without being made.
type Trial struct {
	// Swapped gives the Functions that run function-go-templating this function's package.
	Swapped bool
	// Waves adds waves: {} to the input of each of this function's steps.
	Waves bool
	// DependsOn adds to that annotation, by a resource's path, the names of its siblings.
	DependsOn map[string][]string
}

// HasPeer reports whether some step is played as function-go-templating.
func (w *World) HasPeer() bool {
	for c := range w.top.all() {
		if slices.ContainsFunc(c.run.Calls, func(call *pipeline.Call) bool { return call.AsPeer }) {
			return true
		}
	}
	return false
}

// LacksWaves reports whether some step of this function's does without waves.
func (w *World) LacksWaves() bool {
	for c := range w.top.all() {
		if slices.ContainsFunc(c.run.Calls, func(call *pipeline.Call) bool { return call.By == pipeline.ThisFunction && !call.UsesWaves }) {
			return true
		}
	}
	return false
}
