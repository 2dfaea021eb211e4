// Package report writes what the offline commands found, for people and for programs.
package report

import (
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// Long lists and columns are cut to these.
const (
	mostFields = 4
	mostFlows  = 8
	widestName = 48
)

var signs = map[story.Action]sign{
	story.Created: {"+", terminal.Green},
	story.Updated: {"~", terminal.Yellow},
	story.Deleted: {"-", terminal.Red},
	story.Kept:    {"=", terminal.Cyan},
}

// Text writes the whole story as a plan.
func Text(w io.Writer, r *story.Rollout, coloured bool) error {
	p := &page{coloured: coloured}
	p.line(terminal.Bold, "%s", r.Subject)
	for _, m := range r.Moments {
		p.gap()
		p.moment(m)
	}
	if r.Deletion != nil {
		p.gap()
		p.line(terminal.Bold, "When the XR is deleted")
		p.deletion(r.Deletion, "  ")
	}
	if len(r.ConnectionDetails) > 0 {
		p.gap()
		p.line(terminal.Bold, "The XR's connection details")
		for _, key := range slices.Sorted(maps.Keys(r.ConnectionDetails)) {
			p.line(terminal.Plain, "  %s: %s", key, story.Cut(r.ConnectionDetails[key]))
		}
	}
	p.remarks(r)
	if r.Failure == nil {
		p.gap()
		p.summary(r)
	} else if len(r.Skipped) > 0 {
		p.line(terminal.Yellow, "%s", skipped(r.Skipped))
	}
	return p.writeTo(w)
}

// Remarks writes only the notes, the warnings and the failure, to go beside an
// output that has no room for them.
func Remarks(w io.Writer, r *story.Rollout, coloured bool) error {
	p := &page{coloured: coloured}
	p.remarks(r)
	return p.writeTo(w)
}

func (p *page) moment(m story.Moment) {
	within := ""
	if m.Nested != "" {
		p.margin, within = "    ", " of "+m.Nested
		defer func() { p.margin = "" }()
	}
	if m.Reconcile == nil {
		if m.Nested != "" {
			m.Event = "In " + m.Nested + ": " + m.Event
		}
		p.line(terminal.Cyan, "%s", m.Event)
		return
	}
	r := m.Reconcile
	p.line(terminal.Bold, "Reconcile %d%s", r.Number, within)
	p.changes(r.Changes)
	switch {
	case r.Reason == story.Fatal:
		p.line(terminal.Red, "  Fatal: nothing is applied.")
	case r.Message != "":
		p.paragraph(terminal.Faint, "  ", r.Reason+": "+r.Message)
	case r.Reason != "":
		p.line(terminal.Faint, "  %s", r.Reason)
	case len(r.Changes) == 0:
		p.line(terminal.Faint, "  Nothing is composed.")
	}
}

func (p *page) changes(changes []story.Change) {
	width, protections := 0, map[story.Action]int{}
	var shown []story.Change
	for _, c := range changes {
		if c.Protection {
			protections[c.Action]++
			continue
		}
		shown = append(shown, c)
		width = max(width, min(widestName, utf8.RuneCountInString(c.Name)))
	}
	for _, c := range shown {
		p.line(signs[c.Action].colour, "  %s %-*s  %s", signs[c.Action].text, width, c.Name, detail(c))
		for _, flow := range c.Flows[:min(mostFlows, len(c.Flows))] {
			p.line(terminal.Plain, "      %s", describeFlow(flow))
		}
		p.more("      ", len(c.Flows), mostFlows)
	}
	for _, action := range []story.Action{story.Created, story.Deleted} {
		if n := protections[action]; n > 0 {
			p.line(terminal.Faint, "  %s %s for the order of deletion", signs[action].text, message.Count(n, "object"))
		}
	}
}

func detail(c story.Change) string {
	text := c.Kind
	if c.Wave != nil {
		text += ", wave " + strconv.FormatInt(*c.Wave, 10)
	}
	switch {
	case c.Replaced && c.Action == story.Deleted:
		text += ": to be replaced"
	case c.Replaced && len(c.Fields) > 0:
		text += ": replaced, for " + story.List(c.Fields, mostFields)
	case c.Replaced:
		text += ": replaced"
	case c.Action == story.Updated:
		text += ": " + story.List(c.Fields, mostFields)
	case c.Action == story.Kept && c.Partly:
		text += ": some fields are kept as they were last applied"
	case c.Action == story.Kept:
		text += ": kept as it was last applied"
	}
	return text
}

func describeFlow(f story.Flow) string {
	source := f.From
	valueNamesSource := later.IsFriendly(f.Value) && f.Value[0] == '(' && strings.HasSuffix(f.Value, f.From+")")
	switch {
	case valueNamesSource:
		source = f.Value
	case f.Value != "":
		source += " = " + story.Cut(f.Value)
	}
	if f.To == "" {
		return "takes " + source
	}
	return story.Cut(f.To) + " <- " + source
}

func (p *page) deletion(d *story.Deletion, indent string) {
	for i, names := range d.Rounds {
		p.line(terminal.Red, "%s%d. %s", indent, i+1, strings.Join(names, ", "))
		for _, name := range names {
			if nested := d.Nested[name]; nested != nil {
				p.line(terminal.Plain, "%s   and inside %s:", indent, name)
				p.deletion(nested, indent+"     ")
			}
		}
	}
	if len(d.Stuck) > 0 {
		p.line(terminal.Yellow, "%sNever, as their Usages form a cycle: %s", indent, strings.Join(d.Stuck, ", "))
	}
	if len(d.Rounds) == 1 && len(d.Rounds[0]) > 1 {
		p.line(terminal.Faint, "%sThey go at once. With waves.deletion: Reverse, later waves go first.", indent)
	}
}

func (p *page) remarks(r *story.Rollout) {
	p.findings(r.Findings)
	if r.Failure != nil {
		p.gap()
		p.failure("", r.Failure)
	}
}

func (p *page) summary(r *story.Rollout) {
	resources, reconciles := 0, 0
	for _, resource := range r.Resources {
		if !resource.Protection {
			resources++
		}
	}
	for _, m := range r.Moments {
		if m.Reconcile != nil && m.Nested == "" {
			reconciles++
		}
	}
	waves := map[int64]bool{}
	for _, n := range r.Order.Nodes {
		if n.Wave != nil {
			waves[*n.Wave] = true
		}
	}
	text := message.Count(resources, "resource")
	if len(waves) > 0 {
		text += " in " + message.Count(len(waves), "wave")
	}
	c, outcome := terminal.Green, "Converged"
	switch {
	case !r.Converged():
		c, outcome = terminal.Red, "Refused by a cluster"
	case r.NeverReady():
		c, outcome = terminal.Yellow, "Never Ready"
	}
	c, text = withSkipped(c, fmt.Sprintf("%s: %s, after %s.", outcome, text, message.Count(reconciles, "reconcile")), r.Skipped)
	p.line(c, "%s", text)
}

func skipped(steps []string) string {
	return fmt.Sprintf("Skipped %s: %s.", message.Count(len(steps), "step"), story.List(steps, 10))
}

// Tally sums up the plans of several XRs.
func Tally(w io.Writer, rollouts []*story.Rollout, coloured bool) error {
	var failed, neverReady, steps []string
	for _, r := range rollouts {
		steps = append(steps, r.Skipped...)
		name := r.Composite.Kind() + " " + path.Join(r.Composite.Namespace(), r.Composite.Name())
		if !r.Converged() {
			failed = append(failed, name)
		} else if r.NeverReady() {
			neverReady = append(neverReady, name)
		}
	}
	slices.Sort(steps)
	text := fmt.Sprintf("%d of %d XRs converged.", len(rollouts)-len(failed)-len(neverReady), len(rollouts))
	c, text := withSkipped(terminal.Green, text, slices.Compact(steps))
	if len(neverReady) > 0 {
		c, text = terminal.Yellow, text+" Never Ready: "+story.List(neverReady, 10)+"."
	}
	if len(failed) > 0 {
		c, text = terminal.Red, text+" Failed: "+story.List(failed, 10)+"."
	}
	p := &page{coloured: coloured}
	p.line(c, "%s", text)
	return p.writeTo(w)
}
