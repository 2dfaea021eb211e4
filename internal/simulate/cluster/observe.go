package cluster

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// An encoding is made when it is first needed, by any of the forks that share it.
type encoding struct {
	once   sync.Once
	packed *structpb.Struct
	err    error
}

// Observe returns the resource as a function's request holds it.
func (r *LiveObject) Observe() (*fnv1.Resource, error) {
	e := r.encoding
	e.once.Do(func() { e.packed, e.err = pack(r.withManagedFields()) })
	return &fnv1.Resource{Resource: e.packed, ConnectionDetails: maps.Clone(r.ConnectionDetails)}, e.err
}

// A fieldSet is written as managedFields lists the fields of a map: {a: {b: 1}} as {f:a: {f:b: {}}}.
type fieldSet map[string]any

func (r *LiveObject) withManagedFields() kube.Object {
	if r.applied == nil {
		return r.Object
	}
	// An object's identity has no manager.
	owned := without(r.applied, "apiVersion", "kind")
	if metadata := owned.Map("metadata"); metadata != nil {
		owned["metadata"] = map[string]any(without(metadata, "name", "namespace"))
	}
	o, metadata := maps.Clone(r.Object), maps.Clone(r.Map("metadata"))
	metadata["managedFields"] = []any{map[string]any{
		"manager": r.manager, "operation": "Apply", "apiVersion": r.APIVersion(), "fieldsType": "FieldsV1", "fieldsV1": fieldSet(owned),
	}}
	o["metadata"] = map[string]any(metadata)
	return o
}

func without(o kube.Object, keys ...string) kube.Object {
	o = maps.Clone(o)
	for _, key := range keys {
		delete(o, key)
	}
	return o
}

// pack encodes an object as the server's codec leaves one, which the function reads in place.
func pack(o kube.Object) (*structpb.Struct, error) {
	var usualSize [2048]byte
	w := wire.WriterIn(usualSize[:])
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
	case bool:
		w.Bool(v)
	case int64:
		w.Number(float64(v))
	case fieldSet:
		writeFieldSet(w, v)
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

func writeFieldSet(w *wire.Writer, fields map[string]any) {
	start := w.Len()
	for key, v := range fields {
		mark := w.Len()
		inner, _ := v.(map[string]any)
		writeFieldSet(w, inner)
		w.Entry("f:"+wire.ValidText(key), mark)
	}
	w.Wrap(wire.TagStruct, start)
}
