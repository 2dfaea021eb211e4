package simulate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A refusal is an apply that the API server has turned down. Crossplane goes on with the other resources.
type refusal struct {
	// edits are all that it would have made, as they are shown.
	edits  []story.Edit
	reason cluster.Refusal
	place  message.Place
}

// admit returns what speaks against an apply, and records it if the API server is sure to refuse.
func (w *World) admit(ctx context.Context, c *composite, r *resource, want write) []cluster.Refusal {
	r.refused = nil
	if !r.MayRefuse() {
		return nil
	}
	next := r.LiveObject.Fork()
	edits := next.Apply(want.object, false)
	reasons := r.Refusals(ctx, next.Object, edits, func(e cluster.Edit) bool { return w.mayBeNoChange(r, e) || w.asInOutput(c, r, e) })
	if i := slices.IndexFunc(reasons, func(reason cluster.Refusal) bool { return !reason.Unsure }); i >= 0 {
		_, shown := w.showUpdate(c, r, w.authorsEdits(c, r, edits), reasons)
		r.refused = &refusal{edits: shown, reason: reasons[i], place: c.placeOf(want.document, reasons[i].Path)}
	}
	return reasons
}

// mayBeNoChange reports whether an edit gives a live field a placeholder, which may stand for the value that it has.
func (w *World) mayBeNoChange(r *resource, e cluster.Edit) bool {
	return r.Origin == provider.Exported && e.From != nil && w.holdsPlaceholder(e.To) && !w.holdsPlaceholder(e.From)
}

func (w *World) holdsPlaceholder(v any) bool { return w.placeholders.Holds(fmt.Sprint(v)) }

// authorsEdits leaves out the edits that aren't the template's doing.
func (w *World) authorsEdits(c *composite, r *resource, edits []cluster.Edit) []cluster.Edit {
	return slices.DeleteFunc(edits, func(e cluster.Edit) bool { return e.IsBookkeeping() || w.asInOutput(c, r, e) })
}

// showUpdate is showEdits for an object that stays, so it also says which fields are immutable.
func (w *World) showUpdate(c *composite, r *resource, edits []cluster.Edit, refusals []cluster.Refusal) (fields []string, shown []story.Edit) {
	fields, shown = w.showEdits(c, r, edits)
	for i, e := range edits {
		shown[i].Immutable = r.ForcesNew(e)
		if w.mayBeNoChange(r, e) {
			shown[i].StandIn = fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, e.To)))
		}
		for _, refusal := range refusals {
			if kube.HasPrefix(e.Path, refusal.Path...) || kube.HasPrefix(refusal.Path, e.Path...) {
				shown[i].Immutable = refusal.Reason
			}
		}
	}
	return fields, shown
}

// refusalCause says why the XR is stuck at a resource that is refused.
func (r *resource) refusalCause() function.Finding {
	var fields []string
	for _, e := range r.refused.edits {
		if e.Immutable == r.refused.reason.Reason {
			fields = append(fields, listAsOne(e.Keys))
		}
	}
	subject := r.name
	if len(fields) > 0 {
		subject = story.List(slices.Compact(fields), 3) + " of " + r.name
	}
	remedy := `With the annotation replace: "true", it is deleted and created again.`
	return function.FindingAt(r.refused.place, "the API server refuses to change %s, as %s. %s", subject, r.refused.reason.Reason, remedy)
}

// RefusedEffects returns the updates that the API server refuses as things stand.
func (w *World) RefusedEffects() (effects []story.Effect) {
	for _, r := range w.top.everyResource() {
		if r.refused != nil {
			effects = append(effects, story.Effect{
				Verb: story.Immutable, Resource: w.screen.Name(r.Path), Group: r.Group(), Kind: r.Kind(), Place: r.refused.place, Edits: r.refused.edits, Refused: true,
			})
		}
	}
	return effects
}
