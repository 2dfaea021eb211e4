package function

import (
	"cmp"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// The rules of waits that callers tell apart.
const (
	// EarlierStepRule only repeats what an earlier step waits for.
	EarlierStepRule = string(plan.EarlierStep)
	// IncompleteRule has no words of its own, and neither has the wait for predecessors.
	IncompleteRule = string(plan.Incomplete)
	// CloudUpdateRule blocks nothing of its own resource: later waves wait until the cloud shows its update.
	CloudUpdateRule = string(plan.CloudUpdate)
)

// A Standing is how a live resource is doing.
type Standing struct {
	Ready, Failed bool
	// Status says why it isn't ready. Advice is a sentence on why it may never be.
	Status, Advice string
	// Since is when it turned ready or unready, or zero.
	Since time.Time
}

func standingsOf(snapshot *plan.Snapshot) map[string]Standing {
	standings := map[string]Standing{}
	for i := range snapshot.Resources {
		r := &snapshot.Resources[i]
		if r.Live == nil {
			continue
		}
		s := Standing{Ready: r.Live.Ready, Failed: r.Live.Failed, Status: r.Live.Status, Since: r.Live.UnreadySince}
		if s.Ready {
			s.Since = r.Live.Finished
		} else if r.Live.Trap != nil {
			s.Advice = r.Live.Trap.Caught(r.Name)
		}
		standings[r.Name] = s
	}
	return standings
}

// StandingOf judges a live object by its kind alone. It is for an object that no step has judged.
func StandingOf(live *structpb.Struct) Standing {
	obj := object.Of(live)
	verdict, _ := health.Check(obj, kube.Readiness{}, nil) // Only an author's rule can fail, or use a budget.
	s := Standing{Ready: verdict.State == health.Ready || verdict.Unknowable, Failed: verdict.State == health.Failed, Status: verdict.Reason}
	if s.Ready {
		s.Since = health.Since(obj)
	}
	return s
}

// Unsynced says why a live object's controller hasn't acted on its present spec, or returns "".
// isUnseen says that the controller has yet to look at it, so that the status is an older spec's.
func Unsynced(live *structpb.Struct) (why string, isUnseen bool) {
	obj := object.Of(live)
	if health.Synced(obj) {
		return "", false
	}
	reason := health.UnsyncedReason(obj)
	return cmp.Or(reason, "its controller hasn't finished with the latest change"), reason == "" || kube.HasNewSpec(obj)
}

// ChangedFields returns the fields that applying a desired resource would change in the live one. Our own
// annotations don't count. Nor does what its document, which may be nil, takes from the clock or from chance.
func ChangedFields(live, desired *structpb.Struct, d *Document) (fields []string) {
	changes := slices.DeleteFunc(applied.Changes(object.Of(live), object.Of(desired)), func(c applied.Change) bool { return c.Unseen })
	var printed, steady kube.Object
	if len(changes) > 0 && d != nil && d.piece != nil && d.piece.Provenance.Volatile() {
		printed, steady = d.Printed(), d.parseWithout((*value.Provenance).Volatile)
	}
	for _, c := range changes {
		if path := pathIn(c.Path); kube.Equal(printed.Get(path...), steady.Get(path...)) {
			fields = append(fields, c.Path.String())
		}
	}
	return fields
}

func pathIn(path applied.Path) []string {
	keys := make([]string, len(path))
	for i, step := range path {
		keys[i] = step.Key
		if step.IsItem {
			keys[i] = kube.Index(step.Index)
		}
	}
	return keys
}
