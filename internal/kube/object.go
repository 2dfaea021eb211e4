// Package kube holds small facts about Kubernetes objects, and an object as a
// plain map, which is how the simulated cluster stores them.
package kube

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// What Crossplane writes on the objects that it composes.
const (
	ResourceNameAnnotation = "crossplane.io/composition-resource-name"
	ExternalNameAnnotation = "crossplane.io/external-name"
	CompositeLabel         = "crossplane.io/composite"
	ClaimNameLabel         = "crossplane.io/claim-name"
	ClaimNamespaceLabel    = "crossplane.io/claim-namespace"
)

// PausedAnnotation tells Crossplane and its providers to leave a resource alone.
const PausedAnnotation = "crossplane.io/paused"

// ForegroundFinalizer makes the garbage collector keep an object until what it owns is gone.
const ForegroundFinalizer = "foregroundDeletion"

// An Object is a Kubernetes object, or a map inside one. Its values are maps
// of type map[string]any, lists of type []any, and scalars. In a path, "[3]"
// is a list's index.
type Object map[string]any

// Get returns the value at path, or nil.
func (o Object) Get(path ...string) any {
	var at any = map[string]any(o)
	for _, key := range path {
		switch v := at.(type) {
		case map[string]any:
			at = v[key]
		case []any:
			i, ok := IndexOf(key)
			if !ok || i >= len(v) {
				return nil
			}
			at = v[i]
		default:
			return nil
		}
	}
	return at
}

// Str returns the string at path, or "".
func (o Object) Str(path ...string) string {
	s, _ := o.Get(path...).(string)
	return s
}

// Map returns the map at path, or nil.
func (o Object) Map(path ...string) Object {
	m, _ := o.Get(path...).(map[string]any)
	return m
}

// Maps returns the items of the list at path. An item that is no map is nil.
func (o Object) Maps(path ...string) []Object {
	list, _ := o.Get(path...).([]any)
	items := make([]Object, len(list))
	for i, item := range list {
		items[i], _ = item.(map[string]any)
	}
	return items
}

// Set puts value at path, and makes the maps and lists that lead there. It reports
// false if a scalar is in the way, or an index is past any likely list's end.
func (o Object) Set(value any, path ...string) bool {
	const longestList = 64
	last := len(path) - 1
	parent := o.Get(path[:last]...)
	if i, isIndex := IndexOf(path[last]); isIndex && last > 0 {
		list, isList := parent.([]any)
		isOtherValue := !isList && parent != nil
		if isOtherValue || i >= max(len(list), longestList) {
			return false
		}
		list = append(list, make([]any, max(0, i+1-len(list)))...)
		list[i] = value
		return o.Set(list, path[:last]...)
	}
	if parent == nil {
		return o.Set(map[string]any{path[last]: value}, path[:last]...)
	}
	fields, _ := parent.(map[string]any)
	if fields != nil {
		fields[path[last]] = value
	}
	return fields != nil
}

// Remove deletes the key at path, if it is there.
func (o Object) Remove(path ...string) {
	last := len(path) - 1
	delete(o.Map(path[:last]...), path[last])
}

// APIVersion returns the object's apiVersion.
func (o Object) APIVersion() string { return o.Str("apiVersion") }

// Kind returns the object's kind.
func (o Object) Kind() string { return o.Str("kind") }

// Name returns the object's metadata.name.
func (o Object) Name() string { return o.Str("metadata", "name") }

// Namespace returns the object's metadata.namespace.
func (o Object) Namespace() string { return o.Str("metadata", "namespace") }

// Annotation returns one annotation, or "".
func (o Object) Annotation(key string) string { return o.Str("metadata", "annotations", key) }

// IsSecret reports whether the object is a Kubernetes Secret.
func (o Object) IsSecret() bool { return IsSecret(o.APIVersion(), o.Kind()) }

// HasLabels reports whether the object has all those labels.
func (o Object) HasLabels(labels Object) bool {
	for key, want := range labels {
		if !Equal(o.Get("metadata", "labels", key), want) {
			return false
		}
	}
	return true
}

// Clone returns a deep copy, which is never nil.
func (o Object) Clone() Object {
	clone := make(Object, len(o))
	for key, v := range o {
		clone[key] = Copy(v)
	}
	return clone
}

// Merge copies the fields of other into o. Maps merge, and all else replaces.
func (o Object) Merge(other Object) {
	for key, v := range other {
		from, isMap := v.(map[string]any)
		if into := o.Map(key); isMap && into != nil {
			into.Merge(from)
		} else {
			o[key] = Copy(v)
		}
	}
}

// Walk calls visit for each scalar, in the order of the keys. The path is
// valid only during the call.
func (o Object) Walk(visit func(path []string, scalar any)) {
	walk(map[string]any(o), make([]string, 0, 16), visit)
}

func walk(v any, path []string, visit func([]string, any)) {
	switch v := v.(type) {
	case map[string]any:
		keys := slices.AppendSeq(make([]string, 0, len(v)), maps.Keys(v))
		slices.Sort(keys)
		for _, key := range keys {
			walk(v[key], append(path, key), visit)
		}
	case []any:
		for i, item := range v {
			walk(item, append(path, Index(i)), visit)
		}
	default:
		visit(path, v)
	}
}

// Copy returns a deep copy of a value.
func Copy(v any) any {
	switch v := v.(type) {
	case map[string]any:
		return map[string]any(Object(v).Clone())
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = Copy(item)
		}
		return list
	default:
		return v
	}
}

// Equal reports whether two values have the same content. It doesn't look into a map that both share.
func Equal(a, b any) bool {
	switch a := a.(type) {
	case Object:
		b, ok := b.(Object)
		return ok && equalFields(a, b)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && equalFields(a, b)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, Equal)
	default:
		return a == b
	}
}

func equalFields(a, b map[string]any) bool {
	return reflect.ValueOf(a).Pointer() == reflect.ValueOf(b).Pointer() || maps.EqualFunc(a, b, Equal)
}

// Group returns the group of an apiVersion.
func Group(apiVersion string) string {
	group, _, found := strings.Cut(apiVersion, "/")
	if !found {
		return ""
	}
	return group
}

// Index returns the step of a path that selects a list's item.
func Index(i int) string { return "[" + strconv.Itoa(i) + "]" }

// IndexOf undoes Index.
func IndexOf(key string) (int, bool) {
	if !strings.HasPrefix(key, "[") || !strings.HasSuffix(key, "]") {
		return 0, false
	}
	i, err := strconv.Atoi(key[1 : len(key)-1])
	return i, err == nil && i >= 0
}

// Dotted writes a path as people do: spec.ports[0].name, or labels[a.b/c].
func Dotted(path ...string) string {
	text := make([]byte, 0, 128)
	for i, key := range path {
		_, isIndex := IndexOf(key)
		switch {
		case i == 0 || isIndex:
			text = append(text, key...)
		case strings.ContainsAny(key, "./ "):
			text = append(append(append(text, '['), key...), ']')
		default:
			text = append(append(text, '.'), key...)
		}
	}
	return string(text)
}

// HasPrefix reports whether path starts with those keys.
func HasPrefix(path []string, prefix ...string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
