package simulate

import (
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/redact"
)

// An export seldom has the Secrets. A field that the cluster made from one may then be
// printed with a default, or not at all, and nothing in the run shows that it is
// secret. So only the live values that the templates print too are known to be harmless.

// unexplained is what an exported object has that its templates didn't print when they first met it.
type unexplained struct {
	measured bool
	// unprinted says that they didn't print the object at all.
	unprinted bool
	// pending is its mask, until a secret is found to be a possible cause.
	pending *redact.Mask
}

// take returns the mask the first time that it may be secret, be that under the old files or the new.
func (d *unexplained) take(measure func() *redact.Mask, mayBeSecret func() bool) *redact.Mask {
	if !d.measured {
		d.measured, d.pending = true, measure()
	}
	if d.pending == nil || !mayBeSecret() {
		return nil
	}
	mask := d.pending
	d.pending = nil
	return mask
}

// unexplainedSecrets returns the mask of what an exported resource may have got from a secret that the files lack.
func (c *composite) unexplainedSecrets(r *resource) *redact.Mask {
	if r.Origin != provider.Exported {
		return nil
	}
	if !r.unexplained.measured {
		r.unexplained.unprinted = c.run.Rendered()[r.name] == nil
	}
	return r.unexplained.take(
		func() *redact.Mask { return c.unexplainedIn(r) },
		func() bool { return c.mayReadSecrets() && !c.isFixed(c.run.Rendered()[r.name]) },
	)
}

// unexplainedStatusSecrets is unexplainedSecrets for the XR's status.
func (c *composite) unexplainedStatusSecrets() *redact.Mask {
	return c.unexplained.take(c.unexplainedInStatus, c.mayReadSecrets)
}

var (
	crossplanesStatus     = []string{"conditions", "connectionDetails", "claimConditionTypes", "crossplane"}
	crossplanesConditions = []string{"Ready", "Synced", "Responsive"}
)

func (c *composite) unexplainedInStatus() *redact.Mask {
	live := maps.Clone(c.Map("status"))
	maps.DeleteFunc(live, func(key string, _ any) bool { return slices.Contains(crossplanesStatus, key) })
	printed := kube.FromStruct(c.run.Desired.GetComposite().GetResource()).Map("status")
	mask := redact.Unexplained(map[string]any(live), map[string]any(printed))

	reported := map[string]bool{}
	for _, call := range c.run.Calls {
		for _, condition := range call.Response.GetConditions() {
			reported[condition.GetType()] = true
		}
	}
	for i, condition := range c.Maps("status", "conditions") {
		// Any other keeps the message that a template once gave it.
		if kind := condition.Str("type"); !reported[kind] && !slices.Contains(crossplanesConditions, kind) {
			mask = mask.Union(redact.Unexplained(condition["message"], nil).Under("conditions", kube.Index(i), "message"))
		}
	}
	return mask.Under("status")
}

func (c *composite) unexplainedIn(r *resource) *redact.Mask {
	d := c.run.Rendered()[r.name]
	_, waits := c.run.Waiting()[r.name]
	desired := c.run.Desired.GetResources()[r.name]
	isDesiredAndPublic := d != nil && !d.Secret && !waits && desired != nil
	printed := kube.Object{}
	switch {
	case d != nil && !isDesiredAndPublic:
		printed = d.Public().Clone()
	case !waits: // Or else what is desired is taken from the live object.
		printed = kube.FromStruct(desired.GetResource())
	}
	printed.StoreStringData()
	return redact.Unexplained(map[string]any(authored(r.LiveObject, printed)), map[string]any(printed))
}

func (c *composite) mayReadSecrets() bool {
	return c.mask != nil || len(c.masks) > 0 || c.run.MayReadSecrets()
}

// isFixed reports whether a document is made from nothing but the template and the XR's spec. It may be nil.
func (c *composite) isFixed(d *function.Document) bool {
	return d != nil && len(d.Sources) == 0 && !d.Secret && !c.run.LacksCredentials()
}

// authored returns the fields of a live object that a template may have written.
func authored(live *cluster.LiveObject, printed kube.Object) kube.Object {
	o := kube.Object{}
	for key, v := range live.LastApplied() {
		if key != "apiVersion" && key != "kind" && key != "metadata" {
			o[key] = v
		}
	}
	for _, part := range []string{"labels", "annotations"} {
		for key, v := range live.LastApplied().Map("metadata", part) {
			path := []string{"metadata", part, key}
			isCrossplanes := strings.HasPrefix(key, "crossplane.io/") && printed.Get(path...) == nil
			if !isCrossplanes && !(cluster.Edit{Path: path}).IsBookkeeping() {
				o.Set(v, path...)
			}
		}
	}
	if printed.Get("metadata", "name") != nil {
		o.Set(live.Name(), "metadata", "name")
	}
	return o
}
