package rollout

import (
	"maps"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
)

// annotated returns obj with its annotations edited, as the response holds it.
func (sc *scene) annotated(obj object.View, edits []object.Edit) *structpb.Struct {
	return obj.Annotated(edits).Packed()
}

// copyField replaces a map in parent with a copy, and returns that.
func copyField(parent *structpb.Struct, key string) *structpb.Struct {
	child := shallowCopy(parent.GetFields()[key].GetStructValue())
	parent.Fields[key] = structpb.NewStructValue(child)
	return child
}

func shallowCopy(s *structpb.Struct) *structpb.Struct {
	fields := maps.Clone(object.Unpack(s).GetFields())
	if fields == nil {
		fields = map[string]*structpb.Value{}
	}
	return &structpb.Struct{Fields: fields}
}
