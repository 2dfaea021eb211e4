package rollouttest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A check holds a step's outcome against what it expects.
type check struct {
	*life
	// step is an index of the test's steps, or firstRollout.
	step int
	// earlier is the world as the step's actions left it.
	earlier *simulate.World
	effects []story.Effect
}

// mismatch records one at a path under the step's expect.
func (c *check) mismatch(path []string, subject, want, got string) *Mismatch {
	place := c.document.PlaceOf(stepPath(c.step, append([]string{"expect"}, path...)...)...)
	c.result.Mismatches = append(c.result.Mismatches, Mismatch{Place: place, Subject: subject, Want: want, Got: got})
	return &c.result.Mismatches[len(c.result.Mismatches)-1]
}

func (c *check) all(e *Expect) error {
	e = cmp.Or(e, &Expect{})
	if !c.outcome(e) {
		return nil
	}
	held, kept := c.world.Waiting()
	c.order(e.Order)
	c.touched("created", story.Create, e.Created)
	c.touched("changed", story.Update, e.Changed)
	c.touched("replaced", story.Replace, e.Replaced)
	c.touched("deleted", story.Delete, e.Deleted)
	c.unchanged(e.Unchanged)
	c.stillWaiting("held", e.Held, held)
	c.stillWaiting("kept", e.Kept, kept)
	c.stillWaiting("frozen", e.Frozen, kept)
	for _, name := range slices.Sorted(maps.Keys(e.Resources)) {
		c.resource(name, e.Resources[name])
	}
	if e.Status != nil {
		c.fields(comparison{view: c.world.View(""), subject: "the XR"}, []string{"status"}, map[string]any(e.Status))
	}
	if e.ConnectionDetails != nil {
		details, _ := c.world.ConnectionDetails()
		details = simulate.View{Plain: kube.Object{"data": map[string]any(details.Plain)}, Shown: kube.Object{"data": map[string]any(details.Shown)}}
		c.fields(comparison{view: details, subject: "the XR's connection details", at: []string{"connectionDetails"}, hiddenSteps: 1}, []string{"data"}, map[string]any(e.ConnectionDetails))
	}
	for _, conditionType := range slices.Sorted(maps.Keys(e.Conditions)) {
		c.condition(conditionType, e.Conditions[conditionType])
	}
	c.warnings(e.Warnings)
	c.refusals(e.Warnings)
	return c.snapshot(e.Snapshot)
}

// outcome reports whether the rollout got far enough for the rest to be worth checking.
func (c *check) outcome(e *Expect) bool {
	switch failure := c.world.Failure(); {
	case failure != nil && failure.Fatal && e.Fatal == "":
		c.mismatch(nil, "fatal", "none", "the Fatal below")
		return false
	case e.Fatal != "" && (failure == nil || !failure.Fatal):
		c.mismatch([]string{"fatal"}, "fatal", "one that says "+strconv.Quote(e.Fatal), "none")
	case e.Fatal != "" && !strings.Contains(failure.Cause, e.Fatal):
		c.mismatch([]string{"fatal"}, "fatal", "one that says "+strconv.Quote(e.Fatal), "the Fatal below")
	case c.world.ShowsNothing():
		c.mismatch(nil, "the pipeline", "a step that composes resources runs", "all are skipped")
		return false
	}
	if converged := c.world.Failure() == nil; e.Converged != nil && converged != *e.Converged {
		c.mismatch([]string{"converged"}, "converged", strconv.FormatBool(*e.Converged), strconv.FormatBool(converged))
	}
	return true
}

func (c *check) order(groups []Texts) {
	turns := map[string]int{}
	for _, e := range slices.Backward(c.effects) {
		turns[e.Resource] = e.Turn
	}
	holds, previous := true, -1
	var want []string
	for _, group := range groups {
		latest := previous
		for _, name := range group {
			turn, touched := turns[name]
			holds = holds && touched && turn > previous
			latest = max(latest, turn)
		}
		previous, want = latest, append(want, strings.Join(group, " and "))
	}
	if holds {
		return
	}
	var got []string
	for i, e := range c.effects {
		if i > 0 && e.Turn == c.effects[i-1].Turn {
			got[len(got)-1] += " and " + e.Resource
		} else {
			got = append(got, e.Resource)
		}
	}
	c.mismatch([]string{"order"}, "order", strings.Join(want, ", then "), cmp.Or(strings.Join(got, ", then "), "nothing is touched"))
}

