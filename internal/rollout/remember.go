package rollout

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/doubt"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// memoOf returns the memo on a live resource, which is empty if it has none.
func (s *subject) memoOf() memo.Memo {
	if !s.memoRead {
		s.memo, s.memoRead = memo.Read(s.annotations.Get(keys.Memo).Str()), true
	}
	return s.memo
}

// remembered returns what this step is to judge a live resource's change by, or nil.
func (sc *scene) remembered(s *subject) *memo.Record {
	if r := sc.recordOn(s); r != nil && !r.Blind && s.earlier == nil {
		return r
	}
	return nil
}

// recordOn returns this step's record in a live resource's memo, or nil.
func (sc *scene) recordOn(s *subject) *memo.Record {
	if !s.Live || len(s.memoOf()) == 0 {
		return nil
	}
	if own := s.memo.Of(sc.ledger.step); own != nil || s.reprinted != nil || s.earlier != nil || sc.isLaterSteps(s) {
		return own
	}
	// Steps have been added to the pipeline, or taken out.
	return &s.memo[0]
}

// isLaterSteps reports whether a resource that no step so far renders is a later one's.
func (sc *scene) isLaterSteps(s *subject) bool {
	return s.Kind == graph.Dropped && len(s.memoOf()) > 0 && sc.ledger.step.Compare(s.memo[0].Step) < 0
}

// mayBeLaterSteps is isLaterSteps, and also holds if there is a later step and no memo to tell.
func (sc *scene) mayBeLaterSteps(s *subject) bool {
	return sc.isLaterSteps(s) || len(s.memoOf()) == 0 && sc.hasLaterStep()
}

// isOwn reports whether the step answers for a read. One that has no waves does
// only for what is passed on to it.
func (sc *scene) isOwn(r doubt.Read) bool {
	return !sc.follows || r.Relayed || request.DesiredRoot.Holds(r.Address)
}

// needsNoFindings reports whether the document is made only from values of its
// predecessors, with no guard. It is incomplete whenever one is missing.
func (sc *scene) needsNoFindings(s *subject) bool {
	e := s.document.Provenance.Evidence()
	return len(e.Tested) == 0 && !slices.ContainsFunc(e.Values, func(p *value.Path) bool {
		return p.Map || p.Source.Kind != request.Composed || !sc.graph.Precedes(p.Source.Name, &s.Node)
	})
}

// blindRecord stands for that of a resource with no memo. Nobody may change it.
var blindRecord = &memo.Record{Blind: true}

// nextRecord returns what to remember of a resource, and whether that needs a memo.
func (d decider) nextRecord(s *subject) (memo.Record, bool) {
	known := d.recordOn(s)
	var next memo.Record
	before, needed := cmp.Or(known, blindRecord), known != nil
	if s.outcome == graph.Emit && s.document != nil {
		next, needed = d.freshRecord(s, before)
	} else {
		next = *before
		next.Grace = s.doubt.Grace
	}
	if known == nil || s.Kind != graph.Dropped {
		next.Step = d.ledger.step
	}
	if s.Kind == graph.Dropped {
		next.Leaving, next.Releases, next.Passes = s.timeline.Leaving, d.nextReleases(s), nil
	} else {
		next.Timeline = d.nextTimeline(s)
		d.addDetails(s, &next)
	}
	t := &next.Timeline
	return next, needed || !next.Details.Empty() || t.Digest != "" || len(t.Releases)+len(t.Passes) > 0 || !t.Waiting.IsZero() || !t.Leaving.IsZero()
}

// freshRecord returns what the document of a resource that is emitted has found.
func (d decider) freshRecord(s *subject, before *memo.Record) (next memo.Record, needed bool) {
	next.Restamp, needed = before.Restamp, d.needsOwner(s)
	switch {
	case d.needsNoFindings(s):
	case s.doubt.Until != doubt.NoDoubt && readsKind(s.document.Provenance, request.XRStatus):
		// The doubt changes nothing yet, but may once it has come through the status.
		next.Around, next.Inside, next.Grace, needed = before.Around, before.Inside, s.doubt.Grace, true
	default:
		if around := s.document.Piece.Existence; around != nil {
			next.Around = d.findingsOf(around, before, func() *doubt.Evidence { return d.gatherer.Gather(around) })
		}
		next.Inside = doubt.Less(d.findingsOf(s.document.Provenance, before, func() *doubt.Evidence { return d.evidence(s) }), next.Around)
		needed = needed || !d.follows || !next.Around.Empty() || !next.Inside.Empty()
	}
	return next, needed
}

// A findingsKey names findings that hold for more than one resource.
type findingsKey struct {
	of *value.Provenance
	// first says that nothing was remembered before.
	first bool
}

