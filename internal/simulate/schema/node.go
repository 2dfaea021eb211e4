package schema

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A node is the schema of one value.
//
// The API server validates an object whole, and reports paths as ambiguous text
// and values in its messages. We hand it one value at a time instead, so we
// know the path, can pass over a placeholder, and compile only what is used.
type node struct {
	props *apiextensions.JSONSchemaProps
	shape *structural.Structural
	// isResource says that the value has apiVersion, kind and metadata, declared or not.
	isResource bool

	children  map[string]*node
	each      *node
	validator *validate.SchemaValidator
	rules     []*rule
}

func newNode(props *apiextensions.JSONSchemaProps, shape *structural.Structural) *node {
	if shape.XEmbeddedResource {
		props.Required = append(slices.Clip(props.Required), "apiVersion", "kind")
	}
	return &node{props: props, shape: shape, isResource: shape.XEmbeddedResource, children: map[string]*node{}}
}

// field returns the schema of a map's entry, or nil.
func (n *node) field(name string) *node {
	if child := n.children[name]; child != nil {
		return child
	}
	if n.isResource && name == "metadata" {
		return nil
	}
	if props, declared := n.props.Properties[name]; declared {
		n.children[name] = newNode(&props, new(n.shape.Properties[name]))
		return n.children[name]
	}
	others := n.props.AdditionalProperties
	switch {
	case others == nil || !others.Allows:
		return nil
	case n.each != nil:
	case others.Schema != nil:
		n.each = newNode(others.Schema, n.shape.AdditionalProperties.Structural)
	default:
		// This allows any value, but the API server empties one that is a map.
		n.each = newNode(&apiextensions.JSONSchemaProps{Nullable: true}, &structural.Structural{})
	}
	return n.each
}

// item returns the schema of a list's items, or nil.
func (n *node) item() *node {
	if n.props.Items == nil || n.props.Items.Schema == nil {
		return nil
	}
	if n.each == nil {
		n.each = newNode(n.props.Items.Schema, n.shape.Items)
	}
	return n.each
}

// keeps reports whether a map may have an entry that field has no schema for.
func (n *node) keeps(name string) bool {
	return n.shape.XPreserveUnknownFields ||
		n.isResource && (name == "apiVersion" || name == "kind" || name == "metadata")
}

// isClosed reports whether the API server refuses every entry of a map, rather than pruning them.
func (n *node) isClosed() bool {
	return n.props.AdditionalProperties != nil && !n.props.AdditionalProperties.Allows
}

func (n *node) fieldNames() []string { return slices.Sorted(maps.Keys(n.props.Properties)) }

// unknownField returns the finding for the last key of path, which n lacks.
// Its parent may be nil.
func (n *node) unknownField(path []string, parent *node) Finding {
	f := Finding{Path: slices.Clone(path), Fault: Unknown, Text: "isn't in the schema"}
	last := len(path) - 1
	name, names := path[last], n.fieldNames()
	nearest, isNear := message.Nearest(name, names)
	// A right name at the wrong depth is likelier than a misspelling, unless only the case differs.
	if !strings.EqualFold(nearest, name) {
		for _, child := range names {
			if _, declared := n.props.Properties[child].Properties[name]; declared {
				f.Nearest = kube.Dotted(append(path[:last:last], child, name)...)
				return f
			}
		}
		if parent != nil && name != path[last-1] && slices.Contains(parent.fieldNames(), name) {
			f.Nearest = kube.Dotted(append(path[:last-1:last-1], name)...)
			return f
		}
	}
	if isNear {
		f.Nearest = nearest
	}
	return f
}
