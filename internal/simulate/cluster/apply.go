package cluster

import (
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

// Apply is a forced server-side apply, and returns what changed. Kept says that next was taken
// from the live object, so it tells nothing new of who owns what. The caller must not change next afterwards.
func (r *LiveObject) Apply(next kube.Object, kept bool) []Edit {
	if kube.Equal(r.applied, next) {
		return nil
	}
	before := r.Object
	r.Replace(merger{builtIn: isBuiltIn(r.Group())}.fields(before, r.applied, next, ""))
	r.store()
	if r.reference != nil && r.APIVersion() != before.APIVersion() {
		r.reference = referenceTo(r.Object, r.reference.entry["namespace"] != nil)
	}
	edits := differences(map[string]any(before), map[string]any(r.Object), nil)
	changesGeneration := slices.ContainsFunc(edits, func(e Edit) bool { return e.Path[0] != "metadata" })
	if changesGeneration {
		r.Set(r.Generation()+1, "metadata", "generation")
	}
	switch {
	case !kept, r.applied != nil && changesGeneration:
		r.applied = next
	case r.applied != nil:
		r.applied = r.applied.Clone()
		r.applied.Set(next.Get("metadata", "annotations"), "metadata", "annotations")
	}
	return edits
}

// LastApplied returns what Crossplane last applied, or all but the status if that isn't known.
func (r *LiveObject) LastApplied() kube.Object {
	if r.applied != nil {
		return r.applied
	}
	return without(r.Manifest(), "status")
}

// EditsSince returns how what was applied differs from what an object that it replaces had.
func (r *LiveObject) EditsSince(old kube.Object) []Edit {
	return differences(map[string]any(old), map[string]any(r.applied), nil)
}

// LearnApplied takes the fields that were applied to a twin for those applied to r, unless these are known.
func (r *LiveObject) LearnApplied(twin *LiveObject) {
	if r.applied == nil && twin.applied != nil {
		r.applied, r.encoding = pick(map[string]any(r.Object), map[string]any(twin.applied)).(map[string]any), &encoding{}
	}
}

// pick returns the parts of v that shape has too.
func pick(v, shape any) any {
	switch v := v.(type) {
	case map[string]any:
		fields, _ := shape.(map[string]any)
		picked := map[string]any{}
		for key, inner := range fields {
			if v[key] != nil {
				picked[key] = pick(v[key], inner)
			}
		}
		return picked
	case []any:
		if items, _ := shape.([]any); len(items) == len(v) {
			picked := make([]any, len(v))
			for i := range v {
				picked[i] = pick(v[i], items[i])
			}
			return picked
		}
	}
	return v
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
		for _, key := range differingKeys(mapA, mapB) {
			edits = append(edits, differences(mapA[key], mapB[key], append(slices.Clip(path), key))...)
		}
	case isListA && isListB && len(listA) == len(listB):
		for i := range listA {
			edits = append(edits, differences(listA[i], listB[i], append(slices.Clip(path), kube.Index(i)))...)
		}
	default:
		edits = []Edit{{Path: path, From: a, To: b}}
	}
	return edits
}

func differingKeys(a, b map[string]any) (keys []string) {
	for key, v := range a {
		if !kube.Equal(v, b[key]) {
			keys = append(keys, key)
		}
	}
	for key := range b {
		if _, isInBoth := a[key]; !isInBoth {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
