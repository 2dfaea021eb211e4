package rollouttest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	kjson "sigs.k8s.io/json"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// Decode reads a document as a test, or as settings that share a test's types.
func Decode[T any](d project.Document) (decoded T, err error) {
	if err := checkShape(d, map[string]any(d.Object), reflect.TypeFor[T](), nil); err != nil {
		return decoded, err
	}
	data, err := json.Marshal(d.Object)
	if err == nil {
		err = kjson.UnmarshalCaseSensitivePreserveInts(data, &decoded)
	}
	if err != nil {
		return decoded, message.Problem{Place: d.Place, Cause: err}
	}
	return decoded, nil
}

// fault returns an error at a field of the test.
func (t *Test) fault(path []string, format string, args ...any) error {
	return faultAt(t.document, path, format, args...)
}

func faultAt(d project.Document, path []string, format string, args ...any) error {
	return message.Problem{Place: d.PlaceOf(path...), Cause: message.Text(kube.Dotted(path...) + " " + fmt.Sprintf(format, args...))}
}

// checkShape names the first field that is unknown, empty or of the wrong type.
// Each of those would leave something unchecked.
func checkShape(d project.Document, v any, typ reflect.Type, path []string) error {
	if typ.Kind() == reflect.Pointer {
		typ = typ.Elem()
	}
	if want, fits := fitsType(v, typ); !fits {
		return faultAt(d, path, "must be %s", want)
	}
	switch v := v.(type) {
	case []any:
		for i, item := range v {
			if err := checkShape(d, item, typ.Elem(), append(slices.Clip(path), kube.Index(i))); err != nil {
				return err
			}
		}
	case map[string]any:
		if typ != reflect.TypeFor[kube.Object]() && typ != reflect.TypeFor[FileOrObject]() {
			return checkFields(d, v, typ, path)
		}
	}
	return nil
}

func checkFields(d project.Document, fields map[string]any, typ reflect.Type, path []string) error {
	types, required := fieldsOf(typ)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		at, inner := append(slices.Clip(path), key), types[key]
		if typ.Kind() == reflect.Map {
			inner = typ.Elem()
		}
		if inner == nil {
			known := slices.Sorted(maps.Keys(types))
			return faultAt(d, at, "is no known field%s", cmp.Or(message.Hint(key, known), ": there are "+strings.Join(known, ", ")))
		}
		if isAbsentResource := fields[key] == nil && typ.Kind() == reflect.Map && inner.Kind() == reflect.Map; isAbsentResource {
			continue
		}
		if err := checkShape(d, fields[key], inner, at); err != nil {
			return err
		}
	}
	for _, key := range required {
		if fields[key] == nil {
			return faultAt(d, append(slices.Clip(path), key), "is missing")
		}
	}
	return nil
}

func fieldsOf(typ reflect.Type) (types map[string]reflect.Type, required []string) {
	if typ.Kind() != reflect.Struct {
		return nil, nil
	}
	types = map[string]reflect.Type{}
	for _, f := range reflect.VisibleFields(typ) {
		name, _, optional := strings.Cut(f.Tag.Get("json"), ",")
		if f.Anonymous {
			continue
		}
		types[name] = f.Type
		if !optional {
			required = append(required, name)
		}
	}
	return types, required
}

func fitsType(v any, typ reflect.Type) (want string, fits bool) {
	text, _ := v.(string)
	_, isMap := v.(map[string]any)
	_, isList := v.([]any)
	_, isBool := v.(bool)
	switch {
	case typ == reflect.TypeFor[Texts]():
		return "a string or a list of strings", text != "" || isList
	case typ == reflect.TypeFor[FileOrObject]():
		return "a file's path or a map", text != "" || isMap
	case typ == reflect.TypeFor[Truth]():
		return "True, False or Unknown", isBool || truths[text] != ""
	case typ.Kind() == reflect.String:
		return "a string that isn't empty", text != ""
	case typ.Kind() == reflect.Bool:
		return "true or false", isBool
	case typ.Kind() == reflect.Slice:
		return "a list", isList
	default:
		return "a map", isMap
	}
}
