package project

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/types/known/structpb"

	"context"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
)

// A Status is what a resource's controller reports once it has acted.
type Status struct {
	// Fields merge into the object: its status, and any metadata, spec or data
	// that a controller sets.
	Fields kube.Object
	// ConnectionDetails are in plain text.
	ConnectionDetails map[string][]byte
	Place             message.Place
}

func (p *Project) read(path string) ([]Document, error) {
	documents, err := decodeAll(readPath(path))
	p.warnIfEmpty(path, len(documents))
	return documents, err
}

func (p *Project) warnIfEmpty(path string, objects int) {
	if objects == 0 {
		p.Findings.Add(finding.UnusedInput.Says("%s holds nothing.", path))
	}
}

func (p *Project) loadObjects(paths []string) ([]Document, error) {
	documents, err := readEach(paths, p.read)
	for _, d := range documents {
		err = cmp.Or(err, d.prepareObject())
	}
	return documents, err
}

// prepareObject checks a document that stands for an object in a cluster, and gives a Secret the form that it has there.
func (d Document) prepareObject() error {
	if err := d.identified(); err != nil || !d.IsSecret() {
		return err
	}
	// The output of a simulation shows these in the clear.
	for key, v := range d.Map("data") {
		if text, _ := v.(string); text == message.Redacted || later.IsFriendly(text) {
			d.Set(text, "stringData", key)
		}
	}
	d.StoreStringData()
	if _, err := d.SecretData(); err != nil {
		return fmt.Errorf("%s: %w", d.Place, err)
	}
	return nil
}

func loadContext(files, values map[string]string) (*structpb.Struct, error) {
	budget := limit.NewBudget(context.Background())
	defer budget.Close()

	entries := kube.Object{}
	decode := func(key, origin, text string) (err error) {
		if entries[key], err = yamlio.Decode(text, budget); err != nil {
			return Document{Place: message.Place{File: origin}, top: 1}.invalid(err)
		}
		return nil
	}
	for _, key := range slices.Sorted(maps.Keys(files)) {
		text, err := ReadText(files[key])
		if err != nil {
			return nil, err
		}
		if err := decode(key, files[key], text); err != nil {
			return nil, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		if err := decode(key, "--context-values "+key, values[key]); err != nil {
			return nil, err
		}
	}
	s, err := structpb.NewStruct(entries)
	if err != nil {
		return nil, fmt.Errorf("the context isn't JSON data: %w", err)
	}
	return s, nil
}

func (p *Project) loadStatuses(paths Paths) (err error) {
	if paths.Statuses != "" {
		p.Statuses, err = p.ReadStatuses(paths.Statuses)
		return err
	}
	p.SharedStatuses = true
	if file := paths.Settings.Str("statuses"); file != "" {
		p.Statuses, err = p.ReadStatuses(PathFrom(filepath.Dir(paths.Settings.Place.File), file))
		return err
	}
	p.Statuses, err = paths.Settings.Statuses("statuses")
	return err
}

// ReadStatuses reads a file of what controllers report, by resource name.
func (p *Project) ReadStatuses(path string) (map[string]Status, error) {
	if path == "" {
		return nil, nil
	}
	documents, err := p.read(path)
	if err != nil {
		return nil, err
	}
	statuses := map[string]Status{}
	for _, d := range documents {
		if d.Kind() != "" {
			return nil, fmt.Errorf("%s: --statuses takes resource names, as in `server: {status: {id: abc}}`; whole objects go to --observed-resources", d.Place)
		}
		own, err := d.Statuses()
		if err != nil {
			return nil, err
		}
		maps.Copy(statuses, own)
	}
	return statuses, nil
}

// Statuses reads the map at path as what controllers report, by resource name.
func (d Document) Statuses(path ...string) (statuses map[string]Status, err error) {
	entries := d.Map(path...)
	if len(entries) == 0 {
		return nil, nil
	}
	statuses = map[string]Status{}
	tree := descend(d.tree(), path...)
	d.Object = entries.Clone()
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		if statuses[name], err = d.status(tree, name); err != nil {
			return nil, err
		}
	}
	return statuses, nil
}

func (d Document) status(tree *yaml.Node, name string) (Status, error) {
	s := Status{Fields: d.Map(name), Place: d.at(keyLine(tree, name))}
	if s.Fields == nil {
		return s, fmt.Errorf("%s: %s must be a map with status or connectionDetails", s.Place, name)
	}
	if details, given := s.Fields["connectionDetails"]; given {
		values, ok := plainValues(details, descend(tree, name, "connectionDetails"))
		if !ok {
			return s, fmt.Errorf("%s: the connectionDetails of %s must be a map of strings", s.Place, name)
		}
		s.ConnectionDetails = values
		delete(s.Fields, "connectionDetails")
	}
	for key := range s.Fields {
		// An entry with any other key is the status itself.
		if !slices.Contains([]string{"status", "metadata", "spec", "data"}, key) || s.Fields.Map(key) == nil {
			s.Fields = kube.Object{"status": map[string]any(s.Fields)}
			break
		}
	}
	if s.Fields.Map("status", "status") != nil {
		return s, fmt.Errorf("%s: %s has status beside other keys than connectionDetails, metadata, spec and data", s.Place, name)
	}
	return s, nil
}

// plainValues takes each value as it is written: the password 0123 isn't 83.
func plainValues(v any, written *yaml.Node) (map[string][]byte, bool) {
	m, ok := v.(map[string]any)
	values := map[string][]byte{}
	for key, v := range m {
		switch v.(type) {
		case map[string]any, []any, nil:
			return nil, false
		}
		values[key] = fmt.Append(nil, v)
		if node := descend(written, key); node != nil {
			values[key] = []byte(node.Value)
		}
	}
	return values, ok
}
