package yamlio

import (
	"cmp"
	"encoding/base64"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/types/known/structpb"
)

// annotationDepth is that of the values in metadata.annotations.
const annotationDepth = 3

// unfitKey stands for a key that JSON can't hold. No other key is invalid UTF-8.
const unfitKey = "\xFF"

// A converter builds protobuf values from a tree.
type converter struct {
	*tree
	repeated []Key
	// written holds the text of each map value at annotationDepth.
	written map[*structpb.Value]string
	// unfit holds the values that JSON can't hold. One is an error only if no
	// later key replaces it.
	unfit map[*structpb.Value]*Error
	// aliases counts those being expanded, whose repeated keys are already noted.
	aliases int
}

func (c *converter) document(object *structpb.Struct) Document {
	d := Document{Object: object, Repeated: c.repeated}
	metadata := object.GetFields()["metadata"].GetStructValue()
	for key, value := range metadata.GetFields()["annotations"].GetStructValue().GetFields() {
		switch value.GetKind().(type) {
		case *structpb.Value_NumberValue, *structpb.Value_BoolValue:
			d.annotations = append(d.annotations, annotation{key, c.written[value]})
		}
	}
	return d
}

func (c *converter) value(n *yaml.Node, depth int) (*structpb.Value, error) {
	if n.Kind == yaml.AliasNode {
		c.aliases++
		defer func() { c.aliases-- }()
	}
	n, err := c.follow(n)
	switch {
	case err != nil:
		return nil, err
	case n.Kind == yaml.MappingNode:
		return c.mapping(n, depth)
	case n.Kind == yaml.SequenceNode:
		return c.sequence(n, depth)
	}
	s, err := c.scalar(n)
	if err != nil {
		return nil, err
	}
	value := &structpb.Value{}
	if !s.store(value) {
		c.unfit[value] = newError(c.line(n), "JSON has no infinite number and no NaN: put the value in quotes")
	}
	return value, nil
}

func (c *converter) firstUnfit(value *structpb.Value) *Error {
	first := c.unfit[value]
	if len(c.unfit) == 0 || first != nil {
		return first
	}
	consider := func(inner *structpb.Value) {
		e := c.firstUnfit(inner)
		if e == nil {
			return
		}
		if first == nil || cmp.Or(e.Line-first.Line, cmp.Compare(e.Problem, first.Problem)) < 0 {
			first = e
		}
	}
	for _, field := range value.GetStructValue().GetFields() {
		consider(field)
	}
	for _, item := range value.GetListValue().GetValues() {
		consider(item)
	}
	return first
}

func (c *converter) sequence(n *yaml.Node, depth int) (*structpb.Value, error) {
	values := make([]*structpb.Value, len(n.Content))
	for i, item := range n.Content {
		var err error
		values[i], err = c.value(item, depth+1)
		if err != nil {
			return nil, err
		}
	}
	return structpb.NewListValue(&structpb.ListValue{Values: values}), nil
}

func (c *converter) mapping(n *yaml.Node, depth int) (*structpb.Value, error) {
	fields := make(map[string]*structpb.Value, len(n.Content)/2)
	own := map[string]bool{}
	for entry := range slices.Chunk(n.Content, 2) {
		key, value := entry[0], entry[1]
		if isMerge(key) {
			if err := c.merge(fields, value, depth); err != nil {
				return nil, err
			}
			continue
		}
		name, err := c.key(key)
		if err != nil {
			return nil, err
		}
		if own[name] && c.aliases == 0 && name != unfitKey {
			c.repeated = append(c.repeated, Key{Name: name, Line: c.line(key), TopLevel: n == c.root})
		}
		own[name] = true
		fields[name], err = c.value(value, depth+1)
		if err != nil {
			return nil, err
		}
		if name == unfitKey {
			c.unfit[fields[name]] = newError(c.line(key), "a key can't be null, or an integer that large: put it in quotes")
		}
		if depth+1 == annotationDepth {
			if value.Kind == yaml.AliasNode {
				value = value.Alias
			}
			c.written[fields[name]] = value.Value
		}
	}
	return structpb.NewStructValue(&structpb.Struct{Fields: fields}), nil
}

// merge replaces even the keys that stand before <<, as Kubernetes does.
func (c *converter) merge(fields map[string]*structpb.Value, value *yaml.Node, depth int) error {
	sources, err := c.mergedMaps(value)
	if err != nil {
		return err
	}
	for _, source := range slices.Backward(sources) {
		merged, err := c.value(source, depth)
		if err != nil {
			return err
		}
		for name, field := range merged.GetStructValue().GetFields() {
			fields[name] = field
			if err := c.budget.Tick(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *converter) key(n *yaml.Node) (string, error) {
	target, err := c.follow(n)
	if err != nil {
		return "", err
	}
	if target.Kind != yaml.ScalarNode {
		return "", c.collectionAsKey(n)
	}
	s, err := c.scalar(target)
	if err != nil {
		return "", err
	}
	if name, ok := s.asKey(); ok {
		return name, nil
	}
	return unfitKey, nil
}

func (c *converter) scalar(n *yaml.Node) (scalar, error) {
	switch {
	case n.Style == 0:
		return resolve(n.Value), nil
	case n.Style&yaml.TaggedStyle == 0:
		return scalar{text: n.Value}, nil
	}
	s, fits := resolveTagged(n)
	if !fits {
		return s, c.tagMismatch(n)
	}
	return s, nil
}

func resolveTagged(n *yaml.Node) (s scalar, fits bool) {
	s = resolve(n.Value)
	switch n.Tag {
	case "!!null":
		return s, s.kind == nullKind
	case "!!bool":
		return s, s.kind == boolKind
	case "!!int":
		return s, s.kind == intKind || s.kind == hugeKind
	case "!!float":
		return scalar{kind: floatKind, number: s.number}, s.kind == intKind || s.kind == floatKind
	case "!!timestamp":
		return scalar{text: n.Value}, n.Decode(&time.Time{}) == nil
	case "!!binary":
		raw, err := base64.StdEncoding.DecodeString(n.Value)
		// As in JSON, each byte that isn't UTF-8 becomes U+FFFD.
		return scalar{text: string([]rune(string(raw)))}, err == nil
	default:
		return scalar{text: n.Value}, true
	}
}
