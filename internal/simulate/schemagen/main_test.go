package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/rollouttest"
	"github.com/syncwaves/function-sync-waves/internal/simulate/settings"
)

// An editor must flag what the command refuses, and nothing that it takes.
func TestSchemaAgreesWithTheReader(t *testing.T) {
	schema, err := testSchema()
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	valid := map[string]bool{}
	examples, _ := filepath.Glob("../../../example/*/*_test.yaml")
	if len(examples) == 0 {
		t.Fatal("no example has a test")
	}
	for _, file := range examples {
		valid[file] = true
	}
	for spec, isValid := range map[string]bool{
		`{xr: {kind: App}, composition: [a, b], steps: [{lose: db}]}`:                              true,
		`{xr: x, steps: [{expect: {resources: {db: null}, conditions: {Ready: {status: true}}}}]}`: true,
		`{xr: x, steps: [{outage: {}, expect: {order: [a, [b, c]], deleted: []}}]}`:                true,
		`{xr: x, steps: []}`:                                                 false,
		`{steps: [{lose: db}]}`:                                              false,
		`{xr: x, steps: [{expect: {oder: [a]}}]}`:                            false,
		`{xr: x, steps: [{lose: db, expect: null}]}`:                         false,
		`{xr: x, steps: [{expect: {deleted: null}}]}`:                        false,
		`{xr: x, steps: [{wait: 5}]}`:                                        false,
		`{xr: x, steps: [{expect: {conditions: {Ready: {status: Maybe}}}}]}`: false,
	} {
		file := filepath.Join(t.TempDir(), "a_test.yaml")
		text := "apiVersion: " + rollouttest.APIVersion + "\nkind: RolloutTest\nmetadata: {name: a}\nspec: " + spec
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		valid[file] = isValid
	}
	for file, want := range valid {
		documents, err := project.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		_, wrong := rollouttest.Find([]string{file}, project.Exclusion{})
		for _, d := range documents {
			if err := resolved.Validate(map[string]any(d.Object)); (err == nil) != want || (len(wrong) == 0) != want {
				t.Errorf("%v: want valid %t. The schema says %v, and the reader has %d errors", d.Map("spec"), want, err, len(wrong))
			}
		}
	}
}

func TestSettingsSchemaAgreesWithTheReader(t *testing.T) {
	schema, err := settingsSchema()
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		`{installed: true, immutable: spec.size, exclude: [a, b], statuses: {db: {status: {}}}, functions: {a: b}}`: true,
		`{installed: "yes"}`: false,
		`{composition: a}`:   false,
		`{schemas: null}`:    false,
	} {
		file := filepath.Join(t.TempDir(), settings.FileName)
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		documents, err := project.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		_, errRead := settings.Find(file)
		if err := resolved.Validate(map[string]any(documents[0].Object)); (err == nil) != want || (errRead == nil) != want {
			t.Errorf("%s: want valid %t. The schema says %v, and the reader %v", text, want, err, errRead)
		}
	}
}
