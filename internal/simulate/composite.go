package simulate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/redact"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// These stop a Composition that composes its own kind for ever.
const (
	deepestNesting = 16
	mostComposites = 500
)

// A composite is an XR that is being simulated.
type composite struct {
	*cluster.XR
	// path is empty for the top XR.
	path        string
	depth       int
	composition *project.Composition

	// resources are live, in the order of their creation.
	resources []*resource
	byName    map[string]*resource
	// opened are the gates whose condition is taken to hold.
	opened map[string]bool
	// updated are the resources that were updated since Settle was called, and rendered those that ever were desired or waited.
	updated, rendered map[string]bool
	// replaced has what was last applied to each resource that is deleted to be created again.
	replaced map[string]kube.Object

	// waitedFor has what each resource has waited for since it last changed.
	waitedFor map[string][]string

	// run is the latest, and recorded the latest reconcile that is in the story.
	run      *pipeline.Run
	recorded *story.Reconcile
	// unready are the resources that keep the XR from being ready.
	unready []string
	// held are the resources that were held at that reconcile.
	held []string
	// mask says what in the XR is made from secrets. masks say so of its resources, by
	// Crossplane's names for them, and outlast a resource that is replaced.
	mask  *redact.Mask
	masks map[string]*redact.Mask
	// unexplained is that of its status.
	unexplained unexplained
}

// A resource is a live composed resource.
type resource struct {
	*provider.Controlled
	// name is the template's, and stored Crossplane's. They differ under the input's renamed.
	name, stored string
	// refused is set if the API server has just refused its update.
	refused *refusal
	// nested is set for an XR whose Composition is at hand.
	nested *composite
	// composed says that the simulated pipeline has desired it.
	composed    bool
	unexplained unexplained
	// checked is the document that was last applied, and faults are what the schema says of it.
	checked object.View
	faults  []finding.Finding
	// desired is the document that was last applied in full, if one was. Applying it again would change nothing.
	desired object.View
	// isNew says that it was created since Settle was called.
	isNew bool
	// recognised says of an observed resource that its controller has looked at it.
	recognised bool
	// wasUp says that some reconcile has seen it ready.
	wasUp bool
	// output is how an earlier simulation's output showed it, or nil.
	output kube.Object
}

func (w *World) newComposite(parent *composite, name string, xr *cluster.XR, composition *project.Composition) (*composite, error) {
	c := &composite{
		XR: xr, composition: composition, run: &pipeline.Run{}, recorded: &story.Reconcile{},
		byName: map[string]*resource{}, opened: map[string]bool{}, updated: map[string]bool{}, rendered: map[string]bool{},
		replaced: map[string]kube.Object{}, masks: map[string]*redact.Mask{}, waitedFor: map[string][]string{},
	}
	if parent != nil {
		c.path, c.depth = parent.pathOf(name), parent.depth+1
	}
	w.composites++
	if c.depth > deepestNesting || w.composites > mostComposites {
		w.fail(fmt.Sprintf("XRs nest more than %d deep, or are more than %d: does %s compose itself with no end?", deepestNesting, mostComposites, xr.Kind()))
		return nil, nil
	}
	return c, checkTemplates(w.simulator.project, composition)
}

// add makes a live object one of c's resources. It is written at place.
func (w *World) add(c *composite, name string, live *cluster.LiveObject, place message.Place) (*resource, error) {
	p, name := w.simulator.project, strings.Clone(name)
	path := c.pathOf(name)
	live.Conform(w.schemaOf(live.Object, place))
	given, _ := w.statusOf(path)
	if uid := given.Fields.Str("metadata", "uid"); uid != "" {
		// A nested XR names its resources after it before any controller reports.
		live.Set(uid, "metadata", "uid")
	}
	r := &resource{name: name, stored: name, Controlled: provider.New(live, path, given, w.placeholders)}
	c.resources, c.byName[name] = append(c.resources, r), r
	if !p.Composes(live.Object) {
		return r, nil
	}
	composition, err := p.CompositionOf(live.Object, c.composition.Place.File)
	if err != nil {
		return nil, err
	}
	if choice := p.Choose(live.Object, c.composition.Place.File); choice.Unmet != nil && !w.manifest.MadeUp && !w.placeholders.Holds(fmt.Sprint(live.Get(choice.Unmet...))) {
		w.adviser.Add(choice.Refusal(place, live.Object))
	}
	r.nested, err = w.newComposite(c, name, &cluster.XR{LiveObject: live, Definition: p.DefinitionOf(live.Object)}, composition)
	return r, err
}

// fork copies c, and all that it composes, around a copy of its object.
func (c *composite) fork(live *cluster.LiveObject, placeholders *later.Table) *composite {
	fork := *c
	fork.XR, fork.resources, fork.byName = c.Fork(live), nil, make(map[string]*resource, len(c.byName))
	fork.opened, fork.updated, fork.rendered = maps.Clone(c.opened), maps.Clone(c.updated), maps.Clone(c.rendered)
	fork.replaced, fork.masks, fork.waitedFor = maps.Clone(c.replaced), maps.Clone(c.masks), maps.Clone(c.waitedFor)
	for _, r := range c.resources {
		r = new(*r)
		r.Controlled = r.Fork(placeholders)
		if r.nested != nil {
			r.nested = r.nested.fork(r.LiveObject, placeholders)
		}
		fork.resources, fork.byName[r.name] = append(fork.resources, r), r
	}
	return &fork
}

// forgetDesired has the next reconcile apply every resource, as what Crossplane adds to them may have changed.
func (c *composite) forgetDesired() {
	for _, r := range c.resources {
		r.desired = object.View{}
	}
}

func (c *composite) remove(r *resource) {
	delete(c.byName, r.name)
	c.resources = slices.DeleteFunc(c.resources, func(other *resource) bool { return other == r })
}

func (c *composite) pathOf(name string) string {
	if c.path == "" {
		return name
	}
	return c.path + "/" + name
}

// waiting returns, in order, the resources that wait: those that aren't live or are left out, and the others.
func (c *composite) waiting() (held, kept []string) {
	waits := c.run.Waiting()
	for _, name := range c.run.InOrder(maps.Keys(waits)) {
		if waits[name] == pipeline.Held || c.byName[name] == nil {
			held = append(held, name)
		} else {
			kept = append(kept, name)
		}
	}
	return held, kept
}

func (c *composite) observe() (*fnv1.State, error) {
	xr, err := c.Observe()
	if err != nil {
		return nil, err
	}
	state := &fnv1.State{Composite: xr, Resources: make(map[string]*fnv1.Resource, len(c.resources))}
	for _, r := range c.resources {
		if state.Resources[r.stored], err = r.Observe(); err != nil {
			return nil, err
		}
	}
	return state, nil
}
