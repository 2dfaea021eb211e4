package cluster

import (
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// An Edit is one field that an apply changed. From or To is nil if the field wasn't there, or is gone.
type Edit struct {
	Path     []string
	From, To any
}

// IsBookkeeping reports whether the field is the function's or Crossplane's, rather than the author's.
func (e Edit) IsBookkeeping() bool {
	switch key := e.Path[len(e.Path)-1]; {
	case kube.HasPrefix(e.Path, "metadata", "annotations"):
		return strings.HasPrefix(key, keys.Prefix)
	case kube.HasPrefix(e.Path, "metadata", "labels"):
		return slices.Contains(inheritedLabels, key)
	default:
		return kube.HasPrefix(e.Path, "metadata", "ownerReferences")
	}
}

// Apply is a forced server-side apply, and returns what changed. Frozen says
// that next was taken from the live object, so it tells nothing new of who owns what.
func (r *LiveObject) Apply(next kube.Object, frozen bool) []Edit {
	if kube.Equal(r.applied, next) {
		return nil
	}
	next = Detached(next)
	before := r.Clone()
	merger{builtIn: isBuiltIn(r.Group())}.fields(r.Object, r.applied, next, "")
	r.Store()

	edits := differences(map[string]any(before), map[string]any(r.Object), nil)
	if slices.ContainsFunc(edits, func(e Edit) bool { return e.Path[0] != "metadata" }) {
		r.Set(r.Generation()+1, "metadata", "generation")
	} else if frozen {
		annotations := next.Get("metadata", "annotations")
		next = r.applied.Clone()
		next.Set(annotations, "metadata", "annotations")
	}
	if r.encoded = nil; r.applied != nil || !frozen {
		r.applied = next
	}
	return edits
}

// A merger lays what is applied over what is live. What the applier never set
// stays, such as a default, or a field that a provider filled in.
type merger struct {
	// builtIn says that the kind is one of Kubernetes' own, whose values the API server normalises.
	builtIn bool
}

// hiddenDefaults are those that Kubernetes sets inside atomic lists and maps,
// where managedFields counts them as the applier's.
var hiddenDefaults = kube.Object{
	"protocol": "TCP", "volumeMode": "Filesystem", "apiVersion": "v1", "kind": "PersistentVolumeClaim",
	"apiGroup": "rbac.authorization.k8s.io", "status": map[string]any{"phase": "Pending"},
}

// fields changes live in place. Parent is the key that it lies under.
func (m merger) fields(live, old, next kube.Object, parent string) {
	for key := range old {
		_, kept := next[key]
		if inner := live.Map(key); !kept && inner != nil && old.Map(key) != nil && !m.isDefault(parent, key, live[key]) {
			m.fields(inner, old.Map(key), nil, key)
			kept = len(inner) > 0
		}
		if !kept && !m.isDefault(parent, key, live[key]) {
			delete(live, key)
		}
	}
	for key, v := range next {
		if !m.builtIn || !isStoredAs(v, live[key], parent, key) {
			live[key] = m.value(live[key], old[key], v, key)
		}
	}
}

func (m merger) isDefault(parent, key string, v any) bool {
	return m.builtIn && !isFreeForm(parent) && v != nil && kube.Equal(hiddenDefaults[key], v)
}

func (m merger) value(live, old, next any, key string) any {
	switch next := next.(type) {
	case map[string]any:
		if fields, ok := live.(map[string]any); ok {
			owned, _ := old.(map[string]any)
			m.fields(fields, owned, next, key)
			return fields
		}
	case []any:
		items := make([]any, len(next))
		for i, item := range next {
			items[i] = m.value(counterpart(live, next, i), counterpart(old, next, i), item, key)
		}
		return items
	}
	return kube.Copy(next)
}

// counterpart returns a copy of the item of list that next[i] takes the place of, or nil.
func counterpart(list any, next []any, i int) any {
	items, _ := list.([]any)
	name := func(item any) string {
		fields, _ := item.(map[string]any)
		return kube.Object(fields).Str("name")
	}
	wanted := name(next[i])
	if len(items) != len(next) || name(items[i]) != wanted {
		i = slices.IndexFunc(items, func(item any) bool { return wanted != "" && name(item) == wanted })
	}
	if i < 0 {
		return nil
	}
	return kube.Copy(items[i])
}

// isStoredAs reports whether the API server stores a value as the live one. It
// leaves out empty fields, and writes 0.5 CPUs as 500m.
func isStoredAs(v, live any, parent, key string) bool {
	if live == nil {
		list, isList := v.([]any)
		return !isFreeForm(parent) && (v == "" || isList && len(list) == 0)
	}
	return (kube.HoldsQuantities(parent) || kube.HoldsQuantities(key)) && kube.SameAmount(v, live)
}

// isFreeForm reports a map of a built-in kind whose keys are the author's.
func isFreeForm(key string) bool {
	return slices.Contains([]string{"data", "stringData", "binaryData", "labels", "annotations", "matchLabels", "selector", "nodeSelector", "parameters"}, key)
}

func isBuiltIn(group string) bool {
	return !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io") && group != "gateway.networking.k8s.io"
}

// differences goes into maps, and into lists that keep their length.
func differences(a, b any, path []string) []Edit {
	if kube.Equal(a, b) {
		return nil
	}
	var edits []Edit
	mapA, isMapA := a.(map[string]any)
	mapB, isMapB := b.(map[string]any)
	listA, isListA := a.([]any)
	listB, isListB := b.([]any)
	switch {
	case isMapA && isMapB, isMapB && a == nil && len(path) == 2 && path[0] == "metadata":
		both := slices.AppendSeq(slices.Collect(maps.Keys(mapA)), maps.Keys(mapB))
		slices.Sort(both)
		for _, key := range slices.Compact(both) {
			edits = append(edits, differences(mapA[key], mapB[key], append(slices.Clip(path), key))...)
		}
	case isListA && isListB && len(listA) == len(listB):
		for i := range listA {
			edits = append(edits, differences(listA[i], listB[i], append(slices.Clip(path), kube.Index(i)))...)
		}
	default:
		edits = []Edit{{Path: path, From: a, To: kube.Copy(b)}}
	}
	return edits
}

// Detached returns a copy that shares no text with o. A rendered object's texts
// are parts of the template's whole output, and would keep all of it in memory.
func Detached(o kube.Object) kube.Object { return o.MapTexts(strings.Clone, strings.Clone) }
