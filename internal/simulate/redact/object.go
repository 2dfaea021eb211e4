package redact

import (
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// lastApplied is where kubectl apply keeps a copy of a whole object.
const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// commonKeys are those that an object may have though no template says them.
var commonKeys = []string{"metadata", "name", "namespace", "labels", "annotations", "spec", "data", "status"}

// Object returns a copy as it is shown.
func (s *Screen) Object(o kube.Object, mask *Mask) kube.Object {
	shown := make(kube.Object, len(o))
	isManifest := o.Kind() != "" && o.APIVersion() != ""
	for _, key := range slices.Sorted(maps.Keys(o)) {
		v, part := o[key], mask.At(key)
		switch {
		case isManifest && (key == "apiVersion" || key == "kind"):
			shown[key] = v
		case o.IsSecret() && isData(key):
			shown[key] = s.secretData(v, part)
		default:
			putApart(shown, s.key(key, part), s.value(v, part))
		}
	}
	hasSecrets := o.IsSecret() || mask != nil
	if hasSecrets && !s.reveal {
		dropCopies(shown.Map("metadata", "annotations"))
	}
	return shown
}

func isData(key string) bool { return key == "data" || key == "stringData" }

// dropCopies takes out what would tell of an object's secrets. A weak password could be guessed from a hash of its document.
func dropCopies(annotations kube.Object) {
	delete(annotations, lastApplied)
	if memo := annotations.Str(keys.Memo); memo != "" {
		annotations[keys.Memo] = function.WithoutDigests(memo)
	}
}

// putApart keeps keys that are masked alike from replacing each other.
func putApart(fields map[string]any, key string, v any) {
	for _, taken := fields[key]; taken; _, taken = fields[key] {
		key += "'"
	}
	fields[key] = v
}

// Field returns a value as it would be shown at that path of o, which has the mask.
func (s *Screen) Field(o kube.Object, mask *Mask, path []string, v any) any {
	for i, key := range path {
		mayHoldData := isData(key) || path[len(path)-1] == lastApplied
		if mayHoldData && o.Map(path[:i]...).IsSecret() {
			return s.secretData(v, mask.At(path...))
		}
	}
	return s.value(v, mask.At(path...))
}

// Path returns a path in an object with that mask as it is shown.
func (s *Screen) Path(mask *Mask, path []string) []string {
	shown := make([]string, len(path))
	for i, key := range path {
		mask = mask.At(key)
		if _, isIndex := kube.IndexOf(key); isIndex {
			shown[i] = key
		} else {
			shown[i] = s.key(key, mask)
		}
	}
	return shown
}

// NamedByKeys records the masked keys of an object as names that are made from secrets.
func (s *Screen) NamedByKeys(o kube.Object, mask *Mask) {
	if mask == nil {
		return
	}
	o.Walk(func(path []string, _ any) {
		for i, shown := range s.Path(mask, path) {
			if shown == message.Redacted && len(path[i]) >= shortest {
				s.Named(path[i])
			}
		}
	})
}

// key shows a masked key that the template has in its own text, as when a map that holds a secret is printed whole.
func (s *Screen) key(key string, mask *Mask) string {
	if mask == nil || !mask.key || slices.Contains(commonKeys, key) || s.isInTemplate(key) {
		return s.show(key)
	}
	return s.Secret(key)
}

func (s *Screen) secretData(v any, mask *Mask) any {
	switch v := v.(type) {
	case nil:
		return nil
	case string:
		return s.Secret(v)
	case map[string]any:
		shown := make(map[string]any, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			putApart(shown, s.key(key, mask.At(key)), s.secretData(v[key], mask.At(key)))
		}
		return shown
	default:
		return s.value(v, &Mask{whole: true})
	}
}

func (s *Screen) value(v any, mask *Mask) any {
	hidden := mask != nil && !s.reveal
	switch v := v.(type) {
	case nil:
		return nil
	case map[string]any:
		return map[string]any(s.Object(v, mask))
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = s.value(item, mask.At(kube.Index(i)))
		}
		return list
	case string:
		if hidden && !s.standsForSecret(v) {
			v = mask.masked(v)
		}
		return s.data(v)
	default:
		if hidden {
			return message.Redacted
		}
		return v
	}
}

// standsForSecret reports whether placeholders are all the secrets that a text can hold.
func (s *Screen) standsForSecret(text string) bool {
	if _, isOnlyPlaceholder := s.placeholders.Label(text); isOnlyPlaceholder {
		return true
	}
	return !s.hasRealSecrets() && s.placeholders.Holds(text)
}
