package simulate

import (
	"cmp"
	"fmt"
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

// tell adds a reconcile to the journal, and to the story unless it only repeats the one before.
func (w *World) tell(c *composite, changes []story.Change, r *round) {
	r.changed = r.changed || len(changes) > 0
	// How the function tunes its own Usages says nothing of the user's rollout.
	changes = slices.DeleteFunc(changes, func(change story.Change) bool {
		return change.Action == story.Updated && function.IsProtection(change.Name)
	})
	wrote := len(changes) > 0
	held, kept := c.waiting()
	for _, name := range kept {
		changes = append(changes, story.Change{Action: story.Kept, Name: name, Kind: c.byName[name].Kind(), Partly: c.run.Waiting()[name] == pipeline.PartlyKept})
	}
	next := &story.Reconcile{Number: c.recorded.Number + 1, Changes: changes, Holds: w.without(held, c.held), Releases: w.without(c.held, held)}
	if call := c.run.Reporting(); call != nil {
		next.Reason, next.Message = call.Condition.GetReason(), w.screen.Text(call.Condition.GetMessage())
	}
	c.held = held
	w.describe(c, changes)
	w.addToJournal(c, changes)
	w.noteWaits(c)

	progressed := c.noteChanges(changes, r) || standsOtherwise(c.recorded, next)
	r.progressed = r.progressed || progressed
	wroteNews := wrote && !slices.EqualFunc(changes, c.recorded.Changes, sameChange)
	if progressed || wroteNews {
		w.record(c, next)
	}
}

// noteChanges reports whether they take the rollout further. A resource's first update
// does, as a value may pass down a long chain, one resource a reconcile.
func (c *composite) noteChanges(changes []story.Change, r *round) (progressed bool) {
	for _, change := range changes {
		switch change.Action {
		case story.Created, story.Deleted:
			progressed = true
		case story.Updated:
			progressed = progressed || !c.updated[change.Name]
			c.updated[change.Name] = true
			r.updated = append(r.updated, c.pathOf(change.Name)+"."+change.Fields[0])
		case story.Kept:
		}
	}
	return progressed
}

// standsOtherwise reports whether the condition, or what waits, differs between two reconciles.
func standsOtherwise(last, next *story.Reconcile) bool {
	return last.Number == 0 || next.Reason != last.Reason || next.Message != last.Message ||
		len(next.Holds)+len(next.Releases) > 0 || !slices.Equal(next.Names(story.Kept), last.Names(story.Kept))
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

func (w *World) record(c *composite, reconcile *story.Reconcile) {
	c.recorded = reconcile
	w.moments = append(w.moments, story.Moment{Nested: w.screen.Name(c.path), Reconcile: reconcile})
}

// describe completes the changes, and sorts them as they are shown.
func (w *World) describe(c *composite, changes []story.Change) {
	waves := make(map[string]*int64, len(changes))
	for _, change := range changes {
		waves[change.Name] = nil
	}
	for name, wave := range c.run.Waves() {
		if _, isChanged := waves[name]; isChanged {
			waves[name] = new(wave)
		}
	}
	for i := range changes {
		change := &changes[i]
		change.Wave, change.Protection = waves[change.Name], function.IsProtection(change.Name)
		if change.Action != story.Kept {
			change.WaitsFor = c.takeWaits(change.Name)
		}
		change.Name = w.screen.Name(change.Name)
	}
	slices.SortStableFunc(changes, func(a, b story.Change) int { return cmp.Compare(a.Action, b.Action) })
}
