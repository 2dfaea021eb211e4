package simulate

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/advice"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

// schemaOf returns the schema of an object that is written at a place, or nil.
func (w *World) schemaOf(o kube.Object, place message.Place) *schema.Schema {
	s, err := w.simulator.project.Schemas.Find(o.APIVersion(), o.Kind())
	if _, isObjectsFault := errors.AsType[*schema.NotServedError](err); isObjectsFault {
		w.adviser.Add(finding.Refused.At(place, "%v, so the API server would refuse it.", err))
	} else if err != nil {
		w.adviser.Add(finding.UnusedSchema.Quotes(err.Error(), message.PlacesOf(err)...))
	}
	return s
}

// CheckXR returns what the XRD doesn't allow in the XR as it stands, its status aside.
func (w *World) CheckXR(ctx context.Context) []schema.Finding {
	o := w.top.Clone()
	delete(o, "status")
	return w.top.Schema.CheckCreated(ctx, o, nil)
}

// checkWritten returns the faults of a resource as the pipeline wrote it.
func (w *World) checkWritten(ctx context.Context, c *composite, r *resource, want write) []finding.Finding {
	var faults []finding.Finding
	var refusals []schema.Finding
	if r.Schema == nil {
		refusals = schema.CheckMetadata(kube.Object{"metadata": want.written.Get("metadata").Any()}, w.isPlaceholder(c, want.document))
	} else {
		whole := w.existing(project.IDOf(want.object)).Clone()
		written, _ := want.written.Any().(map[string]any)
		whole.Merge(written)
		refusals = r.Schema.CheckApplied(ctx, whole, w.isPlaceholder(c, want.document))
	}
	if want.written.Get("metadata", "managedFields").Any() != nil {
		refusals = append(refusals, schema.Finding{Path: []string{"metadata", "managedFields"}, Fault: schema.Invalid, Text: "must be left out of what is applied"})
	}
	for _, f := range refusals {
		refusal := advice.Refused(c.placeOf(want.document, f.Path), r.Path, f)
		if f.Fault != schema.Unknown {
			refusal = w.excused(c, want.document, refusal)
		}
		faults = append(faults, refusal)
	}
	return faults
}

// checkStatus returns the faults of the status that the pipeline gives an XR.
func (w *World) checkStatus(c *composite) []finding.Finding {
	status := kube.FromStruct(c.run.Desired.GetComposite().GetResource()).Map("status")
	if c.Schema == nil || status == nil || c.run.Fatal != nil {
		return nil
	}
	documents := slices.Collect(c.run.Documents(function.XRRole))
	o := c.Clone()
	o["status"] = map[string]any(status)
	var faults []finding.Finding
	for _, f := range c.Schema.CheckStatus(context.Background(), o, w.isPlaceholder(c, documents...)) {
		faults = append(faults, advice.Refused(c.placeOf(advice.Writer(documents, f.Path), f.Path), "the status of "+c.Kind(), f))
	}
	return faults
}

// isMadeFrom reports whether a text holds one that was made up. A short one would be found anywhere.
func isMadeFrom(text string, madeUp any) bool {
	const shortest = 3
	part, isText := madeUp.(string)
	if len(part) < shortest {
		return isText && text == part
	}
	return strings.Contains(text, part)
}

// noteUnchecked names the kinds that --schemas has no CRD for.
func (w *World) noteUnchecked(adviser *advice.Adviser) {
	if !w.simulator.project.SchemasGiven {
		return
	}
	var kinds []string
	for _, r := range w.top.everyResource() {
		if r.Schema == nil && strings.Contains(r.Group(), ".") && !strings.HasSuffix(r.Group(), ".k8s.io") && !function.IsProtection(r.name) {
			kinds = append(kinds, r.Kind()+"."+r.Group())
		}
	}
	if len(kinds) > 0 {
		slices.Sort(kinds)
		adviser.Add(finding.Unchecked.Says("--schemas has no CRD for these kinds, so their fields aren't checked: %s.", strings.Join(slices.Compact(kinds), ", ")))
	}
}

// placeOf returns where a field of a document is written. Without a document, another function wrote it.
func (c *composite) placeOf(d *function.Document, path []string) message.Place {
	if d == nil {
		return c.composition.Place
	}
	return advice.PlaceOfField(d, path)
}

// isPlaceholder tells the values of some documents that the simulation made up.
func (w *World) isPlaceholder(c *composite, documents ...*function.Document) schema.IsPlaceholder {
	madeUp := slices.Collect(maps.Values(w.manifest.MadeUpFields()))
	for _, d := range documents {
		if d == nil {
			continue
		}
		for _, l := range d.Flows {
			if r := c.byName[l.Name]; l.Source == function.ComposedSource && r != nil && r.IsTypedGuess(l.Path) {
				madeUp = append(madeUp, r.Value(l.Path))
			}
		}
	}
	return func(_ []string, v any) bool {
		if text, isText := v.(string); isText {
			return w.placeholders.Holds(text) || slices.ContainsFunc(madeUp, func(guess any) bool { return isMadeFrom(text, guess) })
		}
		return provider.IsFilled(v) || slices.ContainsFunc(madeUp, func(guess any) bool { return kube.Equal(guess, v) })
	}
}
