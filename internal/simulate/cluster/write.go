package cluster

import (
	"maps"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A write gives a LiveObject another Object, which shares with the old one all that the write
// leaves alone. So a fork copies nothing, and an object that nobody wrote to needn't be encoded again.
// The methods here hide those of kube.Object that would change it in place.

// Replace makes o the object. The caller must not change it afterwards.
func (r *LiveObject) Replace(o kube.Object) { r.Object, r.encoding = o, &encoding{} }

// Writable returns the object, in which the maps that lead to path, and all that is
// below it, may be changed in place until the next call of any other method.
func (r *LiveObject) Writable(path ...string) kube.Object {
	r.Replace(unshared(map[string]any(r.Object), path, kube.Copy).(map[string]any))
	return r.Object
}

// replaceable is Writable for a value that is about to be replaced or removed, and so needs no copy.
func (r *LiveObject) replaceable(path []string) kube.Object {
	r.Replace(unshared(map[string]any(r.Object), path, func(v any) any { return v }).(map[string]any))
	return r.Object
}

// unshared copies what leads to a path, and puts what atEnd gives in the place of its value.
func unshared(v any, path []string, atEnd func(any) any) any {
	fields, isMap := v.(map[string]any)
	switch {
	case len(path) == 0:
		return atEnd(v)
	case !isMap:
		return kube.Copy(v)
	}
	fields = maps.Clone(fields)
	if inner, found := fields[path[0]]; found {
		fields[path[0]] = unshared(inner, path[1:], atEnd)
	}
	return fields
}

// Set is that of kube.Object.
func (r *LiveObject) Set(v any, path ...string) bool {
	if v != nil && kube.Equal(v, r.Get(path...)) {
		return true
	}
	return r.replaceable(path).Set(v, path...)
}

// Remove is that of kube.Object.
func (r *LiveObject) Remove(path ...string) { r.replaceable(path).Remove(path...) }

// Merge is that of kube.Object.
func (r *LiveObject) Merge(other kube.Object) {
	if len(other) > 0 {
		r.Writable().Merge(other)
	}
}

// SetCondition is that of kube.Object.
func (r *LiveObject) SetCondition(condition kube.Object) {
	if !kube.Equal(condition, r.Condition(condition.Str("type"))) {
		r.Writable("status", "conditions").SetCondition(condition)
	}
}
