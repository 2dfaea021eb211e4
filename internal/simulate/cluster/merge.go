package cluster

import (
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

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

// fields returns what live becomes when next is applied in the place of old. Parent is the key that they lie under.
func (m merger) fields(live, old, next kube.Object, parent string) map[string]any {
	merged := maps.Clone(live)
	for key := range old {
		if _, stays := next[key]; stays || m.isDefault(parent, key, live[key]) {
			continue
		}
		delete(merged, key)
		if live.Map(key) == nil || old.Map(key) == nil {
			continue
		}
		if ofOthers := m.fields(live.Map(key), old.Map(key), nil, key); len(ofOthers) > 0 {
			merged[key] = ofOthers
		}
	}
	for key, v := range next {
		if !m.builtIn || !isStoredAs(v, live[key], parent, key) {
			merged[key] = m.value(live[key], old[key], v, key)
		}
	}
	return merged
}

func (m merger) isDefault(parent, key string, v any) bool {
	return m.builtIn && !isFreeForm(parent) && v != nil && kube.Equal(hiddenDefaults[key], v)
}

func (m merger) value(live, old, next any, key string) any {
	if kube.Equal(live, next) {
		return live
	}
	switch next := next.(type) {
	case map[string]any:
		if fields, ok := live.(map[string]any); ok {
			owned, _ := old.(map[string]any)
			return m.fields(fields, owned, next, key)
		}
	case []any:
		items := make([]any, len(next))
		for i, item := range next {
			items[i] = m.value(counterpart(live, next, i), counterpart(old, next, i), item, key)
		}
		return items
	}
	return next
}

// counterpart returns the item of list that next[i] takes the place of, or nil.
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
	return items[i]
}

// isStoredAs reports whether the API server stores a value as the live one. It
// leaves out empty fields, and writes 0.5 CPUs as 500m.
func isStoredAs(v, live any, parent, key string) bool {
	if live == nil {
		isEmpty := v == "" || kube.Equal(v, []any{})
		return isEmpty && !isFreeForm(parent)
	}
	isQuantity := kube.HoldsQuantities(parent) || kube.HoldsQuantities(key)
	return isQuantity && kube.SameAmount(v, live)
}

// isFreeForm reports a map of a built-in kind whose keys are the author's.
func isFreeForm(key string) bool {
	return slices.Contains([]string{"data", "stringData", "binaryData", "labels", "annotations", "matchLabels", "selector", "nodeSelector", "parameters"}, key)
}

func isBuiltIn(group string) bool {
	if group == "gateway.networking.k8s.io" { // Its kinds are CRDs.
		return false
	}
	return !strings.Contains(group, ".") || strings.HasSuffix(group, ".k8s.io")
}
