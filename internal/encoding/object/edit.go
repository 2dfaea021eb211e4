package object

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// Packed returns the map as a packed Struct, or nil unless the value is a map.
func (v View) Packed() *structpb.Struct {
	if v.kind != Map {
		return nil
	}
	s := &structpb.Struct{}
	wire.Pack(s, v.content)
	return s
}

// An Edit gives a key a text, or takes the key out.
type Edit struct {
	Key, Text string
	Remove    bool
}

// Annotated returns a copy of an object with its annotations edited. Of the edits
// of one key, the last counts.
func (v View) Annotated(edits []Edit) View {
	if len(edits) == 0 {
		return v
	}
	const headers = 16
	size := len(v.content) + headers
	for _, e := range edits {
		if !e.Remove {
			size += len(e.Key) + len(e.Text) + headers
		}
	}
	w := wire.WriterIn(make([]byte, size))
	v.writeEdited(&w, []string{"metadata", "annotations"}, edits)
	return OfEncoded(wire.String(w.Bytes()))
}

// writeEdited writes the entries of a map, and edits the one at a path in it.
func (v View) writeEdited(w *wire.Writer, path []string, edits []Edit) {
	var inner View
	for rest := v.contentIf(Map); rest != ""; {
		entry, after := wire.Next(rest)
		switch key, value := splitEntry(entry); {
		case len(path) > 0 && key == path[0]:
			inner = value
		case len(path) > 0 || !touches(edits, key):
			w.Raw(rest[:len(rest)-len(after)])
		}
		rest = after
	}
	if mark := w.Len(); len(path) > 0 {
		inner.writeEdited(w, path[1:], edits)
		w.Wrap(wire.TagStruct, mark)
		w.Entry(path[0], mark)
		return
	}
	for i, e := range edits {
		if mark := w.Len(); !e.Remove && !touches(edits[i+1:], e.Key) {
			w.Text(wire.TagString, e.Text)
			w.Entry(e.Key, mark)
		}
	}
}

func touches(edits []Edit, key string) bool {
	return slices.ContainsFunc(edits, func(e Edit) bool { return e.Key == key })
}
