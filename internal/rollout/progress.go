package rollout

import (
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// progress is how far a resource is with its document, where updates are ordered or it may be replaced.
type progress struct {
	// isOrdered says that this step orders its updates, and writes its revision on it.
	isOrdered bool
	// digest is that of the document. digestWithoutSelf leaves out what it reads from its own resource, if it does and may be replaced.
	digest, digestWithoutSelf string
	// hasUpdate says that the live resource doesn't have its document yet, and replaces that it is deleted to get it.
	hasUpdate, replaces bool
	// unfinished says why it hasn't finished taking its last change.
	unfinished string
	// timeline is what its memo is to say, unless it gets a change in this call.
	timeline memo.Timeline
}

func (o *order) progressOf(m *member, s *state) (p progress) {
	if m.record != nil {
		p.timeline = m.record.Timeline
	}
	// Were two steps to stamp one resource, the first would never see its revision arrive.
	isOrderedEarlier := m.earlierDecision != nil && m.desiredAnnotations().Get(keys.Revision).Exists()
	isOursToOrder := m.role == plan.Printed || m.role == plan.Received && !isOrderedEarlier
	p.isOrdered = o.revision != "" && isOursToOrder
	switch {
	case m.document == nil, !p.isOrdered && !m.document.Care.Replace:
		p.timeline = memo.Timeline{Releases: p.timeline.Releases}
	case s.lack == nil:
		p.digest, p.digestWithoutSelf = o.digestsOf(m, "")
	}
	if !m.isLive() {
		return p
	}
	switch t := &p.timeline; {
	case o.revision != "" && isOrderedEarlier: // This step may have predecessors for it that the earlier one doesn't know.
		p.hasUpdate = m.earlierDecision.Outdated && applied.WouldChange(m.live, m.rendering())
	case t.Digest == "":
		if p.isOrdered && !m.hasRevision(o.revision) {
			p.hasUpdate = s.lack != nil || applied.WouldChange(m.live, m.rendering())
		}
		t.Changing = p.isOrdered && !health.Synced(m.liveForReadiness())
	case p.digest != "" && p.digest != t.Digest:
		// The digest leaves out random values. Once one is read back the digest has it, though the document is the same.
		p.hasUpdate = !t.Volatile || applied.WouldChange(m.live, m.document.Object) || m.isRenamed()
		p.replaces = p.hasUpdate && m.mayBeReplaced() && o.needsNewObject(m, p)
	}
	if p.timeline.Changing {
		p.timeline, p.unfinished = o.followChange(m, p.timeline, s.ready)
	}
	return p
}

// needsNewObject is false for another version of the same API. It is also false for a change in what
// the document reads from its own resource, since each new object would then call for another.
func (o *order) needsNewObject(m *member, p progress) bool {
	digest, withoutSelf := p.digest, p.digestWithoutSelf
	was, is := m.ref.APIVersion, m.document.Ref.APIVersion
	if was != is && kube.Group(was) == kube.Group(is) {
		digest, withoutSelf = o.digestsOf(m, was)
	}
	differsOnlyBySelf := withoutSelf != "" && withoutSelf == p.timeline.DigestWithoutSelf
	return digest != p.timeline.Digest && !differsOnlyBySelf
}

// digestsOf hashes a member's document. A non-empty apiVersion takes the place of its own.
func (o *order) digestsOf(m *member, apiVersion string) (digest, withoutSelf string) {
	d := m.document
	if d.Provenance.Volatile() {
		digest = o.digestOfText(d.Piece.Steady(), apiVersion)
	} else {
		digest = digestOf(d.Object, apiVersion)
	}
	readsSelf := func(p *value.Provenance) bool { return o.reads(p, m.Name) }
	if d.Care.Replace && readsSelf(d.Provenance) {
		withoutSelf = o.digestOfText(d.Piece.SteadyWithout(readsSelf), apiVersion)
	}
	return digest, withoutSelf
}

// followChange ends a change that is under way once nothing shows it to be unfinished.
func (o *order) followChange(m *member, t memo.Timeline, isReady bool) (next memo.Timeline, unfinished string) {
	if m.live.Get("status", "atProvider").Len() > 0 { // A lost status shows nothing.
		t.Mirrors = storedMirrors(health.Lingering(m.live, watchedMirrors(t.Mirrors)))
	}
	switch nested := health.UnfinishedWaves(m.live, t.Began); {
	case !health.Synced(m.liveForReadiness()), health.AsyncFailure(m.live, t.Began) != "":
		return t, "change not synced yet"
	case len(t.Mirrors) > 0:
		return t, "status.atProvider." + t.Mirrors[0].Path + " still has its old value"
	case nested != "":
		return t, "its own rollout isn't complete: " + nested
	case !isReady:
		return t, "not ready"
	}
	t.Changing = false
	// The memo of a kind that reacts to annotations isn't written for this, so the time would move on every call.
	if !reactsToAnnotations(m.ref) {
		t.Finished = o.Now.Truncate(time.Second)
	}
	return t, ""
}

func watchedMirrors(stored []memo.Mirror) (watched []health.Mirror) {
	for _, m := range stored {
		watched = append(watched, health.Mirror(m))
	}
	return watched
}

func storedMirrors(watched []health.Mirror) (stored []memo.Mirror) {
	for _, m := range watched {
		stored = append(stored, memo.Mirror(m))
	}
	return stored
}

func (m *member) hasRevision(revision string) bool {
	return m.annotations.Get(keys.Revision).Str() == revision
}

// reads reports whether a value is made from a resource, be it through the XR's status or the context.
func (c *call) reads(p *value.Provenance, name string) bool {
	isResource := func(source *value.Source) bool { return source.Kind == request.Composed && source.Name == name }
	isRelayedFromIt := func(r evidence.Read) bool { return r.Relayed && r.Address.Resource() == name }
	return slices.ContainsFunc(p.Reads(), isResource) || slices.ContainsFunc(c.origins.Gather(p).Reads, isRelayedFromIt)
}

// isRenamed reports whether the document gives a live object another metadata.name.
func (m *member) isRenamed() bool {
	name := m.renderedRef().Name
	return name != "" && m.ref.Name != "" && name != m.ref.Name
}

// liveForReadiness returns the live resource as its readiness is judged: a generation that
// only our annotations raised needn't have been seen by its controller.
func (m *member) liveForReadiness() object.View {
	for i := range m.memo {
		if restamp := m.memo[i].Restamp; restamp.To != 0 && restamp.To == generationOf(m.live) {
			earlier := m.live.Struct()
			earlier.GetFields()["metadata"].GetStructValue().Fields["generation"] = structpb.NewNumberValue(float64(restamp.From))
			return object.Of(earlier)
		}
	}
	return m.live
}

func generationOf(obj object.View) int64 {
	generation, _ := obj.Get("metadata", "generation").Int()
	return generation
}

// reactsToAnnotations reports whether any change to an object's annotations makes something happen. External
// Secrets then generates a new password, and Istio copies a Gateway's to its Pods, which restarts them.
func reactsToAnnotations(ref kube.Ref) bool {
	return ref.Is("external-secrets.io", "ExternalSecret") || ref.Is("external-secrets.io", "PushSecret") || ref.Is("gateway.networking.k8s.io", "Gateway")
}
