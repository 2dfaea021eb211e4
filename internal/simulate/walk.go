package simulate

import (
	"iter"

	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// all yields c, and then the XRs nested in it at that moment.
func (c *composite) all() iter.Seq[*composite] {
	return func(yield func(*composite) bool) { c.visit(yield) }
}

func (c *composite) visit(yield func(*composite) bool) bool {
	if !yield(c) {
		return false
	}
	for _, r := range c.resources {
		// An XR in trouble isn't reconciled.
		if r.nested != nil && r.Trouble == provider.Healthy && !r.nested.visit(yield) {
			return false
		}
	}
	return true
}

// everyResource yields each resource with its XR. Unlike all, it enters an XR that is in trouble.
func (c *composite) everyResource() iter.Seq2[*composite, *resource] {
	return func(yield func(*composite, *resource) bool) {
		for _, r := range c.resources {
			if !yield(c, r) {
				return
			}
			if r.nested == nil {
				continue
			}
			for owner, inner := range r.nested.everyResource() {
				if !yield(owner, inner) {
					return
				}
			}
		}
	}
}

// calls yields each step's last call, with its XR.
func (w *World) calls() iter.Seq2[*composite, *pipeline.Call] {
	return func(yield func(*composite, *pipeline.Call) bool) {
		for c := range w.top.all() {
			for _, call := range c.run.Calls {
				if !yield(c, call) {
					return
				}
			}
		}
	}
}

func (w *World) hasCall(matches func(*pipeline.Call) bool) bool {
	for _, call := range w.calls() {
		if matches(call) {
			return true
		}
	}
	return false
}
