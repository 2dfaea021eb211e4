package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/internal/live/export"
	"github.com/syncwaves/function-sync-waves/internal/simulate/compare"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// liveInputFlags let an offline command read a cluster in place of an export.
type liveInputFlags struct {
	Live bool `group:"Cluster" help:"Take the XRs, their resources and their lookups from the cluster. An edit reaches every namespace, so -A is the default."`

	clusterFlags `embed:""`
	fleetFlags   `embed:""`
}

func (l *liveInputFlags) validateWith(in *inputFlags) error {
	switch {
	case l.Live && len(in.ObservedResources) > 0:
		return errors.New("--live takes the place of --observed-resources")
	case !l.Live && (l.clusterFlags != clusterFlags{} || l.isSet()):
		return errors.New("the flags for a cluster need --live")
	default:
		return in.validate()
	}
}

// attach makes each project that is opened from now on read the cluster, with --live.
func (l *liveInputFlags) attach(ctx context.Context, in *inputFlags) error {
	if !l.Live {
		return nil
	}
	client, err := l.connect(ctx)
	if err != nil {
		return err
	}
	namespace := l.Namespace
	if l.AllNamespaces {
		namespace = ""
	}
	// The settings may name an export too.
	in.cluster, in.ObservedResources = export.New(ctx, client, namespace, l.Selector), nil
	return nil
}

// loadProject reads one set of files, and with --live the cluster.
func (c *inputFlags) loadProject(paths project.Paths) (*project.Project, error) {
	p, err := project.Load(paths)
	if err != nil || c.cluster == nil {
		return p, err
	}
	if err := c.cluster.Fill(p); err != nil {
		return nil, err
	}
	// diff finds the live XRs by itself. For audit they take the examples' place, unless an XR's file was named.
	if live, _ := p.ExportedXRs(); paths.XRsInEach && !p.OnlyItsXRs {
		live = slices.DeleteFunc(live, func(xr project.Document) bool { return xr.Get("metadata", "deletionTimestamp") != nil })
		if len(live) > 0 {
			p.XRs = live
		}
	}
	return p, nil
}

// clusterGaps say what --live couldn't read.
func (c *inputFlags) clusterGaps() []finding.Finding {
	if c.cluster == nil {
		return nil
	}
	return c.cluster.Gaps()
}

// compareWithCluster plays the edit from the cluster's Compositions to their namesakes at a path.
func (c *inputFlags) compareWithCluster(ctx context.Context, path string) (*compare.Result, error) {
	after, err := c.open(c.side(path))
	if err != nil {
		return nil, err
	}
	compositions, err := c.cluster.Compositions(after.Project())
	if err != nil {
		return nil, err
	}
	if len(compositions) == 0 {
		result, err := c.compare(ctx, nil, after)
		if err == nil {
			result.Remarks.Add(finding.Assumed.Says("The cluster has no Composition of those at %s, so everything is new.", path))
		}
		return result, err
	}

	// As a file, they have lines for messages to name.
	folder, err := os.MkdirTemp("", "sync-waves-cluster-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	var text []byte
	for _, o := range compositions {
		o = o.Clone()
		o.Remove("metadata", "managedFields")
		o.Remove("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")
		document, err := yaml.Marshal(o)
		if err != nil {
			return nil, err
		}
		text = append(append(text, "---\n"...), document...)
	}
	file := filepath.Join(folder, "compositions.yaml")
	if err := os.WriteFile(file, text, 0o600); err != nil {
		return nil, err
	}
	rename := strings.NewReplacer(file, "cluster").Replace
	before, err := c.open(c.side(file, path))
	if err != nil {
		return nil, errors.New(rename(err.Error()))
	}
	result, err := c.compare(ctx, before, after)
	if err != nil {
		return nil, errors.New(rename(err.Error()))
	}
	result.RenameFiles(rename)
	return result, nil
}
