package compare

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// anyKey is a step of a Field's path that stands for any key or index.
const anyKey = "*"

// A Field is one that the user names.
type Field struct {
	// kind and group are empty for any.
	kind, group string
	path        []string
}

// ParseField reads [KIND[.GROUP]:]FIELDPATH.
func ParseField(text string) (Field, error) {
	var f Field
	path := text
	if owner, rest, found := strings.Cut(text, ":"); found && !strings.Contains(owner, "[") {
		f.kind, f.group, _ = strings.Cut(strings.TrimSpace(owner), ".")
		path = strings.TrimSpace(rest)
	}
	f.path = project.ParsePath(path)
	if f.path == nil {
		return f, fmt.Errorf("%q isn't a field such as spec.forProvider.engine, or Instance.rds.aws.upbound.io:spec.forProvider.engine", text)
	}
	return f, nil
}

func (f Field) isChangedBy(change story.Effect, e story.Edit) bool {
	fitsKind := f.kind == "" || f.kind == change.Kind
	fitsGroup := f.group == "" || f.group == change.Group
	if !fitsKind || !fitsGroup {
		return false
	}
	shared := min(len(f.path), len(e.Keys))
	fits := func(step, key string) bool { return step == key || step == anyKey }
	if !slices.EqualFunc(f.path[:shared], e.Keys[:shared], fits) {
		return false
	}
	return shared == len(f.path) || differsAt(f.path[shared:], e.From, e.To)
}

// differsAt reports whether two values differ at a path.
func differsAt(path []string, a, b any) bool {
	if len(path) == 0 {
		return !kube.Equal(a, b)
	}
	partsA, partsB := partsOf(a), partsOf(b)
	keys := path[:1]
	if path[0] == anyKey {
		keys = slices.AppendSeq(slices.Collect(maps.Keys(partsA)), maps.Keys(partsB))
	}
	return slices.ContainsFunc(keys, func(key string) bool { return differsAt(path[1:], partsA[key], partsB[key]) })
}

// partsOf returns a map's entries, or a list's items by their index.
func partsOf(v any) map[string]any {
	items, isList := v.([]any)
	if !isList {
		fields, _ := v.(map[string]any)
		return fields
	}
	parts := map[string]any{}
	for i, item := range items {
		parts[kube.Index(i)] = item
	}
	return parts
}
