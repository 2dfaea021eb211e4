package applied

import (
	"maps"
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Step leads to a key of a map, or to an item of a list whose items have names.
type Step struct {
	// Key is the map's key, or the item's name.
	Key    string
	IsItem bool
	// Index is the item's place in the document, or -1 if that lacks it.
	Index int
}

// A Path leads to a field.
type Path []Step

func (p Path) String() string {
	var text strings.Builder
	for i, step := range p {
		switch {
		case step.IsItem || strings.ContainsAny(step.Key, "./"):
			text.WriteString("[" + step.Key + "]")
		case i > 0:
			text.WriteString("." + step.Key)
		default:
			text.WriteString(step.Key)
		}
	}
	return text.String()
}

// Keys returns the keys on the way.
func (p Path) Keys() []string {
	keys := make([]string, len(p))
	for i, step := range p {
		keys[i] = step.Key
	}
	return keys
}

// IsUnder reports whether the path starts with those keys.
func (p Path) IsUnder(keys ...string) bool {
	return len(p) >= len(keys) && slices.Equal(p[:len(keys)].Keys(), keys)
}

// ParentIn returns the map or list of a document that the path's last step leads into.
func (p Path) ParentIn(doc object.View) object.View {
	for _, step := range p[:len(p)-1] {
		if step.IsItem {
			doc = slices.Collect(doc.Items())[step.Index]
		} else {
			doc = doc.Get(step.Key)
		}
	}
	return doc
}

// A Change is a field that applying a document would add, alter or remove. Maps are
// compared by key, and lists by their items' names. Any other list is one field.
type Change struct {
	Path Path
	// Adds says that the live object has no value there, and Removes that the document has none.
	Adds, Removes bool
	// Loses says that a value is removed, emptied or shortened.
	Loses bool
	// Blanks says that text such as <no value> replaces a value, or that an external name is erased.
	Blanks bool
	// Unseen says that no controller acts on it: it is an annotation of ours, or the name, which Crossplane ignores.
	Unseen bool
	// Next is the document's value, or nil.
	Next *structpb.Value

	// kept is what the response holds if the field stays as it is. With nil, it is absent.
	kept *structpb.Value
	// newMaps counts the maps around the field, from the inside out, that Crossplane hasn't applied.
	newMaps int
	// lastPlaces is set for an item that is removed. It has the items' places as they were last applied.
	lastPlaces map[string]int
}

// Changes returns what applying next would do to the live object observed, in the order of the paths.
func Changes(observed, next object.View) []Change {
	if observed.Kind() != object.Map {
		return nil
	}
	last, record := extract(observed)
	live, doc := authored(observed), authored(next)
	last = authored(object.Of(last))
	if record == unrecorded || record == unreadable {
		// Anybody may have put a label there.
		last.Fields["metadata"] = structpb.NewStructValue(withSharedKeys(section(last, "metadata"), section(doc, "metadata")))
	}
	if kube.IsSecret(observed.Get("apiVersion").Str(), observed.Get("kind").Str()) {
		unfoldStringData(last, live, doc)
	}
	var d differ
	d.identity(observed, next)
	d.fields(nil, last, live, doc)
	return d.changes
}

// withSharedKeys takes out of the metadata the labels and annotations that another lacks. Our own annotations stay.
func withSharedKeys(metadata, other *structpb.Struct) *structpb.Struct {
	for _, part := range [...]string{"labels", "annotations"} {
		maps.DeleteFunc(section(metadata, part).GetFields(), func(key string, _ *structpb.Value) bool {
			return !isOurAnnotation(key) && section(other, part).GetFields()[key] == nil
		})
	}
	return metadata
}

type differ struct{ changes []Change }

func (d *differ) identity(observed, next object.View) {
	add := func(unseen bool, keys ...string) {
		var path Path
		for _, key := range keys {
			path = append(path, Step{Key: key})
		}
		d.changes = append(d.changes, Change{Path: path, Unseen: unseen, Next: next.Get(keys...).Value(), kept: observed.Get(keys...).Value()})
	}
	differs := func(was, is string) bool { return was != "" && is != "" && was != is }
	if was, is := observed.Get("apiVersion").Str(), next.Get("apiVersion").Str(); differs(was, is) && kube.Group(was) != kube.Group(is) {
		add(false, "apiVersion")
	}
	if differs(observed.Get("kind").Str(), next.Get("kind").Str()) {
		add(false, "kind")
	}
	if differs(observed.Get("metadata", "name").Str(), next.Get("metadata", "name").Str()) {
		add(true, "metadata", "name")
	}
}

// fields compares three maps: what Crossplane last applied, what is live, and the document's.
func (d *differ) fields(at Path, last, live, next *structpb.Struct) {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(next.GetFields())), maps.Keys(last.GetFields()))
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		d.value(append(slices.Clip(at), Step{Key: key}), last.GetFields()[key], live.GetFields()[key], next.GetFields()[key])
	}
}

