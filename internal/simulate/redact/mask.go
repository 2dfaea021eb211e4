package redact

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A Mask says which parts of a value are made from secrets. It never changes,
// and nil masks nothing.
type Mask struct {
	// whole masks the value, and every key and value inside it.
	whole bool
	// key masks the key that the value is under.
	key bool
	// patterns are the texts that the value has been, with function.SecretMark for each secret.
	patterns []string
	// parts are by key, or by kube.Index.
	parts map[string]*Mask
}

// mostPatterns bounds those of a text that also holds the time.
const mostPatterns = 4

// Unexplained returns the mask of all in a value that its public form doesn't have
// too. That form is known to hold no secret, so neither does what equals it.
func Unexplained(v, public any) *Mask {
	switch v := v.(type) {
	case nil:
		return nil
	case map[string]any:
		if fields, isMap := public.(map[string]any); isMap {
			return unexplainedFields(v, fields)
		}
	case []any:
		if items, isList := public.([]any); isList {
			return unexplainedItems(v, items)
		}
	}
	if kube.Equal(v, public) {
		return nil
	}
	m := &Mask{whole: true}
	if pattern, _ := public.(string); strings.Contains(pattern, function.SecretMark) {
		m.patterns = []string{pattern}
	}
	return m
}

func unexplainedFields(fields, public map[string]any) *Mask {
	parts := map[string]*Mask{}
	for key, v := range fields {
		if counterpart, known := public[key]; known {
			parts[key] = Unexplained(v, counterpart)
		} else {
			parts[key] = &Mask{whole: true, key: true}
		}
	}
	return ofParts(parts)
}

func unexplainedItems(items, public []any) *Mask {
	parts := map[string]*Mask{}
	for i, item := range items {
		parts[kube.Index(i)] = Unexplained(item, publicItem(public, i, item))
	}
	return ofParts(parts)
}

// publicItem finds an item again in a list that may lack those that a secret printed.
func publicItem(public []any, i int, item any) any {
	name := nameOf(item)
	isSame := func(other any) bool { return name != "" && nameOf(other) == name || kube.Equal(other, item) }
	if i < len(public) && isSame(public[i]) {
		return public[i]
	}
	if moved := slices.IndexFunc(public, isSame); moved >= 0 {
		return public[moved]
	}
	if i < len(public) {
		return public[i]
	}
	return nil
}

func nameOf(item any) string {
	fields, _ := item.(map[string]any)
	return kube.Object(fields).Str("name")
}

func ofParts(parts map[string]*Mask) *Mask {
	maps.DeleteFunc(parts, func(_ string, part *Mask) bool { return part == nil })
	if len(parts) == 0 {
		return nil
	}
	return &Mask{parts: parts}
}

// OfDocument returns the mask of what a template has printed from secrets.
func OfDocument(d *function.Document) *Mask {
	if !d.Secret {
		return nil
	}
	printed := d.Printed()
	if printed == nil {
		return nil
	}
	return Unexplained(map[string]any(printed), map[string]any(d.Public()))
}

// At returns the mask of a part of the value.
func (m *Mask) At(path ...string) *Mask {
	for _, key := range path {
		switch {
		case m == nil:
			return nil
		case m.whole:
			m = m.parts[key].Union(&Mask{whole: true, key: true})
		default:
			m = m.parts[key]
		}
	}
	return m
}

// Under returns the mask of a value that has this one at a path.
func (m *Mask) Under(path ...string) *Mask {
	if m == nil {
		return nil
	}
	for _, key := range slices.Backward(path) {
		m = &Mask{parts: map[string]*Mask{key: m}}
	}
	return m
}

// Union returns the mask of what either masks.
func (m *Mask) Union(other *Mask) *Mask {
	if m == nil {
		return other
	}
	if other == nil {
		return m
	}
	union := &Mask{whole: m.whole || other.whole, key: m.key || other.key, patterns: slices.Clip(m.patterns), parts: map[string]*Mask{}}
	for _, pattern := range other.patterns {
		if len(union.patterns) < mostPatterns && !slices.Contains(union.patterns, pattern) {
			union.patterns = append(union.patterns, pattern)
		}
	}
	maps.Copy(union.parts, m.parts)
	for key, part := range other.parts {
		union.parts[key] = union.parts[key].Union(part)
	}
	return union
}

// Covers reports whether m masks all that another mask does.
func (m *Mask) Covers(other *Mask) bool {
	switch {
	case other == nil:
		return true
	case m == nil:
		return false
	case m.whole || other.whole:
		return m.whole
	}
	for key, part := range other.parts {
		if !m.parts[key].Covers(part) {
			return false
		}
	}
	return true
}

// Paths returns where the secrets are.
func (m *Mask) Paths() [][]string {
	if m == nil {
		return nil
	}
	if m.whole {
		return [][]string{nil}
	}
	var paths [][]string
	for _, key := range slices.Sorted(maps.Keys(m.parts)) {
		for _, rest := range m.parts[key].Paths() {
			paths = append(paths, append([]string{key}, rest...))
		}
	}
	return paths
}

// masked returns a text with only the parts that a template wrote around its secrets.
func (m *Mask) masked(text string) string {
	for _, pattern := range m.patterns {
		if literals := strings.Split(pattern, function.SecretMark); holdsInOrder(text, literals) {
			return strings.Join(literals, message.Redacted)
		}
	}
	return message.Redacted
}

// holdsInOrder reports whether text starts with the first literal, ends with the last, and has the others between.
func holdsInOrder(text string, literals []string) bool {
	rest, found := strings.CutPrefix(text, literals[0])
	for _, literal := range literals[1 : len(literals)-1] {
		if found {
			_, rest, found = strings.Cut(rest, literal)
		}
	}
	return found && strings.HasSuffix(rest, literals[len(literals)-1])
}

// Texts returns the values of an object that are masked.
func (m *Mask) Texts(o kube.Object) (texts []string) {
	o.Walk(func(path []string, v any) {
		if v != nil && m.At(path...) != nil {
			texts = append(texts, fmt.Sprint(v))
		}
	})
	return texts
}
