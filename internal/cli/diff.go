package cli

import (
	"context"
	"errors"
	"os"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/simulate/compare"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/report"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

type diffCommand struct {
	Paths []string `arg:"" help:"OLD and NEW. Each is a folder, or the file of a Composition or a CompositionRevision. With --base only NEW, which is . by default. With --live alone, OLD is by default what the cluster has." name:"path" optional:""`

	Base string `help:"Take OLD from this git commit, branch or tag." placeholder:"REF"`

	inputFlags     `embed:""`
	liveInputFlags `embed:""`

	Output string       `default:"text" enum:"text,markdown,json" group:"Output" help:"text, markdown for a pull request, or json." placeholder:"FORMAT"`
	FailOn []story.Verb `enum:"create,update,immutable,replace,delete" group:"Output" help:"Exit with 1 if one of these happens: create, update, immutable, replace, delete." placeholder:"ACTION"`
}

// Help is called by kong.
func (*diffCommand) Help() string {
	return `Rolls out OLD, switches to NEW, and shows what is created, changed, replaced and deleted, in order and with values. With -o, exported live XRs take the place of the first rollout.

    diff old new
    diff --base main apis/database --fail-on delete
    diff --base main -o live.yaml --output markdown
    diff --live apis/database

Exits with 0 whether or not anything changes, 1 when --fail-on applies or the edit leaves an XR stuck or Fatal, 2 for wrong usage or unreadable files, and 3 when --fail-on can't vouch for all of the edit.`
}

// Validate is called by kong.
func (c *diffCommand) Validate() error {
	oldIsInCluster := c.Live && len(c.Paths) < 2
	switch {
	case c.Base == "" && len(c.Paths) != 2 && !oldIsInCluster:
		return errors.New("give OLD and NEW, or --base REF")
	case c.Base != "" && len(c.Paths) > 1:
		return errors.New("--base takes the place of OLD, so give only NEW")
	}
	return c.validateWith(&c.inputFlags)
}

// Run is called by kong.
func (c *diffCommand) Run() error { return c.runOffline(c.newPath(), c.run) }

// newPath returns NEW.
func (c *diffCommand) newPath() string {
	if len(c.Paths) == 0 {
		return "."
	}
	return c.Paths[len(c.Paths)-1]
}

func (c *diffCommand) run(ctx context.Context, l loader) (finding.Verdict, []error) {
	l, err := c.withCluster(ctx, l)
	if err != nil {
		return finding.Failed, []error{err}
	}
	result, err := c.compare(ctx, comparer{loader: l})
	if err != nil {
		return finding.Failed, []error{err}
	}
	result.Remarks.Add(l.clusterGaps()...)
	switch c.Output {
	case "json":
		err = report.DiffJSON(os.Stdout, result, c.FailOn...)
	case "markdown":
		err = report.DiffMarkdown(os.Stdout, result)
	default:
		err = report.Diff(os.Stdout, result, wantsColour(os.Stdout))
	}
	return c.judge(result), []error{err}
}

func (c *diffCommand) compare(ctx context.Context, edit comparer) (*compare.Result, error) {
	switch {
	case c.Base != "":
		base, err := checkOut(ctx, c.Base, c.newPath())
		if err != nil {
			return nil, err
		}
		defer base.Remove()
		return edit.fromCommit(ctx, base, c.newPath())
	case len(c.Paths) == 2:
		return edit.fromFiles(ctx, c.Paths[0], c.Paths[1])
	default:
		return edit.fromCluster(ctx, c.newPath())
	}
}

func (c *diffCommand) judge(result *compare.Result) finding.Verdict {
	if i := slices.IndexFunc(c.FailOn, result.Has); i >= 0 {
		what := string(c.FailOn[i]) + " a resource"
		if c.FailOn[i] == story.Immutable {
			what = "change an immutable field"
		}
		say("Failed: the edit would %s, and --fail-on has %s.", what, c.FailOn[i])
	}
	verdict := finding.Judge(result.Findings(c.FailOn...))
	// A mere preview vouches for nothing, so it need only have something to show.
	if isPreview := len(c.FailOn) == 0; verdict == finding.Unjudged && isPreview && !result.LacksPreview() {
		return finding.Passed
	}
	return verdict
}
