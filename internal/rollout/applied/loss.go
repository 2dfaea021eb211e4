package applied

import (
	"encoding/base64"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// WouldLose reports whether applying next to the live object observed would
// drop or empty a field. Changing a value loses nothing. What Crossplane adds
// to every resource doesn't count, and neither do our annotations.
func WouldLose(observed, next object.View) bool {
	return comparison{}.run(observed, next.Struct())
}

// WouldReplace is WouldLose for which another value counts too.
func WouldReplace(observed, next object.View) bool {
	return comparison{exact: true}.run(observed, next.Struct())
}

func (c comparison) run(observed object.View, next *structpb.Struct) bool {
	if observed.Kind() != object.Map {
		return false
	}
	last, record := extract(observed)
	// What Crossplane doesn't own it can't drop, but it can overwrite it.
	if c.losesFields(without(written(observed), last), next) {
		return true
	}
	body, metadata := comparison{drops: true, exact: c.exact}, comparison{drops: true, exact: c.exact}
	switch record {
	case foreign:
		body.drops, metadata.drops = false, false
	case unrecorded, unreadable:
		// Anybody may have put a label there.
		metadata.drops = false
	case recorded:
	}
	if kube.IsSecret(observed.Get("apiVersion").Str(), observed.Get("kind").Str()) {
		if c.blanksSecret(observed, next) {
			return true
		}
		forgetRewritten(last, next)
	}
	lastMetadata := authored(section(last, "metadata"))
	for _, name := range [...]string{"apiVersion", "kind", "metadata"} {
		delete(last.GetFields(), name)
	}
	return body.losesFields(last, next) || metadata.losesFields(lastMetadata, withoutController(next))
}

// written returns all of an object that a document could write, whoever owns it.
func written(observed object.View) *structpb.Struct {
	all := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	copyBody(all, observed)
	copyAnnotations(all, observed, func(name string) bool { return !isOurAnnotation(name) })
	delete(all.GetFields(), "apiVersion")
	if metadata := authored(section(all, "metadata")); len(metadata.GetFields()) == 0 {
		delete(all.GetFields(), "metadata")
	}
	return all
}

// without takes the fields that owned has out of all, and returns that.
func without(all, owned *structpb.Struct) *structpb.Struct {
	for name, v := range owned.GetFields() {
		if inner := all.GetFields()[name].GetStructValue(); inner != nil && v.GetStructValue() != nil {
			without(inner, v.GetStructValue())
		} else {
			delete(all.GetFields(), name)
		}
	}
	return all
}

// withoutController returns a document's metadata less its controller, so that
// its other owners pair with the authored ones.
func withoutController(doc *structpb.Struct) *structpb.Struct {
	metadata := doc.GetFields()["metadata"].GetStructValue()
	if metadata.GetFields()["ownerReferences"] != nil {
		metadata = object.Of(metadata).Struct()
		dropController(metadata)
	}
	return metadata
}

func dropController(metadata *structpb.Struct) {
	if owners := metadata.GetFields()["ownerReferences"].GetListValue(); owners != nil {
		owners.Values = slices.DeleteFunc(owners.GetValues(), func(owner *structpb.Value) bool {
			return owner.GetStructValue().GetFields()["controller"].GetBoolValue()
		})
	}
}

// authored strips metadata of all that a template need not write.
func authored(metadata *structpb.Struct) *structpb.Struct {
	fields := metadata.GetFields()
	labels, annotations := section(metadata, "labels").GetFields(), section(metadata, "annotations").GetFields()
	for _, name := range [...]string{kube.CompositeLabel, kube.ClaimNameLabel, kube.ClaimNamespaceLabel} {
		delete(labels, name)
	}
	for name := range annotations {
		if isOurAnnotation(name) || name == kube.ResourceNameAnnotation {
			delete(annotations, name)
		}
	}
	dropController(metadata)
	for name, value := range fields {
		if name == "name" || name == "namespace" || name == "generateName" || isEmpty(value) {
			delete(fields, name)
		}
	}
	return metadata
}

// blanksSecret goes by the stored data. The API server folds stringData into
// it, so no record says what was written that way.
func (c comparison) blanksSecret(observed object.View, next *structpb.Struct) bool {
	written := next.GetFields()["stringData"].GetStructValue().GetFields()
	encoded := next.GetFields()["data"].GetStructValue().GetFields()
	for name, stored := range observed.Get("data").Fields() {
		old := structpb.NewStringValue(decode(stored.Str()))
		value, ok := written[name]
		if !ok && encoded[name] != nil {
			value, ok = structpb.NewStringValue(decode(encoded[name].GetStringValue())), true
		}
		if ok && c.loses(old, value) {
			return true
		}
	}
	return false
}

func decode(encoded string) string {
	if text, err := base64.StdEncoding.DecodeString(encoded); err == nil {
		return string(text)
	}
	return encoded
}

// forgetRewritten takes the keys that next writes as stringData out of data.
func forgetRewritten(last, next *structpb.Struct) {
	data := section(last, "data").GetFields()
	for name := range next.GetFields()["stringData"].GetStructValue().GetFields() {
		delete(data, name)
	}
	if len(data) == 0 {
		delete(last.GetFields(), "data")
	}
}

// A comparison looks for what one value has and the next one lacks.
type comparison struct {
	// drops says that a field that is left out is lost.
	drops bool
	// exact says that a value that turns into another is lost.
	exact bool
	// quantities says that the values here are the same if their amounts are.
	quantities bool
}

// loses is given a nil next for a field that is left out.
func (c comparison) loses(last, next *structpb.Value) bool {
	switch {
	case next == nil:
		// An empty map can mean something by being there, as emptyDir does.
		return c.drops && (!isEmpty(last) || last.GetStructValue() != nil)
	case last.GetStructValue() != nil && next.GetStructValue() != nil:
		return c.losesFields(last.GetStructValue(), next.GetStructValue())
	case last.GetStructValue() != nil:
		return true
	case isEmpty(last):
		return c.exact && !isEmpty(next)
	case last.GetListValue() != nil:
		return c.losesItems(last.GetListValue().GetValues(), next.GetListValue().GetValues())
	}
	return c.exact && !c.same(last, next) || isEmpty(next) || message.ShowsMissing(next.GetStringValue()) && !message.ShowsMissing(last.GetStringValue())
}

func (c comparison) losesFields(last, next *structpb.Struct) bool {
	for name, value := range last.GetFields() {
		if c.at(name).loses(value, next.GetFields()[name]) {
			return true
		}
	}
	return false
}

// losesItems pairs items by name where both lists have it, else by position.
func (c comparison) losesItems(last, next []*structpb.Value) bool {
	// A list is one value to server-side apply, unless its schema says otherwise.
	if len(next) < len(last) || c.exact && len(next) > len(last) {
		return true
	}
	named := map[string][]*structpb.Value{}
	for _, item := range next {
		if name := nameOf(item); name != "" {
			named[name] = append(named[name], item)
		}
	}
	for i, item := range last {
		successor := next[i]
		if namesakes := named[nameOf(item)]; len(namesakes) > 0 {
			successor, named[nameOf(item)] = namesakes[0], namesakes[1:]
		}
		if c.loses(item, successor) {
			return true
		}
	}
	return false
}

func nameOf(item *structpb.Value) string {
	return item.GetStructValue().GetFields()["name"].GetStringValue()
}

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
