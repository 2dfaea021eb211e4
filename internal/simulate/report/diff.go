package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/compare"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// mostValues is how many are shown of a resource that is created or deleted.
const mostValues = 12

var verbs = map[story.Verb]struct {
	sign, past string
	colour     terminal.Colour
}{
	story.Create:    {"+", "created", terminal.Green},
	story.Update:    {"~", "changed", terminal.Yellow},
	story.Immutable: {"!", "changed in an immutable field", terminal.Red},
	story.Replace:   {"!", "replaced", terminal.Red},
	story.Delete:    {"-", "deleted", terminal.Red},
}

// A group is the XRs to which an edit does the same.
type group struct {
	names []string
	first *compare.XR
}

func (g *group) title() string { return story.List(g.names, 10) }

// groupsOf leaves out the XRs to which nothing happens.
func groupsOf(r *compare.Result) (groups []*group) {
	byText := map[string]*group{}
	for _, xr := range r.XRs {
		p := &page{}
		p.effects("", xr)
		if p.Len() == 0 {
			continue
		}
		g := byText[p.String()]
		if g == nil {
			g = &group{first: xr}
			byText[p.String()], groups = g, append(groups, g)
		}
		g.names = append(g.names, xr.Name)
	}
	return groups
}

// Diff writes what an edit does, for a terminal.
func Diff(w io.Writer, r *compare.Result, coloured bool) error {
	p := &page{coloured: coloured}
	for _, g := range groupsOf(r) {
		p.gap()
		p.line(terminal.Bold, "%s", g.title())
		p.effects("  ", g.first)
	}
	p.findings(r.Remarks.All())
	p.gap()
	c, text := diffCount(r)
	c, text = withSkipped(c, text, r.Skipped)
	p.line(c, "%s", text)
	return p.writeTo(w)
}

func diffCount(r *compare.Result) (terminal.Colour, string) {
	created, replaced, deleted := r.Count(story.Create), r.Count(story.Replace), r.Count(story.Delete)
	immutable := r.Count(story.Immutable)
	changed := r.Count(story.Update) + immutable
	touched := 0
	for _, xr := range r.XRs {
		if len(xr.Changes) > 0 {
			touched++
		}
	}
	text := fmt.Sprintf("%d created, %d changed, %d replaced, %d deleted, in %d of %s.", created, changed, replaced, deleted, touched, message.Count(len(r.XRs), "XR"))
	if immutable > 0 {
		text += fmt.Sprintf(" The edit changes an immutable field of %s.", message.Count(immutable, "resource"))
	}
	if n := r.Failures(); n > 0 {
		text += fmt.Sprintf(" The edit leaves %s stuck or Fatal.", message.Count(n, "XR"))
	}
	verdict := finding.Judge(r.Findings())
	if verdict == finding.Unjudged {
		text += " Some of the edit is unjudged."
	}
	switch {
	case verdict == finding.Failed || replaced+deleted+immutable > 0:
		return terminal.Red, text
	case verdict == finding.Unjudged || changed > 0:
		return terminal.Yellow, text
	default:
		return terminal.Green, text
	}
}

func (p *page) effects(indent string, xr *compare.XR) {
	if xr.Failure != nil {
		p.failure(indent, xr.Failure)
	}
	for _, e := range xr.Changes {
		p.effect(indent, e)
	}
	for _, event := range xr.Events {
		p.line(terminal.Cyan, "%s%s", indent, event)
	}
}

func (p *page) effect(indent string, e story.Effect) {
	verb := verbs[e.Verb]
	if e.Refused {
		verb.past = "refused by the API server"
	}
	p.line(verb.colour, "%s%s %s  %s, %s", indent, verb.sign, e.Resource, e.Kind, verb.past)
	indent += "    "
	if len(e.WaitsFor) > 0 {
		p.line(terminal.Cyan, "%sIt waits for %s.", indent, strings.Join(e.WaitsFor, ", and for "))
	}
	if e.Verb == story.Create || e.Verb == story.Delete {
		p.values(indent, e.Edits)
		return
	}
	for _, edit := range e.Edits {
		p.edit(indent, edit)
		if edit.Immutable != "" {
			p.line(terminal.Red, "%s  Immutable, as %s.", indent, strings.TrimSuffix(edit.Immutable, "."))
		}
	}
}

func (p *page) values(indent string, edits []story.Edit) {
	for _, e := range edits[:min(mostValues, len(edits))] {
		v := e.To
		if v == nil {
			v = e.From
		}
		p.line(terminal.Plain, "%s%s: %s", indent, e.Path, story.Cut(story.Value(v)))
	}
	p.more(indent, len(edits), mostValues)
}

// edit cuts no value, as the difference may be at its end.
func (p *page) edit(indent string, e story.Edit) {
	from, _ := e.From.(string)
	to, _ := e.To.(string)
	if !strings.Contains(from, "\n") || !strings.Contains(to, "\n") || from == to {
		p.line(terminal.Plain, "%s%s: %s -> %s", indent, e.Path, story.Value(e.From), story.Value(e.To))
		return
	}
	p.line(terminal.Plain, "%s%s:", indent, e.Path)
	p.textDiff(indent+"  ", udiff.Unified("before", "after", from, to))
}
