package request

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Presence says whether a request has a value at an address. With a * in the
// address, it counts the elements that have it and those that lack it.
type Presence struct {
	Found, Missing int
	// Size counts the values found. A list counts as its items, and an empty string as none.
	Size int
	// Secret says that the address is in a Secret's data, or in connection details.
	Secret bool
	// inside is the map that was found, if there is no * on the way.
	inside object.View
}

// IsMap reports whether a map was found.
func (p Presence) IsMap() bool { return p.inside.Exists() }

// IsEmptyMap reports whether there is one map, with no keys. It counts as missing, but its own key is there.
func (p Presence) IsEmptyMap() bool {
	return p.IsMap() && p.inside.Size() == 0 && p.Found+p.Missing == 1
}

// A Leaf says what a value is that has no keys inside it.
type Leaf uint8

// The kinds of leaf. A BlankLeaf is false, "" or [].
const (
	PlainLeaf Leaf = iota
	BlankLeaf
	EmptyMapLeaf
)

func leafOf(isBlank bool) Leaf {
	if isBlank {
		return BlankLeaf
	}
	return PlainLeaf
}

// A Finder looks addresses up in one request.
type Finder struct {
	// Given has the context's keys as they were before a step wrote over them, by that step.
	Given map[string]*structpb.Struct

	req   *fnv1.RunFunctionRequest
	views map[*structpb.Struct]object.View
	known map[Address]Presence
	keys  [12]string
}

// NewFinder returns a Finder for a request.
func NewFinder(req *fnv1.RunFunctionRequest) *Finder {
	return &Finder{req: req, known: map[Address]Presence{}}
}

// Find says what the request has at an address. Null counts as missing. So do an empty map,
// a status that has only conditions, an environment that has only its kind, and a lookup that finds nothing.
func (f *Finder) Find(a Address) Presence {
	p, known := f.known[a]
	if known {
		return p
	}
	switch path := a.appendKeys(f.keys[:0]); a[:min(len(a), len(path[0])+1)] {
	case ComposedRoot:
		f.inResources(&p, f.req.GetObserved().GetResources(), path[1:])
	case StatusRoot:
		p.add(f.view(f.req.GetObserved().GetComposite().GetResource()), path)
	case ContextRoot:
		f.inContext(&p, f.req.GetContext(), path[1:])
	case GivenRoot:
		if len(path) > 1 {
			f.inContext(&p, f.Given[path[1]], path[2:])
		}
	case RequiredRoot:
		f.inRequired(&p, path[1:])
	case DesiredRoot:
		f.inDesired(&p, path[1:])
	}
	f.known[a] = p
	return p
}

// FindIn is Find for some of the objects of a lookup, and an address in each of them.
func FindIn(objects []object.View, a Address) (p Presence) {
	_, inObject, _ := strings.Cut(string(a[len(a.Lookup()):]), "/*")
	path := Address(strings.TrimPrefix(inObject, "/resource")).Keys()
	for _, obj := range objects {
		p.add(obj, path)
	}
	return p
}

// keyAmong returns the key that a step stands for. That is the step itself, unless it is the hash of one of the keys.
func keyAmong[V any](step string, all iter.Seq2[string, V]) string {
	for key := range all {
		if standsFor(step, key) {
			return key
		}
	}
	return step
}

// MayHaveInside reports whether there is one map at an address, or a resource's connection details.
func (f *Finder) MayHaveInside(a Address) bool {
	p := f.Find(a)
	isOneMap := p.IsMap() && p.Found+p.Missing == 1 && !DesiredRoot.Holds(a)
	return isOneMap || isDetails(a)
}

func isDetails(a Address) bool {
	return a.Resource() != "" && a[len(a.Subject()):] == "/connectionDetails"
}

