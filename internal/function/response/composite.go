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

func composite(req *fnv1.RunFunctionRequest, set *document.Set, decided *rollout.Result) *fnv1.Resource {
	return &fnv1.Resource{
		Resource:          orEmpty(withoutStatusFields(withStatus(req, set), decided.WithheldStatus)),
		ConnectionDetails: connectionDetails(req, set, decided),
		Ready:             readiness(req, set, decided),
	}
}

func readiness(req *fnv1.RunFunctionRequest, set *document.Set, decided *rollout.Result) fnv1.Ready {
	if decided.Unready {
		return fnv1.Ready_READY_FALSE
	}
	earlier, ours := req.GetDesired().GetComposite().GetReady(), fnv1.Ready_READY_UNSPECIFIED
	for _, doc := range set.Documents {
		if doc.Role == document.XR && doc.StatesReady {
			ours = doc.Readiness.Stated
		}
	}
	switch {
	case decided.EarlierWaits:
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
	// The observed keys of a map that isn't complete yet go under all that is known.
	for _, kept := range open {
		xr = m.merge(kept, m.own(xr))
	}
	return xr
}

func withoutStatusFields(xr *structpb.Struct, paths [][]string) *structpb.Struct {
	if len(paths) == 0 {
		return xr
	}
	xr = object.Of(xr).Struct()
	for _, path := range paths {
		parent := xr.GetFields()["status"].GetStructValue()
		for _, key := range path[:len(path)-1] {
			parent = parent.GetFields()[key].GetStructValue()
		}
		delete(parent.GetFields(), path[len(path)-1])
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
	isEmptyMap := gap.Open && len(v.GetStructValue().GetFields()) == 0
	if v == nil || isEmptyMap {
		return nil
	}
	return nest(append([]string{"status"}, gap.Path...), v)
}

func connectionDetails(req *fnv1.RunFunctionRequest, set *document.Set, decided *rollout.Result) map[string][]byte {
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
	for _, key := range decided.KeptDetails {
		if old, had := observed[key]; had {
			details[key] = old
		} else {
			delete(details, key)
		}
	}
	return details
}
