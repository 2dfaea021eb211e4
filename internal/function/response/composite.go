package response

import (
	"maps"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/rollout"
)

// crossplaneStatus are the fields of an XR's status that Crossplane writes.
var crossplaneStatus = []string{"conditions", "connectionDetails", "claimConditionTypes", "crossplane"}

func composite(req *fnv1.RunFunctionRequest, set *document.Set, plan *rollout.Plan) *fnv1.Resource {
	return &fnv1.Resource{
		Resource:          orEmpty(withStatus(req, set)),
		ConnectionDetails: connectionDetails(req, set, plan),
		Ready:             readiness(req, set, plan),
	}
}

func readiness(req *fnv1.RunFunctionRequest, set *document.Set, plan *rollout.Plan) fnv1.Ready {
	if plan != nil && plan.Waiting {
		return fnv1.Ready_READY_FALSE
	}
	earlier, ours := req.GetDesired().GetComposite().GetReady(), fnv1.Ready_READY_UNSPECIFIED
	for _, doc := range set.Documents {
		if doc.Role == document.XR && doc.StatesReady {
			ours = doc.Readiness.Stated
		}
	}
	// Going by the context alone would wrongly count this step's own entry,
	// which comes back to it while requirements settle.
	earlierWaits := earlier == fnv1.Ready_READY_FALSE || plan == nil || plan.Condition == nil
	switch {
	case earlierWaits && rollout.EarlierWaits(req.GetContext()):
		return fnv1.Ready_READY_FALSE
	case ours == fnv1.Ready_READY_UNSPECIFIED:
		return earlier
	default:
		return ours
	}
}

// withStatus returns the desired XR with the documents' status merged in. An
// incomplete field keeps its observed value, since Crossplane removes a field
// that is left out.
func withStatus(req *fnv1.RunFunctionRequest, set *document.Set) *structpb.Struct {
	xr := req.GetDesired().GetComposite().GetResource()
	m := merger{}
	var observed object.View
	var open []*structpb.Struct
	for _, doc := range set.Documents {
		if doc.Role != document.XR {
			continue
		}
		if doc.Entries.Exists() {
			xr = m.merge(xr, nest([]string{"status"}, doc.Entries.PackedValue()))
		}
		if len(doc.Gaps) > 0 && !observed.Exists() {
			observed = object.Of(req.GetObserved().GetComposite().GetResource()).Get("status")
		}
		for _, gap := range doc.Gaps {
			switch kept := keptStatus(observed, gap); {
			case kept == nil:
			case gap.Open:
				open = append(open, kept)
			default:
				xr = m.merge(xr, kept)
			}
		}
	}
	// What a map may still have yields to all that is known.
	for _, kept := range open {
		xr = m.merge(kept, m.own(xr))
	}
	return xr
}

// keptStatus returns an XR that holds what was observed in a gap, if anything.
func keptStatus(status object.View, gap document.Gap) *structpb.Struct {
	v := status.Get(gap.Path...).Value()
	if len(gap.Path) == 0 {
		for _, key := range crossplaneStatus {
			delete(v.GetStructValue().GetFields(), key)
		}
	}
	if v == nil || gap.Open && len(v.GetStructValue().GetFields()) == 0 {
		return nil
	}
	return nest(append([]string{"status"}, gap.Path...), v)
}

func connectionDetails(req *fnv1.RunFunctionRequest, set *document.Set, plan *rollout.Plan) map[string][]byte {
	observed := req.GetObserved().GetComposite().GetConnectionDetails()
	details := map[string][]byte{}
	maps.Copy(details, req.GetDesired().GetComposite().GetConnectionDetails())
	open := false
	for _, doc := range set.Documents {
		if doc.Role != document.ConnectionDetails {
			continue
		}
		maps.Copy(details, doc.Details)
		for _, gap := range doc.Gaps {
			if len(gap.Path) == 0 {
				open = true
			} else if old, had := observed[gap.Path[0]]; had {
				details[gap.Path[0]] = old
			}
		}
	}
	for key, old := range observed {
		if _, set := details[key]; open && !set {
			details[key] = old
		}
	}
	if plan != nil {
		for _, key := range plan.KeptDetails {
			details[key] = observed[key]
		}
	}
	return details
}
