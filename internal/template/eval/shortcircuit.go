package eval

import "github.com/syncwaves/function-sync-waves/internal/template/value"

// A shortCircuit is an `and` or an `or`, which may leave arguments out.
type shortCircuit struct {
	*call
	effects *lazyEffects
	// declares are the slots of the variables that its arguments declare.
	declares []int
}

func (s *shortCircuit) eval(r *run) value.Value {
	top, outer := r.reserve(len(s.args)), r.condition
	last := len(s.args) - 1
	for _, slot := range s.declares {
		*r.slot(slot) = value.Value{Data: undeclared{}}
	}
	if s.piped {
		v := s.args[last].eval(r)
		r.stack[top+last] = v
	}
	// deciding stands for the truth of the last operand that is evaluated.
	var v, deciding value.Value
	var decisions *value.Provenance
	for i, arg := range s.args {
		v = r.stack[top+i]
		if i < last || !s.piped {
			v = arg.eval(r)
			r.stack[top+i] = v
		}
		if i == last {
			deciding = v
			break
		}
		truth, decision := r.test(v, &s.site)
		deciding = value.Value{Data: truth, From: decision}
		if decision != nil {
			decision = r.makeEffectsDepend(s.effects, decision)
			decisions, r.condition = value.Join(decisions, decision), value.Join(r.condition, decision)
		}
		if truth == *s.fn.stopsAt || decision.Unknown() {
			break
		}
	}
	for _, slot := range s.declares {
		*r.slot(slot) = r.slot(slot).With(decisions)
	}
	v = s.result(r, v, r.stack[top:], decisions)
	if r.tracker.ByField && v.From != nil {
		if value.True(deciding.Data) == *s.fn.stopsAt {
			decisions = nil
		}
		v = value.SettledBy(v, deciding, decisions)
	}
	r.stack, r.condition = r.stack[:top], outer
	return v
}

// result returns the value v that decisions chose among operands.
func (s *shortCircuit) result(r *run, v value.Value, operands []value.Value, decisions *value.Provenance) value.Value {
	if s.piped {
		decisions = value.Join(decisions, unknownOf(operands[len(operands)-1]))
	}
	if v.Nil() {
		v.Data = nil
	}
	v = value.Guarded(v)
	if decisions == nil {
		return v
	}
	decisions = r.tracker.WithAliases(decisions, operands...)
	if len(operands) == 2 && *s.fn.stopsAt && !value.True(operands[0].Data) && !decisions.Unknown() {
		return value.AsFallback(v, operands[0], decisions)
	}
	return v.With(decisions)
}
