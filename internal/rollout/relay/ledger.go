package relay

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
)

// A Step is a place among the steps of this function.
type Step struct {
	// Number counts them all, from 1. Waves counts those that use waves, and After the others since the last of those.
	Number, Waves, After int
}

// Condition returns the type of the step's condition. Each step has its own, since two
// writers of one type would rewrite the XR's status on every reconcile.
func (s Step) Condition() string {
	name, count := "WavesReady", s.Waves
	if s.After > 0 {
		name, count = "ChangesApplied", s.Number-s.Waves
	}
	if count > 1 {
		name += strconv.Itoa(count)
	}
	return name
}

// A ledgerEntry is one step's in the context.
type ledgerEntry struct {
	key          string
	waves, after int
	fields       object.View
}

// Read returns what earlier steps have said. keyOf gives the key of this step's own entry, a
// hash of its input. mayRepeat says that the call may follow one that asked for lookups.
func Read(req *fnv1.RunFunctionRequest, keyOf func() string, mayRepeat bool, b *limit.Budget) *Earlier {
	e := &Earlier{keyOf: keyOf, request: req, budget: b}
	for key, fields := range ledgerIn(req.GetContext()).Fields() {
		waves, after := int(fields.Get("step").Float()), int(fields.Get("after").Float())
		e.entries = append(e.entries, ledgerEntry{key: key, waves: waves, after: after, fields: fields})
	}
	if len(e.entries) == 0 {
		return e
	}
	slices.SortFunc(e.entries, func(a, b ledgerEntry) int {
		return cmp.Or(a.waves-b.waves, a.after-b.after, strings.Compare(a.key, b.key))
	})
	e.Given = map[string]*structpb.Struct{}
	for i, entry := range e.entries {
		e.Given[strconv.Itoa(i+1)] = entry.fields.Get("given").Struct()
	}
	e.findOwnEntry(mayRepeat)

	e.Resources, e.notices = map[string]*Node{}, map[string]*plan.Notice{}
	e.held, e.kept, e.keptForLaterStep, e.unprinted = map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for i, entry := range e.entries {
		isCovered := slices.ContainsFunc(e.entries[i+1:], func(later ledgerEntry) bool { return later.after == 0 })
		e.add(entry.fields, entry.after == 0 && !isCovered)
	}
	return e
}

// findOwnEntry gives the step its key, and takes its own entry out of the earlier ones. While lookups settle,
// a step gets its own context back, so that entry is the last. A step that only orders seldom has
// lookups, but often has a twin: an earlier step with the same input, and so the same key.
func (e *Earlier) findOwnEntry(mayRepeat bool) {
	key, count := e.keyOf(), len(e.entries)
	twinKey := func(number int) string { return key + "-" + strconv.Itoa(number) }
	last := e.entries[count-1].key
	mayBeOwn := last == key || last == twinKey(count)
	switch {
	case mayRepeat && mayBeOwn:
		key, e.entries = last, e.entries[:count-1]
	case slices.ContainsFunc(e.entries, func(entry ledgerEntry) bool { return entry.key == key }):
		key = twinKey(count + 1)
	}
	e.keyOf = func() string { return key }
}

func ledgerIn(context *structpb.Struct) object.View {
	return object.Of(context.GetFields()[keys.WavesContext].GetStructValue())
}

// Next returns the place of the step that has read the entries, and the pipeline up to it.
func (e *Earlier) Next(usesWaves bool) (Step, memo.Pipeline) {
	var pipeline memo.Pipeline
	var last ledgerEntry
	for _, last = range e.entries {
		pipeline = append(pipeline, last.after == 0)
	}
	step := Step{Number: len(e.entries) + 1, Waves: last.waves, After: last.after + 1}
	if usesWaves {
		step.Waves, step.After = last.waves+1, 0
	}
	return step, append(pipeline, usesWaves)
}

// With returns the new value of the context's key, with the step's own entry.
func (e *Earlier) With(step Step, own *Entry) *structpb.Value {
	const perNode, perName = 256, 32
	w := &writer{wire.WriterIn(make([]byte, perNode*(1+len(own.Nodes))+perName*len(own.Done)))}
	w.entry(e.keyOf(), func() { w.nested(func() { w.writeEntry(own, step) }) })
	lastWithWaves := 0
	for _, entry := range e.entries {
		lastWithWaves = entry.waves
	}
	for _, entry := range e.entries {
		fields := entry.fields.Value()
		// Lists that a later entry covers would grow with the square of the steps. The last stays whole, as this step may be called again.
		if entry.waves < lastWithWaves {
			for _, key := range [...]string{"done", "nodes", "notices", "kept", "sheltered", "secret"} {
				delete(fields.GetStructValue().GetFields(), key)
			}
		}
		w.entry(entry.key, func() { w.Value(fields) })
	}
	return structpb.NewStructValue(object.OfEncoded(wire.String(w.Bytes())).Packed())
}

// Waits reports whether an earlier step marks the XR not ready.
func (e *Earlier) Waits() bool {
	return slices.ContainsFunc(e.entries, func(entry ledgerEntry) bool { return entry.fields.Get("waiting").Bool() })
}
