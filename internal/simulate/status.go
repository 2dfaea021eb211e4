package simulate

import (
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
)

// writeStatus writes the XR's references, status and conditions.
func (w *World) writeStatus(c *composite) {
	live := make([]*cluster.LiveObject, len(c.resources))
	for i, r := range c.resources {
		live[i] = r.LiveObject
	}
	c.Refer(live)

	xr := c.run.Desired.GetComposite()
	c.ApplyStatus(kube.FromStruct(xr.GetResource()).Map("status"))
	c.Publish(xr.GetConnectionDetails())
	for _, call := range c.run.Calls {
		for _, condition := range call.Response.GetConditions() {
			c.Report(condition.GetType(), statusText(condition.GetStatus()), condition.GetReason(), condition.GetMessage(), w.now)
		}
	}

	if r := c.firstRefused(); r != nil {
		c.Report("Synced", "False", "ReconcileError", "Unsynced resources: "+r.name, w.now)
	} else {
		c.Report("Synced", "True", "ReconcileSuccess", "", w.now)
	}
	c.unready = c.unreadyResources()
	switch {
	case xr.GetReady() == fnv1.Ready_READY_FALSE:
		c.Report("Ready", "False", "Creating", "", w.now)
	case xr.GetReady() != fnv1.Ready_READY_TRUE && len(c.unready) > 0:
		c.Report("Ready", "False", "Creating", "Unready resources: "+strings.Join(c.unready, ", "), w.now)
	default:
		c.Report("Ready", "True", "Available", "", w.now)
	}
}

func (c *composite) firstRefused() *resource {
	if i := slices.IndexFunc(c.resources, func(r *resource) bool { return r.refused != nil }); i >= 0 {
		return c.resources[i]
	}
	return nil
}

// unreadyResources goes by the pipeline's marks. A resource with none counts
// once it is up, as it would under function-auto-ready.
func (c *composite) unreadyResources() []string {
	var names []string
	for _, r := range c.resources {
		mark := c.run.Desired.GetResources()[r.name].GetReady()
		isUnmarkedAndDown := mark != fnv1.Ready_READY_TRUE && !r.Up
		if r.refused != nil || mark == fnv1.Ready_READY_FALSE || isUnmarkedAndDown {
			names = append(names, r.name)
		}
	}
	return names
}

func statusText(status fnv1.Status) string {
	switch status {
	case fnv1.Status_STATUS_CONDITION_TRUE:
		return "True"
	case fnv1.Status_STATUS_CONDITION_FALSE:
		return "False"
	default:
		return "Unknown"
	}
}
