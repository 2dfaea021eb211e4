package simulate

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// noteWaits records what the resources that are held or kept wait for, where the
// simulation will only assume that it comes. In a cluster it may take long, or need a person.
func (w *World) noteWaits(c *composite) {
	var gates []string
	for gate := range c.waitingGates() {
		gates = append(gates, "the gate "+gate.Name)
	}
	var unready []*resource
	for _, r := range c.resources {
		if r.Origin == provider.Exported && !r.Up && !r.Real && !r.wasUp {
			unready = append(unready, r)
		}
		r.wasUp = r.wasUp || r.Up
	}
	for _, call := range c.run.Calls {
		for _, name := range slices.Concat(call.Held, call.Kept) {
			w.addWaits(c, name, gates...)
			for _, r := range unready {
				if call.Precedes != nil && call.Precedes(r.name, name) {
					w.addWaits(c, name, r.name+" to turn ready")
				}
			}
		}
		for _, grace := range call.Graces {
			w.addWaits(c, grace.Subject, "the end of the grace for a missing value")
		}
	}
}

func (w *World) addWaits(c *composite, name string, causes ...string) {
	for _, cause := range causes {
		if shown := w.screen.Text(cause); !slices.Contains(c.waitedFor[name], shown) {
			c.waitedFor[name] = append(slices.Clip(c.waitedFor[name]), shown)
		}
	}
}

// takeWaits returns what a resource has waited for since it last changed.
func (c *composite) takeWaits(name string) []string {
	causes := c.waitedFor[name]
	delete(c.waitedFor, name)
	return causes
}
