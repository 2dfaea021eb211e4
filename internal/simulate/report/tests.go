package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/rollouttest"
)

// Tests writes the tests that fail, then those that pass, and a count. It leaves errors to the caller.
func Tests(w io.Writer, results []*rollouttest.Result, coloured bool) error {
	p := &page{coloured: coloured}
	var passed []*rollouttest.Result
	var steps []string
	var gaps finding.List
	failed := 0
	for _, r := range results {
		steps = append(steps, r.Skipped...)
		gaps.Add(r.Gaps.All()...)
		switch {
		case r.Passed():
			passed = append(passed, r)
		case r.Err == nil:
			failed++
			p.gap()
			p.line(terminal.Red, "FAIL %s (%s)", r.Name, r.Place)
			p.mismatches(r)
		}
	}
	if len(passed) > 0 {
		p.gap()
	}
	for _, r := range passed {
		p.line(terminal.Plain, "ok   %s (%s)", r.Name, r.Place)
		for _, file := range r.Written {
			p.line(terminal.Yellow, "     wrote %s", file)
		}
	}
	c, text := terminal.Green, fmt.Sprintf("%d passed, %d failed", len(passed), failed)
	if wrong := len(results) - len(passed) - failed; wrong > 0 {
		text += fmt.Sprintf(", %d couldn't run", wrong)
	}
	if len(passed) < len(results) {
		c = terminal.Red
	}
	slices.Sort(steps)
	c, text = withSkipped(c, text+".", slices.Compact(steps))
	p.findings(gaps.All())
	p.gap()
	p.line(c, "%s", text)
	return p.writeTo(w)
}

func (p *page) mismatches(r *rollouttest.Result) {
	p.line(terminal.Plain, "  In %s:", r.Step)
	for _, m := range r.Mismatches {
		p.line(terminal.Bold, "  %s: %s", m.Place, m.Subject)
		if m.Diff != "" {
			p.textDiff("    ", m.Diff)
			continue
		}
		p.paragraph(terminal.Green, "    expected: ", m.Want)
		p.paragraph(terminal.Red, "    actual:   ", cmp.Or(m.Got, "nothing"))
		p.source(terminal.Plain, "    from:     ", m.Source)
	}
	if r.Failure != nil {
		p.failure("  ", r.Failure)
	}
	for _, file := range r.Written {
		p.line(terminal.Yellow, "  wrote %s", file)
	}
}
