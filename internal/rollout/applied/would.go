package applied

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// WouldChange reports whether applying next to the live object observed would add,
// replace or drop a value, anywhere or under some keys. Our annotations don't count.
func WouldChange(observed, next object.View, under ...string) bool {
	// Without a record, what was last applied can't be told from the API server's defaults.
	countsRemovals := len(under) == 0 || ownersOf(observed).record == recorded
	return slices.ContainsFunc(Changes(observed, next), func(c Change) bool {
		counts := countsRemovals || !c.Removes
		return counts && !c.Unseen && c.Path.IsUnder(under...)
	})
}

// WouldAddOrAlter is WouldChange without the removals. Those may be of what a later step adds again in every reconcile.
func WouldAddOrAlter(observed, next object.View) bool {
	return slices.ContainsFunc(Changes(observed, next), func(c Change) bool { return !c.Unseen && !c.Removes })
}

// WouldShowMissing reports whether next has text such as <no value> that the live
// object observed doesn't have there already. It decodes neither.
func WouldShowMissing(observed, next object.View) bool {
	if secret := next.Get("stringData"); secret.Exists() && !observed.Get("stringData").Exists() {
		return slices.ContainsFunc(Changes(observed, next), func(c Change) bool { return countTexts(c.Next, message.ShowsMissing) > 0 })
	}
	for key, v := range next.Fields() {
		if key != "status" && showsNewMissing(observed.Get(key), v) {
			return true
		}
	}
	return false
}

func showsNewMissing(live, next object.View) bool {
	for key, v := range next.Fields() {
		if mayHoldText(v) && showsNewMissing(live.Get(key), v) {
			return true
		}
	}
	items, i := slices.Collect(live.Items()), 0
	for item := range next.Items() {
		items = append(items, object.View{})
		if showsNewMissing(items[i], item) {
			return true
		}
		i++
	}
	return message.ShowsMissing(next.Str()) && next.Str() != live.Str()
}

func mayHoldText(v object.View) bool {
	return v.Kind() > object.String || message.ShowsMissing(v.Str())
}

// Text returns the strings that an author wrote into a live object, a line each.
// They are all that it can name another object by.
func Text(observed object.View) string {
	var text strings.Builder
	secret := kube.IsSecret(observed.Get("apiVersion").Str(), observed.Get("kind").Str())
	last := authored(object.Of(Extract(observed)))
	kube.FromStruct(last).Walk(func(path []string, scalar any) {
		s, _ := scalar.(string)
		if secret && path[0] == "data" {
			s = decoded(section(last, "data").GetFields()[path[len(path)-1]]).GetStringValue()
		}
		if !isOurAnnotation(path[len(path)-1]) {
			text.WriteString(s + "\n")
		}
	})
	return text.String()
}
