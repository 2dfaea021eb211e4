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
	e.once.Do(func() { e.packed, e.err = r.pack() })
	return &fnv1.Resource{Resource: e.packed, ConnectionDetails: maps.Clone(r.ConnectionDetails)}, e.err
}

// An overlay is written as a map in which one key has another value.
type overlay struct {
	fields map[string]any
	key    string
	value  any
}

// A fieldSet is written as managedFields lists the fields of an object: {a: {b: 1}} as {f:a: {f:b: {}}}.
type fieldSet map[string]any

func (r *LiveObject) writeWithManagedFields(w *wire.Writer) error {
	if r.applied == nil {
		return writeFields(w, r.Object)
	}
	record := map[string]any{"manager": r.manager, "operation": "Apply", "apiVersion": r.APIVersion(), "fieldsType": "FieldsV1", "fieldsV1": fieldSet(r.applied)}
	return overlay{r.Object, "metadata", overlay{r.Map("metadata"), "managedFields", []any{record}}}.write(w)
}

func (o overlay) write(w *wire.Writer) error {
	for key, v := range o.fields {
		if key == o.key {
			continue
		}
		if err := writeEntry(w, key, v); err != nil {
			return err
		}
	}
	return writeEntry(w, o.key, o.value)
}

func without(o kube.Object, keys ...string) kube.Object {
	o = maps.Clone(o)
	for _, key := range keys {
		delete(o, key)
	}
	return o
}

// pack encodes the object as the server's codec leaves one, which the function reads in place.
func (r *LiveObject) pack() (*structpb.Struct, error) {
	var usualSize [2048]byte
	w := wire.WriterIn(usualSize[:])
	if err := r.writeWithManagedFields(&w); err != nil {
		return nil, fmt.Errorf("cannot encode %s %s: %w", r.Kind(), r.Name(), err)
	}
	s := &structpb.Struct{}
	wire.Pack(s, string(w.Bytes()))
	return s, nil
}

func writeFields(w *wire.Writer, fields map[string]any) error {
	for key, v := range fields {
		if err := writeEntry(w, key, v); err != nil {
			return err
		}
	}
	return nil
}

func writeEntry(w *wire.Writer, key string, v any) error {
	mark := w.Len()
	err := writeValue(w, v)
	w.Entry(wire.ValidText(key), mark)
	return err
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
		writeFieldSet(w, v, identity)
	case overlay:
		if err := v.write(w); err != nil {
			return err
		}
		w.Wrap(wire.TagStruct, mark)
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

// unmanaged are the fields that no manager owns. One with a nil value is so as a whole.
type unmanaged map[string]unmanaged

var identity = unmanaged{"apiVersion": nil, "kind": nil, "metadata": {"name": nil, "namespace": nil}}

func writeFieldSet(w *wire.Writer, fields map[string]any, except unmanaged) {
	start := w.Len()
	for key, v := range fields {
		inside, isExcepted := except[key]
		if isExcepted && inside == nil {
			continue
		}
		mark := w.Len()
		inner, _ := v.(map[string]any)
		writeFieldSet(w, inner, inside)
		w.Entry("f:"+wire.ValidText(key), mark)
	}
	w.Wrap(wire.TagStruct, start)
}
