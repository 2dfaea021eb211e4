package plan

import (
	"iter"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// casesOf has each rule's table, which is in the test file beside the rule.
var casesOf = map[Rule]cases{
	LostValue:          lostValueCases,
	SourceNotDone:      sourceNotDoneCases,
	StatusFlipped:      statusFlippedCases,
	NewPrerequisite:    newPrerequisiteCases,
	PredecessorNotDone: predecessorNotDoneCases,
	GateInDoubt:        gateInDoubtCases,
	StatusChanging:     statusChangingCases,
	Incomplete:         incompleteCases,
	TemplateMistake:    templateMistakeCases,
	Protect:            protectCases,
	UnknownDocuments:   unknownDocumentsCases,
	RunningJob:         runningJobCases,
	CloudUpdate:        cloudUpdateCases,
	DeletionOrder:      deletionOrderCases,
	EarlierStep:        earlierStepCases,
	Substitute:         substituteCases,
	Turn:               turnCases,
	KeptPredecessor:    keptPredecessorCases,
	BesideJob:          besideJobCases,
	SameObject:         sameObjectCases,
	InUse:              inUseCases,
	SourceLeaving:      sourceLeavingCases,
}

type cases map[string]struct {
	given given
	want  want
}

// want has decisions by their resource's name, as describe writes them. A resource that it leaves out must have no wait.
type want map[string]string

var outcomeWords = map[Outcome]string{Emitted: "emitted", Held: "held", Kept: "kept", Deleted: "deleted", Replaced: "replaced"}

// describe writes an outcome, the fields that stay, and the rules that block: "emitted but for spec.size: lost-value".
func describe(r *Resource, d *Decision) string {
	var fields, blocking []string
	for _, i := range d.KeptFields {
		fields = append(fields, r.Changes[i].Path)
	}
	for _, w := range d.Blocking(r) {
		blocking = append(blocking, string(w.Rule))
	}
	text := outcomeWords[d.Outcome]
	if len(fields) > 0 {
		text += " but for " + strings.Join(fields, ", ")
	}
	if len(blocking) > 0 {
		text += ": " + strings.Join(slices.Compact(blocking), ", ")
	}
	return text
}

// diff returns "" if the plan is as wanted.
func (w want) diff(t *testing.T, g given) string {
	t.Helper()
	s, got := g.snapshot(t), want{}
	for i, d := range Plan(s).Resources {
		if r := &s.Resources[i]; w[r.Name] != "" || len(d.Blocking(r)) > 0 {
			got[r.Name] = describe(r, &d)
		}
	}
	return cmp.Diff(w, got)
}

func (all cases) run(t *testing.T) {
	for name, tc := range all {
		t.Run(name, func(t *testing.T) {
			if diff := tc.want.diff(t, tc.given); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestRules(t *testing.T) {
	for _, rule := range rules {
		t.Run(string(rule.name), casesOf[rule.name].run)
	}
}

func TestEachRuleHasACaseThatFailsWithoutIt(t *testing.T) {
	if len(casesOf) != len(rules) {
		t.Errorf("there are %d rules, and tables for %d", len(rules), len(casesOf))
	}
	for i, on := range slices.Clone(rules) {
		t.Run(string(on.name), func(t *testing.T) {
			rules[i] = switchedOff(on)
			defer func() { rules[i] = on }()
			for _, tc := range casesOf[on.name] {
				if tc.want.diff(t, tc.given) != "" {
					return
				}
			}
			t.Error("no case notices that the rule is off")
		})
	}
}

func switchedOff(r rule) rule {
	if r.alone = nil; r.amongOthers != nil {
		r.amongOthers = func(*secondPass) iter.Seq2[int, []Wait] { return func(func(int, []Wait) bool) {} }
	}
	return r
}

func TestPlanLeavesItsSnapshotAsItIs(t *testing.T) {
	for rule, table := range casesOf {
		for name, tc := range table {
			s := tc.given.snapshot(t)
			Plan(s)
			untouched := tc.given.snapshot(t)
			s.Order, untouched.Order = nil, nil
			if diff := cmp.Diff(untouched, s, cmp.Exporter(func(reflect.Type) bool { return true })); diff != "" {
				t.Errorf("%s, %s: -before +after:\n%s", rule, name, diff)
			}
		}
	}
}
