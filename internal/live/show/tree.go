package show

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/live/status"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
)

const (
	mostFields = 5
	// ownTemplate is the name of the one template that most steps have.
	ownTemplate = "inline.template"
)

type tree struct {
	Style
	rows []row
	// isBrief leaves out advice, and the resources that need no attention. leftOut counts those.
	isBrief bool
	leftOut int
}

// Tree shows one XR's waves.
func Tree(x *status.XR, style Style) string {
	p := treePage(x, &tree{Style: style})
	if p.overflows() {
		p = treePage(x, &tree{Style: style, isBrief: true})
	}
	return p.String()
}

func treePage(x *status.XR, t *tree) *page {
	p := &page{Style: t.Style}
	p.paint(span{terminal.Bold, x.String() + ": "}, span{colourOf(x.Reason), p.lasting(string(x.Reason), x.Since)})
	if x.Claim != nil {
		p.paragraph(terminal.Plain, "", "Its claim is "+x.Claim.String()+".")
	}
	for _, note := range notesOn(x) {
		p.paragraph(terminal.Plain, "", note)
	}
	t.addWaves(x, "")
	if len(t.rows) > 0 {
		p.gap()
		p.table(t.rows)
	}
	if t.leftOut > 0 {
		p.paint(span{terminal.Faint, "Left out to fit: " + strconv.Itoa(t.leftOut) + " ready."})
	}
	if !t.isBrief {
		p.advise(x)
	}
	return p
}

// notesOn says what an XR's rows don't.
func notesOn(x *status.XR) (notes []string) {
	isExplained := x.Replayed && slices.ContainsFunc(slices.Concat(x.Resources, x.Gates), needsAttention)
	switch {
	case x.Reason == status.Unsynced, x.Reason == status.Paused, !isExplained:
		notes = slices.Clone(x.Messages)
	case x.Cause != "":
		notes = []string{sentence(x.Cause)}
	}
	if x.Behind != "" && !slices.ContainsFunc(notes, func(note string) bool { return strings.EqualFold(note, sentence(x.Behind)) }) {
		notes = append(notes, "So far "+x.Behind+".")
	}
	if len(x.NotFound) > 0 && x.Reason != status.Complete {
		notes = append(notes, "Not found: "+message.List(x.NotFound, mostFields)+".")
	}
	for _, kind := range x.Leftovers {
		notes = append(notes, "The condition "+kind+" is False, but no step writes it any more.")
	}
	switch missing := strings.Join(x.Missing, "; "); {
	case missing == "":
	case x.Replayed:
		notes = append(notes, "Changes that wait for nothing aren't shown, since "+missing+".")
	default:
		notes = append(notes, "This is only what the conditions and the resources say, since "+sentence(missing))
	}
	return notes
}

func needsAttention(r *status.Resource) bool {
	isReadyOrOpen := r.State == status.Ready || r.State == status.Open
	waitsInside := r.Nested != nil && r.Nested.Reason != status.Complete
	return !isReadyOrOpen || r.Pending != "" || waitsInside
}

// branch returns what starts the row of one of n siblings, and what starts the rows under it.
func branch(margin string, i, n int) (own, below string) {
	if i == n-1 {
		return margin + "└─ ", margin + "   "
	}
	return margin + "├─ ", margin + "│  "
}

func (t *tree) addWaves(x *status.XR, margin string) {
	all := slices.Concat(x.Gates, x.Resources)
	if total := len(all); t.isBrief {
		all = slices.DeleteFunc(all, func(r *status.Resource) bool { return !needsAttention(r) })
		t.leftOut += total - len(all)
	}
	slices.SortStableFunc(all, status.CompareWaves)
	if len(all) == 0 || all[0].Wave == nil {
		t.addResources(x, all, margin)
		return
	}
	var waves [][]*status.Resource
	for i, r := range all {
		if i == 0 || status.CompareWaves(all[i-1], r) != 0 {
			waves = append(waves, nil)
		}
		waves[len(waves)-1] = append(waves[len(waves)-1], r)
	}
	for i, wave := range waves {
		own, below := branch(margin, i, len(waves))
		if margin == "" {
			own, below = "", ""
		}
		name := "no wave"
		if wave[0].Wave != nil {
			name = "wave " + strconv.FormatInt(*wave[0].Wave, 10)
		}
		t.rows = append(t.rows, row{cells: [columns]string{nameColumn: own + name}})
		t.addResources(x, wave, below)
	}
}

func (t *tree) addResources(x *status.XR, resources []*status.Resource, margin string) {
	for i, r := range resources {
		own, below := branch(margin, i, len(resources))
		t.rows = append(t.rows, t.rowOf(x, r, own, below))
		if r.Nested != nil {
			t.addWaves(r.Nested, below)
		}
	}
}

var stateColours = map[status.State]terminal.Colour{status.Ready: terminal.Green, status.Open: terminal.Green, status.Broken: terminal.Red, status.Queued: terminal.Faint}

func (t *tree) rowOf(x *status.XR, r *status.Resource, own, below string) row {
	name, state := r.Name, string(r.State)
	if slices.Contains(x.Gates, r) {
		name = "gate " + name
	}
	if needsAttention(r) {
		state = t.lasting(state, r.Since)
	}
	one := row{
		cells:  [columns]string{own + name, r.Kind, state, r.Pending, placeOf(x, r)},
		colour: cmp.Or(stateColours[r.State], terminal.Yellow), margin: below + "  ", notes: t.explain(r, !t.isBrief),
	}
	if r.Token != "" {
		one.notes = append(one.notes, "Token: "+r.Token)
	}
	if r.Nested != nil {
		if len(r.Nested.Resources) > 0 {
			one.margin = below + "│ "
		}
		one.notes = append(one.notes, slices.DeleteFunc(notesOn(r.Nested), func(note string) bool { return note == sentence(r.Nested.Cause) })...)
	}
	return one
}

func placeOf(x *status.XR, r *status.Resource) string {
	if r.Line == 0 {
		return ""
	}
	file := r.File
	if file == ownTemplate {
		hasOtherSteps := slices.ContainsFunc(x.Resources, func(other *status.Resource) bool { return other.Step != "" && other.Step != r.Step })
		if !hasOtherSteps {
			return "line " + strconv.Itoa(r.Line)
		}
		file = r.Step
	}
	return file + ":" + strconv.Itoa(r.Line)
}
