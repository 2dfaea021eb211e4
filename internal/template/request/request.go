package request

import (
	"encoding/base64"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A reader turns the parts of one request into values.
type reader struct{ tracker *value.Tracker }

// Of returns the request as a template's data. Earlier steps may have left
// secrets in it, at those addresses.
func Of(req *fnv1.RunFunctionRequest, tracker *value.Tracker, secrets ...Address) value.Value {
	r, root := reader{tracker}, tracker.NewMap(9)
	if req.GetMeta() != nil {
		put(root, "meta", r.meta(req.GetMeta()))
	}
	if req.GetObserved() != nil {
		put(root, "observed", r.observed(req.GetObserved()))
	}
	if req.GetDesired() != nil && tracker.Evidence {
		putSource(root, "desired", r.desired(req.GetDesired()), tracker.Source(Desired, ""))
	} else if req.GetDesired() != nil {
		put(root, "desired", r.desired(req.GetDesired()))
	}
	if req.GetInput() != nil {
		root.Put(value.Entry{Key: "input", Value: value.Value{Data: r.decode(object.Of(req.GetInput()))}})
	}
	put(root, "credentials", nonEmpty(r, req.GetCredentials(), r.credentials))
	put(root, "requiredSchemas", nonEmpty(r, req.GetRequiredSchemas(), r.schema))

	var context *value.Map
	if req.GetContext() != nil {
		context = r.fields(req.GetContext())
	}
	putSource(root, "context", context, tracker.Source(Context, ""))

	all := tracker.Group(Required, Required)
	required := nonEmpty(r, req.GetRequiredResources(), r.requirement)
	extra := nonEmpty(r, req.GetExtraResources(), r.requirement) //nolint:staticcheck // Older Crossplanes send only this.
	if extra == nil {
		extra = required
	}
	putSource(root, "requiredResources", required, all)
	putSource(root, "extraResources", extra, all)
	for _, address := range secrets {
		hide(value.Value{Data: root}, address.Keys())
	}
	return value.Value{Data: root}
}

// hide returns v with a secret made of what is at a path in it. Where the path
// ends early, as at a text that is still encoded, all that is there is secret.
func hide(v value.Value, path []string) value.Value {
	if len(path) == 0 {
		return v.With(value.Secret())
	}
	switch in := v.Data.(type) {
	case *value.Map:
		if e := in.Entry(path[0]); !e.Gone {
			e.Value = hide(e.Value, path[1:])
			in.Put(e)
		}
		return v
	case []any:
		if i, isIndex := kube.IndexOf(path[0]); isIndex {
			if i < len(in) {
				in[i] = hide(value.Elem(in[i]), path[1:]).Box()
			}
			return v
		}
	}
	return v.With(value.Secret())
}

// put leaves a nil map out, as protobuf's JSON form does.
func put(in *value.Map, key string, m *value.Map) {
	if m != nil {
		in.Put(value.Entry{Key: key, Value: value.Value{Data: m}})
	}
}

// putSource is put for a source, whose absence is a read of it too.
func putSource(in *value.Map, key string, m *value.Map, s *value.Source) {
	if m == nil {
		in.Put(value.Entry{Key: key, Has: s.Provenance(), Gone: true})
		return
	}
	in.Put(value.Entry{Key: key, Value: value.Value{Data: m, From: s.Provenance()}})
}

func (r reader) meta(m *fnv1.RequestMeta) *value.Map {
	out := r.tracker.NewMap(2)
	if m.GetTag() != "" {
		out.Put(value.Entry{Key: "tag", Value: value.Value{Data: m.GetTag()}})
	}
	if capabilities := m.GetCapabilities(); len(capabilities) > 0 {
		names := make([]any, len(capabilities))
		for i, c := range capabilities {
			names[i] = enum(fnv1.Capability_name, c.Number())
		}
		out.Put(value.Entry{Key: "capabilities", Value: value.Value{Data: names}})
	}
	return out
}

// enum gives a value that we don't know as its number.
func enum(names map[int32]string, n protoreflect.EnumNumber) any {
	if name, ok := names[int32(n)]; ok {
		return name
	}
	return int64(n)
}

func (r reader) observed(state *fnv1.State) *value.Map {
	out := r.tracker.NewMap(2)
	if composite := state.GetComposite(); composite != nil {
		wrapper := r.wrapper(withoutParentsAnnotations(composite))
		if xr, ok := wrapper.Entry("resource").Value.Data.(*value.Map); ok {
			track(xr, "status", r.tracker.Source(XRStatus, ""))
			if r.tracker.ByField {
				// A key from the spec must give the address that it does in any other run.
				spec := r.tracker.Source(Spec, "")
				spec.Public, spec.NeverFails = true, true
				track(xr, "spec", spec)
			}
		}
		put(out, "composite", wrapper)
	}
	composed := nonEmpty(r, state.GetResources(), func(name string, res *fnv1.Resource) value.Value {
		return value.Value{Data: r.wrapper(res), From: r.tracker.Source(Composed, name).Provenance()}
	})
	putSource(out, "resources", composed, r.tracker.Group(AnyComposed, Composed))
	return out
}

// parentsAnnotations are those that a parent's step reads from a nested XR, or writes on it.
var parentsAnnotations = []string{
	keys.SyncWave, keys.DependsOn, keys.Blocking, keys.Protect, keys.Replace, keys.Timeout, keys.OnOutage, keys.Memo, keys.Revision,
}

// withoutParentsAnnotations is for the templates that copy their XR's annotations onto their
// resources. Those would take on the XR's place in its parent, and change with its memo.
func withoutParentsAnnotations(xr *fnv1.Resource) *fnv1.Resource {
	view := object.Of(xr.GetResource())
	var edits []object.Edit
	for key := range kube.Annotations(view).Fields() {
		if slices.Contains(parentsAnnotations, key) {
			edits = append(edits, object.Edit{Key: key, Remove: true})
		}
	}
	if len(edits) == 0 {
		return xr
	}
	return &fnv1.Resource{Resource: view.Annotated(edits).Packed(), ConnectionDetails: xr.GetConnectionDetails(), Ready: xr.GetReady()}
}

// track makes a source of what a map has, or lacks, under a key.
func track(in *value.Map, key string, source *value.Source) {
	e := in.Entry(key)
	e.Value.From, e.Has = source.Provenance(), source.Presence()
	if e.Gone {
		e.Has = source.Provenance()
	}
	in.Put(e)
}

func (r reader) desired(state *fnv1.State) *value.Map {
	out := r.tracker.NewMap(2)
	if state.GetComposite() != nil {
		put(out, "composite", r.wrapper(state.GetComposite()))
	}
	put(out, "resources", nonEmpty(r, state.GetResources(), func(_ string, res *fnv1.Resource) value.Value {
		return value.Value{Data: r.wrapper(res)}
	}))
	return out
}

func (r reader) wrapper(res *fnv1.Resource) *value.Map {
	out := r.tracker.NewMap(1)
	if res.GetResource() != nil {
		out.Put(value.Entry{Key: "resource", Value: value.Value{Data: r.decode(object.Of(res.GetResource()))}})
	}
	if details := nonEmpty(r, res.GetConnectionDetails(), secretBytes); details != nil {
		put(out, "connectionDetails", details)
	}
	if ready := res.GetReady(); ready != fnv1.Ready_READY_UNSPECIFIED {
		out.Put(value.Entry{Key: "ready", Value: value.Value{Data: enum(fnv1.Ready_name, ready.Number())}})
	}
	return out
}

func secretBytes(_ string, b []byte) value.Value {
	return value.Value{Data: base64.StdEncoding.EncodeToString(b), From: value.Secret()}
}

func (r reader) requirement(name string, found *fnv1.Resources) value.Value {
	out := r.tracker.NewMap(1)
	if len(found.GetItems()) > 0 {
		items := make([]any, len(found.GetItems()))
		for i, res := range found.GetItems() {
			items[i] = r.wrapper(res)
		}
		r.tracker.Charge(entrySize * int64(len(items)))
		out.Put(value.Entry{Key: "items", Value: value.Value{Data: items}})
	}
	return value.Value{Data: out, From: r.tracker.Source(Required, name).Provenance()}
}

func (r reader) credentials(_ string, c *fnv1.Credentials) value.Value {
	out := r.tracker.NewMap(1)
	if c.GetCredentialData() != nil {
		inner := r.tracker.NewMap(1)
		put(inner, "data", nonEmpty(r, c.GetCredentialData().GetData(), secretBytes))
		put(out, "credentialData", inner)
	}
	return value.Value{Data: out}
}

func (r reader) schema(_ string, s *fnv1.Schema) value.Value {
	out := r.tracker.NewMap(1)
	if s.GetOpenapiV3() != nil {
		put(out, "openapiV3", r.fields(s.GetOpenapiV3()))
	}
	return value.Value{Data: out}
}
