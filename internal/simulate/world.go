package simulate

import (
	"maps"
	"slices"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/advice"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/redact"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A World is a cluster with one XR and all that it composes. A resource is named
// by its path from that XR, such as postgres/release.
type World struct {
	// Patient has Settle stop at each wait, rather than pass gates and move the clock.
	Patient bool
	// Outage is what lookups fail to find.
	Outage pipeline.Outage
	Remedy Remedy
	// Watch, if it is set, sees each run of the top XR's pipeline with its readers. Nothing waits for its turn then.
	Watch func(*pipeline.Run)

	simulator *Simulator
	manifest  project.Document
	now       time.Time
	top       *composite
	// composites and creations count what was ever made.
	composites, creations int
	troubles              map[string]provider.Trouble
	// reports stand in for the statuses in the files.
	reports map[string]project.Status
	// fromOutput says that it starts from an earlier simulation's output.
	fromOutput bool
	// adopted are the observed objects that became a part of the world.
	adopted map[project.ID]bool

	placeholders *later.Table
	screen       *redact.Screen
	adviser      *advice.Adviser
	covered      Coverage
	moments      []story.Moment
	failure      *story.Failure
	// journal has what each reconcile did, and turns counts those.
	journal []story.Effect
	turns   int
	// restless are the fields that were seen to change on every reconcile.
	restless map[field]bool
}

// Start returns the world in which an XR has just been applied, over what is live of it.
func (s *Simulator) Start(manifest project.Document) (*World, error) {
	live := s.project.LiveXR(manifest.Object)
	w, err := s.start(manifest, live)
	if err != nil {
		return nil, err
	}
	w.fromOutput = isOwnOutput(live)
	return w, w.adoptAll(w.fromOutput)
}

// StartAnew returns the world in which an XR has just been created, as if nothing were live of it.
func (s *Simulator) StartAnew(xr project.Document) (*World, error) {
	existing, err := s.Start(xr)
	if err != nil {
		return nil, err
	}
	xr.Object = xr.Clone()
	for _, path := range [][]string{{"status"}, {"metadata", "uid"}, {"spec", "resourceRefs"}, {"spec", "crossplane", "resourceRefs"}} {
		xr.Remove(path...)
	}
	w, err := s.start(xr, nil)
	if err != nil {
		return nil, err
	}
	// A new XR's lookups must not find the live one's objects.
	w.adopted = existing.adopted
	return w, nil
}

// start returns a world that has only the XR. Live is nil if that is new.
func (s *Simulator) start(manifest project.Document, live kube.Object) (*World, error) {
	p := s.project
	if err := manifest.CheckXR(); err != nil {
		return nil, err
	}
	w := &World{
		simulator: s, manifest: manifest, now: s.startTime(manifest.Object), reports: map[string]project.Status{},
		troubles: map[string]provider.Trouble{}, adopted: map[project.ID]bool{}, placeholders: later.NewTable(), adviser: advice.New(),
	}
	w.screen = redact.New(w.placeholders, s.showSecrets)
	w.screen.Given(s.secrets)

	w.adopted[project.IDOf(live)] = true
	if isOwnOutput(live) {
		live = w.restore(live)
	}
	xr := cluster.NewXR(manifest.Object, live, p.DefinitionOf(manifest.Object), w.now)
	xr.Replace(w.restore(xr.Object))
	composition, err := s.compositionOf(manifest, xr.Object)
	if err != nil {
		return nil, err
	}
	if choice := p.Choose(manifest.Object, manifest.Place.File); choice.Unmet != nil && !manifest.MadeUp {
		w.adviser.Add(choice.Refusal(manifest.PlaceOf(choice.Unmet...), manifest.Object))
	}
	if xr.Definition != nil {
		w.adviser.Add(xr.Definition.Refusals()...)
	}
	if composition.Name() == "" {
		w.adviser.Add(finding.Refused.At(composition.Place, "the Composition has no metadata.name, so the API server would refuse it."))
	}
	w.adviser.Manifest(manifest, w.schemaOf(manifest.Object, manifest.Place))
	xr.Conform(w.schemaOf(xr.Object, manifest.Place))
	w.top, err = w.newComposite(nil, "", xr, composition)
	return w, err
}

// compositionOf returns the Composition that a manifest is cast for, or else the one that its XR selects.
func (s *Simulator) compositionOf(manifest project.Document, xr kube.Object) (*project.Composition, error) {
	if c := manifest.Composition; slices.Contains(s.project.AllCompositions(), c) {
		return c, c.ReadSteps()
	}
	c, err := s.project.CompositionOf(xr, manifest.Place.File)
	if err != nil && len(message.PlacesOf(err)) == 0 {
		err = message.Problem{Place: manifest.Place, Cause: err}
	}
	return c, err
}

// Compositions returns those that the XR, and those nested in it, are played on.
func (w *World) Compositions() (all []*project.Composition) {
	for c := range w.top.all() {
		all = append(all, c.composition)
	}
	return all
}

// StartsFromOutput reports whether the live state is what --output yaml wrote, with its secrets masked.
func (w *World) StartsFromOutput() bool { return w.fromOutput }

// StartsFromLiveResources reports whether any observed object but the XR became a part of the world.
func (w *World) StartsFromLiveResources() bool { return len(w.adopted) > 1 }

// Fork returns a copy that can change by itself. It shares the files and the compiled templates.
func (w *World) Fork() *World {
	fork := *w
	fork.placeholders, fork.adviser = w.placeholders.Fork(), w.adviser.Fork()
	fork.screen, fork.top = w.screen.Fork(fork.placeholders), w.top.fork(w.top.LiveObject.Fork(), fork.placeholders)
	fork.troubles, fork.moments = maps.Clone(w.troubles), slices.Clip(w.moments)
	fork.covered = w.covered.clone()
	fork.reports, fork.journal = maps.Clone(w.reports), slices.Clip(w.journal)
	return &fork
}

// Failure says why the last Settle didn't converge, or is nil.
func (w *World) Failure() *story.Failure { return w.failure }

// Names returns the paths of the resources that are live or held. Unlike a story's, they aren't masked.
func (w *World) Names() []string {
	var names []string
	for c := range w.top.all() {
		for _, r := range c.resources {
			names = append(names, c.pathOf(r.name))
		}
		for _, name := range c.held {
			names = append(names, c.pathOf(name))
		}
	}
	return names
}

// startTime is fixed, so that the same files give the same story, and isn't
// before anything that the user's objects tell of.
func (s *Simulator) startTime(xr kube.Object) time.Time {
	usual := time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	return slices.MaxFunc([]time.Time{usual, s.project.ObservedUntil, project.LatestTime(xr)}, time.Time.Compare)
}
