package pipeline

import (
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// This file reads what it can from the input of function-patch-and-transform.

// addBases adds to desired the bases of a skipped step's input
// that have a place in the order, so that a step that orders them has something to show.
func addBases(step *project.PipelineStep, desired *fnv1.State) (*fnv1.State, []string, error) {
	next := &fnv1.State{Composite: desired.GetComposite(), Resources: map[string]*fnv1.Resource{}}
	maps.Copy(next.Resources, desired.GetResources())
	entries := step.Input.Maps("resources")
	ordered := slices.ContainsFunc(entries, func(entry kube.Object) bool {
		annotations := entry.Map("base", "metadata", "annotations")
		return annotations[keys.SyncWave] != nil || annotations[keys.DependsOn] != nil
	})
	var names []string
	for _, entry := range entries {
		if !ordered || entry.Map("base") == nil {
			continue
		}
		base, err := entry.Map("base").Struct()
		if err != nil {
			return nil, nil, err
		}
		next.Resources[entry.Str("name")] = &fnv1.Resource{Resource: base}
		names = append(names, entry.Str("name"))
	}
	return next, names, nil
}

// patchReads returns what the input reads from composed
// resources, as nothing else can tell what another function looks for.
func patchReads(step *project.PipelineStep) (reads []*function.Lookup) {
	for _, entry := range step.Input.Maps("resources") {
		var fields []string
		for _, patch := range entry.Maps("patches") {
			if kind := patch.Str("type"); strings.HasPrefix(kind, "To") || strings.HasPrefix(kind, "CombineTo") {
				for _, from := range append(patch.Maps("combine", "variables"), patch) {
					fields = append(fields, from.Str("fromFieldPath"))
				}
			}
		}
		for _, field := range fields {
			if path := project.ParsePath(field); path != nil {
				path = append([]string{"resource"}, path...)
				reads = append(reads, &function.Lookup{Source: function.ComposedSource, Name: entry.Str("name"), Path: path, Site: stepSite(step.Place), Missing: true})
			}
		}
	}
	return reads
}

// A stepSite is that of a lookup which no template makes.
type stepSite message.Place

func (s stepSite) Describe() (message.Place, string) { return message.Place(s), "" }
