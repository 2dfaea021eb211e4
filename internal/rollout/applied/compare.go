package applied

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// authored returns all of an object that an author writes, less what identifies it.
func authored(obj object.View) *structpb.Struct {
	all := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	for name, v := range obj.Fields() {
		if name != "apiVersion" && name != "kind" && name != "metadata" && name != "status" {
			all.Fields[name] = v.Value()
		}
	}
	metadata := section(all, "metadata")
	copyFields(metadata, obj.Get("metadata"), "labels", "annotations", "finalizers", "ownerReferences")
	for _, name := range [...]string{kube.CompositeLabel, kube.ClaimNameLabel, kube.ClaimNamespaceLabel} {
		delete(section(metadata, "labels").GetFields(), name)
	}
	for _, name := range [...]string{kube.ResourceNameAnnotation, keys.Memo, keys.Revision} {
		delete(section(metadata, "annotations").GetFields(), name)
	}
	// Crossplane adds the controller, and this function the finalizer.
	dropItems(metadata, "ownerReferences", func(owner *structpb.Value) bool {
		return owner.GetStructValue().GetFields()["controller"].GetBoolValue()
	})
	dropItems(metadata, "finalizers", func(name *structpb.Value) bool { return name.GetStringValue() == kube.ForegroundFinalizer })
	return all
}

func dropItems(in *structpb.Struct, key string, drop func(*structpb.Value) bool) {
	if list := in.GetFields()[key].GetListValue(); list != nil {
		list.Values = slices.DeleteFunc(list.GetValues(), drop)
	}
	if isEmpty(in.GetFields()[key]) {
		delete(in.GetFields(), key)
	}
}

// unfoldStringData shows a Secret's stored data as the stringData that the document
// writes. The API server folds that into data, so no record says what was written that way.
func unfoldStringData(last, live, next *structpb.Struct) {
	if live.GetFields()["stringData"] != nil {
		return
	}
	for key := range next.GetFields()["stringData"].GetStructValue().GetFields() {
		stored := decoded(live.GetFields()["data"].GetStructValue().GetFields()[key])
		if stored != nil && utf8.ValidString(stored.GetStringValue()) {
			section(live, "stringData").Fields[key], section(last, "stringData").Fields[key] = stored, stored
			delete(last.GetFields()["data"].GetStructValue().GetFields(), key)
		}
	}
	if data := last.GetFields()["data"]; data != nil && isEmpty(data) {
		delete(last.GetFields(), "data")
	}
}

// decoded returns nil for anything but base64.
func decoded(v *structpb.Value) *structpb.Value {
	text, err := base64.StdEncoding.DecodeString(v.GetStringValue())
	if _, isText := v.GetKind().(*structpb.Value_StringValue); !isText || err != nil {
		return nil
	}
	return structpb.NewStringValue(string(text))
}

// differs reports whether next has a value that isn't live, or lacks one that was applied last.
func differs(at Path, last, live, next *structpb.Value) bool {
	switch {
	case next.GetStructValue() != nil && live.GetStructValue() != nil:
		lastFields, nextFields := last.GetStructValue().GetFields(), next.GetStructValue().GetFields()
		for key, v := range nextFields {
			if differs(append(slices.Clip(at), Step{Key: key}), lastFields[key], live.GetStructValue().GetFields()[key], v) {
				return true
			}
		}
		return slices.ContainsFunc(slices.Collect(maps.Keys(lastFields)), func(key string) bool { return nextFields[key] == nil })
	case len(itemsOf(next)) > 0 && len(itemsOf(live)) > 0:
		if applied := len(itemsOf(last)); applied > 0 && applied != len(itemsOf(live)) {
			live = last // The other items are another manager's.
		}
		if len(itemsOf(next)) != len(itemsOf(live)) {
			return true
		}
		for i, item := range itemsOf(next) {
			if differs(at, itemAt(last, i), itemAt(live, i), item) {
				return true
			}
		}
		return false
	case isEmptyList(next) && isEmptyList(last):
		return false // Any live item is another manager's.
	case isEmpty(next) && isEmpty(live):
		// The API server leaves an empty value out. An empty map can mean something by being there, as emptyDir does.
		return next.GetStructValue() != nil && live == nil && last == nil
	default:
		return !sameValue(at, live, next)
	}
}

func itemAt(list *structpb.Value, i int) *structpb.Value {
	if i >= len(itemsOf(list)) {
		return nil
	}
	return itemsOf(list)[i]
}

// loses reports whether next drops, empties or shortens anything. What Crossplane
// doesn't own it can't drop, but it can overwrite it.
func loses(last, live, next *structpb.Value) bool {
	switch {
	case next == nil:
		return !isEmpty(last) || last.GetStructValue() != nil
	case isEmpty(live):
		return false
	case len(itemsOf(next)) < len(itemsOf(live)):
		return true
	}
	for key, v := range live.GetStructValue().GetFields() {
		if loses(last.GetStructValue().GetFields()[key], v, next.GetStructValue().GetFields()[key]) {
			return true
		}
	}
	successors := byName(next)
	for i, item := range itemsOf(live) {
		successor := itemAt(next, i)
		if namesake := successors[nameOf(item)]; namesake != nil {
			successor = namesake
		}
		if loses(itemAt(last, i), item, successor) {
			return true
		}
	}
	return isEmpty(next)
}

// blanks reports whether next has text such as <no value> where live has a real value.
func blanks(live, next *structpb.Value) bool {
	return !isEmpty(live) && countTexts(next, message.ShowsMissing) > countTexts(live, message.ShowsMissing)
}

// Holds reports whether a text is in any key or string of the document's value.
func (c Change) Holds(text string) bool {
	holds := func(s string) bool { return strings.Contains(s, text) }
	return holds(c.Path.String()) || countTexts(c.Next, holds) > 0
}

func countTexts(v *structpb.Value, fits func(string) bool) (count int) {
	if fits(v.GetStringValue()) {
		count++
	}
	for key, inner := range v.GetStructValue().GetFields() {
		count += countTexts(inner, fits)
		if fits(key) {
			count++
		}
	}
	for _, item := range itemsOf(v) {
		count += countTexts(item, fits)
	}
	return count
}

func isEmptyList(v *structpb.Value) bool { return v.GetListValue() != nil && isEmpty(v) }

// isEmpty is false of 0 and false, which are values like any other.
func isEmpty(v *structpb.Value) bool {
	switch kind := v.GetKind().(type) {
	case *structpb.Value_StringValue:
		return kind.StringValue == ""
	case *structpb.Value_StructValue:
		return len(kind.StructValue.GetFields()) == 0
	case *structpb.Value_ListValue:
		return len(kind.ListValue.GetValues()) == 0
	case *structpb.Value_NumberValue, *structpb.Value_BoolValue:
		return false
	}
	return true
}
