// Package sample makes up values that an OpenAPI schema allows, so that a
// Composition can be played with no example.
package sample

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// mostItems bounds what a schema's minItems can make us build.
const mostItems = 32

// A field is a place in an object, with its schema.
type field struct {
	schema kube.Object
	name   string
	// ordinal tells the items of a list apart, since templates name resources after them.
	ordinal int
}

func (f field) property(name string) field {
	return field{f.schema.Map("properties", name), name, f.ordinal}
}

func (f field) item(i int) field { return field{f.schema.Map("items"), f.name, i} }

func (f field) entry() field { return field{f.schema.Map("additionalProperties"), f.name, f.ordinal} }

func (f field) propertyNames() []string { return slices.Sorted(maps.Keys(f.schema.Map("properties"))) }

func (f field) choices() []any {
	choices, _ := f.schema["enum"].([]any)
	return choices
}

func (f field) number(keyword string) (n float64, given bool) {
	switch v := f.schema[keyword].(type) {
	case int64:
		return float64(v), true
	case float64:
		return v, true
	default:
		return 0, false
	}
}

// Least returns the smallest object that a schema allows, as far as its CEL rules leave that open.
func Least(schema kube.Object) kube.Object { return field{schema: schema}.leastObject() }

func (f field) least() any {
	if choices := f.choices(); len(choices) > 0 {
		return kube.Copy(choices[f.ordinal%len(choices)])
	}
	for _, keyword := range []string{"default", "example"} {
		if v := f.schema[keyword]; v != nil && f.ordinal == 0 {
			return kube.Copy(v)
		}
	}
	switch f.schema.Str("type") {
	case "boolean":
		return false
	case "integer", "number":
		return f.leastNumber()
	case "array":
		length, _ := f.number("minItems")
		return f.lengthened([]any{}, int(min(length, mostItems)))
	case "string":
		return f.text()
	}
	if f.schema["x-kubernetes-int-or-string"] == true {
		return int64(1)
	}
	return f.leastObject()
}

func (f field) leastObject() map[string]any {
	required, _ := f.schema["required"].([]any)
	for _, keyword := range []string{"oneOf", "anyOf"} {
		if alternatives := f.schema.Maps(keyword); len(alternatives) > 0 {
			more, _ := alternatives[0]["required"].([]any)
			required = slices.Concat(required, more)
		}
	}
	o := map[string]any{}
	for _, name := range required {
		name := fmt.Sprint(name)
		o[name] = f.property(name).least()
	}
	if entries, _ := f.number("minProperties"); entries > 0 && len(o) == 0 && f.entry().schema != nil {
		o[word] = f.entry().least()
	}
	return o
}

// leastNumber starts from 1, since a template may count up to it or divide by it.
func (f field) leastNumber() any {
	n := float64(1 + f.ordinal)
	if lowest, given := f.number("minimum"); given {
		if f.schema["exclusiveMinimum"] == true {
			lowest++
		}
		n = max(n, lowest+float64(f.ordinal))
	}
	if step, _ := f.number("multipleOf"); step > 0 {
		n = math.Ceil(n/step) * step
	}
	if highest, given := f.number("maximum"); given {
		n = min(n, highest)
	}
	if n == math.Trunc(n) {
		return int64(n)
	}
	return n
}

func (f field) lengthened(list []any, length int) []any {
	list = slices.Clone(list)
	for len(list) < length {
		list = append(list, f.item(len(list)).least())
	}
	return list
}
