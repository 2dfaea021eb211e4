package health

import (
	"fmt"

	"github.com/google/cel-go/common/overloads"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

const (
	// meterName is one that no expression can spell.
	meterName = "#meter"

	// maxCost is for one evaluation. A call, an element and bytesPerCost of text cost 1 each.
	maxCost      = 1_000_000
	bytesPerCost = 8
	// costPerMatchedByte allows for a regular expression's many steps a byte.
	costPerMatchedByte = 8
)

// A meter bounds one evaluation. CEL's own cost limit goes by declared types,
// and self has none: it would price the doubling of a huge string at 1.
type meter struct {
	budget *limit.Budget
	left   int64
	err    error
}

// metered makes each call and each literal pay for what it builds.
func metered(step interpreter.InterpretableV2) (interpreter.InterpretableV2, error) {
	switch step := step.(type) {
	case interpreter.InterpretableCall:
		return meteredCall{step}, nil
	case interpreter.InterpretableConstructor:
		return meteredLiteral{step}, nil
	}
	return step, nil
}

type meteredCall struct{ interpreter.InterpretableCall }

func (c meteredCall) Eval(vars interpreter.Activation) ref.Val {
	return c.Exec(interpreter.AsFrame(vars))
}

func (c meteredCall) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	m := meterOf(frame)
	// A match can't be interrupted, so it pays first.
	if c.Function() == overloads.Matches {
		text, _ := c.Args()[0].Exec(frame).(types.String)
		m.spend(int64(len(text)) * costPerMatchedByte)
	}
	return m.payFor(c.InterpretableCall.Exec(frame))
}

type meteredLiteral struct {
	interpreter.InterpretableConstructor
}

func (l meteredLiteral) Eval(vars interpreter.Activation) ref.Val {
	return l.Exec(interpreter.AsFrame(vars))
}

func (l meteredLiteral) Exec(frame *interpreter.ExecutionFrame) ref.Val {
	return meterOf(frame).payFor(l.InterpretableConstructor.Exec(frame))
}

func meterOf(frame *interpreter.ExecutionFrame) *meter {
	v, _ := frame.ResolveName(meterName)
	m, _ := v.(*meter)
	return m
}

func (m *meter) payFor(v ref.Val) ref.Val {
	if err := m.budget.Check(); err != nil {
		m.stop(err)
	}
	m.weigh(v)
	return v
}

// weigh counts a shared part as often as it occurs, as a comparison would visit it.
func (m *meter) weigh(v ref.Val) {
	m.spend(1)
	switch v := v.(type) {
	case types.String:
		m.spend(int64(len(v) / bytesPerCost))
	case types.Bytes:
		m.spend(int64(len(v) / bytesPerCost))
	case *types.Optional:
		if v.HasValue() {
			m.weigh(v.GetValue())
		}
	case traits.MutableLister:
		// The growing result of map or filter, whose elements have paid.
	case traits.Lister:
		for items := v.Iterator(); items.HasNext() == types.True; {
			m.weigh(items.Next())
		}
	case traits.Mapper:
		for keys := v.Iterator(); keys.HasNext() == types.True; {
			m.weigh(v.Get(keys.Next()))
		}
	}
}

func (m *meter) spend(cost int64) {
	m.left -= cost
	if m.left < 0 {
		m.stop(fmt.Errorf("exceeds the cost limit of %d steps", maxCost))
	}
}

// stop ends the evaluation in CEL's own way. An error value wouldn't: || and
// exists go on past one.
func (m *meter) stop(err error) {
	m.err = err
	panic(interpreter.EvalCancelledError{Cause: interpreter.CostLimitExceeded, Message: err.Error()})
}
