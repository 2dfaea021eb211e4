package sample

import (
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// Variations returns an object with each boolean switched, each other value of an
// enum, each list longer, and each optional field set or left out. It changes only
// the fields whose names matter. The results share what is unchanged with o.
func Variations(schema, o kube.Object, matters func(name string) bool) []kube.Object {
	return field{schema: schema}.variationsOfObject(o, matters)
}

// Fullest returns an object with each boolean that matters true, each list that
// matters filled, and each other such field set. It meets the conditions that
// ask for several things at once.
func Fullest(schema, o kube.Object, matters func(name string) bool) kube.Object {
	return field{schema: schema}.fullestObject(o, matters)
}

func (f field) variations(v any, matters func(string) bool) (others []any) {
	if choices := f.choices(); len(choices) > 0 {
		return slices.DeleteFunc(slices.Clone(choices), func(choice any) bool { return kube.Equal(choice, v) })
	}
	switch v := v.(type) {
	case bool:
		others = []any{!v}
	case int64:
		others = []any{v + 1}
	case []any:
		others = []any{f.lengthened(v, len(v)+1)}
		if len(v) == 0 {
			v = f.lengthened(v, 1)
			others = append(others, f.lengthened(v, 2))
		}
		for _, first := range f.item(0).variations(v[0], matters) {
			others = append(others, append([]any{first}, v[1:]...))
		}
	case map[string]any:
		for _, o := range f.variationsOfObject(v, matters) {
			others = append(others, map[string]any(o))
		}
	}
	return others
}

func (f field) variationsOfObject(o kube.Object, matters func(string) bool) (others []kube.Object) {
	for _, name := range f.propertyNames() {
		if matters(name) {
			others = append(others, f.variationsAt(o, name, f.property(name), matters)...)
		}
	}
	if f.entry().schema != nil {
		others = append(others, f.variationsAt(o, word, f.entry(), matters)...)
	}
	return others
}

func (f field) variationsAt(o kube.Object, name string, property field, matters func(string) bool) (others []kube.Object) {
	without := kube.Object{}
	maps.Copy(without, o)
	delete(without, name)

	v, isSet := o[name]
	required, _ := f.schema["required"].([]any)
	var values []any
	if !isSet {
		v = property.least()
		values = append(values, v)
	} else if !slices.Contains(required, any(name)) && property.schema["default"] == nil {
		others = append(others, without)
	}
	for _, other := range append(values, property.variations(v, matters)...) {
		with := maps.Clone(without)
		with[name] = other
		others = append(others, with)
	}
	return others
}

func (f field) fullest(v any, matters func(string) bool) any {
	switch v := v.(type) {
	case bool:
		return true
	case []any:
		list := f.lengthened(v, 1)
		list[0] = f.item(0).fullest(list[0], matters)
		return list
	case map[string]any:
		return f.fullestObject(v, matters)
	default:
		return v
	}
}

func (f field) fullestObject(o map[string]any, matters func(string) bool) map[string]any {
	full := map[string]any{}
	maps.Copy(full, o)
	for _, name := range f.propertyNames() {
		if !matters(name) {
			continue
		}
		if full[name] == nil {
			full[name] = f.property(name).least()
		}
		full[name] = f.property(name).fullest(full[name], matters)
	}
	if f.entry().schema != nil && len(full) == 0 {
		full[word] = f.entry().fullest(f.entry().least(), matters)
	}
	return full
}
