package yamlio

import (
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// build makes a Document of the tokens.
func (s *scanner) build() (Document, error) {
	if s.tokens[0].kind != mapToken {
		return Document{}, errUnsure
	}
	values := 1 + s.entries + s.items
	d := builder{
		text: s.text, tokens: s.tokens, budget: s.budget, line: 1,
		values:  make([]structpb.Value, values),
		strings: make([]structpb.Value_StringValue, values-s.maps-s.lists),
		maps:    make([]mapParts, s.maps),
		lists:   make([]listParts, s.lists),
		items:   make([]*structpb.Value, s.items),
	}
	root := take(&d.values)
	if err := d.fill(root, true); err != nil {
		return Document{}, err
	}
	return Document{Object: root.GetStructValue(), Repeated: d.repeated, annotations: annotationsIn(s.tokens)}, nil
}

// annotationsIn returns those of the map that the tokens are.
func annotationsIn(tokens []token) (found []annotation) {
	head := mapUnder(tokens, mapUnder(tokens, 0, "metadata"), "annotations")
	for i := head + 1; head > 0 && i < tokens[head].at; i = after(tokens, i+1) {
		if value := &tokens[i+1]; value.kind == plainToken && resolve(value.text).kind > nullKind {
			key, _ := tokens[i].asKey()
			found = append(found, annotation{key, value.text})
		}
	}
	return found
}

// mapUnder returns the head of the map under the last such key of the map at head, or -1.
func mapUnder(tokens []token, head int, key string) int {
	found := -1
	for i := head + 1; head >= 0 && i < tokens[head].at; i = after(tokens, i+1) {
		if tokens[i].text == key {
			found = i + 1
		}
	}
	if found < 0 || tokens[found].kind != mapToken {
		return -1
	}
	return found
}

// A builder makes protobuf values of tokens. It knows their numbers beforehand,
// so it allocates each type once for the whole document.
type builder struct {
	text     string
	tokens   []token
	budget   *limit.Budget
	repeated []Key

	values  []structpb.Value
	strings []structpb.Value_StringValue
	maps    []mapParts
	lists   []listParts
	items   []*structpb.Value

	// line is that of the byte at offset. Both only grow.
	line, offset int
}

type mapParts struct {
	kind   structpb.Value_StructValue
	object structpb.Struct
}

type listParts struct {
	kind structpb.Value_ListValue
	list structpb.ListValue
}

func take[T any](from *[]T) *T {
	first := &(*from)[0]
	*from = (*from)[1:]
	return first
}

func (d *builder) fill(value *structpb.Value, isRoot bool) error {
	t := take(&d.tokens)
	s := scalar{text: t.text}
	switch t.kind {
	case mapToken:
		return d.fillMap(value, int(t.length), isRoot)
	case listToken:
		return d.fillList(value, int(t.length))
	case plainToken:
		s = resolve(t.text)
	case stringToken:
	}
	if s.kind == stringKind {
		kind := take(&d.strings)
		kind.StringValue = s.text
		value.Kind = kind
	} else if !s.store(value) {
		return errUnsure
	}
	return d.budget.Tick()
}

func (d *builder) fillList(value *structpb.Value, length int) error {
	parts := take(&d.lists)
	parts.kind.ListValue = &parts.list
	value.Kind = &parts.kind
	// With no spare capacity, appending to one list can't overwrite the next.
	items := d.items[:length:length]
	parts.list.Values, d.items = items, d.items[length:]
	for i := range items {
		items[i] = take(&d.values)
		if err := d.fill(items[i], false); err != nil {
			return err
		}
	}
	return d.budget.Tick()
}

func (d *builder) fillMap(value *structpb.Value, length int, isRoot bool) error {
	parts := take(&d.maps)
	parts.kind.StructValue = &parts.object
	value.Kind = &parts.kind
	fields := make(map[string]*structpb.Value, length)
	parts.object.Fields = fields
	for range length {
		key := take(&d.tokens)
		name, ok := key.asKey()
		if !ok {
			return errUnsure
		}
		field, before := take(&d.values), len(fields)
		fields[name] = field
		if len(fields) == before {
			d.repeated = append(d.repeated, Key{Name: name, Line: d.lineOf(key), TopLevel: isRoot})
		}
		if err := d.fill(field, false); err != nil {
			return err
		}
	}
	return d.budget.Tick()
}

func (d *builder) lineOf(key *token) int {
	d.line += strings.Count(d.text[d.offset:key.at], "\n")
	d.offset = key.at
	return d.line
}

// store puts the scalar in value, and reports whether JSON can hold it.
func (s scalar) store(value *structpb.Value) bool {
	switch s.kind {
	case stringKind:
		value.Kind = &structpb.Value_StringValue{StringValue: s.text}
	case nullKind:
		value.Kind = &structpb.Value_NullValue{}
	case boolKind:
		value.Kind = &structpb.Value_BoolValue{BoolValue: s.truth}
	default:
		number, ok := s.asJSONNumber()
		value.Kind = &structpb.Value_NumberValue{NumberValue: number}
		return ok
	}
	return true
}
