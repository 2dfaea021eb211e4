package provider

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// The paths in this file are those of lookups. They start at the wrapper that
// a request has for each resource, with one of these keys.
const (
	ResourceKey = "resource"
	DetailsKey  = "connectionDetails"
)

// Field writes a lookup's path as users know it: status.id, or connectionDetails.password.
func Field(path []string) string {
	if kube.HasPrefix(path, ResourceKey) {
		path = path[1:]
	}
	return kube.Dotted(path...)
}

// Label names a value of a resource: db.status.id.
func Label(resource string, path []string) string {
	return strings.TrimSuffix(resource+"."+Field(path), ".")
}

// Leaves returns one lookup for each path of a source that no other goes on from.
func Leaves(lookups []*function.Lookup) []*function.Lookup {
	type key struct {
		kind       function.Source
		name, path string
	}
	keys, passed := make([]key, len(lookups)), map[key]bool{}
	for i, l := range lookups {
		keys[i] = key{l.Source, l.Name, strings.Join(l.Path, "\x00")}
		k := keys[i]
		for _, step := range slices.Backward(l.Path) {
			k.path = k.path[:max(0, len(k.path)-len(step)-1)]
			if passed[k] { // So is all that leads there.
				break
			}
			passed[k] = true
		}
	}
	var leaves []*function.Lookup
	for i, l := range lookups {
		if !passed[keys[i]] {
			passed[keys[i]], leaves = true, append(leaves, l)
		}
	}
	return leaves
}

// Value returns what is at a lookup's path, or nil. A connection detail is in plain text.
func (r *Controlled) Value(path []string) any {
	switch {
	case len(path) == 0:
		return map[string]any(r.Object)
	case path[0] == ResourceKey:
		return r.Get(path[1:]...)
	case path[0] != DetailsKey || len(r.ConnectionDetails) == 0:
		return nil
	}
	details := kube.Object{}
	for key, v := range r.ConnectionDetails {
		details[key] = string(v)
	}
	return details.Get(path[1:]...)
}

// Text returns the scalar at a lookup's path, decoded if it is a Secret's.
func (r *Controlled) Text(path []string) (text string, isScalar bool) {
	switch v := r.Value(path).(type) {
	case nil, map[string]any, []any:
		return "", false
	default:
		if plain, ok := Decode(r.Object, path[1:]); ok && path[0] == ResourceKey {
			return plain, true
		}
		return fmt.Sprint(v), true
	}
}

// IsSecretAt reports whether a lookup's path leads to a secret.
func (r *Controlled) IsSecretAt(path []string) bool {
	return len(path) > 0 && (path[0] == DetailsKey || inSecretData(r.Object, path[1:]))
}

// Decode returns the plain text of a field of o, if that is a Secret's data.
// The Secret may be inside o, as in provider-kubernetes' Object.
func Decode(o kube.Object, path []string) (string, bool) {
	if !inSecretData(o, path) {
		return "", false
	}
	plain, err := base64.StdEncoding.DecodeString(o.Str(path...))
	return string(plain), err == nil
}

func inSecretData(o kube.Object, path []string) bool {
	n := len(path)
	return n >= 2 && path[n-2] == "data" && o.Map(path[:n-2]...).IsSecret()
}

// put sets the value at a lookup's path, and reports whether there is room for it.
func (r *Controlled) put(path []string, v any) bool {
	text, isText := v.(string)
	if path[0] == DetailsKey {
		if len(path) != 2 || !isText {
			return false
		}
		if r.ConnectionDetails == nil {
			r.ConnectionDetails = map[string][]byte{}
		}
		r.ConnectionDetails[path[1]] = []byte(text)
		return true
	}
	if isText && inSecretData(r.Object, path[1:]) {
		v = base64.StdEncoding.EncodeToString([]byte(text))
	}
	return r.Set(v, path[1:]...)
}

func (r *Controlled) take(path []string) {
	if path[0] == DetailsKey {
		delete(r.ConnectionDetails, path[1])
		return
	}
	r.Remove(path[1:]...)
	if r.Value(path) != nil {
		r.Set(nil, path[1:]...) // It is a list's item.
	}
}

func (r *Controlled) token(path []string) string { return r.placeholders.New(Label(r.firstPath, path)) }
