package cli

import (
	"context"
	"errors"
	"os"

	"github.com/syncwaves/function-sync-waves/internal/simulate/audit"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/report"
)

type auditCommand struct {
	Paths []string `arg:"" help:"Folders with XRs, their Compositions and their XRDs. Or the XR's file, then the Composition's, then any more files and folders." name:"path"`

	inputFlags     `embed:""`
	liveInputFlags `embed:""`

	Output string `default:"text" enum:"text,json" group:"Output" help:"text or json." placeholder:"FORMAT"`
}

// Help is called by kong.
func (*auditCommand) Help() string {
	return `Rolls each XR out, and then tries every single outage: each resource unready, without its status, and deleted; an empty environment; each lookup empty; the XR without its status. It reports what would be deleted or overwritten, the template line that causes it, and a remedy that it has tried. It works on Compositions written for function-go-templating.

    audit example/flexible-server
    audit xr.yaml composition.yaml --output json
    audit apis --live -n prod

Exits with 0 when no outage does harm, 1 when one does or the rollout fails, 2 for wrong usage or unreadable files, and 3 when something that wasn't seen could hide a harm.`
}

// Validate is called by kong.
func (c *auditCommand) Validate() error { return c.validateWith(&c.inputFlags) }

// Run is called by kong.
func (c *auditCommand) Run() error { return c.runOffline(c.Paths[0], c.run) }

func (c *auditCommand) run(ctx context.Context, l loader) (finding.Verdict, []error) {
	l, err := c.withCluster(ctx, l)
	if err != nil {
		return finding.Failed, []error{err}
	}
	result, err := c.audit(ctx, l)
	if err != nil {
		return finding.Failed, []error{err}
	}
	result.Remarks = append(result.Remarks, l.clusterGaps()...)
	if c.Output == "json" {
		err = report.AuditJSON(os.Stdout, result)
	} else {
		err = report.Audit(os.Stdout, result, wantsColour(os.Stdout))
	}
	errs := []error{err}
	for _, f := range result.Remarks {
		if f.Rule == finding.WrongFile && f.Severity == finding.Error {
			errs = append(errs, errors.New(f.String()))
		}
	}
	return finding.Judge(result.Findings()), errs
}

func (c *auditCommand) audit(ctx context.Context, l loader) (*audit.Result, error) {
	paths := l.paths(c.Paths...)
	paths.XRsInEach = true
	s, err := l.openOnly(paths)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	progress, erase := showProgress("Trying outages")
	defer erase()
	survey, err := s.Survey(ctx, progress.Part(0, 2))
	if err != nil {
		return nil, err
	}
	return audit.Run(ctx, survey, progress.Part(1, 2))
}
