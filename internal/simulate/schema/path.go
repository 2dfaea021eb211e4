package schema

import (
	"math"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A Type is what a schema says that a value is.
type Type string

// The types. Map is for an object with declared fields too.
const (
	// Any means that the schema doesn't say.
	Any         Type = ""
	String      Type = "string"
	Integer     Type = "integer"
	Number      Type = "number"
	Boolean     Type = "boolean"
	List        Type = "array"
	Map         Type = "object"
	IntOrString Type = "int-or-string"
)

// TypeAt returns the type of the value at path. It is Any for a path that the schema lacks.
func (s *Schema) TypeAt(path ...string) Type {
	if n, _ := s.follow(path); n != nil {
		return n.kind()
	}
	return Any
}

// CheckRead returns why no object of the kind can have a value at path, such as
// status.atProvider.fqnd, or nil if one can. The finding's Path ends at the
// first key that is wrong, and its Fault is Unknown.
func (s *Schema) CheckRead(path ...string) *Finding {
	_, finding := s.follow(path)
	return finding
}

// follow returns the node at path. Both results are nil where the schema allows anything.
func (s *Schema) follow(path []string) (*node, *Finding) {
	if s == nil {
		return nil, nil
	}
	s.compiling.Lock()
	defer s.compiling.Unlock()
	var parent *node
	at, itemsKeepAll := s.root, false
	for i, key := range path {
		isIndex := strings.HasPrefix(key, "[") && strings.HasSuffix(key, "]")
		switch kind := at.kind(); {
		case kind == List && isIndex:
			itemsKeepAll = itemsKeepAll || at.shape.XPreserveUnknownFields
			parent, at = nil, at.item()
		case kind != Any && kind != Map, kind == Map && isIndex:
			return nil, &Finding{
				Path: slices.Clone(path[:i+1]), Fault: Unknown,
				Text: "isn't in the schema, where " + kube.Dotted(path[:i]...) + " is " + kind.described(),
			}
		case at.field(key) == nil && !at.keeps(key) && !itemsKeepAll:
			return nil, new(at.unknownField(path[:i+1], parent))
		default:
			parent, at, itemsKeepAll = at, at.field(key), false
		}
		if at == nil {
			break
		}
	}
	return at, nil
}

func (n *node) kind() Type {
	if n.shape.XIntOrString {
		return IntOrString
	}
	return Type(n.shape.Type)
}

func typeOf(value any) Type {
	switch value := value.(type) {
	case string:
		return String
	case bool:
		return Boolean
	case int64:
		return Integer
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < math.MaxInt64 {
			return Integer
		}
		return Number
	case []any:
		return List
	case map[string]any:
		return Map
	default:
		return Any
	}
}

func (t Type) admits(value any) bool {
	switch is := typeOf(value); t {
	case Number:
		return is == Number || is == Integer
	case IntOrString:
		return is == Integer || is == String
	default:
		return t == Any || t == is
	}
}

func (t Type) described() string {
	switch t {
	case Any:
		return "a value"
	case Integer:
		return "an integer"
	case IntOrString:
		return "an integer or a string"
	case List:
		return "a list"
	case Map:
		return "a map"
	default:
		return "a " + string(t)
	}
}
