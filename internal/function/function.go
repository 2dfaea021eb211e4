// Package function holds the stages that answer one of Crossplane's calls:
// input, template, documents, plan and response.
package function

import (
	"cmp"
	"context"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/function/response"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout"
	"github.com/syncwaves/function-sync-waves/internal/rollout/relay"
	"github.com/syncwaves/function-sync-waves/internal/step"
	"github.com/syncwaves/function-sync-waves/internal/step/source"
	"github.com/syncwaves/function-sync-waves/internal/template"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// Defaults are the flags that stand in for what an input leaves out.
type Defaults = step.Defaults

// Hooks say where a step's templates are on this machine.
type Hooks = step.Hooks

// A TemplatePart is one file or input field of a template.
type TemplatePart = source.Part

// Options set a Runner up. Zero values give the defaults.
type Options struct {
	Defaults Defaults
	Hooks    Hooks
	Pool     *limit.Pool
	// CacheSize is the memory for compiled templates, in bytes.
	CacheSize int64
	// Now is the clock of delays and TTLs.
	Now func() time.Time
	// Observe is told of each call once it is answered.
	Observe func(Report)
}

// A Runner holds what calls share: options, caches and limits. It is safe for
// concurrent use.
type Runner struct {
	options  Options
	steps    *step.Reader
	renderer *template.Renderer
}

// NewRunner returns a Runner with empty caches.
func NewRunner(o Options) *Runner {
	if o.Pool == nil {
		o.Pool = limit.NewPool(limit.Defaults(), limit.DefaultHeavyCalls)
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	return &Runner{
		options: o, steps: step.NewReader(o.Defaults, o.Hooks),
		renderer: template.New(cmp.Or(o.CacheSize, template.DefaultCacheSize)),
	}
}

// A Call is one request on its way through the stages, and what each has made of it.
type Call struct {
	Step    step.Config
	Earlier *relay.Earlier
	Stream  *stream.Stream
	Set     *document.Set
	Result  *rollout.Result
	// Err is why the response is Fatal. Unlike the response's message, it may
	// hold a name made from a secret: see Set.Scrub.
	Err error

	runner *Runner
	req    *fnv1.RunFunctionRequest
	// ownAnswers answer the plan's requirements, which templates don't see.
	ownAnswers map[string]*fnv1.Resources
	xr         object.View
	budget     *limit.Budget
	mode       value.Mode
	program    *template.Program
	response   *fnv1.RunFunctionResponse
	report     Report
	renames    renames

	// asPeer turns off the protection of a step without waves.
	asPeer bool
	// outOfTurn has nothing wait for its turn.
	outOfTurn bool
	// assumedSecrets are where an offline caller knows of secrets in the request.
	assumedSecrets []request.Address
}

// A Stage takes a call one step further. Its error is Fatal.
type Stage func(*Call) error

// Answer takes a request through the stages, within the limits of one call.
func (r *Runner) Answer(ctx context.Context, req *fnv1.RunFunctionRequest, stages ...Stage) *fnv1.RunFunctionResponse {
	return r.answer(ctx, &Call{runner: r, req: req}, stages...)
}

func (r *Runner) answer(ctx context.Context, c *Call, stages ...Stage) *fnv1.RunFunctionResponse {
	c.budget = r.options.Pool.Start(ctx)
	defer c.budget.Close()

	given := c.req
	c.Err = c.run(stages)
	if c.Err != nil {
		c.response = response.Fatal(given, r.options.Defaults.ResponseTTL(), c.Set, c.Err)
	}
	if r.options.Observe != nil {
		r.options.Observe(c.finishReport())
	}
	return c.response
}

func (c *Call) run(stages []Stage) (err error) {
	defer recoverTo(&err)
	for _, stage := range stages {
		if err := stage(c); err != nil {
			return err
		}
	}
	return nil
}
