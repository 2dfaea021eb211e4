package rollout

import (
	"slices"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/relay"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A call is the input, and what follows from it at once.
type call struct {
	Input

	xr                object.View
	observed, desired map[string]*fnv1.Resource
	step              relay.Step
	pipeline          memo.Pipeline
	usesWaves         bool
	options           v1beta1.Waves
	// revision is empty unless updates are ordered.
	revision string
	// unanswered names the step's lookups that the request doesn't answer.
	unanswered []string
	// hasIncompleteLookup says that a lookup can't be made yet, since it lacks a value.
	hasIncompleteLookup bool
	// origins follows the values that the pipeline passes on, and finder looks into the request.
	origins *origins
	finder  *request.Finder
	// isUnderWay remembers its answer, which takes a look at every resource.
	isUnderWay func() bool
	// untakenBranches returns the conditions that kept some documents from being printed.
	untakenBranches func() *value.Provenance
}

func newCall(in Input) *call {
	c := &call{
		Input:               in,
		xr:                  object.Of(in.Request.GetObserved().GetComposite().GetResource()),
		observed:            in.Request.GetObserved().GetResources(),
		desired:             in.Request.GetDesired().GetResources(),
		usesWaves:           in.Set.UsesWaves,
		unanswered:          in.Set.Lacking(in.Request),
		hasIncompleteLookup: in.Set.Waits && slices.ContainsFunc(in.Set.Documents, isIncompleteLookup),
		finder:              request.NewFinder(in.Request),
	}
	c.isUnderWay = sync.OnceValue(c.isEditedOrUnready)
	c.untakenBranches = sync.OnceValue(func() *value.Provenance { return c.Set.Deciders.Untaken().Conditions() })
	c.Protects = c.Protects || c.usesWaves
	c.step, c.pipeline = in.Earlier.Next(c.usesWaves)
	c.finder.Given = in.Earlier.Given
	if in.Config.Waves != nil {
		c.options = *in.Config.Waves
	}
	if c.options.Updates == v1beta1.UpdatesOrdered {
		c.revision = revisionOf(in.Digest, c.xr.Get("spec"))
	}
	c.origins = newOrigins(c)
	return c
}

func isIncompleteLookup(d *document.Document) bool {
	return d.Role == document.Requirements && (d.Invalid != nil || d.Provenance.Incomplete())
}

// isPending reports whether a source will change once the step's lookups are answered.
func (c *call) isPending(source *value.Source) bool {
	switch source.Kind {
	case request.Context: // The answers are copied into the context.
		return len(c.unanswered) > 0
	case request.Required:
		_, isUnanswered := slices.BinarySearch(c.unanswered, source.Name)
		_, isAsked := c.Set.Requirements[source.Name]
		mayBeUnanswered := source.Name == "" && len(c.unanswered) > 0 // With no name, it is all the lookups.
		mayBeIncomplete := c.hasIncompleteLookup && !isAsked
		return isUnanswered || mayBeUnanswered || mayBeIncomplete
	default:
		return false
	}
}

// xrCondition returns the observed XR's condition of that type.
func (c *call) xrCondition(conditionType string) object.View {
	return kube.Condition(c.xr.Get("status"), conditionType)
}

// isEdited reports whether the XR's spec, or its Composition, has changed since a reconcile that its status tells of.
func (c *call) isEdited() bool { return c.xrCondition("Synced").Exists() && kube.HasNewSpec(c.xr) }

func readsKind(p *value.Provenance, kind value.SourceKind) bool {
	return slices.ContainsFunc(p.Reads(), func(s *value.Source) bool { return s.Kind == kind })
}
