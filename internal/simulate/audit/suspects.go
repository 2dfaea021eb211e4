package audit

import (
	"context"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/parallel"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// suspectsAmong returns, in order, the outages that may do harm. It clears the others in batches.
//
// In a chain a → b → c → d, where each reads the one before, a and c can fail at once: a is felt only
// by b, and c only by d. Each document is then printed as it would be in one of the outages alone. A batch
// is played out of turn, so that no resource is spared only because another outage holds up its wave. It clears
// its outages if it does no harm, and none of them can have hidden another's.
func suspectsAmong(ctx context.Context, settled *simulate.World, outages []outage, progress story.Progress) ([]outage, error) {
	r, err := reachIn(ctx, settled)
	if r == nil {
		return outages, err
	}
	narrow := slices.DeleteFunc(slices.Clone(outages), func(o outage) bool { return !r.isNarrow(o) })
	cleared, err := parallel.Map(r.batches(narrow), progress, func(b batch) (batch, error) { return r.clear(ctx, settled, b) })
	isCleared := map[outage]bool{}
	for _, o := range slices.Concat(cleared...) {
		isCleared[o] = true
	}
	return slices.DeleteFunc(slices.Clone(outages), func(o outage) bool { return isCleared[o] }), err
}

// clear returns those of a batch that are harmless.
func (r *reach) clear(ctx context.Context, settled *simulate.World, b batch) (batch, error) {
	if len(b) < 2 {
		return nil, nil
	}
	seen := newWatch(b)
	watched := settled.Fork()
	watched.Watch = seen.note
	t, err := b.try(ctx, watched)
	if err != nil {
		return nil, err
	}
	for _, hurt := range t.injuries {
		seen.doubtResource(hurt.subject)
	}
	if !seen.inDoubt && !t.wasFatal {
		return b, nil
	}
	rest := slices.DeleteFunc(slices.Clone(b), func(o outage) bool {
		return seen.sources[o.source()] || slices.ContainsFunc(r.of(o), func(id reader) bool { return seen.resources[id.resource] })
	})
	if len(rest) < len(b) {
		return r.clear(ctx, settled, rest)
	}
	first, err := r.clear(ctx, settled, b[:len(b)/2])
	if err != nil {
		return nil, err
	}
	second, err := r.clear(ctx, settled, b[len(b)/2:])
	return slices.Concat(first, second), err
}

// A watch looks through a batch's runs for signs that one outage may hide another's harm.
type watch struct {
	// out are the sources of the batch, which are of one kind.
	out     map[function.Read]bool
	kind    function.Source
	inDoubt bool
	// sources and resources are those that gave cause for doubt, where that can be told.
	sources   map[function.Read]bool
	resources map[string]bool
}

func newWatch(b batch) *watch {
	w := &watch{kind: b[0].source().Source, out: map[function.Read]bool{}, sources: map[function.Read]bool{}, resources: map[string]bool{}}
	for _, o := range b {
		w.out[o.source()] = true
	}
	return w
}

func (w *watch) note(run *pipeline.Run) {
	w.inDoubt = w.inDoubt || run.Fatal != nil
	for _, call := range run.Calls {
		for _, part := range call.Readers {
			w.noteReader(part)
		}
		for _, pending := range call.Pending {
			if !slices.ContainsFunc(pending.Waits, isIncomplete) && slices.ContainsFunc(pending.Waits, w.isForOther) {
				w.doubtResource(pending.Name)
			}
		}
	}
}

// noteReader doubts a part that has come to read two sources that are out, as an outage may take it down another branch.
func (w *watch) noteReader(part function.Reader) {
	if part.Kind == function.UntakenBranchReader || part.Kind == function.BranchReader {
		// These join many conditions. What each decides is a part by itself.
		return
	}
	var felt []function.Read
	for _, read := range part.Reads {
		if w.out[read] {
			felt = append(felt, read)
		}
	}
	if own := resourceRead(part.Resource); w.out[own] && !slices.Contains(felt, own) {
		felt = append(felt, own)
	}
	spreads := len(felt) == 1 && (part.Kind == function.SteeringReader || slices.ContainsFunc(part.Reads, w.showsAny))
	if len(felt) > 1 || spreads {
		w.inDoubt = true
		for _, read := range felt {
			w.sources[read] = true
		}
	}
}

// showsAny reports whether any source of the batch may show in a read.
func (w *watch) showsAny(read function.Read) bool { return slices.Contains(kindsBehind(read), w.kind) }

func isIncomplete(wait function.Wait) bool { return wait.Rule == function.IncompleteRule }

// isForOther reports whether a wait may be for something else than the one outage that its resource feels.
func (w *watch) isForOther(wait function.Wait) bool {
	isOut := w.out[resourceRead(wait.On)] || wait.On == "" && wait.LookedUp
	isForOwnOutage := wait.ForSource && isOut
	return !isForOwnOutage && wait.Rule != function.EarlierStepRule
}

func (w *watch) doubtResource(name string) {
	w.inDoubt = true
	if name != "" {
		w.resources[name] = true
	}
}
