package health

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/google/cel-go/common/types"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// These follow the name of an expression.
const (
	notYet       = " doesn't hold yet"
	notEvaluable = " can't be evaluated: a value is null or has another type"
	holds        = " holds"
)

// expressions are a kube.Readiness's. Either may be nil.
type expressions struct {
	readyWhen, failedWhen *expression
	// readyName and failedName are what messages call them.
	readyName, failedName string
}

// An answer is what an expression says of an object.
type answer uint8

const (
	no answer = iota
	yes
	unevaluable
)

// Validate returns the error that Check would give for the rule on any object.
func Validate(rule kube.Readiness, b *limit.Budget) error {
	_, err := compileRule(rule, b)
	return err
}

func compileRule(rule kube.Readiness, b *limit.Budget) (e expressions, err error) {
	e.readyName, e.failedName = cmp.Or(rule.ReadyWhenField, "ready-when"), cmp.Or(rule.FailedWhenField, "failed-when")
	if e.readyWhen, err = compile(rule.ReadyWhen, b); err != nil {
		return e, blame(e.readyName, err)
	}
	e.failedWhen, err = compile(rule.FailedWhen, b)
	return e, blame(e.failedName, err)
}

func blame(name string, err error) error {
	if err == nil || limit.Stops(err) {
		return err
	}
	return fmt.Errorf("%s %w", name, err)
}

// overrule returns the verdict of the expressions, given that of the kind.
func (e expressions) overrule(byKind Verdict, s subject, b *limit.Budget) (Verdict, error) {
	if e.readyWhen == nil && e.failedWhen == nil {
		return byKind, nil
	}
	selves := s.selves()
	hasFailed, err := e.failedWhen.ask(s, selves, b)
	if err != nil {
		return Verdict{}, blame(e.failedName, err)
	}
	isReady, err := e.readyWhen.ask(s, selves, b)
	if err != nil {
		return Verdict{}, blame(e.readyName, err)
	}
	switch {
	case hasFailed == yes:
		return failed(e.failedName + holds), nil
	case isReady == yes:
		return ready(), nil
	case e.readyWhen == nil, byKind.State == Failed:
		return byKind, nil
	case s.isStale(s.status):
		return unseen, nil
	case isReady == unevaluable:
		return waiting(e.readyName + notEvaluable), nil
	}
	return waiting(e.readyName + notYet), nil
}

// selves returns the object and, if it has stale conditions, a copy without them. An expression must
// hold for both: in the first, CEL's exists could count a stale one, and in the second its all would pass over one.
func (s subject) selves() []map[string]any {
	self, _ := s.whole.Any().(map[string]any)
	conditions := s.status.Get("conditions")
	current := []any{}
	for c := range conditions.Items() {
		if !s.isStale(c) {
			current = append(current, c.Any())
		}
	}
	if conditions.Kind() != object.List || len(current) == conditions.Len() {
		return []map[string]any{self}
	}
	status, _ := s.status.Any().(map[string]any)
	status["conditions"] = current
	fresh := maps.Clone(self)
	fresh["status"] = status
	return []map[string]any{self, fresh}
}

func (e *expression) ask(s subject, selves []map[string]any, b *limit.Budget) (answer, error) {
	if e == nil {
		return no, nil
	}
	if e.readsStatus && s.isStale(s.status) {
		return no, nil
	}
	for _, self := range selves {
		if a, err := e.evaluate(self, b); a != yes {
			return a, err
		}
	}
	return yes, nil
}

// evaluate never passes on an error of CEL's, which may quote the object.
func (e *expression) evaluate(self map[string]any, b *limit.Budget) (answer, error) {
	m := &meter{budget: b, left: maxCost}
	result, _, err := e.program.Eval(map[string]any{selfName: self, meterName: m})
	switch {
	case m.err != nil:
		return no, m.err
	case err != nil && !isMissing(err):
		return unevaluable, nil
	case err != nil, result == types.False, result == types.NullValue:
		return no, nil
	case result == types.True:
		return yes, nil
	}
	return no, notBoolean(result.Type().TypeName())
}

// isMissing only picks a reason's wording. CEL has no type for these errors.
func isMissing(err error) bool {
	return strings.HasPrefix(err.Error(), "no such key") || strings.HasPrefix(err.Error(), "index out of")
}

func notBoolean(typeName string) error {
	return errors.New("must give a boolean, but gives " + typeName)
}