func (d *differ) value(at Path, last, live, next *structpb.Value) {
	fillsMap := len(next.GetStructValue().GetFields()) > 0 && isEmpty(live)
	switch {
	case fillsMap && last != nil && last.GetStructValue() == nil: // It was applied as null, which must come back if this is kept.
		d.changes = append(d.changes, changeOf(at, last, live, next))
	case next.GetStructValue() != nil && live.GetStructValue() != nil, fillsMap:
		first := len(d.changes)
		d.fields(at, last.GetStructValue(), live.GetStructValue(), next.GetStructValue())
		if isNewMap(at, last) {
			for i := first; i < len(d.changes); i++ {
				d.changes[i].newMaps++
			}
		}
	case canLineUp(last, live, next):
		d.items(at, last, live, next)
	case next == nil, differs(at, last, live, next):
		d.changes = append(d.changes, changeOf(at, last, live, next))
	}
}

// isNewMap reports whether Crossplane hasn't applied a map. The parts of the metadata
// are always there to compare, so an empty one of those counts as not applied.
func isNewMap(at Path, last *structpb.Value) bool {
	if last.GetStructValue() == nil {
		return true
	}
	return at[0].Key == "metadata" && isEmpty(last)
}

func changeOf(at Path, last, live, next *structpb.Value) Change {
	c := Change{Path: at, Adds: live == nil, Removes: next == nil, Next: next, kept: last}
	c.Unseen = len(at) == 3 && at[1].Key == "annotations" && isOurAnnotation(at[2].Key)
	c.Blanks = blanks(live, next)
	if at.IsUnder("metadata", "annotations", kube.ExternalNameAnnotation) && next != nil && isEmpty(next) {
		c.Blanks, c.kept = true, live
	}
	if len(at) == 2 && at[0].Key == "data" {
		c.Blanks = c.Blanks || blanks(decoded(live), decoded(next))
	}
	c.Loses = c.Blanks || loses(last, live, next)
	return c
}

func (d *differ) items(at Path, last, live, next *structpb.Value) {
	lastByName, liveByName, nextByName := byName(last), byName(live), byName(next)
	step := func(name string, index int) Path {
		return append(slices.Clip(at), Step{Key: name, IsItem: true, Index: index})
	}
	for i, item := range itemsOf(next) {
		if name := nameOf(item); lastByName[name] == nil && liveByName[name] == nil {
			d.changes = append(d.changes, changeOf(step(name, i), nil, nil, item))
		} else {
			d.value(step(name, i), lastByName[name], liveByName[name], item)
		}
	}
	places := map[string]int{}
	for i, item := range itemsOf(last) {
		name := nameOf(item)
		places[name] = i
		if nextByName[name] == nil {
			removal := changeOf(step(name, -1), item, liveByName[name], nil)
			removal.lastPlaces = places
			d.changes = append(d.changes, removal)
		}
	}
}

// canLineUp reports whether three lists have items with names of their own, and
// whether the document keeps the order of those that it shares with the last.
func canLineUp(last, live, next *structpb.Value) bool {
	lastByName, nextByName := byName(last), byName(next)
	if len(lastByName) == 0 || len(nextByName) == 0 || len(byName(live)) == 0 {
		return false
	}
	shared := func(list *structpb.Value, other map[string]*structpb.Value) (names []string) {
		for _, item := range itemsOf(list) {
			if other[nameOf(item)] != nil {
				names = append(names, nameOf(item))
			}
		}
		return names
	}
	return slices.Equal(shared(last, nextByName), shared(next, lastByName))
}

// byName returns nil unless each item of a list has a name of its own.
func byName(list *structpb.Value) map[string]*structpb.Value {
	var named map[string]*structpb.Value
	for _, item := range itemsOf(list) {
		name := nameOf(item)
		if name == "" || named[name] != nil || strings.Contains(name, value.Placeholder) {
			return nil
		}
		if named == nil {
			named = map[string]*structpb.Value{}
		}
		named[name] = item
	}
	return named
}

func itemsOf(list *structpb.Value) []*structpb.Value { return list.GetListValue().GetValues() }

func nameOf(item *structpb.Value) string {
	return item.GetStructValue().GetFields()["name"].GetStringValue()
}