func (c *check) touched(field string, verb story.Verb, want Texts) {
	var got []string
	for _, e := range c.effects {
		if e.Verb == verb {
			got = append(got, e.Resource)
		}
	}
	if m := c.sameNames(field, want, got); m != nil {
		if i := slices.IndexFunc(c.effects, func(e story.Effect) bool { return e.Verb == verb && !slices.Contains(want, e.Resource) }); i >= 0 {
			m.Got, m.Source = m.Got+": "+c.describe(c.effects[i]), c.sourceOf(c.effects[i])
		}
	}
}

func (c *check) sameNames(field string, want Texts, got []string) *Mismatch {
	sorted := func(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
	if want == nil || slices.Equal(sorted(want), sorted(got)) {
		return nil
	}
	return c.mismatch([]string{field}, field, "["+strings.Join(sorted(want), ", ")+"]", "["+strings.Join(sorted(got), ", ")+"]")
}

// stillWaiting says when it looked, since what waits for a lost resource has gone on by then.
func (c *check) stillWaiting(field string, want Texts, got []string) {
	if m := c.sameNames(field, want, got); m != nil && len(got) == 0 {
		m.Got += " once the step has settled"
	}
}

func (c *check) unchanged(names Texts) {
	var live []string
	for _, r := range c.earlier.Resources() {
		live = append(live, r.Name)
	}
	for _, name := range names {
		if i := slices.IndexFunc(c.effects, func(e story.Effect) bool { return e.Resource == name }); i >= 0 {
			c.mismatch([]string{"unchanged"}, name, "unchanged", c.describe(c.effects[i])).Source = c.sourceOf(c.effects[i])
		} else if !slices.Contains(live, name) && c.world.View(name).Plain == nil {
			c.mismatch([]string{"unchanged"}, name, "unchanged", "no such resource is live"+message.Hint(name, live))
		}
	}
}

func (c *check) describe(e story.Effect) string {
	text := fmt.Sprintf("%s is %sd", e.Resource, e.Verb)
	if len(e.Edits) == 0 {
		return text
	}
	from, to := story.Value(e.Edits[0].From), story.Value(e.Edits[0].To)
	if from == to {
		// Two secrets look alike, and so do the placeholders of a resource that came back.
		to = "another such value"
	}
	return fmt.Sprintf("%s in %s, from %s to %s", text, e.Edits[0].Path, from, to)
}

func (c *check) sourceOf(e story.Effect) story.Line {
	switch {
	case e.Verb == story.Delete:
		return c.earlier.LineOf(e.Resource, nil)
	case len(e.Edits) > 0:
		return c.world.LineOf(e.Resource, e.Edits[0].Keys)
	default:
		return c.world.LineOf(e.Resource, nil)
	}
}

func (c *check) resource(name string, want kube.Object) {
	at, view := []string{"resources", name}, c.world.View(name)
	switch held, _ := c.world.Waiting(); {
	case want == nil && view.Plain != nil:
		c.mismatch(at, name, "absent", "live").Source = c.world.LineOf(name, nil)
	case want == nil:
		c.expectedAbsent[name] = c.document.PlaceOf(stepPath(c.step, "expect", "resources", name)...)
	case view.Plain != nil:
		c.fields(comparison{view: view, subject: name, resource: name, at: at}, nil, map[string]any(want))
	case slices.Contains(held, name):
		c.mismatch(at, name, "live", "held")
	default:
		c.mismatch(at, name, "live", "absent"+message.Hint(name, slices.DeleteFunc(c.world.Names(), func(other string) bool { return other == name })))
	}
}

// A comparison is of some fields of one object. At is where the test has that object.
type comparison struct {
	view              simulate.View
	subject, resource string
	at                []string
	// hiddenSteps counts those at the start of a field's path that the test doesn't write.
	hiddenSteps int
}

// fields holds a map to the keys that want has, and a list to all its items.
func (c *check) fields(of comparison, path []string, want any) {
	got := of.view.Plain.Get(path...)
	_, isMap := got.(map[string]any)
	gotList, isList := got.([]any)
	switch want := want.(type) {
	case map[string]any:
		// Of a map that is absent, each field is: that may be just what is expected.
		isAbsent := got == nil && len(want) > 0
		if isMap || isAbsent {
			for _, key := range slices.Sorted(maps.Keys(want)) {
				c.fields(of, append(slices.Clip(path), key), want[key])
			}
			return
		}
	case []any:
		if isList && len(gotList) == len(want) {
			for i, item := range want {
				c.fields(of, append(slices.Clip(path), kube.Index(i)), item)
			}
			return
		}
	default:
		if kube.Equal(want, got) {
			return
		}
	}
	if shown := of.view.Shown.Get(path...); !c.ShowSecrets && !kube.Equal(shown, got) {
		// What was expected of a secret is likely one too.
		got = shown
		if shown == nil {
			got = message.Redacted
		}
		if want != nil {
			want = message.Redacted
		}
	}
	if !c.ShowSecrets {
		want = c.world.Mask(want)
	}
	inTest := path[of.hiddenSteps:]
	m := c.mismatch(slices.Concat(of.at, inTest), kube.Dotted(inTest...)+" of "+of.subject, story.Value(want), story.Value(got))
	m.Source = c.world.LineOf(of.resource, path)
}

func (c *check) condition(conditionType string, want Condition) {
	xr, at := c.world.View("").Shown, []string{"conditions", conditionType}
	got := xr.Condition(conditionType)
	if got == nil {
		var types []string
		for _, other := range xr.Maps("status", "conditions") {
			types = append(types, other.Str("type"))
		}
		c.mismatch(at, "the condition "+conditionType, "present", "absent"+message.Hint(conditionType, types))
		return
	}
	for _, part := range []struct{ field, want string }{{"status", string(want.Status)}, {"reason", want.Reason}, {"message", want.Message}} {
		text := got.Str(part.field)
		holds := text == part.want
		if part.field == "message" {
			holds = strings.Contains(text, part.want)
		}
		if part.want != "" && !holds {
			c.mismatch(append(at, part.field), part.field+" of the condition "+conditionType, strconv.Quote(part.want), strconv.Quote(text))
		}
	}
}

// refusals fails on what a cluster would refuse, unless the test has said that it expects that.
func (c *check) refusals(expected Texts) {
	c.expectedWarnings = append(c.expectedWarnings, expected...)
	if expected != nil {
		return
	}
	for _, refusal := range finding.Texts(finding.Of(c.world.Findings(), finding.Error)) {
		if !slices.ContainsFunc(c.expectedWarnings, func(part string) bool { return strings.Contains(refusal, part) }) {
			c.mismatch(nil, "a refusal", "none", refusal)
		}
	}
}

func (c *check) warnings(want Texts) {
	if want == nil {
		return
	}
	all := c.world.Findings()
	got := finding.Texts(finding.Of(all, finding.Warning, finding.Error, finding.Gap))
	for _, part := range want {
		if !slices.ContainsFunc(got, func(warning string) bool { return strings.Contains(warning, part) }) {
			c.mismatch([]string{"warnings"}, "a warning", "one that says "+strconv.Quote(part), "none that does")
		}
	}
	for _, warning := range finding.Texts(finding.Of(all, finding.Warning, finding.Error)) {
		if !slices.ContainsFunc(want, func(part string) bool { return strings.Contains(warning, part) }) {
			c.mismatch([]string{"warnings"}, "a warning", "no such one", warning)
		}
	}
}
