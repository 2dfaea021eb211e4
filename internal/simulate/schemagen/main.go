// Command schemagen writes the JSON Schemas of a RolloutTest and of the settings into a folder, for editors.
package main

import (
	"encoding/json"
	"log"
	"os"
	"path/filepath"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/rollouttest"
	"github.com/syncwaves/function-sync-waves/internal/simulate/settings"
)

func main() {
	for name, generate := range map[string]func() (*jsonschema.Schema, error){"rollouttest.json": testSchema, "settings.json": settingsSchema} {
		if err := write(filepath.Join(os.Args[1], name), generate); err != nil {
			log.Fatal(err)
		}
	}
}

func write(path string, generate func() (*jsonschema.Schema, error)) error {
	schema, err := generate()
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(schema, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o644) //nolint:gosec // The path is the Makefile's, and the file is public.
}

func settingsSchema() (*jsonschema.Schema, error) {
	return schemaOf[settings.Settings](settings.FileName)
}

func testSchema() (*jsonschema.Schema, error) {
	schema, err := schemaOf[rollouttest.RolloutTest](rollouttest.Kind)
	if err != nil {
		return nil, err
	}
	schema.Properties["apiVersion"].Enum, schema.Properties["kind"].Enum = []any{rollouttest.APIVersion}, []any{rollouttest.Kind}
	schema.Properties["spec"].Properties["steps"].MinItems = new(1)
	return schema, nil
}

func schemaOf[T any](title string) (*jsonschema.Schema, error) {
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[rollouttest.Texts]():        {Types: []string{"string", "array"}, Items: &jsonschema.Schema{Type: "string"}},
		reflect.TypeFor[rollouttest.FileOrObject](): {Types: []string{"string", "object"}},
		reflect.TypeFor[rollouttest.Truth]():        {Enum: []any{"True", "False", "Unknown", true, false}},
		reflect.TypeFor[kube.Object]():              {Type: "object"},
		// A resource that is null is expected to be absent.
		reflect.TypeFor[map[string]kube.Object](): {Type: "object", AdditionalProperties: &jsonschema.Schema{Types: []string{"object", "null"}}},
	}})
	if err != nil {
		return nil, err
	}
	refuseNull(schema)
	// Editors support this draft best.
	schema.Schema, schema.Title = "http://json-schema.org/draft-07/schema#", title
	return schema, nil
}

// refuseNull takes back what the library allows for each pointer and slice. A field that is left empty checks nothing.
func refuseNull(schema *jsonschema.Schema) {
	if len(schema.Types) == 2 && schema.Types[0] == "null" {
		schema.Type, schema.Types = schema.Types[1], nil
	}
	for _, property := range schema.Properties {
		refuseNull(property)
	}
	if schema.Items != nil {
		refuseNull(schema.Items)
	}
}
