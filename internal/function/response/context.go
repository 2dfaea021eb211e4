package response

import (
	"encoding/base64"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/rollout"
)

func pipelineContext(req *fnv1.RunFunctionRequest, set *document.Set, decided *rollout.Result) *structpb.Struct {
	context, m := req.GetContext(), merger{}
	for _, doc := range set.Documents {
		if doc.Role == document.Context && doc.Entries.Size() > 0 {
			context = m.merge(context, doc.Entries.Packed())
		}
	}

	current, beforeV2 := req.GetRequiredResources(), req.GetExtraResources() //nolint:staticcheck // Crossplane 1 answers here.
	if len(current)+len(beforeV2) > 0 {
		context = m.own(context)
		fetched := m.own(context.GetFields()[keys.ExtraResourcesContext].GetStructValue())
		for _, answers := range []map[string]*fnv1.Resources{beforeV2, current} {
			for name, answer := range answers {
				fetched.Fields[name] = answerValue(answer)
			}
		}
		context.Fields[keys.ExtraResourcesContext] = structpb.NewStructValue(fetched)
	}

	if decided.Context != nil {
		context = m.own(context)
		context.Fields[keys.WavesContext] = decided.Context
	}
	return context
}

// answerValue writes fetched resources with function-go-templating's keys,
// which later steps read.
func answerValue(answer *fnv1.Resources) *structpb.Value {
	if len(answer.GetItems()) == 0 {
		return structpb.NewStructValue(&structpb.Struct{})
	}
	items := &structpb.ListValue{}
	for _, r := range answer.GetItems() {
		item := map[string]*structpb.Value{}
		if r.GetResource() != nil {
			item["resource"] = structpb.NewStructValue(r.GetResource())
		}
		if r.GetReady() != fnv1.Ready_READY_UNSPECIFIED {
			item["ready"] = structpb.NewNumberValue(float64(r.GetReady()))
		}
		if len(r.GetConnectionDetails()) > 0 {
			item["connection_details"] = detailsValue(r.GetConnectionDetails())
		}
		items.Values = append(items.Values, structpb.NewStructValue(&structpb.Struct{Fields: item}))
	}
	return structpb.NewStructValue(nest([]string{"items"}, structpb.NewListValue(items)))
}

func detailsValue(details map[string][]byte) *structpb.Value {
	encoded := make(map[string]*structpb.Value, len(details))
	for key, detail := range details {
		encoded[key] = structpb.NewStringValue(base64.StdEncoding.EncodeToString(detail))
	}
	return structpb.NewStructValue(&structpb.Struct{Fields: encoded})
}
