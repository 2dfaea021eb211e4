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
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// Long lists and columns are cut to these.
const (
	mostFields = 4
	mostFlows  = 8
	widestName = 48
)

var signs = map[story.Action]struct {
	text   string
	colour colour
}{
	story.Created: {"+", green},
	story.Updated: {"~", yellow},
	story.Deleted: {"-", red},
	story.Frozen:  {"=", cyan},
}

// Text writes the whole story as a plan.
func Text(w io.Writer, r *story.Rollout, coloured bool) error {
	p := &page{coloured: coloured}
	p.line(bold, "%s", r.Subject)
	for _, m := range r.Moments {
		p.gap()
		p.moment(m)
	}
	if r.Deletion != nil {
		p.gap()
		p.line(bold, "When the XR is deleted")
		p.deletion(r.Deletion, "  ")
	}
	if len(r.ConnectionDetails) > 0 {
		p.gap()
		p.line(bold, "The XR's connection details")
		for _, key := range slices.Sorted(maps.Keys(r.ConnectionDetails)) {
			p.line(plain, "  %s: %s", key, story.Cut(r.ConnectionDetails[key]))
		}
	}
	p.remarks(r)
	if r.Failure == nil {
		p.gap()
		p.summary(r)
	} else if len(r.Skipped) > 0 {
		p.line(yellow, "%s", skipped(r.Skipped))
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
		p.line(cyan, "%s", m.Event)
		return
	}
	r := m.Reconcile
	p.line(bold, "Reconcile %d%s", r.Number, within)
	p.changes(r.Changes)
	switch {
	case r.Reason == story.Fatal:
		p.line(red, "  Fatal: nothing is applied.")
	case r.Message != "":
		p.paragraph(faint, "  ", r.Reason+": "+r.Message)
	case r.Reason != "":
		p.line(faint, "  %s", r.Reason)
	case len(r.Changes) == 0:
		p.line(faint, "  Nothing is composed.")
	}
}

func (p *page) changes(changes []story.Change) {
	width, protections := 0, map[story.Action]int{}
	var shown []story.Change
	for _, c := range changes {
		switch {
		case c.Protection:
			protections[c.Action]++
		default:
			shown, width = append(shown, c), max(width, min(widestName, utf8.RuneCountInString(c.Name)))
		}
	}
	for _, c := range shown {
		p.line(signs[c.Action].colour, "  %s %-*s  %s", signs[c.Action].text, width, c.Name, detail(c))
		for _, flow := range c.Flows[:min(mostFlows, len(c.Flows))] {
			p.line(plain, "      %s", describeFlow(flow))
		}
		if more := len(c.Flows) - mostFlows; more > 0 {
			p.line(plain, "      %s", message.More(more))
		}
	}
	for _, action := range []story.Action{story.Created, story.Deleted} {
		if n := protections[action]; n > 0 {
			p.line(faint, "  %s %s for the order of deletion", signs[action].text, count(n, "object"))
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
	case c.Action == story.Frozen && c.Partly:
		text += ": some fields stay as they were last applied"
	case c.Action == story.Frozen:
		text += ": frozen as it was last applied"
	}
	return text
}

func describeFlow(f story.Flow) string {
	source := f.From
	switch {
	case later.IsFriendly(f.Value) && f.Value[0] == '(' && strings.HasSuffix(f.Value, f.From+")"):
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
		p.line(red, "%s%d. %s", indent, i+1, strings.Join(names, ", "))
		for _, name := range names {
			if nested := d.Nested[name]; nested != nil {
				p.line(plain, "%s   and inside %s:", indent, name)
				p.deletion(nested, indent+"     ")
			}
		}
	}
	if len(d.Stuck) > 0 {
		p.line(yellow, "%sNever, as their Usages form a cycle: %s", indent, strings.Join(d.Stuck, ", "))
	}
	if len(d.Rounds) == 1 && len(d.Rounds[0]) > 1 {
		p.line(faint, "%sThey go at once. With waves.deletion: Reverse, later waves go first.", indent)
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
	text := count(resources, "resource")
	if len(waves) > 0 {
		text += " in " + count(len(waves), "wave")
	}
	c, outcome := green, "Converged"
	switch {
	case !r.Converged():
		c, outcome = red, "Refused by a cluster"
	case r.NeverReady():
		c, outcome = yellow, "Never Ready"
	}
	c, text = withSkipped(c, fmt.Sprintf("%s: %s, after %s.", outcome, text, count(reconciles, "reconcile")), r.Skipped)
	p.line(c, "%s", text)
}

func skipped(steps []string) string {
	return fmt.Sprintf("Skipped %s: %s.", count(len(steps), "step"), story.List(steps, 10))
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
	c, text := withSkipped(green, text, slices.Compact(steps))
	if len(neverReady) > 0 {
		c, text = yellow, text+" Never Ready: "+story.List(neverReady, 10)+"."
	}
	if len(failed) > 0 {
		c, text = red, text+" Failed: "+story.List(failed, 10)+"."
	}
	p := &page{coloured: coloured}
	p.line(c, "%s", text)
	return p.writeTo(w)
}
