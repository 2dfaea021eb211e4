// Package export gives the offline commands from a cluster what they otherwise take from exported files.
package export

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/live/fetch"
	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// A Cluster is read once, however many projects it fills, so that both sides of an edit see the same.
type Cluster struct {
	ctx      context.Context // Lookups come from deep in a simulation, which passes none.
	snapshot *kubeapi.Snapshot
	fleet    fetch.Fleet
	// xrs are those that were listed, and documents all that was read for them.
	xrs       map[kubeapi.Kind][]kube.Object
	documents map[project.ID]*project.Observed

	mu     sync.Mutex
	unread []string
}

// New returns a Cluster for the XRs in a namespace, or with "" in all, that have some labels.
func New(ctx context.Context, client *kubeapi.Client, namespace, labels string) *Cluster {
	return &Cluster{
		ctx: ctx, snapshot: client.Snapshot(namespace), fleet: fetch.Fleet{Namespace: namespace, Labels: labels},
		xrs: map[kubeapi.Kind][]kube.Object{}, documents: map[project.ID]*project.Observed{},
	}
}

// Fill gives a project the live XRs that its Compositions are for, all that those have composed, and what their steps ask for.
func (c *Cluster) Fill(p *project.Project) error {
	var pending []kube.Object
	for _, composition := range p.AllCompositions() {
		xrs, err := c.xrsOf(composition)
		if err != nil {
			return err
		}
		credentials, unread := fetch.Credentials(c.ctx, c.snapshot, composition.Object)
		c.cannotRead(unread...)
		pending, p.Credentials = append(pending, xrs...), append(p.Credentials, credentials...)
	}
	if len(pending) == 0 {
		p.Findings.Add(finding.Assumed.Says("No XR in the cluster is of a kind that these Compositions are for, and fits the flags."))
	}

	var observed []*project.Observed
	for seen := map[project.ID]bool{}; len(pending) > 0; pending = pending[1:] {
		o, id := pending[0], project.IDOf(pending[0])
		if seen[id] {
			continue
		}
		seen[id] = true
		if _, known := c.documents[id]; !known {
			d, err := project.FromCluster(o)
			if err != nil {
				return err
			}
			c.documents[id] = d
		}
		observed, pending = append(observed, c.documents[id]), append(pending, c.belongingTo(o)...)
	}
	p.UseCluster(observed, c.lookUp)
	return c.ctx.Err()
}

func (c *Cluster) xrsOf(composition *project.Composition) ([]kube.Object, error) {
	ref := composition.Map("spec", "compositeTypeRef")
	kind, err := c.snapshot.KindOf(c.ctx, ref.APIVersion(), ref.Kind())
	if errors.Is(err, kubeapi.ErrNotServed) {
		// The edit may add the version, or the whole kind.
		kinds := c.snapshot.XRKinds()
		i := slices.IndexFunc(kinds, func(k kubeapi.Kind) bool { return k.Name == ref.Kind() && kube.Group(k.APIVersion) == ref.Group() })
		if i < 0 {
			return nil, nil
		}
		kind, err = kinds[i], nil
	}
	if err != nil {
		return nil, err
	}
	if xrs, listed := c.xrs[kind]; listed {
		return xrs, nil
	}
	fleet := c.fleet
	fleet.Kinds = []kubeapi.Kind{kind}
	xrs, unread := fleet.List(c.ctx, c.snapshot.Client)
	c.xrs[kind] = xrs
	return xrs, errors.Join(unread...)
}

// belongingTo returns an object's connection Secret, and its resources if it is an XR.
func (c *Cluster) belongingTo(o kube.Object) (objects []kube.Object) {
	if fetch.IsXR(c.ctx, c.snapshot.Client, o) {
		resources, unread := fetch.Resources(c.ctx, c.snapshot, o)
		objects = resources
		c.cannotRead(unread...)
	}
	switch secret, err := fetch.ConnectionSecret(c.ctx, c.snapshot, o); {
	case errors.Is(err, kubeapi.ErrForbidden): // As with an export that leaves them out, the details get placeholders.
	case err != nil:
		c.cannotRead(err)
	case secret != nil:
		objects = append(objects, secret)
	}
	return objects
}

func (c *Cluster) lookUp(selector *fnv1.ResourceSelector) []kube.Object {
	found, err := fetch.Selected(c.ctx, c.snapshot, selector)
	if err != nil {
		c.cannotRead(err)
	}
	return found
}

func (c *Cluster) cannotRead(errs ...error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, err := range errs {
		if !slices.Contains(c.unread, err.Error()) {
			c.unread = append(c.unread, err.Error())
		}
	}
}

// Gaps are what couldn't be read so far, and was played as if it weren't there.
func (c *Cluster) Gaps() (gaps []finding.Finding) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, why := range slices.Sorted(slices.Values(c.unread)) {
		gaps = append(gaps, finding.PartialExport.Says("Some objects are played as if they weren't there, since %s.", why))
	}
	return gaps
}

// Compositions returns, as YAML, the cluster's that have the same names as a project's.
func (c *Cluster) Compositions(p *project.Project) (documents []byte, err error) {
	for _, edited := range p.Compositions() {
		o, err := c.snapshot.One(c.ctx, kubeapi.Query{APIVersion: fetch.CrossplaneAPI, Kind: "Composition", Name: edited.Name()})
		if err != nil {
			return nil, err
		}
		if o == nil {
			continue
		}
		for _, entry := range o.Maps("spec", "pipeline") {
			if step := (project.PipelineStep{Input: entry.Map("input")}); len(step.Folders()) > 0 {
				return nil, fmt.Errorf("the cluster's Composition %s has its templates in the function's image: give OLD, or --base REF", o.Name())
			}
		}
		o = o.Clone()
		o.Remove("metadata", "managedFields")
		o.Remove("metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")
		document, err := yaml.Marshal(o)
		if err != nil {
			return nil, err
		}
		documents = append(append(documents, "---\n"...), document...)
	}
	return documents, nil
}
