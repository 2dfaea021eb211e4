package relay

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// A writer writes the fields of a map as protobuf's bytes, since every call
// lists every resource. It leaves out what is empty or false.
type writer struct{ wire.Writer }

func (w *writer) entry(key string, value func()) {
	mark := w.Len()
	value()
	w.Entry(key, mark)
}

func (w *writer) text(key, text string) {
	if text != "" {
		w.entry(key, func() { w.Text(wire.TagString, text) })
	}
}

func (w *writer) flag(key string, flag bool) {
	if flag {
		w.entry(key, func() { w.Bool(true) })
	}
}

func (w *writer) names(key string, names []string) {
	writeList(w, key, names, func(name string) { w.Text(wire.TagString, name) })
}

// nested writes a map as a value.
func (w *writer) nested(fields func()) {
	mark := w.Len()
	fields()
	w.Wrap(wire.TagStruct, mark)
}

func writeMaps[T any](w *writer, key string, items []T, fields func(T)) {
	writeList(w, key, items, func(item T) { w.nested(func() { fields(item) }) })
}

func writeList[T any](w *writer, key string, items []T, value func(T)) {
	if len(items) == 0 {
		return
	}
	list := w.Len()
	for _, item := range slices.Backward(items) {
		mark := w.Len()
		value(item)
		w.Wrap(wire.TagItem, mark)
	}
	w.Wrap(wire.TagList, list)
	w.Entry(key, list)
}
