package cluster

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// Encodes reports whether kube.FromStruct(s) equals o, at a fraction of the cost.
func Encodes(s *structpb.Struct, o kube.Object) bool {
	if len(s.GetFields()) == 0 {
		// It may be packed.
		return kube.Equal(kube.FromStruct(s), o)
	}
	for key, v := range s.GetFields() {
		if field, has := o[key]; !has || !encodesValue(v, field) {
			return false
		}
	}
	return len(s.GetFields()) == len(o)
}

func encodesValue(encoded *structpb.Value, v any) bool {
	switch kind := encoded.GetKind().(type) {
	case *structpb.Value_StructValue:
		fields, isMap := v.(map[string]any)
		return isMap && Encodes(kind.StructValue, fields)
	case *structpb.Value_ListValue:
		items, isList := v.([]any)
		return isList && slices.EqualFunc(kind.ListValue.GetValues(), items, encodesValue)
	case *structpb.Value_StringValue:
		return v == kind.StringValue
	case *structpb.Value_NumberValue:
		whole, isWhole := v.(int64)
		return v == kind.NumberValue || isWhole && float64(whole) == kind.NumberValue
	case *structpb.Value_BoolValue:
		return v == kind.BoolValue
	default:
		return v == nil
	}
}

// packed encodes an object as the server's codec leaves one, which the function reads in place.
func packed(o kube.Object) (*structpb.Struct, error) {
	var w wire.Writer
	if err := writeFields(&w, o); err != nil {
		return nil, fmt.Errorf("cannot encode %s %s: %w", o.Kind(), o.Name(), err)
	}
	s := &structpb.Struct{}
	wire.Pack(s, string(w.Bytes()))
	return s, nil
}

func writeFields(w *wire.Writer, fields map[string]any) error {
	for key, v := range fields {
		mark := w.Len()
		if err := writeValue(w, v); err != nil {
			return err
		}
		w.Entry(wire.ValidText(key), mark)
	}
	return nil
}

func writeValue(w *wire.Writer, v any) error {
	mark := w.Len()
	switch v := v.(type) {
	case string:
		w.Text(wire.TagString, v)
	case map[string]any:
		if err := writeFields(w, v); err != nil {
			return err
		}
		w.Wrap(wire.TagStruct, mark)
	case []any:
		// The writer goes from the end to the start.
		for _, item := range slices.Backward(v) {
			itemMark := w.Len()
			if err := writeValue(w, item); err != nil {
				return err
			}
			w.Wrap(wire.TagItem, itemMark)
		}
		w.Wrap(wire.TagList, mark)
	default:
		encoded, err := structpb.NewValue(v)
		if err != nil {
			return err
		}
		w.Value(encoded)
	}
	return nil
}
