package response

import (
	"maps"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
)

// A merger changes maps by copying each the first time that it is written to,
// so the request and the documents stay as they are. It holds its copies.
type merger map[*structpb.Struct]bool

// own returns s, or a shallow copy of it, that may be written to.
func (m merger) own(s *structpb.Struct) *structpb.Struct {
	if m[s] {
		return s
	}
	own := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	maps.Copy(own.Fields, entries(s))
	m[own] = true
	return own
}

// merge lays src over dst. Two maps merge key by key, and anything else replaces.
func (m merger) merge(dst, src *structpb.Struct) *structpb.Struct {
	dst = m.own(dst)
	for key, v := range entries(src) {
		if old := dst.GetFields()[key].GetStructValue(); old != nil && v.GetStructValue() != nil {
			v = structpb.NewStructValue(m.merge(old, v.GetStructValue()))
		}
		dst.Fields[key] = v
	}
	return dst
}

// entries returns those of s. If s is packed, the maps in it stay so.
func entries(s *structpb.Struct) map[string]*structpb.Value {
	if wire.Packed(s) == "" {
		return s.GetFields()
	}
	return object.Of(s).Shallow().GetFields()
}

// nest returns a map that has v at path, which isn't empty.
func nest(path []string, v *structpb.Value) *structpb.Struct {
	if len(path) > 1 {
		v = structpb.NewStructValue(nest(path[1:], v))
	}
	return &structpb.Struct{Fields: map[string]*structpb.Value{path[0]: v}}
}
