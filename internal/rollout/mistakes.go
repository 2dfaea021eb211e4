package rollout

import (
	"fmt"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
)

// addMistakes finds the slips in the template that would destroy a live resource.
func (q *inquiry) addMistakes(s *plan.Snapshot) {
	if !q.Protects {
		return
	}
	inCluster := !kube.CreatedAt(q.xr).IsZero()
	for m := range q.all {
		if !inCluster || m.role != plan.Printed || !m.isLive() || m.mayBeReplaced() {
			continue
		}
		if was, is := typeOf(m.ref), typeOf(m.document.Ref); was != is && was.isKnown() && is.isKnown() {
			s.Resources[m.ID()].Retyped = "the template makes the " + was.String() + " a " + is.String()
		}
	}
	for name, lost := range q.Set.Overwritten {
		m := q.named(name)
		switch {
		case m == nil || !m.isLive() || m.owner == plan.LaterStep:
		case m.role == plan.Dropped && lost.LacksSeparator:
			mistake := &plan.Mistake{What: fmt.Sprintf("the document at %s runs into the next", lost.Place), Remedy: "Put a --- between them."}
			s.Resources[m.ID()].Mistake, s.Resources[m.ID()].Owner = mistake, plan.ThisStep
			// The next one would get the fields that it doesn't overwrite.
			if next := q.named(lost.By.Name); next != nil && next.document == lost.By && next.isLive() {
				s.Resources[next.ID()].Mistake = mistake
			}
		case s.Resources[m.ID()].Retyped != "" && lost.Kind == m.ref.Kind:
			what := fmt.Sprintf("its name is used twice: for its %s at %s, and for another kind at %s", lost.Kind, lost.Place, lost.By.Place)
			s.Resources[m.ID()].Mistake = &plan.Mistake{What: what, Remedy: "Give the other one a name of its own."}
		}
	}
	q.addSuccessors(s)
}

// An objectType is a kind and its group. It is zero for an object that doesn't say both.
type objectType struct{ kind, group string }

func typeOf(ref kube.Ref) objectType {
	if ref.Kind == "" || ref.APIVersion == "" {
		return objectType{}
	}
	return objectType{kind: ref.Kind, group: kube.Group(ref.APIVersion)}
}

func (t objectType) isKnown() bool { return t != objectType{} }

// String gives the type as in Instance.rds.example.org.
func (t objectType) String() string { return strings.TrimSuffix(t.kind+"."+t.group, ".") }

// addSuccessors pairs each dropped resource with a new one that describes the same object. Crossplane
// would delete the object and create it again. That is a mistake if the text has simply renamed it.
func (q *inquiry) addSuccessors(s *plan.Snapshot) {
	if !q.hasDropped() {
		return
	}
	successors := map[identity]*member{}
	for m := range q.all {
		if s.Resources[m.ID()].Action != plan.Create {
			continue
		}
		ref := m.renderedRef()
		if m.document != nil && m.document.RefBesideHoles != nil {
			ref = *m.document.RefBesideHoles
		}
		if id := q.identify(ref); id.name != "" {
			successors[id] = m
		}
	}
	for m := range q.all {
		isLaterSteps := m.owner == plan.LaterStep && !m.isStray
		if m.role != plan.Dropped || isLaterSteps {
			continue
		}
		r, successor := &s.Resources[m.ID()], successors[q.identify(m.ref)]
		if successor == nil {
			continue
		}
		r.Successor, r.Owner = successor.ID()+1, plan.ThisStep
		isRenamed := q.Set.Printable.Spells(successor.Name) && !q.Set.Printable.Spells(m.Name)
		if isRenamed && !m.ref.Is("batch", "Job") && r.Mistake == nil && r.Earlier == nil {
			r.Mistake = &plan.Mistake{
				What:   "the template now gives its object the resource name " + successor.Name,
				Remedy: fmt.Sprintf("To keep the object and its data, put renamed: {%s: %s} in the input.", m.Name, successor.Name),
			}
		}
	}
}

// An identity is what makes two objects the same one.
type identity struct {
	kind            objectType
	namespace, name string
}

func (c *call) identify(ref kube.Ref) identity {
	id := identity{kind: typeOf(ref), name: ref.Name}
	// A namespaced XR composes in its own namespace, whatever a document says.
	if c.xr.Get("metadata", "namespace").Str() == "" {
		id.namespace = ref.Namespace
	}
	return id
}
