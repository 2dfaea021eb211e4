package rollout

import (
	"cmp"
	"slices"
	"strconv"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// origins gathers evidence, and follows each value that the pipeline passes on back to
// what it is made from. Most calls need little of that, so each part is worked out when first asked for.
type origins struct {
	evidence.Gatherer

	call *call
	// written has the origins of the values that this step writes, by source.
	written  map[request.Address][]evidence.Origin
	mayWrite bool
	// changing are the fields of the XR's status that this response changes.
	changing *[]request.Address
}

func newOrigins(c *call) *origins {
	o := &origins{call: c}
	o.Origins, o.Budget = o.under, c.Budget
	o.Asks = func(a request.Address) bool { return c.Set.Requirements[a.Under(request.RequiredRoot)] != nil }
	if c.observesOwnUsages() {
		o.Ignores = isInOwnUsage
	}
	o.mayWrite = len(c.Set.Deciders) > 0 || slices.ContainsFunc(c.Set.Documents, func(d *document.Document) bool { return !takesPartInOrder(d) })
	return o
}

// under returns the origins that a read of a source may have. The step's own status
// comes back to it, but its own context doesn't.
func (o *origins) under(root request.Address) []evidence.Origin {
	switch earlier := o.call.Earlier.Origins; {
	case root == request.ContextRoot:
		return earlier
	case root == request.RequiredRoot || len(earlier) == 0:
		return o.writes(root)
	default:
		return slices.Concat(earlier, o.writes(root))
	}
}

// writes returns the origins of what this step's documents write under a root.
func (o *origins) writes(root request.Address) []evidence.Origin {
	if origins, known := o.written[root]; known || !o.mayWrite {
		return origins
	}
	// Following the status here would follow it into itself.
	follow := o.Direct
	if root == request.ContextRoot {
		follow = o.Gather
	}
	gather := func(p *value.Provenance) *evidence.Evidence {
		e := follow(p)
		// The context entry holds it again as text, for later steps.
		limit.Must(o.Budget.Charge(4 * e.Size()))
		return e
	}
	var origins []evidence.Origin
	set := o.call.Set
	for _, d := range set.Documents {
		switch {
		case d.Role == document.XR && root == request.StatusRoot:
			origins = append(origins, evidence.OriginsOf(d, "status", root, gather)...)
		case d.Role == document.Context && root == request.ContextRoot:
			origins = append(origins, evidence.OriginsOf(d, "data", root, gather)...)
		case d.Role == document.Requirements && root == request.RequiredRoot && d.Provenance != nil:
			origins = append(origins, evidence.Origin{Address: root, Evidence: gather(d.Provenance)})
		}
	}
	if withheld := o.withheldWriters(root); withheld != nil {
		origins = append(origins, o.unwritten(root, gather)...)
		origins = append(origins, evidence.Origin{Address: root, Open: true, Evidence: gather(withheld)})
	}
	if o.written == nil {
		o.written = map[request.Address][]evidence.Origin{}
	}
	o.written[root] = origins
	return origins
}

var writesUnder = map[request.Address]string{
	request.StatusRoot: stream.WritesStatus, request.ContextRoot: stream.WritesContext, request.RequiredRoot: stream.WritesLookups,
}

// withheldWriters returns the conditions of the blocks that didn't run, and that could print a document which writes under a root.
func (o *origins) withheldWriters(root request.Address) *value.Provenance {
	if root == request.ContextRoot && !o.call.Set.MayWriteContext {
		return nil
	}
	var withheld value.Sum
	for _, block := range o.call.Set.Deciders {
		if block.MayWithhold(writesUnder[root]) {
			withheld.Add(block.Provenance)
		}
	}
	return withheld.Provenance()
}

// unwritten returns an origin for each value under a root that a block which didn't run spells out.
func (o *origins) unwritten(root request.Address, gather func(*value.Provenance) *evidence.Evidence) (origins []evidence.Origin) {
	for _, block := range o.call.Set.Deciders {
		paths := block.Unwritten(writesUnder[root])
		if len(paths) == 0 {
			continue
		}
		limit.Must(o.Budget.Work(len(paths)))
		condition := gather(block.Provenance)
		for _, path := range paths {
			origins = append(origins, evidence.Origin{Address: root.Child(path...), Unwritten: true, Evidence: condition})
		}
	}
	return origins
}

// passedOn returns what later steps need to know of the values that this one writes. Most
// pipelines have no later step to tell of the status or the lookups, and those cost time.
func (o *origins) passedOn(mayHaveLaterStep bool) []evidence.Origin {
	origins := o.writes(request.ContextRoot)
	needsTelling := func(d *document.Document) bool {
		if d.Role != document.XR {
			return false
		}
		return d.Provenance.Secret() || len(d.Gaps) > 0
	}
	if mayHaveLaterStep || slices.ContainsFunc(o.call.Set.Documents, needsTelling) {
		origins = slices.Concat(origins, o.writes(request.StatusRoot))
	}
	if mayHaveLaterStep && o.call.Set.MayLookUp {
		for _, lookups := range o.writes(request.RequiredRoot) {
			origins = append(slices.Clip(origins), evidence.Origin{Address: request.FetchedRoot, Open: lookups.Open, Evidence: lookups.Evidence})
		}
	}
	given := o.overwritten().GetFields()
	givenRoot := request.GivenRoot.Child(strconv.Itoa(o.call.step.Number))
	return evidence.Moved(origins, func(a request.Address) request.Address {
		// A later step has its own lookups, and finds the answers to these in the context.
		if request.RequiredRoot.Holds(a) {
			return request.FetchedRoot + a[len(request.RequiredRoot):]
		}
		if given[a.Under(request.ContextRoot)] != nil {
			return givenRoot + a[len(request.ContextRoot):]
		}
		return a
	})
}

// overwritten returns the keys of the context that this step both reads and writes, with the
// values that it was given, which later steps can't see. It is nil if there are none.
func (o *origins) overwritten() *structpb.Struct {
	given := map[string]*structpb.Value{}
	// While lookups settle, the step gets back what it wrote.
	from := cmp.Or(o.call.Earlier.Given[strconv.Itoa(o.call.step.Number)], o.call.Request.GetContext())
	addIfRead := func(key string, reads *evidence.Evidence) {
		limit.Must(o.Budget.Work(len(reads.Reads) / 4))
		if reads.Touches(request.ContextRoot.Child(key)) {
			given[key] = cmp.Or(from.GetFields()[key], structpb.NewNullValue())
		}
	}
	for _, d := range o.call.Set.Documents {
		if d.Role == document.Context && readsKind(d.Provenance, request.Context) {
			reads := o.Direct(d.Provenance)
			for key := range d.Entries.Fields() {
				addIfRead(key, reads)
			}
		}
	}
	// A memo must have one address for a value, whether or not the block runs.
	for _, block := range o.call.Set.Deciders {
		if paths := block.Unwritten(stream.WritesContext); len(paths) > 0 && readsKind(block.Provenance, request.Context) {
			reads := o.Direct(block.Provenance)
			for _, path := range paths {
				addIfRead(path[0], reads)
			}
		}
	}
	if len(given) == 0 {
		return nil
	}
	return &structpb.Struct{Fields: given}
}
