package document

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/syncwaves/function-sync-waves/internal/encoding/fields"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// ourAnnotations are without their prefix. Those of an XR are here because a
// resource may be a nested XR.
var ourAnnotations = func() []string {
	names := []string{
		keys.ResourceName, keys.SyncWave, keys.Ready, keys.DependsOn, keys.Blocking,
		keys.ReadyWhen, keys.FailedWhen, keys.Revision, keys.Memo, keys.Protect, keys.Replace, keys.Timeout, keys.OnOutage, keys.TTL, keys.Thaw,
	}
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, keys.Prefix)
	}
	return names
}()

// checkAnnotations refuses annotations that aren't strings, and notes misspelt ones.
// Ours may be unquoted: it adds the edits that make strings of them.
func (d *draft) checkAnnotations(edits []object.Edit) []object.Edit {
	if v := d.printed.metadata; !v.IsOrNull(object.Map) {
		d.invalid(d.placeOf("metadata"), fields.WrongType("metadata", "a map", v).Error())
	}
	if v := d.printed.annotations; !v.IsOrNull(object.Map) {
		d.invalid(d.placeOf("annotations"), fields.WrongType("metadata.annotations", "a map", v).Error())
	}
	type field struct {
		key   string
		value object.View
	}
	odd := make([]field, 0, 4)
	for key, v := range d.printed.annotations.Fields() {
		limit.Must(d.budget.Tick())
		switch _, misspelt := meantAnnotation(key); {
		case !misspelt && v.Kind() == object.String:
		case !misspelt && mayBeUnquoted(key, v):
			edits = append(edits, object.Edit{Key: key, Text: d.printed.note(key, v).text})
		default:
			odd = append(odd, field{key, v})
		}
	}
	slices.SortFunc(odd, func(a, b field) int { return strings.Compare(a.key, b.key) })
	for _, f := range odd {
		limit.Must(d.budget.Tick())
		d.reportAnnotation(f.key, f.value)
	}
	return edits
}

func (d *draft) reportAnnotation(key string, v object.View) {
	if meant, misspelt := meantAnnotation(key); misspelt {
		problem := "the annotation " + d.quote(key) + " means nothing to this function"
		if meant != "" {
			problem += ` (did you mean "` + meant + `"?)`
		}
		d.mistake(d.placeOf(key), problem)
	}
	if v.Kind() != object.String && d.doc.Invalid == nil {
		d.invalid(d.placeOf(key), fields.WrongType("the annotation "+d.quote(key), "a string", v).Error())
	}
}

func mayBeUnquoted(key string, v object.View) bool {
	if v.Kind() == object.Null {
		// An empty list of names prints as nothing.
		return key == keys.DependsOn
	}
	return strings.HasPrefix(key, keys.Prefix) && (v.Kind() == object.Number || v.Kind() == object.Bool)
}

// prefixTypos is how far a prefix may be from ours and still be meant as ours.
const prefixTypos = 4

// meantAnnotation reports whether key is a misspelling of one of ours, and of
// which if that is clear.
func meantAnnotation(key string) (meant string, misspelt bool) {
	slash := strings.LastIndexByte(key, '/')
	prefix, name := key[:slash+1], key[slash+1:]
	known := slices.Contains(ourAnnotations, name)
	switch {
	case prefix == keys.Prefix && !known:
		if nearest, ok := message.Nearest(name, ourAnnotations); ok {
			return keys.Prefix + nearest, true
		}
		return "", true
	case prefix == keys.Prefix || !known:
		return "", false
	case key == "sync-wave",
		len(prefix) <= len(keys.Prefix)+prefixTypos && levenshtein.ComputeDistance(prefix, keys.Prefix) <= prefixTypos:
		return keys.Prefix + name, true
	default:
		return "", false
	}
}

func (d *draft) readReadyMark(from *parsed) {
	mark := from.annotation(keys.Ready)
	if !mark.present || hasHole(mark.text) {
		return
	}
	var ok bool
	d.doc.Readiness.Stated, ok = parseReady(mark.text)
	if !ok {
		d.invalid(d.placeOf(keys.Ready), "the annotation ready must be True, False, Unspecified or Unknown, not "+d.quote(mark.text))
	}
	d.doc.StatesReady = ok
}

// noteIdleAnnotations names those that are left on a resource of a step
// without waves, where they do nothing.
func (d *draft) noteIdleAnnotations() {
	annotations := d.printed.annotations
	if d.head.name.present && annotations.Len() == 1 {
		return
	}
	for _, key := range []string{keys.ReadyWhen, keys.FailedWhen} {
		if annotations.Get(key).Exists() && !d.options.AutoReady {
			d.mistake(d.placeOf(key), "the annotation "+key+" does nothing in a step without waves or autoReady")
		}
	}
	for _, key := range [...]string{keys.Blocking, keys.Replace, keys.Timeout} {
		if annotations.Get(key).Exists() {
			d.mistake(d.placeOf(key), "the annotation "+key+" does nothing in a step without waves")
		}
	}
}
