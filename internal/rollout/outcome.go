package rollout

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/doubt"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
)

// A decider says what the response holds for each resource.
type decider struct{ *scene }

func (d decider) policy() graph.Policy {
	return graph.Policy{Ordered: d.revision != "", Uncertain: len(d.lacking) > 0 || d.unasked}
}

// decide gives each subject its outcome, and returns what that does to
// the desired state.
func (d decider) decide() ([]Decision, error) {
	c := &change{scene: d.scene}
	d.anyHeld = false
	for s := range d.all {
		if s.Kind == graph.Resource {
			if err := d.Budget.Tick(); err != nil {
				return nil, err
			}
			c.subject = s
			s.outcome = d.outcomeOf(s, c)
			d.anyHeld = d.anyHeld || s.outcome == graph.Hold
		}
	}
	d.decideDropped()
	d.holdBesideLeavers()
	d.handOutPasses()
	resources := make([]Decision, 0, len(d.subjects))
	for s := range d.all {
		if d.changesDesired(s) {
			resources = append(resources, Decision{
				Name: s.Name, Outcome: s.outcome, Object: d.objectOf(s), Ready: d.readyMark(s), Document: s.document,
			})
		}
	}
	return resources, d.Budget.Check()
}

func (d decider) outcomeOf(s *subject, c *change) graph.Outcome {
	s.stale, s.doubted = nil, nil
	switch r := s.record(); {
	case r != nil && r.outcome == graph.Replace && !s.Due():
		return graph.Freeze
	case r != nil && r.outcome != graph.Emit:
		s.doubted = d.Earlier.doubts[s.Name]
		return r.outcome
	case s.earlier != nil && s.earlier.untouched:
		return graph.Emit
	case !s.Live && s.doubt.Until != doubt.NoDoubt:
		d.noteDoubt(s, true)
		return graph.Hold
	case d.follows:
		return d.followerOutcome(s, c)
	}
	outcome := d.graph.Decide(&s.Node, c, d.policy())
	if outcome == graph.Freeze && s.Complete && c.Doubtful() {
		d.noteDoubt(s, !d.graph.MustWait(&s.Node, c, d.policy()))
	}
	switch {
	case s.document == nil || outcome != graph.Emit && outcome != graph.Replace:
		return outcome
	case d.awaitsCurrentStatus(s) && s.Live:
		return graph.Freeze
	case len(s.stale) > 0:
		return graph.Hold
	case outcome == graph.Replace && d.letsJobFinish(s):
		return graph.Freeze
	default:
		return outcome
	}
}

// followerOutcome is for a step with no waves, which waits only for what is passed on to it.
func (d decider) followerOutcome(s *subject, c *change) graph.Outcome {
	switch {
	case !s.Complete && !s.Live:
		return graph.Hold
	case !s.Complete:
		return graph.Freeze
	case s.Live && c.Doubtful() && !c.Thawed():
		d.noteDoubt(s, true)
		return graph.Freeze
	default:
		return graph.Emit
	}
}

// awaitsCurrentStatus keeps a resource from being created or changed from a
// field of the XR's status that is about to change.
func (d decider) awaitsCurrentStatus(s *subject) bool {
	stale := d.staleStatus(s.document.Provenance, s.Live)
	if len(stale) > 0 && (!s.Live || !d.thawed(s) && applied.WouldChange(s.observed, s.rendering())) {
		s.stale = stale
	}
	return len(s.stale) > 0
}

func (d decider) readyMark(s *subject) fnv1.Ready {
	switch {
	case s.sheltered, s.Kind == graph.Dropped && s.doubted != nil && s.doubted.onlyGrace:
		// Its ready-when went with its document, and the XR is to stay Ready.
		return fnv1.Ready_READY_TRUE
	case d.follows && !d.Config.AutoReady && s.document != nil:
		return s.document.Readiness.Stated
	default:
		return readyOf(s.Ready)
	}
}

// changesDesired reports whether the plan has an entry for the subject.
func (d decider) changesDesired(s *subject) bool {
	switch s.Kind {
	case graph.Resource:
		return s.earlier == nil || !s.earlier.untouched || s.outcome != graph.Emit
	case graph.Dropped:
		_, desired := d.desired[s.Name]
		return s.sheltered || s.outcome == graph.Prune && desired || s.outcome == graph.Freeze && s.earlier == nil
	default:
		return false
	}
}

// rendering returns the object that this step or an earlier one rendered, if there is one.
func (s *subject) rendering() object.View {
	if s.document != nil {
		return s.document.Object
	}
	return object.Of(s.earlier.desired.GetResource())
}

func (d decider) objectOf(s *subject) *structpb.Struct {
	if s.sheltered {
		return applied.Extract(s.observed)
	}
	switch s.outcome {
	case graph.Emit:
		s.keepPodTemplate()
		return d.annotated(s.rendering(), d.appendEdits(make([]object.Edit, 0, 4), s))
	case graph.Freeze:
		return d.annotated(object.Of(applied.Extract(s.observed)), d.frozenEditsOf(s))
	default:
		return nil
	}
}

// frozenEditsOf returns the changes that a frozen resource may get: its revision
// and its memo, from this step or from the earlier one that froze it.
func (d decider) frozenEditsOf(s *subject) []object.Edit {
	var edits []object.Edit
	if r := s.record(); r != nil && r.outcome == graph.Freeze {
		for _, key := range [...]string{keys.Revision, keys.Memo} {
			if text := s.earlier.annotations.Get(key).Str(); text != "" {
				edits = append(edits, object.Edit{Key: key, Text: text})
			}
		}
	}
	if d.mustYield(s) {
		edits = append(edits, object.Edit{Key: keys.Revision, Text: d.revision})
	}
	return d.appendMemo(edits, s)
}

// mustYield reports whether a frozen resource has to give up its turn in an
// ordered update. It waits for a resource that is held, which may in turn wait
// for it to carry the revision. So it takes the revision now, and its change later.
func (d decider) mustYield(s *subject) bool {
	if !s.stamped || !s.Due() || !s.Complete || len(s.stale) > 0 {
		return false
	}
	if s.document == nil {
		// What it waits for is known only to the earlier step that froze it.
		return d.anyHeld
	}
	if source := s.doubt.Cause.Undone; source != "" && source != s.Name && d.waitsFor(source, s) {
		return true
	}
	reads := (&change{scene: d.scene, subject: s}).Reads()
	return reads.AnyResource && d.anyHeld || slices.ContainsFunc(reads.Resources, func(name string) bool {
		n := d.graph.Resource(name)
		return n != nil && !n.Live && !n.Due()
	})
}

// appendEdits appends what the plan changes in an emitted resource's annotations.
func (d decider) appendEdits(edits []object.Edit, s *subject) []object.Edit {
	if s.earlier != nil {
		edits = append(edits, s.earlier.corrections()...)
	}
	edits = d.appendMemo(edits, s)
	if len(s.Inferred()) > 0 {
		edits = append(edits, object.Edit{Key: keys.DependsOn, Text: joinNames(s.dependencies())})
	}
	if s.stamped {
		edits = append(edits, object.Edit{Key: keys.Revision, Text: d.revision})
	}
	return edits
}
