package function

import (
	"time"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/function/response"
	"github.com/syncwaves/function-sync-waves/internal/rollout"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
)

// ReadInput reads what the step asks for, and its template's text.
func ReadInput(c *Call) (err error) {
	c.req, c.ownAnswers = usage.TakeAnswers(c.req)
	c.xr = object.Of(c.req.GetObserved().GetComposite().GetResource())
	if c.Step, err = c.runner.steps.Read(c.req, c.xr, c.budget); err != nil {
		return err
	}
	c.renames = renamesOf(c.req, c.Step.Renamed)
	c.req = c.renames.toNew(c.req)
	return nil
}

// RenderTemplate compiles the template, or finds it in the cache, and runs it.
func RenderTemplate(c *Call) (err error) {
	if c.Step.OrderOnly {
		c.Stream, c.Earlier = &stream.Stream{}, rollout.ReadEarlier(c.req, c.ownAnswers != nil, func() (none [32]byte) { return none }, c.budget)
		return nil
	}
	started := time.Now()
	defer func() { c.report.Render = time.Since(started) }()

	if c.program, c.report.CacheHit = c.runner.renderer.Cached(c.Step.Template); !c.report.CacheHit {
		c.program, err = c.runner.renderer.Compile(c.Step.Template, c.budget)
		if c.report.CacheMiss, c.report.CacheSize = true, c.runner.renderer.Size(); err != nil {
			return err
		}
	}
	c.Earlier = rollout.ReadEarlier(c.req, true, c.program.Digest, c.budget)
	// Evidence costs time, and only a step that may wait has a use for it.
	return c.render(c.mode.Evidence || c.Step.Waves != nil || c.program.UsesWaves() || c.Earlier.Any())
}

func (c *Call) render(withEvidence bool) (err error) {
	c.mode.Evidence = withEvidence
	c.Stream, err = c.program.Run(c.req, c.budget, c.mode, append(c.Earlier.Secrets(), c.assumedSecrets...)...)
	return err
}

// ReadDocuments reads the template's output as resources, gates and meta documents.
func ReadDocuments(c *Call) (err error) {
	c.Set, err = document.Read(c.Stream, document.Options{
		Request:   c.req,
		XR:        c.xr,
		UsesWaves: c.Step.Waves != nil || c.program.UsesWaves(),
		AutoReady: c.Step.AutoReady,
		Ordered:   c.Step.Waves != nil && c.Step.Waves.Updates == v1beta1.UpdatesOrdered,
		Awaits:    c.Earlier.Awaits,
	}, c.budget)
	if err != nil || c.program == nil {
		return err
	}
	c.Set.MayWriteContext = c.program.MayWriteContext()
	if !c.Set.UsesWaves || c.mode.Evidence {
		return nil
	}
	// Only the output shows that the step uses waves.
	if err := c.render(true); err != nil {
		return err
	}
	return ReadDocuments(c)
}

// PlanRollout decides what happens to each resource.
func PlanRollout(c *Call) (err error) {
	in := rollout.Input{Request: c.req, OwnAnswers: c.ownAnswers, Config: c.Step, Set: c.Set, Renamed: c.renames, Earlier: c.Earlier, Now: c.runner.options.Now(), Budget: c.budget}
	if c.program != nil {
		in.Digest = c.program.Digest()
	}
	c.Plan, err = rollout.Decide(in)
	return err
}

// Respond lays the documents and the plan over the desired state.
func Respond(c *Call) error {
	if err := checkRenamed(c.Set, c.Step.Renamed); err != nil {
		return err
	}
	c.response = response.Respond(c.req, c.Step, c.Set, c.Plan)
	c.renames.toOld(c.response)
	err := response.CheckSize(c.response, c.Set, c.Plan, c.budget.Limits())
	// The server sends packed requests, and encodes the response unread.
	if err == nil && !object.IsPacked(c.req.GetObserved().GetComposite().GetResource()) {
		response.Unpack(c.response)
	}
	return err
}
