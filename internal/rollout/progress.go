package rollout

import (
	"slices"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/doubt"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// progress is how far a resource is with its document.
type progress struct {
	// digest is that of the document, where updates are ordered or it may be replaced.
	digest string
	// outer is the digest less what it reads from itself, if it does and may be replaced.
	outer string
	// changeWaits says that the live resource doesn't have its document yet.
	changeWaits bool
	// unfinished says why it hasn't finished taking its last change.
	unfinished string
	// timeline is what its memo is to say, unless it gets a change in this call.
	timeline memo.Timeline
	// timedOut is the timeout that it has waited past, or 0.
	timedOut time.Duration

	// release is a gate's, and gates are those with one that a resource is behind.
	release *release
	gates   []*subject
	// passes are those that it remembers for resources that are being replaced.
	passes []memo.Pass
}

// observeProgress finds out whether a resource has a change waiting, or under way.
func (o observer) observeProgress(s *subject) {
	if before := o.recordOn(s); before != nil {
		s.timeline = before.Timeline
	}
	// Were two steps to stamp one resource, the first would never see its revision arrive.
	e := s.earlier
	s.stamped = o.revision != "" && (e == nil || !e.untouched && (e.record == nil || !e.annotations.Get(keys.Revision).Exists()))
	switch {
	case s.document == nil || !s.stamped && !s.document.Care.Replace:
		s.timeline = memo.Timeline{Waiting: s.timeline.Waiting, Releases: s.timeline.Releases}
	case s.Complete:
		s.digest = o.digestOf(s.document)
		if s.document.Care.Replace && s.isReadBy(s.document.Provenance) {
			s.outer = o.digestOfText(s.document.Piece.SteadyWithout(s.isReadBy))
		}
	}
	if !s.Live {
		return
	}

	if t := &s.timeline; t.Digest == "" {
		s.changeWaits = s.stamped && !s.carries(o.revision)
		t.Changing = s.stamped && !health.Synced(s.judged())
	} else if s.digest != "" && s.digest != t.Digest {
		// A random value that is read back is no longer random, and yet is the same.
		s.changeWaits = !t.Volatile || applied.WouldChange(s.observed, s.document.Object) || renamesObject(s)
	}
	if s.timeline.Changing {
		o.observeChange(s)
	}
	if (!s.Ready || s.timeline.Changing) && s.record() == nil {
		if reason := health.AsyncFailure(s.observed, s.timeline.Changed); reason != "" {
			s.verdict = health.Verdict{State: health.Failed, Reason: reason}
		}
	}
	s.Outdated = s.Outdated || s.changeWaits && (s.stamped || s.replaces()) || s.timeline.Changing
}

// observeChange ends a change that is under way once nothing shows it to be unfinished.
func (o observer) observeChange(s *subject) {
	t := &s.timeline
	if o.thaws(s.Name) {
		t.Mirrors = nil
	} else if s.observed.Get("status", "atProvider").Len() > 0 { // A lost status shows nothing.
		t.Mirrors = storedMirrors(health.Lingering(s.observed, watchedMirrors(t.Mirrors)))
	}
	switch nested := health.UnfinishedWaves(s.observed, t.Changed); {
	case !health.Synced(s.judged()), health.AsyncFailure(s.observed, s.timeline.Changed) != "":
		s.unfinished = "change not synced yet"
	case len(t.Mirrors) > 0:
		s.unfinished = "status.atProvider." + t.Mirrors[0].Path + " still has its old value; " + keys.Thaw + " on the XR ends this wait"
	case nested != "":
		s.unfinished = "its own rollout isn't complete: " + nested
	case s.Ready:
		t.Changing, t.Unlinking, t.Changed = false, false, o.Now.Truncate(time.Second)
	}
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

func (s *subject) isReadBy(p *value.Provenance) bool {
	return slices.ContainsFunc(p.Reads(), func(source *value.Source) bool { return source.Kind == request.Composed && source.Name == s.Name })
}

// digestOf hashes a document, less our annotations and what comes from the clock or from chance.
func (sc *scene) digestOf(d *document.Document) string {
	if d.Provenance.Volatile() {
		return sc.digestOfText(d.Piece.Steady())
	}
	return digestOfObject(d.Object)
}

func (sc *scene) digestOfText(text string) string {
	parsed, err := yamlio.ParseEncoded(text, sc.Budget)
	if err != nil || !parsed.Object.Exists() {
		return shortHash([]byte(text))
	}
	return digestOfObject(parsed.Object)
}

func digestOfObject(view object.View) string {
	text := appendFields(nil, view, func(key string) bool { return key == "metadata" })
	text = appendFields(text, view.Get("metadata"), func(key string) bool { return key == "annotations" })
	return shortHash(appendFields(text, kube.Annotations(view), func(key string) bool { return strings.HasPrefix(key, keys.Prefix) }))
}

func renamesObject(s *subject) bool {
	name := s.rendering().Get("metadata", "name").Str()
	return name != "" && name != s.observed.Get("metadata", "name").Str() && s.observed.Get("metadata", "name").Exists()
}

// excuseDoubtful lets an ordered update go past a resource whose change comes from
// an outage, or that has given up its turn. It reports whether there is one.
func (d doubter) excuseDoubtful() (found bool) {
	c := &change{scene: d.scene}
	for s := range d.all {
		if c.subject = s; !s.changeWaits || !s.Outdated || s.document == nil {
			continue
		}
		// A migration's grace must not let the new version past it.
		inGrace := s.doubt.Until == doubt.GraceEnds && c.Doubtful() && !s.replaceable()
		if inGrace || (!s.stamped || s.carries(d.revision)) && (c.Doubtful() || s.Due() && d.graph.MustWait(&s.Node, c, graph.Policy{})) {
			s.Outdated, found = s.timeline.Changing, true
		}
	}
	return found
}

// nextTimeline returns what a resource's memo is to say of its changes and waits.
func (d decider) nextTimeline(s *subject) memo.Timeline {
	t := s.timeline
	t.Releases, t.Passes = d.nextReleases(s), s.passes
	if s.outcome != graph.Emit || s.document == nil {
		return t
	}
	t.Digest, t.Outer, t.Volatile, t.Leaving = s.digest, s.outer, s.digest != "" && s.document.Provenance.Volatile(), time.Time{}
	// With no digest, the revision may be all that is new.
	changes := !s.Live || s.changeWaits && (s.timeline.Digest != "" || applied.WouldChange(s.observed, s.document.Object))
	if changes && s.stamped {
		t.Changing = true
		if s.Live {
			t.Changed = d.Now.Truncate(time.Second)
		}
		t.Unlinking = t.Unlinking || s.Live && slices.ContainsFunc(d.dropped, d.usesOf(s))
		t.Mirrors = storedMirrors(health.Mirrors(s.observed, s.document.Object, watchedMirrors(t.Mirrors)))
	}
	if changes && d.timeoutOf(s) > 0 {
		t.Waiting = d.Now.Truncate(time.Second)
	}
	return t
}

func latest(times ...time.Time) time.Time { return slices.MaxFunc(times, time.Time.Compare) }
