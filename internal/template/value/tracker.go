package value

import (
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// Rough sizes in bytes, for the budget.
const (
	// ElemSize is that of a list's element with a small value.
	ElemSize  = 32
	entrySize = 96
	mapSize   = 128
	// goMapSize is that of the smallest map[string]any, which has room for eight keys.
	goMapSize   = 352
	sourceSize  = 384
	lookupSize  = 256
	pathSize    = 512
	pointerSize = 8
)

// A Tracker holds what the values of one run share: their sources and their
// budget. Once a limit is passed, Err says so and work on values is cut short.
type Tracker struct {
	budget *limit.Budget
	arena  arena
	err    error
	// kept counts bytes that no walk of the values finds.
	kept int64

	// named has the latest source of each name. The others follow it through namesake.
	named   map[string]*Source
	sources []*Source
	// groups are by the kind of their members.
	groups    [mostKinds]*Source
	evaluator Evaluator
	// attached says that the run has begun, and finished that the evaluator is done.
	attached, finished bool
	epoch              uint32

	// walked counts the maps that changes have walked through.
	walked   int
	deferred deferredChanges
	joins    recentJoins

	Mode
	// ids counts the paths and outcomes.
	ids     int
	lookups []*Lookup
	// recoded is where a value is that has no path in its source.
	recoded Lookup

	// mutable says that the template may change a map. Without that, it doesn't
	// matter which other map a value might have been.
	mutable bool
}

// A Mode says what a run records besides reads, absences and faults.
type Mode struct {
	// Evidence gives each value its Evidence, and each text its Assembly.
	Evidence bool
	// Traced also lists each lookup in a source, to explain where values flow.
	// It decides nothing.
	Traced bool
	// ByField tells as exactly as it can what each field is made from. It keeps the entries of a
	// map apart when that is printed as YAML or JSON, and leaves out operands that settle nothing.
	ByField bool
	// DeferAll defers even the changes that reach few maps, so that small templates can test that.
	DeferAll bool
	// AssumeAddress stands in for DNS, unless it is nil.
	AssumeAddress func(host string) string
}

// NewTracker returns the tracker of one run.
func NewTracker(b *limit.Budget, mode Mode) *Tracker {
	return &Tracker{budget: b, Mode: mode, named: map[string]*Source{}, sources: make([]*Source, 0, mostKinds)}
}

// An Evaluator holds a run's values.
type Evaluator interface {
	// Variables returns all the values that the template can reach.
	Variables() []Value
	// CountHeld counts whatever else it holds.
	Holder
}

// Attach tells the tracker where an evaluator keeps its values, so that garbage
// doesn't count against the budget, and whether its template may change maps.
// The evaluator calls detach when it is done.
func (t *Tracker) Attach(e Evaluator, mutable bool) (detach func()) {
	t.evaluator, t.mutable = e, mutable
	t.budget.CountLive(t.live)
	t.attached = true
	return func() {
		if t.err == nil {
			t.budget.ForgetGarbage()
		}
		t.budget.CountLive(nil)
		t.finished = true
	}
}

// Budget returns the run's budget.
func (t *Tracker) Budget() *limit.Budget { return t.budget }

// Err returns the limit that the run passed, if it did.
func (t *Tracker) Err() error { return t.err }

// OK records a budget's error, and reports whether the run goes on.
func (t *Tracker) OK(err error) bool {
	if err != nil && t.err == nil {
		t.err = err
	}
	return t.err == nil
}

// Tick counts one step, and reports whether the run goes on.
func (t *Tracker) Tick() bool { return t.OK(t.budget.Tick()) }

// Charge counts bytes about to be allocated, and reports whether the run goes on.
func (t *Tracker) Charge(bytes int64) bool {
	if bytes > worthCollecting {
		t.arena.stopPinning()
	}
	return t.OK(t.budget.Charge(bytes))
}

// Keep is Charge for bytes that the run holds outside its values, such as
// output. A negative number gives bytes back.
func (t *Tracker) Keep(bytes int64) bool {
	ok := bytes < 0 || t.Charge(bytes)
	t.kept += bytes
	return ok
}

// spend is OK for work on provenance, which goes on after the run. No caller can
// be told of a limit there, so that aborts the call.
func (t *Tracker) spend(err error) {
	if !t.OK(err) && t.finished && t.budget.Open() {
		limit.Must(t.err)
	}
}

// Tick counts one step of work on the provenance against the budget of its run.
func (p *Provenance) Tick() {
	if reads := p.Reads(); len(reads) > 0 {
		reads[0].tracker.spend(reads[0].tracker.budget.Tick())
	}
}

// descend reports whether a walk of data may go to that depth.
func (t *Tracker) descend(depth int) bool { return t.OK(t.budget.Nest(depth)) && t.Tick() }

// Source returns the run's source of that kind and name.
func (t *Tracker) Source(kind SourceKind, name string) *Source {
	latest := t.named[name]
	s := latest
	for s != nil && s.Kind != kind {
		s = s.namesake
	}
	if s == nil {
		t.Keep(sourceSize + int64(len(name)))
		s = t.arena.sources.one(t)
		*s = Source{Kind: kind, Name: name, id: len(t.sources), group: t.groups[kind], tracker: t, namesake: latest, alone: [1]*Source{s}}
		s.prov = newProvenance(ties{reads: s.alone[:], needs: s.alone[:]}.kept())
		s.prov.partOf, s.needed = s, s.prov
		if t.Evidence {
			s.prov = s.needed.fork()
			s.prov.path = t.newPath(s, nil, "")
			s.prov.path.Map = true
			s.prov.evidence = s.prov.evidence.moved(nil, s.prov.path)
		}
		t.named[name], t.sources = s, append(t.sources, s)
	}
	return s
}

// Group returns the source for a map that holds, under each key, the source of
// kind members with that name. A lookup in it reads that member alone.
func (t *Tracker) Group(kind, members SourceKind) *Source {
	s := t.Source(kind, "")
	s.members, t.groups[members] = members, s
	s.prov.ties, s.needed.ties = s.prov.readsAlone(), s.needed.readsAlone()
	return s
}

// Lookups returns the lookups in sources so far, in a traced run.
func (t *Tracker) Lookups() []*Lookup { return t.lookups }