// findingsOf works findings out only once for the documents of one block, which share a provenance.
func (d decider) findingsOf(p *value.Provenance, before *memo.Record, evidence func() *doubt.Evidence) memo.Findings {
	if p.Evidence().Empty() {
		return memo.Findings{}
	}
	key := findingsKey{p, before.Around.Empty() && before.Inside.Empty()}
	if findings, known := d.recorded[key]; known {
		return findings
	}
	findings, general := d.world.Record(evidence(), d.isOwn, &before.Around, &before.Inside)
	if general || key.first {
		d.recorded[key] = findings
	}
	return findings
}

// needsOwner reports whether it will matter which step rendered the resource.
// Without a memo, it would pass for the peer's, or for any step's.
func (d decider) needsOwner(s *subject) bool {
	return !d.follows && (d.ledger.step.Number > 1 && s.reprinted == nil || d.Set.Shaping != nil || d.graph.HasGate() ||
		s.document.Care.Protect || d.timeoutOf(s) > 0 || s.document.Object.Get("kind").Str() == "Job")
}

func (d decider) addDetails(s *subject, to *memo.Record) {
	if to.Details, to.DetailsGrace = (memo.Findings{}), (memo.Grace{}); slices.Contains(d.details.hosts, s) {
		to.Details, to.DetailsGrace = d.details.findings, d.details.verdict.Grace
	}
}

// appendMemo appends the memo of a resource that this step emits or freezes, unless
// the annotation stays as it is.
func (d decider) appendMemo(edits []object.Edit, s *subject) []object.Edit {
	if s.earlier != nil && len(s.gates)+len(s.passes) == 0 && s.doubt.Until == doubt.NoDoubt || s.sheltered {
		return edits
	}
	// Most memos have one record, which then needn't be allocated.
	next, own := append(make(memo.Memo, 0, 1), d.memoOfOthers(s)...), -1
	if record, needed := d.nextRecord(s); needed {
		own, _ = slices.BinarySearchFunc(next, record.Step, func(r memo.Record, step memo.Step) int { return r.Step.Compare(step) })
		next = append(next, record)
		copy(next[own+1:], next[own:])
		next[own] = record
	}
	text := next.String()
	restamps := text != s.annotations.Get(keys.Memo).Str() || s.stamped && s.outcome == graph.Emit && !s.carries(d.revision)
	if own >= 0 && restamps && d.onlyRestamps(s) {
		next[own].Restamp = memo.Restamp{From: generationOf(s.judged()), To: generationOf(s.observed) + 1}
		text = next.String()
	}
	// A document that is a copy of another object may have a memo to take out.
	if text == "" && (s.outcome == graph.Freeze || s.document == nil || !kube.Annotations(s.document.Object).Get(keys.Memo).Exists()) {
		return edits
	}
	return append(edits, object.Edit{Key: keys.Memo, Text: text, Remove: text == ""})
}

// memoOfOthers returns the records of other steps that stay on the resource.
func (d decider) memoOfOthers(s *subject) memo.Memo {
	from := s.reprinted
	if s.earlier != nil {
		from = s.earlier.desired
	}
	switch r := s.record(); {
	case s.outcome == graph.Freeze && (r == nil || r.outcome != graph.Freeze):
		own := d.recordOn(s)
		return slices.DeleteFunc(slices.Clone(s.memoOf()), func(r memo.Record) bool { return own != nil && r.Step == own.Step })
	case from != nil:
		passed := memo.Read(kube.Annotations(object.Of(from.GetResource())).Get(keys.Memo).Str())
		return slices.DeleteFunc(passed, func(r memo.Record) bool { return r.Step.Compare(d.ledger.step) >= 0 })
	default:
		return nil
	}
}

// onlyRestamps reports whether writing our annotations is all that will raise the
// resource's generation. Of Kubernetes' kinds, they do so only on a Deployment.
func (d decider) onlyRestamps(s *subject) bool {
	return s.observed.Get("kind").Str() == "Deployment" && kube.Group(s.observed.Get("apiVersion").Str()) == "apps" &&
		(s.outcome == graph.Freeze || !applied.WouldChange(s.observed, s.rendering()))
}

// judged returns the live resource as its readiness is judged: a generation that
// only our annotations raised needn't have been seen by its controller.
func (s *subject) judged() object.View {
	for _, r := range s.memoOf() {
		if r.Restamp.To != 0 && r.Restamp.To == generationOf(s.observed) {
			earlier := s.observed.Struct()
			earlier.GetFields()["metadata"].GetStructValue().Fields["generation"] = structpb.NewNumberValue(float64(r.Restamp.From))
			return object.Of(earlier)
		}
	}
	return s.observed
}

func generationOf(obj object.View) int64 {
	generation, _ := obj.Get("metadata", "generation").Int()
	return generation
}
