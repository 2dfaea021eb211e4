package applied

import (
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
)

// Keep returns the document next without some of its Changes. Those fields stay as
// Crossplane last applied them, or stay absent.
func Keep(next object.View, changes []Change) *structpb.Struct {
	doc := structpb.NewStructValue(next.Struct())
	for _, c := range changes {
		c.undo(doc, c.Path)
	}
	return doc.GetStructValue()
}

// undo takes the change back in a map or a list, from which path leads to its field.
func (c Change) undo(in *structpb.Value, path Path) {
	step := path[0]
	if step.IsItem {
		c.undoInList(in.GetListValue(), path)
		return
	}
	if in.GetStructValue().GetFields() == nil {
		in.Kind = &structpb.Value_StructValue{StructValue: &structpb.Struct{Fields: map[string]*structpb.Value{}}}
	}
	fields := in.GetStructValue().GetFields()
	switch {
	case len(path) > 1:
		if fields[step.Key] == nil {
			fields[step.Key] = structpb.NewNullValue()
		}
		c.undo(fields[step.Key], path[1:])
		// A new map that only held fields which stay absent does so too.
		if isNew := len(path)-1 <= c.newMaps; isNew && isEmpty(fields[step.Key]) {
			delete(fields, step.Key)
		}
	case c.kept == nil:
		delete(fields, step.Key)
	default:
		fields[step.Key] = c.kept
	}
}

func (c Change) undoInList(list *structpb.ListValue, path Path) {
	name := path[0].Key
	place := slices.IndexFunc(list.GetValues(), func(item *structpb.Value) bool { return nameOf(item) == name })
	switch {
	case len(path) > 1:
		c.undo(list.GetValues()[place], path[1:])
	case c.Removes:
		list.Values = slices.Insert(list.GetValues(), c.placeToReturnTo(list, name), c.kept)
	default:
		list.Values = slices.Delete(list.GetValues(), place, place+1)
	}
}

// placeToReturnTo is behind all that came before a removed item, since one variable of a container may refer to an earlier one.
func (c Change) placeToReturnTo(list *structpb.ListValue, name string) int {
	for i, item := range slices.Backward(list.GetValues()) {
		if last, wasApplied := c.lastPlaces[nameOf(item)]; wasApplied && last < c.lastPlaces[name] {
			return i + 1
		}
	}
	return 0
}
