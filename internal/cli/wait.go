package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/live/show"
	"github.com/syncwaves/function-sync-waves/internal/live/status"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

const (
	firstWaitPause = 200 * time.Millisecond
	// steadyFor is how long a verdict that no replay proves must last.
	steadyFor = 5 * time.Second
)

type waitCommand struct {
	Target target `arg:"" help:"KIND/NAME of an XR or a claim."`

	For     string        `default:"complete" enum:"complete,gate" help:"complete, or gate to stop at a gate that waits for an approval or its condition too." placeholder:"WHAT"`
	Timeout time.Duration `default:"30m" help:"When to give up."`

	liveFlags `embed:""`
}

// Help is called by kong.
func (*waitCommand) Help() string {
	return `Ends when the XR's present spec has rolled out, in nested XRs too. It never ends on the condition of the last release, so it may follow kubectl apply at once.

    wait app/shop -n prod --timeout 20m
    wait app/shop --for gate

Exits with 0 once it has, 1 when the rollout fails or at the timeout, and 2 for wrong usage or a cluster that can't be read.`
}

// Validate is called by kong.
func (c *waitCommand) Validate() error {
	if c.Timeout <= 0 {
		return fmt.Errorf("--timeout must be above 0, not %s", c.Timeout)
	}
	return nil
}

// Run is called by kong.
func (c *waitCommand) Run() error { return c.runLive(c.run) }

func (c *waitCommand) run(interrupted context.Context, e status.Examiner) error {
	ctx, cancel := context.WithTimeout(interrupted, c.Timeout)
	defer cancel()
	var last *status.XR
	progress := waitProgress{}
	for next := firstWaitPause; ; next = min(next+next/2, watchPause) {
		x, err := c.Target.examine(ctx, e)
		_, isDeleted := errors.AsType[status.NotFoundError](err)
		switch {
		case ctx.Err() != nil:
		case err == nil:
			last = x
			if verdict, stands := progress.note(x); stands && c.endsAt(verdict.Outcome) {
				return c.conclude(x, verdict)
			}
		case last == nil:
			return err
		case isDeleted:
			return refusal{err}
		default:
			progress.since = time.Time{}
			progress.tell("Trying again: " + err.Error())
		}
		if !pause(ctx, next) {
			break
		}
	}
	if last != nil && interrupted.Err() == nil {
		fmt.Print(show.Tree(last, c.style()))
	}
	return refusal{fmt.Errorf("%s hasn't rolled out after %s", c.Target, message.Duration(c.Timeout))}
}

func (c *waitCommand) endsAt(outcome status.Outcome) bool {
	if outcome == status.AtGate {
		return c.For == "gate"
	}
	return outcome != status.UnderWay
}

func (c *waitCommand) conclude(x *status.XR, verdict status.Verdict) error {
	switch verdict.Outcome {
	case status.Hidden:
		return fmt.Errorf("cannot tell this release from the last, since %s", verdict.Why)
	case status.HasFailed:
		fmt.Print(show.Tree(x, c.style()))
		return refusal{fmt.Errorf("the rollout of %s has failed: %s", x.Ref, verdict.Why)}
	case status.AtGate:
		announce("%s has come to a gate. %s.", x.Ref, verdict.Why)
	default:
		for _, xr := range x.All() {
			if len(xr.Missing) > 0 {
				say("%s wasn't replayed in full, since %s.", xr.Ref, strings.Join(xr.Missing, "; "))
			}
		}
		announce("%s has rolled out.", x.Ref)
	}
	return nil
}

// waitProgress remembers since when an outcome has lasted, and what was last said.
type waitProgress struct {
	outcome status.Outcome
	since   time.Time
	said    string
}

// note returns an XR's verdict, and whether that can be acted on.
func (p *waitProgress) note(x *status.XR) (verdict status.Verdict, stands bool) {
	verdict = x.Verdict()
	if verdict.Outcome != p.outcome || p.since.IsZero() {
		p.outcome, p.since = verdict.Outcome, time.Now()
	}
	if verdict.Outcome == status.UnderWay || verdict.Outcome == status.AtGate {
		p.tell("Waiting: " + verdict.Why)
	}
	return verdict, verdict.Proven || time.Since(p.since) >= steadyFor
}

func (p *waitProgress) tell(text string) {
	if text != p.said {
		p.said = text
		say("%s", text)
	}
}
