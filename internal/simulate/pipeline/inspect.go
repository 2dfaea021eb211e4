package pipeline

import (
	"context"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// ownName is what the manual calls the Function.
const ownName = "function-sync-waves"

func (f *Functions) newRunner(c *project.Composition, step *project.PipelineStep) *function.Runner {
	options := f.options
	options.Hooks = hooks(f.project, c, step)
	if step.OwnTemplates && options.Defaults.Source == "" {
		options.Defaults.Source = step.OwnFolder
	}
	return function.NewRunner(options)
}

// Inspect compiles the template of one of this function's steps. One that comes from the environment has none yet.
func (f *Functions) Inspect(ctx context.Context, c *project.Composition, step *project.PipelineStep) function.Inspection {
	req := &fnv1.RunFunctionRequest{}
	if step.Input.Str("source") == "Environment" {
		return function.Inspection{}
	}
	if step.Input != nil {
		var err error
		if req.Input, err = step.Input.Struct(); err != nil {
			return function.Inspection{Fatal: new(function.FindingAt(step.Place, "%v", err))}
		}
	}
	return f.newRunner(c, step).Inspect(ctx, req)
}

// isPeer reports whether a cluster runs function-go-templating under a Function's
// name. That is so unless something shows that its package has been swapped for ours.
func (f *Functions) isPeer(ctx context.Context, name string) bool {
	if f.Installed || strings.Contains(name, ownName) || strings.Contains(f.project.Functions[name].Str("spec", "package"), ownName) {
		return false
	}
	if _, known := f.peers[name]; !known {
		f.peers[name] = !slices.ContainsFunc(f.project.Observed, hasMemo) && !f.someStepNeedsUs(ctx, name)
	}
	return f.peers[name]
}

func hasMemo(o *project.Observed) bool { return o.Metadata("annotations", keys.Memo).Str() != "" }

// ownFields are those of the input that function-go-templating lacks.
var ownFields = []string{"waves", "autoReady", "readiness", "renamed", "libraries", "onOutage"}

func (f *Functions) someStepNeedsUs(ctx context.Context, name string) bool {
	for _, c := range f.project.AllCompositions() {
		if c.ReadSteps() != nil {
			continue
		}
		for _, step := range c.Steps {
			if step.Function != name || !step.IsGoTemplate() {
				continue
			}
			hasOwnField := slices.ContainsFunc(ownFields, func(field string) bool { return step.Input[field] != nil })
			if hasOwnField || f.Inspect(ctx, c, step).NeedsThisFunction {
				return true
			}
		}
	}
	return false
}
