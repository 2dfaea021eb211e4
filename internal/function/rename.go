package function

import (
	"maps"
	"slices"
	"strconv"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// renames give the new name of each resource that this XR has under an old one.
// Crossplane would delete it if its name changed, so only the stages see the new name.
type renames map[string]string

// renamesOf adds those of the input that apply to those that earlier steps made.
func renamesOf(req *fnv1.RunFunctionRequest, renamed map[string]string) renames {
	earlier := object.Unpack(req.GetContext().GetFields()[keys.RenamedContext].GetStructValue()).GetFields()
	if len(renamed)+len(earlier) == 0 {
		return nil
	}
	all := map[string]string{}
	for old, name := range earlier {
		all[old] = name.GetStringValue()
	}
	maps.Copy(all, renamed)

	r, observed, taken := renames{}, req.GetObserved().GetResources(), map[string]bool{}
	for _, old := range slices.Sorted(maps.Keys(all)) {
		// A resource may have been renamed more than once.
		name, superseded := old, false
		for range len(all) {
			if all[name] != "" {
				name = all[name]
				superseded = superseded || observed[name] != nil
			}
		}
		if observed[old] != nil && !superseded && !taken[name] {
			r[old], taken[name] = name, true
		}
	}
	return r
}

// toNew returns the request with the new names.
func (r renames) toNew(req *fnv1.RunFunctionRequest) *fnv1.RunFunctionRequest {
	if len(r) == 0 {
		return req
	}
	renamed := &fnv1.RunFunctionRequest{}
	req.ProtoReflect().Range(func(field protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		renamed.ProtoReflect().Set(field, v)
		return true
	})
	for _, state := range [...]**fnv1.State{&renamed.Observed, &renamed.Desired} {
		resources := maps.Clone((*state).GetResources())
		for old, name := range r {
			move(resources, old, name)
		}
		*state = &fnv1.State{Composite: (*state).GetComposite(), Resources: resources}
	}
	return renamed
}

// toOld gives a response the old names, and tells later steps the new ones.
func (r renames) toOld(rsp *fnv1.RunFunctionResponse) {
	if len(r) == 0 {
		return
	}
	told := &structpb.Struct{Fields: map[string]*structpb.Value{}}
	for old, name := range r {
		move(rsp.GetDesired().GetResources(), name, old)
		told.Fields[old] = structpb.NewStringValue(name)
	}
	context := map[string]*structpb.Value{}
	maps.Copy(context, rsp.GetContext().GetFields())
	context[keys.RenamedContext] = structpb.NewStructValue(told)
	rsp.Context = &structpb.Struct{Fields: context}
}

func move(resources map[string]*fnv1.Resource, from, to string) {
	if r, found := resources[from]; found {
		resources[to] = r
		delete(resources, from)
	}
}

// checkRenamed refuses an old name: on an XR that has it, two resources would share it.
func checkRenamed(set *document.Set, renamed map[string]string) error {
	for _, d := range set.Documents {
		if name, isOld := renamed[d.Name]; isOld && d.Role == document.Resource {
			return message.Problem{
				Place: d.Place, Subject: "resource " + strconv.Quote(d.Name),
				Cause: message.Textf("the input's renamed says that this name is now %q, so no document may have it", name),
			}
		}
	}
	return nil
}
