package simulate

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// addToJournal records what a reconcile did. Unlike the story, the journal has the repeats.
func (w *World) addToJournal(c *composite, changes []story.Change) {
	w.turns++
	for _, change := range changes {
		e := story.Effect{Resource: change.Name, Group: change.Group, Kind: change.Kind, Place: change.Place, Edits: change.Edits, WaitsFor: change.WaitsFor, Turn: w.turns}
		if c.path != "" {
			e.Resource = w.screen.Name(c.path) + "/" + e.Resource
		}
		switch {
		case change.Protection, change.Action == story.Kept, change.Action == story.Deleted && change.Replaced:
			continue
		case change.Replaced:
			e.Verb = story.Replace
		default:
			e.Verb = map[story.Action]story.Verb{story.Created: story.Create, story.Updated: story.Update, story.Deleted: story.Delete}[change.Action]
		}
		w.journal = append(w.journal, e)
	}
}

// Effects returns, in order, what has happened to the resources since earlier was
// forked. It leaves out the function's own objects, and the fields that changed
// on every reconcile already.
func (w *World) Effects(earlier *World) []story.Effect {
	var effects []story.Effect
	latest := map[string]int{}
	for _, e := range w.journal[len(earlier.journal):] {
		e.Edits = slices.DeleteFunc(slices.Clone(e.Edits), func(edit story.Edit) bool {
			return earlier.isRestless(e.Resource, edit.Path) && w.isRestless(e.Resource, edit.Path)
		})
		i, seen := latest[e.Resource]
		switch {
		case e.Verb == story.Update && len(e.Edits) == 0:
			continue
		case e.Verb == story.Update && seen:
			if effects[i].Verb != story.Create {
				effects[i].Edits = mergeEdits(effects[i].Edits, e.Edits)
				effects[i].WaitsFor = slices.Compact(slices.Concat(effects[i].WaitsFor, e.WaitsFor))
			}
			continue
		case e.Verb == story.Create && !seen && earlier.find(e.Resource) != nil:
			e.Verb, e.Edits = story.Replace, typeEdits(earlier.find(e.Resource), e)
			e.Abandons = len(e.Edits) > 0
		}
		latest[e.Resource], effects = len(effects), append(effects, e)
		if e.Verb != story.Delete && e.Verb != story.Replace {
			continue
		}
		for _, inner := range earlier.Resources() {
			if strings.HasPrefix(inner.Name, e.Resource+"/") {
				latest[inner.Name], effects = len(effects), append(effects, story.Effect{Verb: story.Delete, Resource: inner.Name, Kind: inner.Kind, Turn: e.Turn})
			}
		}
	}
	return effects
}

// typeEdits says how the object that an effect creates differs in type from the one that it abandons.
func typeEdits(old *resource, e story.Effect) (edits []story.Edit) {
	if old.Group() != e.Group {
		edits = append(edits, story.Edit{Path: "group", Keys: []string{"apiVersion"}, From: old.Group(), To: e.Group})
	}
	if old.Kind() != e.Kind {
		edits = append(edits, story.Edit{Path: "kind", Keys: []string{"kind"}, From: old.Kind(), To: e.Kind})
	}
	return edits
}

// mergeEdits makes one edit of a field's two, unless the second undoes the first.
func mergeEdits(edits, later []story.Edit) []story.Edit {
	for _, next := range later {
		i := len(edits) - 1
		for i >= 0 && edits[i].Path != next.Path {
			i--
		}
		undoes := i >= 0 && kube.Equal(edits[i].From, next.To) && next.To != message.Redacted
		if i < 0 || undoes {
			edits = append(edits, next)
		} else {
			edits[i].To, edits[i].StandIn = next.To, next.StandIn
		}
	}
	return edits
}

// Events returns what has happened between the reconciles since earlier was forked.
func (w *World) Events(earlier *World) (events []string) {
	for _, m := range w.moments[len(earlier.moments):] {
		if m.Reconcile == nil && m.Nested != "" {
			events = append(events, "In "+m.Nested+": "+m.Event)
		} else if m.Reconcile == nil {
			events = append(events, m.Event)
		}
	}
	return events
}

// Fields returns, as edits from nothing, the values that the author gave a live resource.
func (w *World) Fields(name string) []story.Edit {
	c, r := w.findWithOwner(name)
	if r == nil {
		return nil
	}
	var edits []cluster.Edit
	applied := r.LastApplied()
	applied.Walk(func(path []string, v any) {
		e := cluster.Edit{Path: slices.Clone(path), To: v}
		switch dotted := kube.Dotted(path...); {
		case e.IsBookkeeping(), path[len(path)-1] == kube.ResourceNameAnnotation:
		case dotted == "apiVersion", dotted == "kind", dotted == "metadata.generateName":
		case dotted == "metadata.name" && r.Get("metadata", "generateName") != nil:
		case dotted == "metadata.namespace" && w.top.Namespace() != "":
		default:
			edits = append(edits, e)
		}
	})
	_, shown := w.showEdits(c, r, edits)
	return shown
}
