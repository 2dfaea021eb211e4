package provider

import (
	"context"
	"slices"
	"time"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

// deletionTakes is many times what Crossplane needs to reconcile an XR again, so
// whatever would be written to an object that is being deleted has time to arrive.
const deletionTakes = time.Second

// Deleted returns the external names that the provider has deleted for a resource, in order.
func (p *Provider) Deleted(key Key) []string {
	p.finishing.Lock()
	defer p.finishing.Unlock()
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.deleted[key])
}

// finalize deletes what the object names by then, which is all that a real provider has to go by.
func (p *Provider) finalize(ctx context.Context, o *kube.Object) error {
	if !slices.Contains(o.GetFinalizers(), finalizer) {
		return nil
	}
	key, left := p.startDeleting(o)
	if left > 0 {
		p.queue.AddAfter(identityOf(o), left)
		return p.writeStatus(ctx, o, withConditions(o, current(o, "Ready", "False", "Deleting")))
	}
	// The update fails if the object has changed since its external name was read.
	o.SetFinalizers(slices.DeleteFunc(o.GetFinalizers(), func(f string) bool { return f == finalizer }))
	p.finishing.RLock()
	defer p.finishing.RUnlock()
	if _, err := p.client.Update(ctx, o); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.deleted[key] = append(p.deleted[key], o.GetAnnotations()[ExternalName])
	return nil
}

// startDeleting returns how long the deletion still takes, counted from the first call.
func (p *Provider) startDeleting(o *kube.Object) (key Key, left time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.deletingSince[o.GetUID()].IsZero() {
		p.deletingSince[o.GetUID()] = time.Now()
	}
	return p.keys[o.GetUID()], deletionTakes - time.Since(p.deletingSince[o.GetUID()])
}