// Inside yields the address of each leaf in the map at such an address. Of a whole object, it gives those in its status and its data.
func (f *Finder) Inside(a Address) iter.Seq2[Address, Leaf] {
	return func(yield func(Address, Leaf) bool) {
		if !isDetails(a) {
			yieldLeaves(a, f.Find(a).inside, yield)
			return
		}
		details := f.req.GetObserved().GetResources()[a.Resource()].GetConnectionDetails()
		for _, key := range slices.Sorted(maps.Keys(details)) {
			if !yield(a.Child(key), leafOf(len(details[key]) == 0)) {
				return
			}
		}
	}
}

func yieldValue(at Address, v object.View, yield func(Address, Leaf) bool) bool {
	switch {
	case v.IsOrNull(object.Null):
		return true
	case v.Kind() == object.Bool:
		return yield(at, leafOf(!v.Bool()))
	case v.Kind() != object.Map:
		return yield(at, leafOf(v.Size() == 0))
	case v.Size() == 0:
		return yield(at, EmptyMapLeaf)
	default:
		return yieldLeaves(at, v, yield)
	}
}

func yieldLeaves(at Address, v object.View, yield func(Address, Leaf) bool) bool {
	isObject := v.Get("metadata").Exists() && v.Get("kind").Exists()
	for key, inner := range v.Sorted() {
		hasAddress, isOutput := key != "" && key[0] != '[', !isObject || key == "status" || key == "data"
		if hasAddress && isOutput && !yieldValue(at.Child(key), inner, yield) {
			return false
		}
	}
	return true
}

// Objects returns what the lookup at an address has found, and whether it was made at all.
func (f *Finder) Objects(lookup Address) (objects []object.View, answered bool) {
	if name := lookup.Under(RequiredRoot); name != "" {
		for _, item := range f.answer(name).GetItems() {
			objects = append(objects, f.view(item.GetResource()))
		}
		return objects, f.answer(name) != nil
	}
	fetched := f.view(f.req.GetContext().GetFields()[keys.ExtraResourcesContext].GetStructValue()).Get(lookup.Under(FetchedRoot))
	// function-extra-resources writes a list of objects, and this function wraps each.
	objects = slices.Collect(fetched.Items())
	for item := range fetched.Get("items").Items() {
		objects = append(objects, item.Get("resource"))
	}
	return objects, fetched.Exists()
}

func (f *Finder) answer(name string) *fnv1.Resources {
	return cmp.Or(f.req.GetRequiredResources()[name], f.req.GetExtraResources()[name]) //nolint:staticcheck // Crossplane 1 answers here.
}

func (f *Finder) view(s *structpb.Struct) object.View {
	if len(s.GetFields()) == 0 { // It is packed, so a view costs nothing.
		return object.Of(s)
	}
	if _, known := f.views[s]; !known {
		if f.views == nil {
			f.views = map[*structpb.Struct]object.View{}
		}
		f.views[s] = object.Of(s)
	}
	return f.views[s]
}

func (p *Presence) count(found bool) {
	if found {
		p.Found++
		p.Size++
	} else {
		p.Missing++
	}
}

func (f *Finder) inResources(p *Presence, all map[string]*fnv1.Resource, path []string) {
	if len(path) == 0 {
		p.count(len(all) > 0)
		return
	}
	name := path[0]
	if isHash(name) {
		name = keyAmong(name, maps.All(all))
	}
	f.inResource(p, all[name], path[1:])
}

func (f *Finder) inResource(p *Presence, r *fnv1.Resource, path []string) {
	switch {
	case r == nil || len(path) == 0:
		p.count(r != nil)
	case path[0] == "resource":
		p.add(f.view(r.GetResource()), path[1:])
	case path[0] != "connectionDetails":
		p.count(path[0] == "ready" && r.GetReady() != fnv1.Ready_READY_UNSPECIFIED)
	case len(path) == 1 || path[1] == value.AnyKey:
		p.count(len(r.GetConnectionDetails()) > 0)
	default:
		detail, found := r.GetConnectionDetails()[keyAmong(path[1], maps.All(r.GetConnectionDetails()))]
		p.count(found)
		p.Secret = true
		if found && len(detail) == 0 {
			p.Size--
		}
	}
}

