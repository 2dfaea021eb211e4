package usage

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// cascading returns the nested XRs that have the foreground finalizer, or get it now. Without
// it a nested XR vanishes at once, and its Usages let go too early.
func (c *composer) cascading() []string {
	var names []string
	for _, n := range c.Graph.Nodes() {
		if c.Graph.Resource(n.Name) != n {
			continue
		}
		live := c.observed(n.Name)
		if !isComposite(live) || !c.Wanted(n.Name) {
			continue
		}
		if HasForegroundFinalizer(live) || c.getsFinalizer(n.Name, live) {
			names = append(names, n.Name)
		}
	}
	return names
}

func (c *composer) getsFinalizer(name string, live object.View) bool {
	switch {
	case !c.users[name]:
		return false
	case live.Get("metadata", "deletionTimestamp").Exists(): // The API server would refuse a new finalizer.
		return false
	case c.usersWithoutCascade[name]: // An upgrade of the function touches nothing, so it comes only along with a change.
		return !covers(live.Get("spec"), object.Of(c.Object(name)).Get("spec"))
	default:
		return true
	}
}

// isComposite goes by fields that Crossplane sets on an XR before it creates anything.
func isComposite(obj object.View) bool {
	spec := obj.Get("spec")
	isV1 := spec.Get("compositionRef").Exists() && spec.Get("resourceRefs").Exists()
	return isV1 || spec.Get("crossplane", "compositionRef").Exists()
}

// HasForegroundFinalizer reports whether kube.ForegroundFinalizer is among an object's.
func HasForegroundFinalizer(obj object.View) bool {
	for finalizer := range obj.Get("metadata", "finalizers").Items() {
		if finalizer.Str() == kube.ForegroundFinalizer {
			return true
		}
	}
	return false
}

// covers reports whether live has every value of wanted. It may have more, such as defaults.
func covers(live, wanted object.View) bool {
	switch wanted.Kind() {
	case object.Missing, object.Null:
		return true
	case object.Map:
		for key, v := range wanted.Fields() {
			if !covers(live.Get(key), v) {
				return false
			}
		}
		return true
	case object.List:
		return slices.EqualFunc(slices.Collect(live.Items()), slices.Collect(wanted.Items()), covers)
	default:
		return live.Kind() == wanted.Kind() && live.Any() == wanted.Any()
	}
}
