package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/remote"
	"github.com/syncwaves/function-sync-waves/internal/simulate/standin"
)

// A PlayedBy says what answers a step's calls.
type PlayedBy uint8

// What can play a step.
const (
	Nobody PlayedBy = iota
	ThisFunction
	StandIn
	RealFunction
)

// A Player answers one step's calls.
type Player struct {
	By PlayedBy
	// Findings say why the step isn't played as the user may expect.
	Findings []finding.Finding

	// ownInput is the step's input, if this function plays it.
	ownInput func() (*structpb.Struct, error)

	// mayReadSecrets is worked out from the step's text when it is first needed.
	mayReadSecrets bool
	readingWords   sync.Once

	// Loads is the key of the context that a stand-in fills.
	Loads string
	// AsPeer says that the cluster runs function-go-templating for a step that this function plays.
	AsPeer bool

	own   *function.Runner
	other interface {
		RunFunction(context.Context, *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error)
	}
}

// Functions finds the player of each step when it is first called.
type Functions struct {
	// Installed says that every Function that renders Go templates has this function's package.
	Installed bool

	project *project.Project
	targets map[string]remote.Target
	options function.Options
	// choosing guards players, opened and peers.
	choosing sync.Mutex
	players  map[*project.PipelineStep]*Player
	opened   map[string]opened
	peers    map[string]bool
}

type opened struct {
	function *remote.Function
	err      error
}

// NewFunctions returns the functions of a project, which must be closed. Targets
// are where the user says that real ones are.
func NewFunctions(p *project.Project, targets map[string]remote.Target, options function.Options) *Functions {
	return &Functions{project: p, targets: targets, options: options, players: map[*project.PipelineStep]*Player{}, opened: map[string]opened{}, peers: map[string]bool{}}
}

// Close stops the programs that were started.
func (f *Functions) Close() {
	for _, o := range f.opened {
		if o.function != nil {
			o.function.Close()
		}
	}
}

func (f *Functions) player(ctx context.Context, c *project.Composition, step *project.PipelineStep) (p *Player, err error) {
	f.choosing.Lock()
	defer f.choosing.Unlock()
	if known := f.players[step]; known != nil {
		return known, nil
	}
	if target, given := f.targets[step.Function]; given {
		p, err = f.open(ctx, step.Function, target)
	} else if step.IsGoTemplate() {
		p = &Player{By: ThisFunction, AsPeer: f.isPeer(ctx, step.Function), own: f.newRunner(c, step)}
		p.ownInput = sync.OnceValues(func() (*structpb.Struct, error) { return packed(step.Input) })
	} else {
		p, err = f.otherPlayer(ctx, step)
	}
	f.players[step] = p
	return p, err
}

// otherPlayer prefers the function that a functions.yaml says is in development
// to a stand-in. A file that only lies in a folder may be stale, or a stranger's,
// so it counts only for what answers on this machine.
func (f *Functions) otherPlayer(ctx context.Context, step *project.PipelineStep) (*Player, error) {
	p := &Player{}
	declared := f.project.Functions[step.Function]
	switch target, inDevelopment, err := remote.Development(declared.Object); {
	case err != nil && declared.Named:
		return nil, fmt.Errorf("%s: %w", declared.Place, err)
	case !inDevelopment:
	case declared.Named:
		return f.open(ctx, step.Function, target)
	case !target.IsLoopback():
		p.Findings = append(p.Findings, finding.Assumed.At(declared.Place, "%s is called at %s only if you name this file.", step.Function, target))
	default:
		running, err := f.open(ctx, step.Function, target)
		if err == nil {
			return running, nil
		}
		p.Findings = append(p.Findings, finding.Assumed.At(declared.Place, "%v.", err))
	}
	if step.OwnFolder != "" {
		return p, nil
	}
	switch s, err := standin.For(standin.Step{Function: step.Function, Package: declared.Str("spec", "package"), Input: step.Input}); {
	case err != nil:
		p.Findings = append(p.Findings, finding.StepWarning.At(step.Place, "step %q: %v", step.Name, err))
	case s != nil:
		p.By, p.other = StandIn, s
		p.Loads = map[string]string{
			standin.EnvironmentConfigs: keys.EnvironmentContext,
			standin.ExtraResources:     cmp.Or(step.Input.Str("spec", "context", "key"), keys.ExtraResourcesContext),
		}[s.Name]
	}
	return p, nil
}

func (f *Functions) open(ctx context.Context, name string, target remote.Target) (*Player, error) {
	o, tried := f.opened[name]
	if !tried {
		o.function, o.err = remote.Open(ctx, name, target)
		f.opened[name] = o
	}
	if o.err != nil {
		return nil, o.err
	}
	return &Player{By: RealFunction, other: o.function}, nil
}

// call makes one call. Of another function, only the response and its Warnings are known.
func (p *Player) call(ctx context.Context, call *Call, assumed function.Assumptions) (*function.Explanation, error) {
	if p.own != nil {
		return p.own.Explain(ctx, call.Request, assumed), nil
	}
	rsp, err := p.other.RunFunction(ctx, call.Request)
	if err != nil {
		return nil, fmt.Errorf("%s: step %q: %w", call.Step.Place, call.Step.Name, err)
	}
	e := &function.Explanation{Response: rsp, Lookups: patchReads(call.Step)}
	for _, result := range rsp.GetResults() {
		if result.GetSeverity() == fnv1.Severity_SEVERITY_WARNING {
			e.Warnings = append(e.Warnings, function.FindingAt(call.Step.Place, "step %q: %s", call.Step.Name, result.GetMessage()))
		}
	}
	return e, nil
}