func (f *Finder) inDesired(p *Presence, path []string) {
	switch {
	case len(path) == 0:
		p.count(true)
	case path[0] == "composite":
		f.inResource(p, f.req.GetDesired().GetComposite(), path[1:])
	default:
		f.inResources(p, f.req.GetDesired().GetResources(), path[1:])
	}
}

func (f *Finder) inRequired(p *Presence, path []string) {
	if len(path) == 0 {
		p.count(true)
		return
	}
	items := f.answer(path[0]).GetItems()
	if len(items) == 0 || len(path) < 3 {
		p.count(len(items) > 0)
		return
	}
	for _, item := range items {
		f.inResource(p, item, path[3:])
	}
}

func (f *Finder) inContext(p *Presence, context *structpb.Struct, path []string) {
	fields := context.GetFields()
	if len(path) == 0 || path[0] == value.AnyKey {
		p.count(len(fields) > 0)
		return
	}
	if isHash(path[0]) {
		path[0] = keyAmong(path[0], maps.All(fields))
	}
	v := f.view(fields[path[0]].GetStructValue())
	if !v.Exists() {
		v = object.OfValue(fields[path[0]])
	}
	// function-extra-resources writes an empty list for a lookup that finds nothing.
	if path[0] == keys.ExtraResourcesContext && len(path) > 1 && path[1] != value.AnyKey && v.Get(keyAmong(path[1], v.Fields())).Len() == 0 {
		p.count(false)
		return
	}
	if path[0] == keys.EnvironmentContext && len(path) == 1 && v.Kind() == object.Map && !hasSettings(v) {
		p.count(false)
		return
	}
	p.add(v, path[1:])
}

// hasSettings looks past the kind, which function-environment-configs names even when it finds nothing.
func hasSettings(environment object.View) bool {
	for key := range environment.Fields() {
		if key != "apiVersion" && key != "kind" {
			return true
		}
	}
	return false
}

// add counts what v has at a path.
func (p *Presence) add(v object.View, path []string) {
	for i, key := range path {
		canHoldKey := v.IsOrNull(object.Map) || key == value.AnyKey && v.Kind() == object.List
		switch wanted, typed := strings.CutPrefix(key, value.OfType); {
		case typed && v.Kind() == object.List:
			v = kube.OfType(v, wanted)
			continue
		case !canHoldKey:
			return // The value has turned into one of another type.
		case key != value.AnyKey:
			if isHash(key) {
				key = keyAmong(key, v.Fields())
			}
			p.Secret = p.Secret || key == "data" && kube.MayHoldSecrets(v.Get("kind").Str())
			v = v.Get(key)
			continue
		}
		if v.Kind() != object.List && v.Len() == 0 {
			p.count(false)
		}
		for item := range v.Items() {
			p.add(item, path[i+1:])
		}
		for _, item := range v.Fields() {
			p.add(item, path[i+1:])
		}
		return
	}
	switch v.Kind() {
	case object.Missing, object.Null:
		p.count(false)
	case object.Map:
		p.inside = v
		isBlankStatus := len(path) > 0 && path[len(path)-1] == "status" && !hasValues(v)
		p.count(v.Size() > 0 && !isBlankStatus)
	case object.List:
		p.Found, p.Size = p.Found+1, p.Size+v.Len()
	default:
		p.Found, p.Size = p.Found+1, p.Size+min(1, v.Size())
	}
}

func hasValues(status object.View) bool {
	for key, v := range status.Fields() {
		isEmptyMap := v.Kind() == object.Map && v.Size() == 0
		if key != "conditions" && key != "observedGeneration" && !isEmptyMap {
			return true
		}
	}
	return false
}
