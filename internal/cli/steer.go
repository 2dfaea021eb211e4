package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi"
	"github.com/syncwaves/function-sync-waves/internal/live/show"
	"github.com/syncwaves/function-sync-waves/internal/live/status"
	"github.com/syncwaves/function-sync-waves/internal/live/steer"
)

type approveCommand struct {
	Target target `arg:"" help:"KIND/NAME of an XR or a claim."`
	Gate   string `arg:"" help:"The gate's name. That of a nested XR is RESOURCE/GATE."`

	liveFlags `embed:""`
}

// Help is called by kong.
func (*approveCommand) Help() string {
	return `Sets the annotation that approves the release which waits at a gate, on the claim if there is one.

    approve app/shop production -n prod

Exits with 0 once it is set, 1 if that gate waits for no approval, and 2 for wrong usage or a cluster that can't be read or written.`
}

// Run is called by kong.
func (c *approveCommand) Run() error { return c.runLive(c.run) }

func (c *approveCommand) run(ctx context.Context, e status.Examiner) error {
	x, err := c.Target.examineOnceSeen(ctx, e)
	if err != nil {
		return err
	}
	if why := x.WhyOffersMayBeStale(); why != "" {
		return refusal{fmt.Errorf("the release that waits may not be the latest, since %s", why)}
	}
	write, err := steer.Approve(x, c.Gate)
	if err != nil {
		return refusal{err}
	}
	if err := write.Apply(ctx, e.Client); err != nil {
		return err
	}
	announce("Approved %s of %s, with the value %s.", c.Gate, status.RefOf(write.XR.Annotated()), write.Subjects[0].Approval)
	return nil
}

// examineOnceSeen gives Crossplane a moment to act on a change that was just made. Until then, the last release is what waits.
func (t target) examineOnceSeen(ctx context.Context, e status.Examiner) (*status.XR, error) {
	for deadline := time.Now().Add(steadyFor); ; {
		x, err := t.examine(ctx, e)
		if err != nil || x.WhyOffersMayBeStale() == "" || time.Now().After(deadline) {
			return x, err
		}
		if !pause(ctx, firstWaitPause) {
			return nil, ctx.Err()
		}
	}
}

type thawCommand struct {
	Words []string `arg:"" help:"KIND/NAME, then its resources. That of a nested XR is RESOURCE/RESOURCE. With -A or --selector, KIND is optional and there is no NAME." name:"resource"`

	Yes bool `help:"Don't ask." short:"y"`

	liveFlags  `embed:""`
	fleetFlags `embed:""`
}

// Help is called by kong.
func (*thawCommand) Help() string {
	return `Shows what would change or be deleted, asks, and sets the tokens in the annotation thaw, on the claim if there is one. A token works once. In place of a resource's name, a whole token confirms only the action that you have seen.

    thaw app/shop vault -n prod
    thaw -A -l team=shop vault

Exits with 0 once they are set, 1 if there is no such token or you decline, and 2 for wrong usage or a cluster that can't be read or written.`
}

// Validate is called by kong.
func (c *thawCommand) Validate() error {
	switch {
	case c.isSet():
		return nil
	case len(c.Words) < 2:
		return errors.New("give KIND/NAME and a resource, or for a fleet -A or --selector")
	default:
		return target(c.Words[0]).Validate()
	}
}

// Run is called by kong.
func (c *thawCommand) Run() error { return c.runLive(c.run) }

func (c *thawCommand) run(ctx context.Context, e status.Examiner) error {
	plan := c.planOne
	if c.isSet() {
		plan = c.planFleet
	}
	writes, err := plan(ctx, e)
	if err != nil {
		return err
	}
	fmt.Print(show.Thaws(writes, c.style()))
	if err := c.confirm(ctx, len(writes)); err != nil {
		return err
	}
	failures := 0
	for _, w := range writes {
		switch err := w.Apply(ctx, e.Client); {
		case err == nil:
			announce("Thawed %s.", status.RefOf(w.XR.Annotated()))
		case len(writes) == 1 || ctx.Err() != nil:
			return err
		default:
			failures++
			say("%s isn't thawed: %v", w.XR.Ref, err)
		}
	}
	if failures > 0 {
		return fmt.Errorf("%d of %d XRs aren't thawed", failures, len(writes))
	}
	return nil
}

func (c *thawCommand) planOne(ctx context.Context, e status.Examiner) ([]steer.Write, error) {
	x, err := target(c.Words[0]).examineOnceSeen(ctx, e)
	if err != nil {
		return nil, err
	}
	if why := x.WhyOffersMayBeStale(); why != "" {
		say("What waits may be about to change, since %s.", why)
	}
	writes, err := steer.Thaw(x, c.Words[1:])
	return writes, refused(err)
}

func (c *thawCommand) planFleet(ctx context.Context, e status.Examiner) ([]steer.Write, error) {
	kind, names := "", c.Words
	word, _, hasName := strings.Cut(names[0], "/")
	switch _, err := e.Client.Resolve(word); {
	case err != nil: // It is a resource.
	case hasName:
		return nil, errNameInFleet
	case len(names) > 1:
		kind, names = word, names[1:]
	}
	fleet, err := c.fleet(e.Client, kind)
	if err != nil {
		return nil, err
	}
	progress, erase := showProgress("Reading the cluster")
	survey, err := e.Survey(ctx, fleet, progress)
	erase()
	if err != nil {
		return nil, err
	}
	for _, missing := range survey.Missing {
		say("Some XRs may be left out, since %s.", missing)
	}
	writes, err := steer.ThawFleet(survey.XRs, names)
	return writes, refused(err)
}

func (c *thawCommand) confirm(ctx context.Context, xrs int) error {
	if c.Yes {
		return nil
	}
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return errors.New("nothing is thawed: there is no terminal to ask on, so give --yes")
	}
	question := "Go ahead?"
	if xrs > 1 {
		question = fmt.Sprintf("Go ahead for these %d XRs?", xrs)
	}
	fmt.Fprint(os.Stderr, question+" [y/N] ")
	// No answer is a no, whatever the cause.
	answer, _ := kubeapi.Interruptibly(ctx, func() (string, error) { return bufio.NewReader(os.Stdin).ReadString('\n') })
	if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return refusal{errors.New("nothing is thawed")}
	}
	return nil
}
