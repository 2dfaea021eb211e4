package rollout

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/doubt"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// Earlier is what the steps before this one have left in the context's waves key.
type Earlier struct {
	entries map[string]*structpb.Value
	// key is that of this step's own entry.
	key string
	// keyOf computes it, which only a step that leaves an entry needs.
	keyOf func() string
	// last is the place of the step just before this one.
	last memo.Step
	// history is the entry of the last step that uses waves. It covers those before it.
	history
	// origins are those of all steps.
	origins []doubt.Origin
	// given has, by step, the keys of the context as they were before it wrote over them.
	given   map[string]*structpb.Struct
	request *fnv1.RunFunctionRequest
	budget  *limit.Budget
}

// ReadEarlier returns what earlier steps have said. digest is the hash of this
// step's template. mayRepeat says that the call may follow one with requirements.
func ReadEarlier(req *fnv1.RunFunctionRequest, mayRepeat bool, digest func() [32]byte, b *limit.Budget) *Earlier {
	e := &Earlier{entries: object.Unpack(ledgerIn(req.GetContext())).GetFields(), request: req, budget: b}
	e.keyOf = func() string { return stepKey(object.Of(req.GetInput()), digest()) }
	if len(e.entries) == 0 {
		return e
	}
	order := slices.SortedFunc(maps.Keys(e.entries), func(a, b string) int {
		x, y := stepOf(e.entries[a]), stepOf(e.entries[b])
		return cmp.Or(x.Number-y.Number, x.After-y.After, strings.Compare(a, b))
	})
	e.key, e.given = e.keyOf(), map[string]*structpb.Struct{}
	for _, entry := range e.entries {
		e.given[stepOf(entry).String()] = entry.GetStructValue().GetFields()["given"].GetStructValue()
	}
	// While requirements settle, a step gets its own context back, so its entry is
	// the last. A step that only orders seldom has any, but may well have a twin.
	if last := order[len(order)-1]; mayRepeat && (last == e.key || last == twinKey(e.key, len(order))) {
		e.key, order = last, order[:len(order)-1]
	} else if e.entries[e.key] != nil {
		e.key = twinKey(e.key, len(order)+1)
	}
	var covering entryFields
	for _, key := range order {
		entry := entryFields(e.entries[key].GetStructValue().GetFields())
		if e.last = stepOf(e.entries[key]); e.last.After == 0 {
			covering = entry
		}
		e.origins = append(e.origins, doubt.Decode(entry.names("origins"))...)
	}
	e.history = readHistory(covering)
	return e
}

// Any reports whether an earlier step uses waves.
func (e *Earlier) Any() bool { return e.last != memo.Step{} }

// Secrets returns where in the request earlier steps have put secrets.
func (e *Earlier) Secrets() []request.Address {
	var secrets []request.Address
	for _, o := range e.origins {
		if o.Secret && o.Address.Parent() != "" && request.StatusRoot.Holds(o.Address) {
			secrets = append(secrets, request.DesiredRoot+"/composite/resource"+o.Address)
		} else if o.Secret && !o.Open {
			secrets = append(secrets, o.Address)
		}
	}
	return secrets
}

// Awaits reports whether a value lacks something that an earlier step is yet to pass on.
func (e *Earlier) Awaits(p *value.Provenance) bool {
	return e.Any() && len(e.awaited(p, nil)) > 0
}

// awaited returns what such values are made from, for one source or for all.
func (e *Earlier) awaited(p *value.Provenance, source *value.Source) []*doubt.Evidence {
	var found []*doubt.Evidence
	g, finder := doubt.Gatherer{Origins: e.originsUnder, Budget: e.budget}, request.NewFinder(e.request)
	for _, path := range p.Evidence().Values {
		bare := p.Lacks(path.Source)
		a := request.AddressOf(path)
		if !bare || source != nil && source != path.Source || finder.Find(a).Found > 0 {
			continue
		}
		if o, waits := g.Waiting(a); waits {
			found = append(found, o.Evidence)
		} else if name := a.Under(request.DesiredRoot + "/resources"); e.holds(name) {
			found = append(found, &doubt.Evidence{Reads: []doubt.Read{{Address: request.ComposedRoot.Child(name)}}})
		}
	}
	return found
}

