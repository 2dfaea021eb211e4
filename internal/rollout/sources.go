package rollout

import (
	"cmp"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/doubt"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// sources is what a scene knows of the values that documents read. Most calls
// need little of it, so each part is worked out when first asked for.
type sources struct {
	world    doubt.World
	gatherer doubt.Gatherer
	// written has the origins of the values that this step writes, by source.
	written  map[request.Address][]doubt.Origin
	mayWrite bool
	changes  *[]request.Address
	// statusIsCurrent says that nothing waits for the XR's status to change.
	statusIsCurrent bool
	shapedBy        *doubt.Evidence
	recorded        map[findingsKey]memo.Findings
}

func (sc *scene) openSources() {
	sc.world = doubt.World{Finder: request.NewFinder(sc.Request), Resource: sc.standing, WasDone: sc.wasDone, Desired: sc.desiredStanding}
	sc.world.Given, sc.world.Budget, sc.gatherer.Budget = sc.Earlier.given, sc.Budget, sc.Budget
	sc.recorded = map[findingsKey]memo.Findings{}
	sc.gatherer.Origins = sc.originsUnder
	sc.mayWrite = sc.Set.Idle != nil || slices.ContainsFunc(sc.Set.Documents, func(d *document.Document) bool { return !inWave(d) })
}

func (sc *scene) shaping() *doubt.Evidence {
	if sc.shapedBy == nil {
		sc.shapedBy = sc.gatherer.Gather(sc.Set.Shaping)
	}
	return sc.shapedBy
}

// changing returns the fields of the XR's status that this response changes.
func (sc *scene) changing() []request.Address {
	if sc.changes == nil {
		sc.changes = new(sc.changingStatus())
	}
	return *sc.changes
}

func (sc *scene) standing(name string) doubt.Standing {
	s := sc.subjectOf(sc.graph.Resource(name))
	if s == nil {
		// It may be among the documents that can't be rendered for now.
		return doubt.Standing{Rendered: sc.graph.HasBlock() || len(sc.lacking) > 0 || sc.idleSource() != ""}
	}
	standing := doubt.Standing{Rendered: s.Kind != graph.Dropped, Later: sc.isLaterSteps(s), Live: s.Live, Done: s.Settled(), Well: s.Settled()}
	standing.Leaving = s.leaving
	if s.document != nil && s.document.Readiness.Stated == fnv1.Ready_READY_TRUE {
		standing.Well = standing.Done && kube.IsTrue(kube.Condition(s.observed.Get("status"), "Ready"))
	}
	return standing
}

func (sc *scene) wasDone(name string) bool {
	return sc.find(func(s *subject) bool {
		before := sc.recordOn(s)
		return before != nil && (before.Around.HasTested(name) || before.Inside.HasTested(name))
	}) != nil
}

func (sc *scene) desiredStanding(name string) (held, meant bool) {
	_, desired := sc.desired[name]
	held = sc.Earlier.holds(name) || !desired && slices.ContainsFunc(sc.Earlier.records, func(r *record) bool { return r.kind == graph.Block })
	// An earlier step that uses waves has weighed its own changes.
	return held, !held && (!desired || sc.Earlier.resources[name] != nil || sc.Earlier.kept[name])
}

// originsUnder returns the origins that a read of a source may have. The step's
// own status comes back to it, but its own context doesn't.
func (sc *scene) originsUnder(root request.Address) []doubt.Origin {
	switch {
	case root == request.ContextRoot:
		return sc.Earlier.origins
	case root == request.RequiredRoot || len(sc.Earlier.origins) == 0:
		return sc.writes(root)
	default:
		return slices.Concat(sc.Earlier.origins, sc.writes(root))
	}
}

// writes returns the origins of what this step's documents write under a root.
func (sc *scene) writes(root request.Address) []doubt.Origin {
	if origins, known := sc.written[root]; known {
		return origins
	}
	if !sc.mayWrite {
		return nil
	}
	// Following the status here would follow it into itself.
	follow := sc.gatherer.Direct
	if root == request.ContextRoot {
		follow = sc.gatherer.Gather
	}
	gather := func(p *value.Provenance) *doubt.Evidence {
		e := follow(p)
		// It is held again as text, for later steps.
		limit.Must(sc.Budget.Charge(4 * e.Size()))
		return e
	}
	var origins []doubt.Origin
	for _, d := range sc.Set.Documents {
		switch {
		case d.Role == document.XR && root == request.StatusRoot:
			origins = append(origins, doubt.OriginsOf(d, "status", root, gather)...)
		case d.Role == document.Context && root == request.ContextRoot:
			origins = append(origins, doubt.OriginsOf(d, "data", root, gather)...)
		case d.Role == document.Requirements && root == request.RequiredRoot && d.Provenance != nil:
			origins = append(origins, doubt.Origin{Address: root, Evidence: gather(d.Provenance)})
		}
	}
	// A whole document may be in a block that didn't run.
	if sc.Set.Idle != nil && (root != request.ContextRoot || sc.Set.MayWriteContext) {
		origins = append(origins, doubt.Origin{Address: root, Open: true, Evidence: gather(sc.Set.Idle)})
	}
	if sc.written == nil {
		sc.written = map[request.Address][]doubt.Origin{}
	}
	sc.written[root] = origins
	return origins
}

// passedOn returns what later steps need to know of the values that this one writes.
func (sc *scene) passedOn() []doubt.Origin {
	origins := sc.writes(request.ContextRoot)
	if given := sc.overwritten(); given != nil {
		origins = doubt.Moved(origins, request.ContextRoot, request.GivenRoot.Child(sc.ledger.step.String()), slices.Collect(maps.Keys(given.GetFields())))
	}
	// Most pipelines have no later step to tell of the status, and it costs time.
	if sc.hasLaterStep() ||
		sc.find(func(s *subject) bool { return s.Kind == graph.Dropped }) != nil ||
		slices.ContainsFunc(sc.Set.Documents, func(d *document.Document) bool { return d.Role == document.XR && d.Provenance.Secret() }) {
		origins = slices.Concat(origins, sc.writes(request.StatusRoot))
	}
	for s := range sc.all {
		if s.document == nil || s.outcome == graph.Hold || s.Kind != graph.Resource || !s.document.Provenance.Secret() {
			continue
		}
		for key := range s.document.Object.Fields() {
			if key != "apiVersion" && key != "kind" && key != "metadata" {
				at := request.DesiredRoot.Child("resources", s.Name, "resource", key)
				origins = append(slices.Clip(origins), doubt.Origin{Address: at, Secret: true, Evidence: noEvidence})
			}
		}
	}
	// The order of a map must not show in the response.
	slices.SortStableFunc(origins, func(a, b doubt.Origin) int { return cmp.Compare(a.Address, b.Address) })
	return origins
}

// overwritten returns the keys of the context that this step both reads and
// writes, as it was given them. Later steps can't see them so. It may be nil.
func (sc *scene) overwritten() *structpb.Struct {
	var given *structpb.Struct
	for _, d := range sc.Set.Documents {
		if d.Role != document.Context || !readsKind(d.Provenance, request.Context) {
			continue
		}
		for key := range d.Entries.Fields() {
			if !sc.gatherer.Direct(d.Provenance).Touches(request.ContextRoot.Child(key)) {
				continue
			}
			// While requirements settle, the step gets back what it wrote.
			from := cmp.Or(sc.Earlier.given[sc.ledger.step.String()], sc.Request.GetContext())
			given = cmp.Or(given, &structpb.Struct{Fields: map[string]*structpb.Value{}})
			given.Fields[key] = cmp.Or(from.GetFields()[key], structpb.NewNullValue())
		}
	}
	return given
}

var noEvidence = &doubt.Evidence{}

// changingStatus leaves out the fields that change on every call: those from the
// clock or from chance, and those that are made from themselves.
func (sc *scene) changingStatus() []request.Address {
	written := map[request.Address]bool{}
	var walk func(at request.Address, observed object.View, next *structpb.Value)
	walk = func(at request.Address, observed object.View, next *structpb.Value) {
		if next.GetStructValue() == nil {
			absent := observed.Kind() <= object.Null && object.OfValue(next).Kind() <= object.Null
			written[at] = !absent && !proto.Equal(observed.Value(), next)
		}
		for key, v := range next.GetStructValue().GetFields() {
			walk(at.Child(key), observed.Get(key), v)
		}
	}
	observed := sc.xr.Get("status")
	if earlier := object.Of(sc.Request.GetDesired().GetComposite().GetResource()).Get("status"); earlier.Kind() == object.Map {
		walk(request.StatusRoot, observed, earlier.Value())
	}
	for _, d := range sc.Set.Documents {
		if d.Role == document.XR && d.Entries.Exists() {
			walk(request.StatusRoot, observed, d.Entries.Value())
		}
	}
	delete(written, request.StatusRoot.Child("conditions"))
	maps.DeleteFunc(written, func(a request.Address, changes bool) bool {
		return !changes || slices.ContainsFunc(sc.originsUnder(request.StatusRoot), func(o doubt.Origin) bool {
			return o.Address == a && (o.Volatile || slices.ContainsFunc(o.Evidence.Reads, func(r doubt.Read) bool { return r.Address == a }))
		})
	})
	return slices.Sorted(maps.Keys(written))
}

// staleStatus returns the fields of the XR's status that a value is made from,
// and that this response changes.
func (sc *scene) staleStatus(p *value.Provenance, live bool) []request.Address {
	if sc.statusIsCurrent || sc.follows || !readsKind(p, request.XRStatus) || len(sc.changing()) == 0 {
		return nil
	}
	e := sc.gatherer.Gather(p)
	return slices.DeleteFunc(slices.Clone(sc.changing()), func(a request.Address) bool {
		// Many templates ask whether there is a status at all. That needn't delay each creation.
		return !slices.ContainsFunc(e.Reads, func(r doubt.Read) bool {
			return r.Address.Overlaps(a) && (live || !r.Tested || r.Address != request.StatusRoot)
		})
	})
}

func (sc *scene) awaitsStatus() bool {
	return sc.find(func(s *subject) bool { return len(s.stale) > 0 }) != nil
}

func readsKind(p *value.Provenance, kind value.SourceKind) bool {
	return slices.ContainsFunc(p.Reads(), func(s *value.Source) bool { return s.Kind == kind })
}
