package rollout

import (
	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// isPlanNeedless reports whether the plan of a step without waves is sure to emit each document as it is,
// and to have nothing to remember or to say. That spares a template which reads no source a fifth of its time.
func (c *call) isPlanNeedless() bool {
	mayHaveWaited := c.xrCondition(c.step.Condition()).Exists() || len(c.thaws()) > 0
	if c.AlwaysPlans || mayHaveWaited || c.step.Number > 1 || len(c.Set.Deciders) > 0 {
		return false
	}
	live := 0
	for _, d := range c.Set.Documents {
		if !isPlain(d) {
			return false
		}
		if observed := c.observed[d.Name]; d.Role == document.Resource && observed != nil {
			if !isPlainlyLive(d, object.Of(observed.GetResource())) {
				return false
			}
			live++
		}
	}
	// Any other resource may be a dropped one.
	return live == len(c.observed)
}

// isPlain reports whether a document is made from the XR's spec alone, needs no memo, and can't blank a field.
func isPlain(d *document.Document) bool {
	isResourceOrStatus := d.Role == document.Resource || d.Role == document.XR
	if d.Provenance != nil || !isResourceOrStatus {
		return false
	}
	annotations := kube.Annotations(d.Object)
	mayBlank := hasEmptyExternalName(annotations) || len(d.Blanks()) > 0
	return !mayBlank && !d.Care.Protect && d.Readiness == kube.Readiness{} && !hasOurNotes(annotations)
}

// isPlainlyLive reports whether a live object is of its document's type, and has nothing of ours to read or to keep.
func isPlainlyLive(d *document.Document, live object.View) bool {
	isSameType := live.Get("kind").Str() == d.Ref.Kind && live.Get("apiVersion").Str() == d.Ref.APIVersion
	return isSameType && !hasOurNotes(kube.Annotations(live))
}

func hasOurNotes(annotations object.View) bool {
	return annotations.Get(keys.Memo).Exists() || annotations.Get(keys.Revision).Exists()
}
