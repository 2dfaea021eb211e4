package rollout

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// fieldSources tells what each field of one document is made from.
type fieldSources struct {
	*inquiry

	document *document.Document
	// These are nil until they are needed.
	root               *stream.Field
	existence          *evidence.Evidence
	testedForExistence []*value.Path
}

func (f *fieldSources) at(path applied.Path) *stream.Field {
	if f.root == nil {
		piece := f.ByField(f.document.Piece)
		root, guards := piece.Fields()
		// If a name is counted or computed, an outage may give it to another turn of a loop.
		f.root, f.existence, f.testedForExistence = root, f.evidenceOf(value.Join(guards, piece.Name)), guards.Evidence().Tested
	}
	field := f.root
	for _, step := range path {
		if step.IsItem {
			field = field.Item(step.Key, step.Index)
		} else {
			field = field.Key(step.Key)
		}
	}
	return field
}

func (f *fieldSources) evidenceOf(p *value.Provenance) *evidence.Evidence {
	return f.sources.WithoutIdlePreconditions(f.origins.Gather(p), f.findings)
}

func (f *fieldSources) causesOf(m *member, change applied.Change) (causes []plan.Cause, isEntangled bool) {
	field := f.at(change.Path)
	inputs := field.Inputs()
	// A literal value changes only with the template, or when something no longer prints over it.
	if isLiteral := !change.Adds && field.ValueInputs().Evidence().Empty(); isLiteral {
		for _, over := range field.Overprints {
			inputs = value.Join(inputs, over.From.Decision())
		}
	}
	content := f.evidenceOf(inputs)
	// What is made from a missing value with no guard is as good as blank, even if it is encoded or hashed.
	isBlank := !change.Adds && inputs.Incomplete()
	causes = f.fieldCauses(m, content, f.existence, change.Loses || isBlank)
	if !change.Adds && !f.followsOutages(m) {
		causes = append(causes, f.unaccountedCauses(m, content)...)
	}
	if !f.followsOutages(m) {
		causes = append(causes, f.overprintCauses(m, field)...)
	}
	if !f.usesWaves {
		causes = append(causes, slices.Concat(f.staleCauses(m, content), f.staleCauses(m, f.existence))...)
	}
	inputs = field.ValueInputs()
	if change.Adds || change.Removes {
		inputs = field.LikelyInputs()
	}
	isIdentity := change.Path[0].Key == "kind" || change.Path[0].Key == "apiVersion"
	return distinct(causes), isIdentity || f.isMadeFromSpec(value.Join(inputs, field.Unprinted()), change)
}

// overprintCauses returns the lost keys that used to be printed over a field, whose default is now back.
func (f *fieldSources) overprintCauses(m *member, field *stream.Field) []plan.Cause {
	used := &evidence.Evidence{}
	for _, over := range field.Overprints {
		for _, r := range f.evidenceOf(over.From).Reads {
			if a := r.Address.Child(over.Key); m.remembered().HasFound(a) {
				used.Reads = append(used.Reads, evidence.Read{Address: a, Tested: true})
			}
		}
	}
	return f.lossCauses(used, f.lost, evidence.Looped)
}

// isMadeFromSpec doesn't count what the spec leaves out, a test for a map on the way to a key, or the tests
// that decide whether the document is printed, since all of its fields depend on those.
func (f *fieldSources) isMadeFromSpec(inputs *value.Provenance, change applied.Change) bool {
	e := inputs.Evidence()
	counts := func(p *value.Path) bool {
		return p.Source.Kind == request.Spec && !f.isLeftOutOfSpec(p) && (!change.Removes || !lendsOtherEntries(p, e))
	}
	isOwnTest := func(p *value.Path) bool {
		isOnTheWay := p.Map && slices.ContainsFunc(e.Tested, func(inner *value.Path) bool { return inner.Parent == p })
		return counts(p) && !isOnTheWay && !slices.Contains(f.testedForExistence, p)
	}
	return slices.ContainsFunc(e.Values, counts) || slices.ContainsFunc(e.Tested, isOwnTest)
}

func (c *call) isLeftOutOfSpec(p *value.Path) bool {
	a := request.AddressOf(p)
	return a.IsSpeltOut() && c.xr.Get(a.Keys()...).IsOrNull(object.Null)
}

// lendsOtherEntries reports whether a path is to a map or a list, or into a map that is looped over. That
// may have had a field that is gone, as any source of tags may, but the field wasn't made from its present entries.
func lendsOtherEntries(p *value.Path, e *value.Evidence) bool {
	if p.Map || p.List || p.Key == value.AllKeys {
		return true
	}
	for at := p; at != nil; at = at.Parent {
		isLooped := slices.ContainsFunc(e.Tests, func(o *value.Outcome) bool { return o.Path == at && o.Kind == value.Loop })
		if at.Map && isLooped {
			return true
		}
	}
	return false
}
