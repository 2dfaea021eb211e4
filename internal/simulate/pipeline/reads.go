package pipeline

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// ObjectAt returns the Kubernetes object that a lookup in a requirement or in the
// context goes into, if it does, and the rest of its path.
func (c *Call) ObjectAt(l *function.Lookup) (id project.ID, rest []string, found bool) {
	at, path := object.Of(c.Request.GetContext()), l.Path
	if l.Source == function.RequiredSource && len(path) > 2 && path[0] == "items" && path[2] == "resource" {
		items := c.Request.GetRequiredResources()[l.Name].GetItems()
		i, ok := kube.IndexOf(path[1])
		if !ok || i >= len(items) {
			return id, nil, false
		}
		at, path = object.Of(items[i].GetResource()), path[3:]
	} else if l.Source != function.ContextSource {
		return id, nil, false
	}
	for ; len(path) > 0; path = path[1:] {
		if kind, metadata := at.Get("kind").Str(), at.Get("metadata"); kind != "" && metadata.Exists() {
			return project.ID{Group: kube.Group(at.Get("apiVersion").Str()), Kind: kind, Namespace: metadata.Get("namespace").Str(), Name: metadata.Get("name").Str()}, path, true
		}
		if i, ok := kube.IndexOf(path[0]); !ok {
			at = at.Get(path[0])
		} else if items := slices.Collect(at.Items()); i < len(items) {
			at = items[i]
		} else {
			break
		}
	}
	return id, nil, false
}

// patchReads returns what function-patch-and-transform's input reads from composed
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
				reads = append(reads, &function.Lookup{Source: function.ComposedSource, Name: entry.Str("name"), Path: path, Place: step.Place, Missing: true})
			}
		}
	}
	return reads
}
