package applied

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// WouldChange reports whether applying next to the live object observed would
// add, replace or drop a value. Our annotations don't count.
func WouldChange(observed, next object.View) bool {
	return anyNew(observed, next, hasValue) || WouldReplace(observed, next)
}

// WouldShowMissing reports whether next has text such as <no value> that the
// live object observed doesn't have already.
func WouldShowMissing(observed, next object.View) bool {
	return anyNew(observed, next, func(v *structpb.Value) bool { return message.ShowsMissing(v.GetStringValue()) })
}

func hasValue(v *structpb.Value) bool { return !isEmpty(v) }

// anyNew reports whether next has a scalar that fits, and that observed doesn't have there.
func anyNew(observed, next object.View, fits func(*structpb.Value) bool) bool {
	var c comparison
	for key, v := range next.Struct().GetFields() {
		switch {
		case key == "status" || key == "apiVersion":
		case key == "metadata":
			for _, part := range [...]string{"labels", "annotations"} {
				for name, entry := range v.GetStructValue().GetFields()[part].GetStructValue().GetFields() {
					if !isOurAnnotation(name) && c.isNew(observed.Get(key, part, name), entry, fits) {
						return true
					}
				}
			}
		case key == "stringData" && !observed.Get(key).Exists():
			for name, entry := range v.GetStructValue().GetFields() {
				if fits(entry) && decode(observed.Get("data", name).Str()) != entry.GetStringValue() {
					return true
				}
			}
		case c.at(key).isNew(observed.Get(key), v, fits):
			return true
		}
	}
	return false
}

func (c comparison) isNew(observed object.View, next *structpb.Value, fits func(*structpb.Value) bool) bool {
	switch kind := next.GetKind().(type) {
	case *structpb.Value_StructValue:
		for key, v := range kind.StructValue.GetFields() {
			if c.at(key).isNew(observed.Get(key), v, fits) {
				return true
			}
		}
		return false
	case *structpb.Value_ListValue:
		items := slices.Collect(observed.Items())
		for i, v := range kind.ListValue.GetValues() {
			var item object.View
			if i < len(items) {
				item = items[i]
			}
			if c.isNew(item, v, fits) {
				return true
			}
		}
		return false
	default:
		return fits(next) && !c.same(observed.Value(), next)
	}
}

// WouldChangeAt is WouldChange for the field at a path.
func WouldChangeAt(observed, next object.View, path ...string) bool {
	last, field := object.Of(Extract(observed)).Get(path...).Value(), next.Get(path...).Value()
	// Without a record, the last applied can't be told from the API server's defaults.
	c := comparison{drops: ownersOf(observed).record == recorded, exact: true}.at(path...)
	adds := field != nil && c.isNew(observed.Get(path...), field, hasValue)
	loses := last != nil && c.loses(last, field)
	return adds || loses
}

// Text returns the strings that an author wrote into a live object, a line each.
// They are all that it can name another object by.
func Text(observed object.View) string {
	last := Extract(observed)
	authored(section(last, "metadata"))
	var text strings.Builder
	secret := kube.IsSecret(observed.Get("apiVersion").Str(), observed.Get("kind").Str())
	kube.FromStruct(last).Walk(func(path []string, scalar any) {
		if s, isText := scalar.(string); isText && secret && path[0] == "data" {
			text.WriteString(decode(s) + "\n")
		} else if isText && len(path) > 1 {
			text.WriteString(s + "\n")
		}
	})
	return text.String()
}
