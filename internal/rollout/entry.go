package rollout

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/doubt"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
)

// An entry is what a step tells later steps, of its own resources and of earlier steps'.
type entry struct {
	waiting bool
	// done names the resources that are done and emitted.
	done []string
	// kept names the resources that are frozen because no step so far renders them.
	kept []string
	// sheltered names the resources of later steps that are passed on in case those are gone.
	sheltered []string
	// records has the other resources, the gates and the blocks.
	records []*record
	// secret holds those of the names that are made from secrets.
	secret []string
	// doubts say why resources are kept as they are.
	doubts []doubtNote
	// origins are those of the values that this step itself passes on.
	origins []doubt.Origin
	// given has the keys of the context that it reads and writes over.
	given      *structpb.Struct
	unrendered []unrendered
}

// A record is a step's verdict on one node.
type record struct {
	name    string
	kind    graph.Kind
	order   document.Order
	outcome graph.Outcome
	// ready says of a gate that it is done.
	ready, complete, outdated, passable bool
	wait                                wait
	// lacks names the resources that its document lacks a value from.
	lacks []string
	// release is a gate's, if it has one.
	release *release
}

// doneRecord stands for each name in an entry's done. The order is in the resource's annotations.
var doneRecord = &record{ready: true, complete: true}

// A history is an entry as a later step looks things up in it.
type history struct {
	records         []*record
	resources       map[string]*record
	kept, sheltered map[string]bool
	secret          []string
	doubts          map[string]*doubtNote
	unrendered      []unrendered
}

var (
	kindNames    = []string{graph.Resource: "Resource", graph.Gate: "Gate", graph.Block: "Block"}
	outcomeNames = []string{graph.Emit.String(), graph.Hold.String(), graph.Freeze.String(), graph.Prune.String(), graph.Replace.String()}
)

func (r reporter) entry(status status) entry {
	if r.follows {
		return entry{origins: r.passedOn(), given: r.overwritten()}
	}
	e := entry{
		waiting: status.withholds, done: make([]string, 0, len(r.subjects)), secret: slices.Clip(r.Earlier.secret),
		origins: r.passedOn(), given: r.overwritten(), unrendered: r.unrendered,
	}
	for s := range r.all {
		if s.doubted != nil {
			note := *s.doubted
			note.text = r.Set.Scrub(note.text)
			e.doubts = append(e.doubts, note)
		}
		switch {
		case s.sheltered:
			e.sheltered = append(e.sheltered, s.Name)
		case s.Kind == graph.Dropped && s.outcome == graph.Freeze:
			e.kept = append(e.kept, s.Name)
		case s.Kind == graph.Resource && s.Done() && s.outcome == graph.Emit:
			e.done = append(e.done, s.Name)
		case s.Member():
			e.records = append(e.records, r.recordOf(s))
		}
		if r.Set.Scrub(s.Name) != s.Name {
			e.secret = append(e.secret, s.Name)
		}
	}
	return e
}

func (r reporter) recordOf(s *subject) *record {
	rec := &record{}
	*rec = record{
		name: s.Name, kind: s.Kind, outcome: s.outcome,
		order: document.Order{Wave: s.Wave, Last: s.Last, NonBlocking: s.NonBlocking, DependsOn: s.dependencies()},
		ready: s.Ready, complete: s.Complete, outdated: s.Outdated, passable: s.Passable, lacks: r.lacks(s), release: s.release,
		wait: r.waitOf(s),
	}
	// A later step shows the detail, and doesn't know this step's secrets.
	rec.wait.detail = r.Set.Scrub(rec.wait.detail)
	if s.Kind == graph.Gate {
		rec.ready = s.Done()
	}
	return rec
}

func (e entry) write(w *entryWriter, step memo.Step) {
	w.entry("step", func() { w.Number(float64(step.Number)) })
	w.entry("waiting", func() { w.Bool(e.waiting) })
	if step.After > 0 {
		w.entry("after", func() { w.Number(float64(step.After)) })
	}
	if e.given != nil {
		w.entry("given", func() { w.Value(structpb.NewStructValue(e.given)) })
	}
	w.names("done", e.done)
	w.names("origins", doubt.Encode(e.origins))
	writeMaps(w, "doubts", e.doubts, func(n doubtNote) {
		w.text("name", n.name)
		w.text("detail", n.text)
		w.text("reason", reasonNames[n.reason])
		w.flag("grace", n.onlyGrace)
	})
	writeMaps(w, "unrendered", e.unrendered, func(u unrendered) {
		w.text("name", u.name)
		w.text("detail", u.warning.Error())
	})
	w.names("kept", e.kept)
	w.names("sheltered", e.sheltered)
	w.names("secret", e.secret)
	writeMaps(w, "nodes", e.records, w.record)
}

