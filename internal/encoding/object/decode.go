package object

import (
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// IsPacked reports whether s holds its fields as protobuf's bytes.
func IsPacked(s *structpb.Struct) bool { return wire.Packed(s) != "" }

// Unpack returns s itself unless it is packed, and else a decoded copy.
func Unpack(s *structpb.Struct) *structpb.Struct {
	if encoded := wire.Packed(s); encoded != "" {
		return OfEncoded(encoded).Struct()
	}
	return s
}

// Any returns a copy in plain Go values, with whole numbers as int64. It is nil
// for a value that is null or missing.
func (v View) Any() any {
	switch v.kind {
	case String:
		return v.content
	case Bool:
		return v.Bool()
	case Number:
		if n, whole := v.Int(); whole {
			return n
		}
		return v.Float()
	case List:
		items := make([]any, 0, v.Len())
		for item := range v.Items() {
			items = append(items, item.Any())
		}
		return items
	case Map:
		fields := make(map[string]any, v.Len())
		for key, value := range v.Fields() {
			fields[key] = value.Any()
		}
		return fields
	default:
		return nil
	}
}

// Struct returns a decoded copy that is safe to change, or nil unless the value
// is a map.
func (v View) Struct() *structpb.Struct {
	if v.kind != Map {
		return nil
	}
	return &structpb.Struct{Fields: v.values()}
}

func (v View) values() map[string]*structpb.Value {
	fields := make(map[string]*structpb.Value, v.Len())
	for key, value := range v.Fields() {
		fields[key] = value.Value()
	}
	return fields
}

// Shallow is Struct, but the maps just under the keys stay packed.
func (v View) Shallow() *structpb.Struct {
	fields := make(map[string]*structpb.Value, v.Len())
	for key, value := range v.Fields() {
		fields[key] = value.PackedValue()
	}
	return &structpb.Struct{Fields: fields}
}

// PackedValue is Value, but a map stays packed.
func (v View) PackedValue() *structpb.Value {
	if v.kind == Map {
		return structpb.NewStructValue(v.Packed())
	}
	return v.Value()
}

// Value returns a decoded copy that is safe to change, or nil if the value is
// missing.
func (v View) Value() *structpb.Value {
	switch v.kind {
	case String:
		// Strings and maps are most of an object, so their parts share one allocation.
		parts := &struct {
			value structpb.Value
			kind  structpb.Value_StringValue
		}{}
		parts.value.Kind, parts.kind.StringValue = &parts.kind, v.content
		return &parts.value
	case Map:
		parts := &struct {
			value   structpb.Value
			kind    structpb.Value_StructValue
			content structpb.Struct
		}{}
		parts.value.Kind, parts.kind.StructValue, parts.content.Fields = &parts.kind, &parts.content, v.values()
		return &parts.value
	case List:
		items := make([]*structpb.Value, 0, v.Len())
		for item := range v.Items() {
			items = append(items, item.Value())
		}
		return structpb.NewListValue(&structpb.ListValue{Values: items})
	case Number:
		return structpb.NewNumberValue(v.Float())
	case Bool:
		return structpb.NewBoolValue(v.Bool())
	case Null:
		return structpb.NewNullValue()
	default:
		return nil
	}
}
