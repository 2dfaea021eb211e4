package cli

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/diagram"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/report"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

type simulateCommand struct {
	Paths []string `arg:"" help:"A folder with XRs, their Compositions and their XRDs. Or the XR's file, then the Composition's, then any more files and folders with XRDs, Compositions and Functions." name:"path"`

	inputFlags `embed:""`

	Fail   []string `group:"What if" help:"This resource never turns ready. A nested XR's resource is PARENT/NAME." placeholder:"NAME" sep:"none"`
	Lose   []string `group:"What if" help:"This resource vanishes after the rollout." placeholder:"NAME" sep:"none"`
	Delete bool     `group:"What if" help:"The XR is deleted after the rollout."`

	Output string  `default:"text" enum:"text,yaml,json" group:"Output" help:"text for a plan, yaml for the final resources, json for both." placeholder:"FORMAT"`
	Graph  *string `enum:"mermaid,dot" group:"Output" help:"Draw the waves, the gates and the values that flow instead, in mermaid or dot." placeholder:"FORMAT"`
	Strict bool    `group:"Output" help:"Exit with 1 if there is a warning, and with 3 if the run is unjudged."`
}

// Help is called by kong.
func (*simulateCommand) Help() string {
	return `Reconciles an XR as Crossplane does, turns what it created ready, and goes on until nothing changes. Gates are passed. A value that only a cluster knows shows as (known later: server.status.atProvider.id).

    simulate example/flexible-server
    simulate xr.yaml composition.yaml --output yaml

Exits with 0 when the rollout converges, 1 when it is stuck, Fatal or refused, and 2 for wrong usage or unreadable files.`
}

// Validate is called by kong.
func (c *simulateCommand) Validate() error {
	if c.Graph != nil && c.Output != "text" {
		return fmt.Errorf("--graph and --output %s can't be used together", c.Output)
	}
	return c.validate()
}

// Run is called by kong.
func (c *simulateCommand) Run() error { return c.runOffline(c.Paths[0], c.run) }

func (c *simulateCommand) run(ctx context.Context, l loader) (finding.Verdict, []error) {
	rollouts, errs := c.simulate(ctx, l)
	if err := c.writeAll(rollouts); err != nil {
		errs = append(errs, err)
	}
	verdict := c.judge(rollouts...)
	allConverged := !slices.ContainsFunc(rollouts, func(r *story.Rollout) bool { return !r.Converged() })
	switch {
	case errs != nil:
	case verdict == finding.Failed && allConverged:
		say("Failed: there are warnings, and --strict is set.")
	case verdict == finding.Unjudged && !c.Strict:
		verdict = finding.Passed
	}
	return verdict, errs
}

// judge fails a rollout that doesn't converge. Only --strict asks whether the files are to blame.
func (c *simulateCommand) judge(rollouts ...*story.Rollout) finding.Verdict {
	var all []finding.Finding
	for _, r := range rollouts {
		if !c.Strict && !r.Converged() {
			return finding.Failed
		}
		all = append(all, r.AllFindings()...)
	}
	if c.Strict {
		return finding.JudgeStrictly(all)
	}
	return finding.Judge(all)
}

func (c *simulateCommand) simulate(ctx context.Context, l loader) ([]*story.Rollout, []error) {
	s, err := l.openOnly(l.paths(c.Paths...))
	if err != nil {
		return nil, []error{err}
	}
	defer s.Close()
	xrs := s.XRs()
	if c.Graph != nil && len(xrs) > 1 {
		say("Note: Of %d XRs, the graph is that of %s. Name another's file to draw that.", len(xrs), xrs[0].Place)
		xrs = xrs[:1]
	}
	progress, erase := showProgress("Rolling out")
	defer erase()
	return s.Play(ctx, xrs, simulate.WhatIf{Fail: c.Fail, Lose: c.Lose, Delete: c.Delete}, progress)
}

func (c *simulateCommand) writeAll(rollouts []*story.Rollout) error {
	several, isText := len(rollouts) > 1, c.Output == "text"
	for _, rollout := range rollouts {
		if several && !isText && len(rollout.AllFindings()) > 0 {
			say("%s", rollout.Subject)
		}
		if err := c.write(os.Stdout, os.Stderr, rollout); err != nil {
			return err
		}
		if several && isText {
			fmt.Println()
		}
	}
	if several && isText {
		return report.Tally(os.Stdout, rollouts, wantsColour(os.Stdout))
	}
	return nil
}

// write keeps remarks out of an output that another program reads.
func (c *simulateCommand) write(out, remarks *os.File, rollout *story.Rollout) (err error) {
	switch {
	case c.Graph != nil && *c.Graph == "dot":
		err = diagram.DOT(out, rollout.Order)
	case c.Graph != nil:
		err = diagram.Mermaid(out, rollout.Order)
	case c.Output == "yaml":
		err = report.YAML(out, rollout)
	case c.Output == "json":
		err = report.JSON(out, rollout, c.judge(rollout))
	default:
		return report.Text(out, rollout, wantsColour(out))
	}
	if err != nil {
		return err
	}
	return report.Remarks(remarks, rollout, wantsColour(remarks))
}