func (w *entryWriter) record(rec *record) {
	w.text("name", rec.name)
	if rec.kind == graph.Resource {
		w.text("state", rec.outcome.String())
	} else {
		w.text("kind", kindNames[rec.kind])
	}
	// As text, since a number in the context is a float and can't hold every wave.
	w.text("wave", strconv.FormatInt(rec.order.Wave, 10))
	w.flag("last", rec.order.Last)
	w.flag("nonBlocking", rec.order.NonBlocking)
	w.names("dependsOn", rec.order.DependsOn)
	w.flag("ready", rec.ready)
	w.flag("complete", rec.complete)
	w.flag("outdated", rec.outdated)
	w.flag("passable", rec.passable)
	w.names("lacks", rec.lacks)
	if rec.release != nil {
		w.text("release", rec.release.key)
		w.text("since", rec.release.Since.UTC().Format(time.RFC3339))
		w.flag("passed", rec.release.Passed)
	}
	w.text("reason", reasonNames[rec.wait.reason])
	w.text("detail", rec.wait.detail)
}

// withoutHistory returns an entry less all that readHistory reads, which would
// otherwise grow with the square of the steps.
func withoutHistory(e *structpb.Value) *structpb.Value {
	f := maps.Clone(e.GetStructValue().GetFields())
	for _, key := range [...]string{"doubts", "unrendered", "done", "sheltered", "kept", "secret", "nodes"} {
		delete(f, key)
	}
	return structpb.NewStructValue(&structpb.Struct{Fields: f})
}

// readHistory takes what it doesn't understand as absent: any step may write to the context.
func readHistory(f entryFields) history {
	h := history{resources: map[string]*record{}, kept: map[string]bool{}, sheltered: map[string]bool{}, secret: f.names("secret"), doubts: map[string]*doubtNote{}}
	for _, item := range f["doubts"].GetListValue().GetValues() {
		f := item.GetStructValue().GetFields()
		name := f["name"].GetStringValue()
		h.doubts[name] = &doubtNote{name: name, text: f["detail"].GetStringValue(), reason: choice[reason](reasonNames, f["reason"]), onlyGrace: f["grace"].GetBoolValue()}
	}
	for _, item := range f["unrendered"].GetListValue().GetValues() {
		f := item.GetStructValue().GetFields()
		h.unrendered = append(h.unrendered, unrendered{f["name"].GetStringValue(), message.Problem{Cause: message.Text(f["detail"].GetStringValue())}})
	}
	for _, name := range f.names("done") {
		h.resources[name] = doneRecord
	}
	for _, name := range f.names("sheltered") {
		h.sheltered[name] = true
	}
	for _, name := range f.names("kept") {
		h.kept[name] = true
	}
	for _, node := range f["nodes"].GetListValue().GetValues() {
		rec := readRecord(node.GetStructValue().GetFields())
		h.records = append(h.records, rec)
		if rec.kind == graph.Resource {
			h.resources[rec.name] = rec
		}
	}
	return h
}

func readRecord(f entryFields) *record {
	number, _ := strconv.ParseInt(f["wave"].GetStringValue(), 10, 64)
	var named *release
	if key := f["release"].GetStringValue(); key != "" {
		named = &release{key: key, Release: graph.Release{Passed: f["passed"].GetBoolValue(), Since: kube.Time(object.OfValue(f["since"]))}}
	}
	return &record{
		release: named,
		name:    f["name"].GetStringValue(),
		kind:    choice[graph.Kind](kindNames, f["kind"]),
		outcome: choice[graph.Outcome](outcomeNames, f["state"]),
		order: document.Order{
			Wave: number, Last: f["last"].GetBoolValue(),
			NonBlocking: f["nonBlocking"].GetBoolValue(), DependsOn: f.names("dependsOn"),
		},
		ready: f["ready"].GetBoolValue(), complete: f["complete"].GetBoolValue(), outdated: f["outdated"].GetBoolValue(),
		passable: f["passable"].GetBoolValue(), lacks: f.names("lacks"),
		wait: wait{reason: choice[reason](reasonNames, f["reason"]), detail: f["detail"].GetStringValue()},
	}
}

// choice returns the place of v among names, or the first place.
func choice[T ~uint8](names []string, v *structpb.Value) T {
	return T(max(0, slices.Index(names, v.GetStringValue()))) //nolint:gosec // The lists are short.
}

type entryFields map[string]*structpb.Value

func (f entryFields) names(key string) []string {
	var names []string
	for _, v := range f[key].GetListValue().GetValues() {
		names = append(names, v.GetStringValue())
	}
	return names
}
