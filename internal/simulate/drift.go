package simulate

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/redact"
)

// An export seldom has the Secrets. A field that the cluster made from one may then be
// printed with a default, or not at all, and nothing in the run shows that it is
// secret. So only the live values that the templates print too are known to be harmless.

// driftOf returns the mask of an exported resource's values that the last run doesn't print.
func (c *composite) driftOf(r *resource) *redact.Mask {
	d := c.run.Rendered()[r.name]
	_, waits := c.run.Waiting()[r.name]
	desired := c.run.Desired.GetResources()[r.name]
	printed := kube.Object{}
	switch {
	case d != nil && (d.Secret || waits || desired == nil):
		printed = d.Public().Clone()
	case !waits: // Or else what is desired is taken from the live object.
		printed = kube.FromStruct(desired.GetResource())
	}
	printed.StoreStringData()
	return redact.Unexplained(map[string]any(authored(r.LiveObject, printed)), map[string]any(printed))
}

// driftMayBeSecret reports whether a secret that the files lack could explain a resource's drift.
func (c *composite) driftMayBeSecret(r *resource) bool {
	d := c.run.Rendered()[r.name]
	isFixed := d != nil && len(d.Sources) == 0 && !d.Secret && !c.run.LacksCredentials()
	return !isFixed && (c.mask != nil || len(c.masks) > 0 || c.run.MayReadSecrets())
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
	if strings.Contains(printed.Name(), function.SecretMark) {
		o.Set(live.Name(), "metadata", "name")
	}
	return o
}
