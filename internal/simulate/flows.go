package simulate

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/redact"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// flows returns the values that a resource takes from others. For an update,
// it is those that went into the changed fields.
func (w *World) flows(c *composite, want write, changed []string) []story.Flow {
	if want.document == nil {
		return nil
	}
	var flows []story.Flow
	for _, l := range provider.Leaves(want.document.Flows) {
		from := c.byName[l.Name]
		if l.Source != function.ComposedSource || from == nil || from.Value(l.Path) == nil {
			continue
		}
		fromMask := c.maskOf(from).Under(provider.ResourceKey)
		flow := story.Flow{From: w.screen.Text(w.screen.Name(provider.Label(from.name, w.screen.Path(fromMask, l.Path))))}
		text, isScalar := from.Text(l.Path)
		switch {
		case !isScalar:
		case from.IsTypedGuess(l.Path) && !w.placeholders.Holds(text):
			flow.Value = later.Friendly(flow.From)
		case from.IsSecretAt(l.Path):
			flow.Value = w.screen.Secret(text)
		default:
			flow.Value = fmt.Sprint(w.screen.Field(nil, fromMask, l.Path, text))
		}
		for _, to := range w.fieldsWith(want.object, c.maskOf(c.byName[want.name]), text) {
			flow.To = to
			if changed == nil || flow.To == "" || slices.ContainsFunc(changed, func(field string) bool { return strings.HasPrefix(flow.To, field) }) {
				flows = append(flows, flow)
			}
		}
	}
	return flows
}

// fieldsWith returns the fields of o that a value went into, or one empty name
// if that can't be told. A placeholder is unique, but a real value may be in
// a field by chance.
func (w *World) fieldsWith(o kube.Object, mask *redact.Mask, text string) []string {
	var equal, holding []string
	shown := w.placeholders.Show(text)
	isPlaceholder := shown != text
	o.Walk(func(path []string, v any) {
		if text == "" || kube.HasPrefix(path, "metadata", "ownerReferences") || kube.HasPrefix(path, "metadata", "labels", kube.CompositeLabel) {
			return
		}
		field := w.placeholders.Show(fmt.Sprint(v))
		if plain, ok := provider.Decode(o, path); ok {
			field = w.placeholders.Show(plain)
		}
		holdsPlaceholder := isPlaceholder && strings.Contains(field, shown)
		if holdsPlaceholder || holdsWhole(field, shown) {
			holding = append(holding, kube.Dotted(w.screen.Path(mask, path)...))
		}
		if field == shown {
			equal = append(equal, kube.Dotted(w.screen.Path(mask, path)...))
		}
	})
	switch {
	case len(holding) == 1, len(holding) > 1 && isPlaceholder:
		return holding
	case len(equal) == 1:
		return equal
	default:
		return []string{""}
	}
}

// holdsWhole reports whether part is in text, other than within a longer word
// or number: a generated name holds most digits by chance.
func holdsWhole(text, part string) bool {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; from < len(text); from++ {
		i := strings.Index(text[from:], part)
		if i < 0 {
			return false
		}
		from += i
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(part):])
		if !inWord(before) && !inWord(after) {
			return true
		}
	}
	return false
}
