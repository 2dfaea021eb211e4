package replay

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/live/fetch"
	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// A revision is a CompositionRevision, which never changes.
type revision struct {
	*project.Composition
	// needsFiles names a step whose templates the revision doesn't hold, or is empty.
	needsFiles string
	// mayReadDetails is false if no template can tell whether connection details were fetched.
	mayReadDetails bool
}

func (r *Replayer) revisionOf(ctx context.Context, s *kubeapi.Snapshot, xr kube.Object) (*revision, error) {
	name := fetch.Machinery(xr).Str("compositionRevisionRef", "name")
	if name == "" {
		return nil, errors.New("the XR has no revision of a Composition yet")
	}
	o, err := s.One(ctx, kubeapi.Query{APIVersion: fetch.CrossplaneAPI, Kind: "CompositionRevision", Name: name})
	if err != nil {
		return nil, err
	}
	if o == nil {
		return nil, fmt.Errorf("the CompositionRevision %s is gone", name)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	uid := o.Str("metadata", "uid")
	if r.revisions[uid] == nil {
		r.revisions[uid] = newRevision(o)
	}
	return r.revisions[uid], nil
}

// newRevision gives the steps no place, as no file has them. A template's lines then count from its own start.
func newRevision(o kube.Object) *revision {
	rev := &revision{Composition: &project.Composition{Document: project.Document{Object: o}}}
	for _, entry := range o.Maps("spec", "pipeline") {
		step := &project.PipelineStep{Object: entry, Name: entry.Str("step"), Function: entry.Str("functionRef", "name"), Input: entry.Map("input")}
		rev.Steps = append(rev.Steps, step)
		if !step.IsGoTemplate() {
			continue
		}
		if len(step.Folders()) > 0 {
			rev.needsFiles = step.Name
		}
		// A template that is elsewhere than in the input may say anything.
		text := strings.ToLower(fmt.Sprint(step.Input))
		isElsewhere := strings.Contains(text, "source:filesystem") || strings.Contains(text, "source:environment") || step.Input == nil
		rev.mayReadDetails = rev.mayReadDetails || isElsewhere || strings.Contains(text, "connectiondetails")
	}
	return rev
}

// isSuperseded goes by the Composition, since its next revision may not be made yet. It is false if that can't be read.
func (rev *revision) isSuperseded(ctx context.Context, s *kubeapi.Snapshot, xr kube.Object) bool {
	name := project.CompositionUsedBy(xr)
	if name == "" || project.IsPinned(xr) {
		return false
	}
	latest, _ := s.One(ctx, kubeapi.Query{APIVersion: fetch.CrossplaneAPI, Kind: "Composition", Name: name})
	if latest == nil || !project.SelectsRevisionOf(xr, &project.Composition{Document: project.Document{Object: latest}}) {
		return false
	}
	return !kube.Equal(latest.Get("spec", "pipeline"), rev.Get("spec", "pipeline"))
}
