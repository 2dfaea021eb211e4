package request

import (
	"iter"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// entrySize is roughly the bytes that decoding one entry or element takes.
const entrySize = 256

// A table backs a map with one of the request's own Go maps.
type table[T any] struct {
	reader
	items map[string]T
	read  func(key string, item T) value.Value
}

func tableOf[T any](r reader, items map[string]T, read func(string, T) value.Value) *value.Map {
	return r.tracker.Backed(&table[T]{r, items, read})
}

func nonEmpty[T any](r reader, items map[string]T, read func(string, T) value.Value) *value.Map {
	if len(items) == 0 {
		return nil
	}
	return tableOf(r, items, read)
}

func (t *table[T]) Len() int { return len(t.items) }

func (t *table[T]) Get(key string) (value.Value, bool) {
	item, ok := t.items[key]
	if !ok {
		return value.Value{}, false
	}
	t.tracker.Charge(entrySize)
	return t.read(key, item), true
}

// All goes in key order, since sources are numbered as they are met.
func (t *table[T]) All() iter.Seq2[string, value.Value] {
	return func(yield func(string, value.Value) bool) {
		for _, key := range slices.Sorted(maps.Keys(t.items)) {
			if v, _ := t.Get(key); !yield(key, v) {
				return
			}
		}
	}
}

// fields returns a decoded Struct as a map. Each value is encoded only once, however
// often the map is copied, since no budget sees those bytes.
func (r reader) fields(s *structpb.Struct) *value.Map {
	views := map[string]object.View{}
	return tableOf(r, s.GetFields(), func(key string, v *structpb.Value) value.Value {
		if !views[key].Exists() {
			views[key] = object.OfValue(v)
		}
		return value.Elem(r.decode(views[key]))
	})
}

// An encoded backs a map with an object that is still in its wire form.
type encoded struct {
	reader
	view object.View
}

// decode returns a JSON value, in which maps are left for later.
func (r reader) decode(v object.View) any {
	switch v.Kind() {
	case object.Map:
		return r.tracker.Backed(&encoded{reader: r, view: v})
	case object.List:
		list := make([]any, 0, v.Len())
		r.tracker.Charge(entrySize * int64(cap(list)))
		for item := range v.Items() {
			list = append(list, r.decode(item))
		}
		return list
	default:
		return v.Any()
	}
}

func (e *encoded) Len() int { return e.view.Len() }

func (e *encoded) Get(key string) (value.Value, bool) {
	v := e.view.Get(key)
	if !v.Exists() {
		return value.Value{}, false
	}
	return e.entry(key, v), true
}

func (e *encoded) All() iter.Seq2[string, value.Value] {
	return func(yield func(string, value.Value) bool) {
		for key, v := range e.view.Fields() {
			if !yield(key, e.entry(key, v)) {
				return
			}
		}
	}
}

func (e *encoded) entry(key string, v object.View) value.Value {
	e.tracker.Charge(entrySize)
	out := value.Elem(e.decode(v))
	// A Secret may be anywhere: composed, required, in the context, or a manifest
	// inside another resource. kubectl copies one into an annotation of its own.
	isSecretsData := (key == "data" || key == "stringData") && kube.MayHoldSecrets(e.view.Get("kind").Str())
	if isSecretsData || key == "kubectl.kubernetes.io/last-applied-configuration" {
		out.From = value.Secret()
	}
	return out
}
