package status

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/live/fetch"
	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi"
	"github.com/syncwaves/function-sync-waves/internal/live/replay"
	"github.com/syncwaves/function-sync-waves/internal/simulate/parallel"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// deepestNesting ends the descent into XRs that list each other.
const deepestNesting = 16

// An Examiner looks at one cluster. Each call reads it anew.
type Examiner struct {
	Client   *kubeapi.Client
	Replayer *replay.Replayer
}

// A look is one reading of the cluster.
type look struct {
	*kubeapi.Snapshot
	replayer *replay.Replayer
}

// A NotFoundError says that there is no such XR or claim.
type NotFoundError struct{ Ref }

func (e NotFoundError) Error() string { return "there is no " + e.String() }

// One examines an XR or a claim, and the XRs nested in it.
func (e Examiner) One(ctx context.Context, kind kubeapi.Kind, namespace, name string) (*XR, error) {
	if !kind.Namespaced {
		namespace = ""
	}
	o, err := e.Client.Get(ctx, kind, namespace, name)
	if err != nil {
		return nil, err
	}
	if o == nil {
		return nil, NotFoundError{Ref{kind.Name, namespace, name}}
	}
	return look{e.Client.Snapshot(namespace), e.Replayer}.examine(ctx, o), ctx.Err()
}

// A Survey is how a fleet stands.
type Survey struct {
	// XRs are those that aren't complete. Total counts the others too.
	XRs   []*XR
	Total int
	// Missing says which kinds couldn't be read.
	Missing []string
}

// Survey examines each XR of a fleet whose conditions don't say that it is complete. It fails only if no kind can be read.
func (e Examiner) Survey(ctx context.Context, fleet fetch.Fleet, progress story.Progress) (*Survey, error) {
	objects, unread := fleet.List(ctx, e.Client)
	if len(unread) > 0 && len(unread) == len(fleet.Kinds) {
		return nil, unread[0]
	}
	survey, l := &Survey{Total: len(objects)}, look{e.Client.Snapshot(fleet.Namespace), e.Replayer}
	for _, err := range unread {
		survey.Missing = append(survey.Missing, err.Error())
	}
	xrs, err := parallel.Map(slices.DeleteFunc(objects, saysComplete), progress, func(o kube.Object) (*XR, error) {
		return l.examine(ctx, o), ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	survey.XRs = slices.DeleteFunc(xrs, func(x *XR) bool { return x.Reason == Complete })
	slices.SortStableFunc(survey.XRs, func(a, b *XR) int {
		return cmp.Or(gravity(b.Reason)-gravity(a.Reason), cmp.Compare(a.String(), b.String()))
	})
	return survey, nil
}

// examine takes an XR or a claim. The claim is always read first: an XR that is read later can't be older than it says.
func (l look) examine(ctx context.Context, o kube.Object) *XR {
	if fetch.IsXR(ctx, l.Client, o) {
		claim, _ := fetch.Referenced(ctx, l.Snapshot, o.Map("spec", "claimRef")) // Without it, only what it has yet to pass on is unknown.
		return l.examineXR(ctx, o, claim, 0)
	}
	xr, err := fetch.Referenced(ctx, l.Snapshot, o.Map("spec", "resourceRef"))
	if xr != nil {
		return l.examineXR(ctx, xr, o, 0)
	}
	result, behind := &replay.Result{AllRead: true}, "the claim has no XR yet"
	if err != nil {
		result, behind = &replay.Result{Missing: []string{err.Error()}}, ""
	}
	// A claim repeats its XR's conditions.
	x := describe(o, result, behind)
	x.Cause, x.isHidden = x.rootCause(), err != nil
	return x
}

func (l look) examineXR(ctx context.Context, xr, claim kube.Object, depth int) *XR {
	result := l.replayer.Replay(ctx, l.Snapshot, xr, len(ownConditions(xr)) > 0)
	x := describe(xr, result, whyBehind(xr, claim, result.Superseded))
	if ref := xr.Map("spec", "claimRef"); ref != nil {
		x.Claim, x.annotated = &Ref{ref.Kind(), ref.Str("namespace"), ref.Str("name")}, claim
	}
	for _, r := range x.Resources {
		if r.live != nil && depth < deepestNesting && fetch.IsXR(ctx, l.Client, r.live) {
			r.Nested = l.examineXR(ctx, r.live, nil, depth+1)
			r.Nested.Parent = &x.Ref
		}
	}
	x.Cause = x.rootCause()
	return x
}

// describe gives an XR all but its nested XRs and its Cause.
func describe(xr kube.Object, result *replay.Result, behind string) *XR {
	x := &XR{Ref: RefOf(xr), Behind: behind, Missing: result.Missing, Resources: []*Resource{}, annotated: xr}
	shown := ownConditions(xr)
	switch run := result.Run; {
	case run == nil:
		x.readCluster(xr, result, shown)
	case run.Fatal == nil:
		x.readReplay(result, shown)
	default:
		// Flags and versions that only the cluster knows may be the difference.
		if !isFatal(xr) {
			x.Missing = append(x.Missing, fmt.Sprintf("the replay fails: %s", run.Fatal.Text))
		}
		x.readCluster(xr, result, shown)
	}
	x.readCrossplane(xr)
	x.mask(newScreen(result))
	return x
}
