package function

import (
	"cmp"
	"sync"
	"time"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/function/response"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout"
	"github.com/syncwaves/function-sync-waves/internal/rollout/relay"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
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
		c.Stream, c.Earlier = &stream.Stream{}, relay.Read(c.req, c.stepKey, c.ownAnswers != nil, c.budget)
		return nil
	}
	started := time.Now()
	defer func() { c.report.Render = time.Since(started) }()

	if err := c.compile(); err != nil {
		return err
	}
	c.Earlier = relay.Read(c.req, c.stepKey, true, c.budget)
	// Evidence costs time, and only a step that may wait has a use for it.
	c.mode.Evidence = c.mode.Evidence || c.protects() || c.Step.Waves != nil || c.program.UsesWaves() || c.Earlier.Any()
	c.Stream, err = c.render(c.mode)
	return err
}

func (c *Call) compile() (err error) {
	renderer := c.runner.renderer
	c.program, c.report.CacheHit = renderer.Cached(c.Step.Template)
	if c.report.CacheHit {
		return nil
	}
	c.program, err = renderer.Compile(c.Step.Template, c.budget)
	c.report.CacheMiss, c.report.CacheSize = true, renderer.Size()
	return err
}

// protects is false for an XR that isn't in a cluster, as under crossplane render.
func (c *Call) protects() bool {
	return !c.asPeer && c.xr.Get("metadata", "creationTimestamp").Str() != ""
}

func (c *Call) digest() (digest [32]byte) {
	if c.program == nil {
		return digest
	}
	return c.program.Digest()
}

func (c *Call) stepKey() string { return rollout.StepKey(object.Of(c.req.GetInput()), c.digest()) }

func (c *Call) render(mode value.Mode) (*stream.Stream, error) {
	return c.program.Run(c.req, c.budget, mode, append(c.Earlier.Secrets(), c.assumedSecrets...)...)
}

// byField returns a function that gives a piece as it is in a second run, which tells each field's sources apart.
func (c *Call) byField() func(*stream.Piece) *stream.Piece {
	twins := sync.OnceValue(func() map[*stream.Piece]*stream.Piece {
		mode := c.mode
		mode.ByField = true
		second, err := c.render(mode)
		limit.Must(err)
		twins := map[*stream.Piece]*stream.Piece{}
		// Chance or the clock may have printed other documents.
		for i, piece := range c.Stream.Pieces {
			if len(second.Pieces) == len(c.Stream.Pieces) && second.Pieces[i].Place() == piece.Place() {
				twins[piece] = second.Pieces[i]
			}
		}
		return twins
	})
	return func(piece *stream.Piece) *stream.Piece { return cmp.Or(twins()[piece], piece) }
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
	c.Set.Printable, c.Set.MayWriteContext = c.program.Printable(), c.program.MayPrint("Context")
	c.Set.MayLookUp, c.Set.MayWriteDetails = c.program.MayPrint("ExtraResources"), c.program.MayPrint("CompositeConnectionDetails")
	if !c.Set.UsesWaves || c.mode.Evidence {
		return nil
	}
	// Only the output shows that the step uses waves.
	c.mode.Evidence = true
	if c.Stream, err = c.render(c.mode); err != nil {
		return err
	}
	return ReadDocuments(c)
}

// PlanRollout decides what happens to each resource.
func PlanRollout(c *Call) (err error) {
	c.Result, err = rollout.Decide(rollout.Input{
		Request: c.req, OwnAnswers: c.ownAnswers, Config: c.Step, Set: c.Set, Protects: c.protects(), OutOfTurn: c.outOfTurn, ByField: c.byField(),
		AlwaysPlans: c.mode.Traced, Renamed: c.renames, Earlier: c.Earlier, Digest: c.digest(), Now: c.runner.options.Now(), Budget: c.budget,
	})
	return err
}

// Respond lays the documents and the plan over the desired state.
func Respond(c *Call) error {
	if err := checkRenamed(c.Set, c.Step.Renamed); err != nil {
		return err
	}
	c.response = response.Respond(c.req, c.Step, c.Set, c.Result)
	c.renames.toOld(c.response)
	err := response.CheckSize(c.response, c.Set, c.Result, c.budget.Limits())
	// The server sends packed requests, and encodes the response unread.
	if err == nil && !object.IsPacked(c.req.GetObserved().GetComposite().GetResource()) {
		response.Unpack(c.response)
	}
	return err
}
