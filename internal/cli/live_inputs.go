package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/live/export"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// liveInputFlags let an offline command read a cluster in place of an export.
type liveInputFlags struct {
	Live bool `group:"Cluster" help:"Take the XRs, their resources and their lookups from the cluster. An edit reaches every namespace, so -A is the default."`

	clusterFlags `embed:""`
	fleetFlags   `embed:""`
}

func (c *liveInputFlags) validateWith(in *inputFlags) error {
	namesCluster := c.clusterFlags != clusterFlags{} || c.isSet()
	switch {
	case c.Live && len(in.ObservedResources) > 0:
		return errors.New("--live takes the place of --observed-resources")
	case !c.Live && namesCluster:
		return errors.New("the flags for a cluster need --live")
	default:
		return in.validate()
	}
}

// withCluster returns a loader that reads the cluster too, with --live.
func (c *liveInputFlags) withCluster(ctx context.Context, l loader) (loader, error) {
	if !c.Live {
		return l, nil
	}
	client, err := c.connect(ctx)
	if err != nil {
		return loader{}, err
	}
	namespace := c.Namespace
	if c.AllNamespaces {
		namespace = ""
	}
	l.cluster = export.New(ctx, client, namespace, c.Selector)
	l.flags.ObservedResources = nil // The settings may name an export too.
	return l, nil
}

// preferLiveXRs puts a project's live XRs in its examples' place, if it has any that aren't being deleted.
func preferLiveXRs(p *project.Project) {
	live, _ := p.ExportedXRs()
	live = slices.DeleteFunc(live, func(xr project.Document) bool { return xr.Get("metadata", "deletionTimestamp") != nil })
	if len(live) > 0 {
		p.XRs = live
	}
}

// clusterGaps say what --live couldn't read.
func (l loader) clusterGaps() []finding.Finding {
	if l.cluster == nil {
		return nil
	}
	return l.cluster.Gaps()
}
