package schema

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A checker is one pass over an object.
type checker struct {
	isPlaceholder IsPlaceholder
	findings      []Finding
	// placeholders are the paths of the values that were passed over.
	placeholders [][]string
	// ruled are the values that have CEL rules.
	ruled []site
	// ruleCost is what those rules have cost so far, in CEL's units.
	ruleCost int64
}

// A site is a value with its schema.
type site struct {
	*node
	path  []string
	value any
}

// check changes o.
func (s *Schema) check(ctx context.Context, o kube.Object, isPlaceholder IsPlaceholder) []Finding {
	s.compiling.Lock()
	defer s.compiling.Unlock()
	defaulting.Default(map[string]any(o), s.root.shape)
	c := &checker{isPlaceholder: isPlaceholder}
	if o.Name() == "" {
		// Crossplane makes one up.
		c.placeholders = append(c.placeholders, []string{"metadata", "name"})
	}
	pruned := o.Clone()
	s.Prune(pruned)
	pruneMetadata(pruned, s.root.field("metadata"))
	c.visit(site{node: s.root, value: map[string]any(o)}, map[string]any(pruned), nil)
	c.checkMetadata(o)
	if !slices.ContainsFunc(c.findings, stopsRules) {
		for _, at := range c.ruled {
			c.checkRules(ctx, at)
		}
	}
	return c.findings
}

func (f Finding) isOfType() bool { return f.Fault == WrongType || f.Fault == Null }

// stopsRules reports whether rules would fail only because they can't read the field.
func stopsRules(f Finding) bool { return f.Fault == Missing || f.isOfType() }

// visit checks a value and all that is in it. pruned is the value without the fields that the schema lacks.
func (c *checker) visit(at site, pruned any, parent *node) {
	if len(at.path) > 0 && c.isPlaceholder != nil && c.isPlaceholder(at.path, at.value) {
		c.placeholders = append(c.placeholders, at.path)
		return
	}
	faults := at.validate()
	if len(faults) > 0 && faults[0].isOfType() {
		c.findings = append(c.findings, faults[0])
		return
	}
	known := len(c.placeholders)
	c.visitParts(at, pruned, parent)
	for _, f := range faults {
		// Whether items are equal, say, depends on what the placeholders stand for.
		if f.Fault == Missing || len(c.placeholders) == known {
			c.findings = append(c.findings, f)
		}
	}
	if len(at.shape.XValidations) > 0 {
		c.ruled = append(c.ruled, site{at.node, at.path, pruned})
	}
}

func (c *checker) visitParts(at site, pruned any, parent *node) {
	switch value := at.value.(type) {
	case map[string]any:
		kept, _ := pruned.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(value)) {
			path := extend(at.path, name)
			if _, isKept := kept[name]; !isKept || at.isClosed() {
				c.findings = append(c.findings, at.unknownField(path, parent))
			} else if field := at.field(name); field != nil {
				c.visit(site{field, path, value[name]}, kept[name], at.node)
			}
		}
	case []any:
		kept, _ := pruned.([]any)
		for i := 0; i < len(kept) && at.item() != nil; i++ {
			c.visit(site{at.item(), extend(at.path, kube.Index(i)), value[i]}, kept[i], nil)
		}
	}
}

func extend(path []string, keys ...string) []string { return slices.Concat(path, keys) }
