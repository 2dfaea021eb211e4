package rollout

import (
	"slices"
	"strings"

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
		root, existence := f.ByField(f.document.Piece).Fields()
		f.root, f.existence, f.testedForExistence = root, f.evidenceOf(existence), existence.Evidence().Tested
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

// isMadeFromSpec doesn't count the tests that decide whether the document is printed, since all of its fields depend on those.
// Nor does it count what the spec leaves out, or for a field that goes, a map of the spec that could only have had it too.
func (f *fieldSources) isMadeFromSpec(inputs *value.Provenance, change applied.Change) bool {
	counts := func(p *value.Path) bool {
		return p.Source.Kind == request.Spec && !f.isLeftOutOfSpec(p) && (!change.Removes || !p.Map && p.Key != value.AllKeys)
	}
	isOwnTest := func(p *value.Path) bool { return counts(p) && !slices.Contains(f.testedForExistence, p) }
	return slices.ContainsFunc(inputs.Evidence().Values, counts) || slices.ContainsFunc(inputs.Evidence().Tested, isOwnTest)
}

func (c *call) isLeftOutOfSpec(p *value.Path) bool {
	keys := request.AddressOf(p).Keys()
	isUnspelt := func(key string) bool { return key == value.AnyKey || strings.HasPrefix(key, value.OfHash) }
	return !slices.ContainsFunc(keys, isUnspelt) && c.xr.Get(keys...).IsOrNull(object.Null)
}
