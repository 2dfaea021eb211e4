// Package pipeline runs a Composition's steps in turn, as Crossplane does.
package pipeline

import (
	"context"
	"maps"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// mostCalls is how often Crossplane calls one step while its requirements settle.
const mostCalls = 6

// An Outage is what a pipeline fails to find.
type Outage struct {
	// Empty names the requirements that find nothing, and Unready those whose objects turn unready.
	Empty, Unready []string
	// Environment says that templates see an empty one.
	Environment bool
}

// Any reports whether anything is out.
func (o Outage) Any() bool { return o.Environment || len(o.Empty)+len(o.Unready) > 0 }

// A Pipeline is a Composition, and what one run needs from around it.
type Pipeline struct {
	Composition *project.Composition
	Functions   *Functions
	Assumed     function.Assumptions
	Outage      Outage
	Secrets     Secrets
	// Swapped has this function's package stand in for function-go-templating's.
	Swapped bool
	// AddWaves gives waves: {} to each step of this function that lacks the field.
	AddWaves bool
	// Credentials are Secrets that steps may name, besides the project's.
	Credentials []project.Document
	// Objects returns those that a requirement selects.
	Objects func(*fnv1.ResourceSelector) []kube.Object
}

// Run calls each step, and stops at the first that fails. An error means that
// the user's data can't be put into a request, or that a function doesn't answer.
func (p *Pipeline) Run(ctx context.Context, observed *fnv1.State) (*Run, error) {
	run := &Run{Desired: &fnv1.State{}}
	pipelineContext := p.Functions.project.Context
	for _, step := range p.Composition.Steps {
		player, err := p.Functions.player(ctx, p.Composition, step)
		if err != nil {
			return nil, err
		}
		call := &Call{Step: step, Player: player, Explanation: &function.Explanation{}}
		run.Calls = append(run.Calls, call)
		if call.Skipped() {
			if run.Desired, call.Bases, err = addBases(step, run.Desired); err != nil {
				return nil, err
			}
			continue
		}
		call.Request = &fnv1.RunFunctionRequest{Observed: observed, Desired: run.Desired, Context: pipelineContext}
		if err = p.prepare(call); err != nil {
			return nil, err
		}
		run.Fatal, err = p.callUntilStable(ctx, call, run)
		if run.Fatal != nil && p.isGivenInContext(call) {
			run.Fatal, call.asked, call.Explanation = nil, nil, &function.Explanation{}
			continue
		}
		if err != nil {
			return nil, err
		}
		run.index(call)
		run.passOn(call)
		if run.Fatal != nil {
			return run, nil
		}
		run.Desired, pipelineContext = call.Response.GetDesired(), call.Response.GetContext()
	}
	run.rename()
	return run, nil
}

// isGivenInContext reports whether the user gave what a stand-in loads, in place
// of the objects that it loads it from.
func (p *Pipeline) isGivenInContext(call *Call) bool {
	return call.Loads != "" && p.Functions.project.Context.GetFields()[call.Loads] != nil && len(call.Unanswered()) > 0
}

// prepare adds to the request what the Composition says of the step.
func (p *Pipeline) prepare(call *Call) (err error) {
	req := call.Request
	req.Meta = &fnv1.RequestMeta{Tag: "simulate", Capabilities: []fnv1.Capability{
		fnv1.Capability_CAPABILITY_CAPABILITIES, fnv1.Capability_CAPABILITY_REQUIRED_RESOURCES,
		fnv1.Capability_CAPABILITY_CREDENTIALS, fnv1.Capability_CAPABILITY_CONDITIONS, fnv1.Capability_CAPABILITY_REQUIRED_SCHEMAS,
	}}
	if req.Context == nil {
		req.Context = &structpb.Struct{}
	}
	if p.Outage.Environment && req.GetContext().GetFields()[keys.EnvironmentContext] != nil {
		req.Context = &structpb.Struct{Fields: maps.Clone(req.GetContext().GetFields())}
		req.Context.Fields[keys.EnvironmentContext] = structpb.NewStructValue(&structpb.Struct{})
	}
	if req.Input, err = p.inputOf(call); err != nil {
		return err
	}
	if err = p.addCredentials(call); err != nil {
		return err
	}
	if req.RequiredSchemas, err = p.fetchSchemas(call); err != nil {
		return err
	}
	req.RequiredResources, err = p.fetch(declaredRequirements(call.Step))
	return err
}

func (p *Pipeline) inputOf(call *Call) (*structpb.Struct, error) {
	switch given := call.Step.Input; {
	case p.AddWaves && call.By == ThisFunction && given["waves"] == nil:
		input := kube.Object{}
		maps.Copy(input, given)
		input["waves"] = map[string]any{}
		return packed(input)
	case given == nil:
		return nil, nil
	case call.By == ThisFunction:
		return call.ownInput()
	default:
		return given.Struct()
	}
}

// packed returns an input as the server's codec leaves it. The function would encode any other each time that it reads it.
func packed(input kube.Object) (*structpb.Struct, error) {
	s, err := input.Struct()
	return object.Of(s).Packed(), err
}

// callUntilStable calls a step until its requirements stop changing, and returns its
// Fatal if it has one.
func (p *Pipeline) callUntilStable(ctx context.Context, call *Call, run *Run) (fatal *function.Finding, err error) {
	for range mostCalls {
		req, assumed := call.Request, p.Assumed
		assumed.Secrets = p.secretsIn(req, run)
		assumed.AsPeer = call.AsPeer && !p.Swapped
		if call.Explanation, err = call.call(ctx, call, assumed); err != nil {
			return nil, err
		}
		if fatal := call.fatal(); fatal != nil {
			return fatal, nil
		}
		wanted := call.Response.GetRequirements()
		if proto.Equal(wanted, call.asked) {
			return nil, nil
		}
		call.asked = wanted
		next := &fnv1.RunFunctionRequest{
			Meta: req.GetMeta(), Observed: req.GetObserved(), Desired: req.GetDesired(), Input: req.GetInput(),
			Credentials: req.GetCredentials(), Context: call.Response.GetContext(),
		}
		if next.RequiredResources, err = p.fetch(call.selectors()); err != nil {
			return nil, err
		}
		if next.ExtraResources, err = p.fetch(wanted.GetExtraResources()); err != nil { //nolint:staticcheck // Crossplane still fills it.
			return nil, err
		}
		if next.RequiredSchemas, err = p.fetchSchemas(call); err != nil {
			return nil, err
		}
		call.Request = next
	}
	return new(function.FindingAt(call.Step.Place, "the step's requirements still change after %d calls, which is where Crossplane gives up", mostCalls)), nil
}
