package document

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/encoding/fields"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

var requirementFields = []string{"apiVersion", "kind", "matchName", "matchLabels", "namespace"}

// readRequirements goes on past a wrong requirement, since the others may
// fetch what it lacks.
func (d *draft) readRequirements(body object.View) {
	for name, v := range body.Sorted() {
		if isIncomplete := d.masked != nil && (hasHole(name) || holdsHole(v)); isIncomplete {
			continue
		}
		m := fields.Of(v, "requirements."+d.show(name))
		selector := d.readSelector(m)
		if err := m.Err(); err != nil {
			d.invalid(d.placeOf(name), err.Error())
			continue
		}
		if _, err := d.unknownField(m, requirementFields); err != nil {
			if selectsEverything(selector) {
				d.refuse(d.placeOf(name), "the lookup would match every object of its kind: "+err.Error(), nil)
				continue
			}
			d.mistake(d.placeOf(name), err.Error())
		}
		d.require(d.handOn(name), selector)
	}
}

// readSpoiltRequirements passes over whatever is wrong. A check such as {{- fail "…" }}
// often follows a lookup with no separator between them, and so leaves a hole in its last line.
func (d *draft) readSpoiltRequirements() error {
	parsed, err := yamlio.Parse(d.piece.Text, d.budget)
	if limit.Stops(err) {
		return message.Problem{Place: d.piece.Place(), Cause: err}
	}
	for name, v := range object.Of(parsed.Object).Get("requirements").Sorted() {
		m := fields.Of(v, name)
		if selector := d.readSelector(m); m.Err() == nil && !selectsEverything(selector) {
			if d.set.SpoiltRequirements == nil {
				d.set.SpoiltRequirements = map[string]*fnv1.ResourceSelector{}
			}
			d.set.SpoiltRequirements[name] = selector
		}
	}
	return nil
}

func selectsEverything(selector *fnv1.ResourceSelector) bool {
	return selector.GetMatchName() == "" && len(selector.GetMatchLabels().GetLabels()) == 0
}

// require follows function-go-templating, which lets only a requirement with
// a namespace be replaced.
func (d *draft) require(name string, selector *fnv1.ResourceSelector) {
	switch earlier, repeated := d.set.Requirements[name]; {
	case repeated && earlier.Namespace == nil:
		d.invalid(d.placeOf(name), "the requirement "+d.quote(name)+" is given twice")
		return
	case repeated:
		d.mistake(d.placeOf(name), "the requirement "+d.quote(name)+" is given twice, and only the last counts")
	case d.set.Requirements == nil:
		d.set.Requirements = map[string]*fnv1.ResourceSelector{}
	}
	d.set.Requirements[name] = selector
}

func (d *draft) readSelector(m fields.Map) *fnv1.ResourceSelector {
	selector := &fnv1.ResourceSelector{ApiVersion: m.Text("apiVersion"), Kind: m.Text("kind")}
	if namespace := m.Text("namespace"); namespace != "" {
		selector.Namespace = &namespace
	}
	if name := m.Text("matchName"); name != "" {
		selector.Match = &fnv1.ResourceSelector_MatchName{MatchName: name}
		return selector
	}
	given := m.Value("matchLabels")
	if !given.IsOrNull(object.Map) {
		m.Fail(fields.WrongType(m.Path("matchLabels"), "a map", given))
	}
	labels := map[string]string{}
	for key, v := range given.Sorted() {
		if !v.IsOrNull(object.String) {
			m.Fail(fields.WrongType(m.Path("matchLabels."+d.show(key)), "a string", v))
		}
		labels[key] = v.Str()
	}
	selector.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: labels}}
	return selector
}