func (e *Earlier) holds(name string) bool {
	r := e.resources[name]
	return r != nil && (r.outcome == graph.Hold || r.outcome == graph.Replace)
}

// froze reports whether what is desired under a name is only what was last applied.
func (e *Earlier) froze(name string) bool {
	r := e.resources[name]
	return e.kept[name] || e.sheltered[name] || r != nil && r.outcome == graph.Freeze
}

func (e *Earlier) originsUnder(root request.Address) []doubt.Origin {
	if root == request.RequiredRoot { // Each step has its own.
		return nil
	}
	return e.origins
}

// isReadBy reports whether a step that has no waves reads what is passed on.
func (e *Earlier) isReadBy(set *document.Set) bool {
	isPassedOn := func(path *value.Path) bool {
		limit.Must(e.budget.Work(len(e.origins)))
		a := request.AddressOf(path)
		return path.Source.Kind == request.Desired || slices.ContainsFunc(e.origins, func(o doubt.Origin) bool { return o.Address.Overlaps(a) })
	}
	reads := func(p *value.Provenance) bool {
		return slices.ContainsFunc(p.Evidence().Values, isPassedOn) || slices.ContainsFunc(p.Evidence().Tested, isPassedOn)
	}
	return e.Any() && (set.Waits || reads(set.Shaping) || slices.ContainsFunc(set.Documents, func(d *document.Document) bool { return reads(d.Provenance) }))
}

// EarlierWaits reports whether an earlier step of the pipeline holds, freezes or gates anything.
func EarlierWaits(context *structpb.Struct) bool {
	for _, e := range object.Of(ledgerIn(context)).Fields() {
		if e.Get("waiting").Bool() {
			return true
		}
	}
	return false
}

// ledgerIn returns the context's waves key, which may be packed.
func ledgerIn(context *structpb.Struct) *structpb.Struct {
	return context.GetFields()[keys.WavesContext].GetStructValue()
}

// twinKey is the key of a step whose input an earlier step has too.
func twinKey(key string, position int) string { return key + "-" + strconv.Itoa(position) }

func stepOf(e *structpb.Value) memo.Step {
	f := e.GetStructValue().GetFields()
	return memo.Step{Number: int(f["step"].GetNumberValue()), After: int(f["after"].GetNumberValue())}
}

// A ledger is the context's waves key, open for this step's entry.
type ledger struct {
	entries map[string]*structpb.Value
	key     string
	step    memo.Step
	// covering is the number of the last step before this one that uses waves.
	covering int
}

func (e *Earlier) open(usesWaves bool) ledger {
	l := ledger{entries: e.entries, key: e.key, step: memo.Step{Number: e.last.Number + 1}, covering: e.last.Number}
	if l.key == "" {
		l.key = e.keyOf()
	}
	if !usesWaves {
		l.step = memo.Step{Number: e.last.Number, After: e.last.After + 1}
	}
	return l
}

// with returns the ledger's new value.
func (l ledger) with(e entry) *structpb.Value {
	const perRecord, perName = 192, 32
	w := &entryWriter{wire.WriterIn(make([]byte, perRecord*(1+len(e.records))+perName*len(e.done)))}
	w.entry(l.key, func() { w.nested(func() { e.write(w, l.step) }) })
	for key, earlier := range l.entries {
		// The last entry covers those before it. It stays whole, as this step may be called again.
		if stepOf(earlier).Number < l.covering {
			earlier = withoutHistory(earlier)
		}
		if key != l.key {
			w.entry(key, func() { w.Value(earlier) })
		}
	}
	return structpb.NewStructValue(object.OfEncoded(wire.String(w.Bytes())).Packed())
}
