// Package health says whether one object is ready.
package health

import (
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// A State is how an object is doing.
type State uint8

// The states of an object. A failed object isn't ready either.
const (
	NotReady State = iota
	Ready
	Failed
)

// A Verdict is an object's state, and why.
type Verdict struct {
	State State
	// Reason is empty for a ready object. It is short, stays the same while the
	// object waits for the same thing, and quotes none of its messages.
	Reason string
	// Unknowable says that the kind has no rule and the object no conditions,
	// so it may never turn ready.
	Unknowable bool
}

const (
	reasonNotLive  = "not created yet"
	reasonDeleting = "being deleted"
	reasonMarked   = "marked not ready"
)

// unseen is the verdict on a status that describes an older spec.
var unseen = waiting("its controller hasn't seen the latest change")

func ready() Verdict                { return Verdict{State: Ready} }
func waiting(reason string) Verdict { return Verdict{State: NotReady, Reason: reason} }
func failed(reason string) Verdict  { return Verdict{State: Failed, Reason: reason} }

// Check judges obj, which is missing if the resource isn't live. An error is
// the rule's fault, or a limit's, and names the annotation but not the resource.
func Check(obj object.View, rule kube.Readiness, b *limit.Budget) (Verdict, error) {
	expressions, err := compileRule(rule, b)
	if err != nil {
		return Verdict{}, err
	}
	s := subjectOf(obj)
	switch {
	case !obj.Exists():
		return waiting(reasonNotLive), nil
	case s.deleting:
		return waiting(reasonDeleting), nil
	case rule.Stated == fnv1.Ready_READY_TRUE:
		return ready(), nil
	}
	verdict, err := expressions.overrule(byKind(s), s, b)
	if err != nil {
		return Verdict{}, err
	}
	if rule.Stated == fnv1.Ready_READY_FALSE && verdict.State != Failed {
		return waiting(reasonMarked), nil
	}
	return verdict, nil
}
