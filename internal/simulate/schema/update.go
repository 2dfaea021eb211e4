package schema

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel/model"
	"k8s.io/apiserver/pkg/cel/common"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A BrokenTransition is a rule on oldSelf that an update breaks.
type BrokenTransition struct {
	Finding
	// Changed is the path of the value that the rule is about.
	Changed []string
	// Unsure says that the rule reads a value that isn't known.
	Unsure bool
}

// CheckUpdate returns the rules on oldSelf that a stored object would break by becoming
// another. Unknown are the paths of the values that change from or to a placeholder.
func (s *Schema) CheckUpdate(ctx context.Context, stored, next kube.Object, unknown [][]string) []BrokenTransition {
	if s == nil || !s.hasTransitions {
		return nil
	}
	s.compiling.Lock()
	defer s.compiling.Unlock()
	u := &update{checker: checker{placeholders: unknown}}
	u.visit(ctx, site{node: s.root, value: map[string]any(next)}, map[string]any(stored))
	return u.broken
}

// HasTransitions reports whether CheckUpdate can find anything.
func (s *Schema) HasTransitions() bool { return s != nil && s.hasTransitions }

func isTransition(rule string) bool { return strings.Contains(rule, "oldSelf") }

type update struct {
	checker
	broken []BrokenTransition
}

// visit takes a value with the one that it replaces. The API server pairs those of
// a map by key, and those of a list only if it has x-kubernetes-list-map-keys.
func (u *update) visit(ctx context.Context, at site, old any) {
	u.checkTransitions(ctx, at, old)
	switch value := at.value.(type) {
	case map[string]any:
		oldFields, _ := old.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if field := at.field(name); field != nil {
				u.visit(ctx, site{field, extend(at.path, name), value[name]}, oldFields[name])
			}
		}
	case []any:
		oldItems, _ := old.([]any)
		byKey := common.MakeMapList(&model.Structural{Structural: at.shape}, oldItems)
		for i := 0; i < len(value) && at.item() != nil; i++ {
			u.visit(ctx, site{at.item(), extend(at.path, kube.Index(i)), value[i]}, byKey.Get(value[i]))
		}
	}
}

func (u *update) checkTransitions(ctx context.Context, at site, old any) {
	if len(at.shape.XValidations) == 0 {
		return
	}
	for _, r := range at.compiledRules() {
		if !isTransition(r.Rule) {
			continue
		}
		if f, isBroken := u.run(ctx, r, at, old); isBroken {
			u.broken = append(u.broken, BrokenTransition{Finding: f, Changed: at.path, Unsure: u.readsPlaceholder(r, at.path)})
		}
	}
}

// The words of Terraform's providers, from which Upjet takes its descriptions.
var (
	forcesNew = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)\b(forc(e|es|ing)|triggers?)\s+(a\s+|the\s+)?(new\b|re-?creat|replacement|creation\s+of\s+a\s+new)|changing\s+this\s+(\w+\s+){0,3}(re-?creates?|creates?\s+a\s+new)\b`)
	})
	denial = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(\bnot|n't|\bwithout|\bnever)\s+$`) })
)

// ForcesNew reports whether a description says that changing a value forces a new
// resource. It may be that of the field, of one around it, or of one inside that changes.
func (s *Schema) ForcesNew(path []string, from, to any) bool {
	if s == nil {
		return false
	}
	for depth := range path {
		if n, _ := s.follow(path[:depth+1]); n != nil && saysForcesNew(n.props.Description) {
			return true
		}
	}
	before, after := kube.Object{"": from}, kube.Object{"": to}
	found := false
	for _, side := range []kube.Object{before, after} {
		side.Walk(func(inner []string, _ any) {
			changesInside := len(inner) > 1 && !kube.Equal(before.Get(inner...), after.Get(inner...))
			found = found || changesInside && s.ForcesNew(extend(path, inner[1:]...), nil, nil)
		})
	}
	return found
}

func saysForcesNew(description string) bool {
	return slices.ContainsFunc(forcesNew().FindAllStringIndex(description, -1), func(match []int) bool {
		return !denial().MatchString(description[:match[0]])
	})
}
