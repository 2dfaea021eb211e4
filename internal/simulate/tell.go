package simulate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/cluster"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

func (w *World) event(c *composite, format string, args ...any) {
	w.moments = append(w.moments, story.Moment{Nested: w.screen.Name(c.path), Event: w.screen.Text(fmt.Sprintf(format, args...))})
}

// tell adds a reconcile to the story, unless it only repeats the one before.
func (w *World) tell(c *composite, changes []story.Change, r *round) {
	r.changed = r.changed || len(changes) > 0
	// How the function tunes its own Usages says nothing of the user's rollout.
	changes = slices.DeleteFunc(changes, func(change story.Change) bool {
		return change.Action == story.Updated && function.IsProtection(change.Name)
	})
	frozen, held := c.waits()
	told := &story.Reconcile{Number: c.told.Number + 1, Changes: append(changes, frozen...), Holds: w.without(held, c.held), Releases: w.without(c.held, held)}
	if call := c.run.Reporting(); call != nil {
		told.Reason, told.Message = call.Condition.GetReason(), w.screen.Text(call.Condition.GetMessage())
	}
	w.describe(c, told.Changes)
	w.journalise(c, told.Changes)
	w.noteWaits(c)
	moved := c.told.Number == 0 || told.Reason != c.told.Reason || told.Message != c.told.Message ||
		len(told.Holds)+len(told.Releases) > 0 || !slices.Equal(told.Names(story.Frozen), c.told.Names(story.Frozen))
	for _, change := range told.Changes {
		switch change.Action {
		case story.Created, story.Deleted:
			moved = true
		case story.Updated:
			// A value may pass down a long chain, one resource a reconcile.
			moved, c.updated[change.Name] = moved || !c.updated[change.Name], true
			r.updated = append(r.updated, c.pathOf(change.Name)+"."+change.Fields[0])
		case story.Frozen:
		}
	}
	r.progressed, c.held = r.progressed || moved, held
	if repeats := slices.EqualFunc(told.Changes, c.told.Changes, sameChange); moved || len(changes) > 0 && !repeats {
		w.record(c, told)
	}
}

// without returns, as they are shown, the names that aren't among others.
func (w *World) without(names, others []string) (rest []string) {
	isOther := make(map[string]bool, len(others))
	for _, name := range others {
		isOther[name] = true
	}
	for _, name := range names {
		if !isOther[name] {
			rest = append(rest, w.screen.Name(name))
		}
	}
	return rest
}

// showEdits returns the fields that changed, each list as one, and the edits as they are shown.
func (w *World) showEdits(c *composite, r *resource, edits []cluster.Edit) (fields []string, shown []story.Edit) {
	mask := c.maskOf(r)
	for _, e := range edits {
		path := w.screen.Path(mask, e.Path)
		shown = append(shown, story.Edit{
			Path: kube.Dotted(path...), Keys: path,
			From: w.screen.Field(r.Object, mask, e.Path, e.From), To: w.screen.Field(r.Object, mask, e.Path, e.To),
		})
		fields = append(fields, listAsOne(path))
	}
	return slices.Compact(fields), shown
}

// listAsOne writes a path up to its first list.
func listAsOne(path []string) string {
	if i := slices.IndexFunc(path, func(key string) bool { _, is := kube.IndexOf(key); return is }); i > 0 {
		path = path[:i]
	}
	return kube.Dotted(path...)
}

func sameChange(a, b story.Change) bool {
	return a.Action == b.Action && a.Name == b.Name && slices.Equal(a.Fields, b.Fields)
}

func (w *World) record(c *composite, told *story.Reconcile) {
	c.told = told
	w.moments = append(w.moments, story.Moment{Nested: w.screen.Name(c.path), Reconcile: told})
}

// waits returns the resources that are live and frozen, and the others that wait.
func (c *composite) waits() (frozen []story.Change, held []string) {
	waiting := c.run.Waiting()
	for _, name := range c.run.InOrder(maps.Keys(waiting)) {
		if r := c.byName[name]; r != nil && waiting[name] != pipeline.Held {
			frozen = append(frozen, story.Change{Action: story.Frozen, Name: name, Kind: r.Kind(), Partly: waiting[name] == pipeline.PartlyFrozen})
		} else {
			held = append(held, name)
		}
	}
	return frozen, held
}

// describe completes the changes, and sorts them as they are shown.
func (w *World) describe(c *composite, changes []story.Change) {
	waves := c.run.Waves()
	for i := range changes {
		change := &changes[i]
		change.Wave, change.Protection = waves[change.Name], function.IsProtection(change.Name)
		if change.Action != story.Frozen {
			change.WaitsFor = c.takeWaits(change.Name)
		}
		change.Name = w.screen.Name(change.Name)
	}
	slices.SortStableFunc(changes, func(a, b story.Change) int { return cmp.Compare(a.Action, b.Action) })
}
