package value

// A settlement says what the truth of an `and` or an `or` turns on. One operand may settle it, whatever
// those before it are. So in "if the source is ready, or I exist" the source decides nothing.
type settlement struct {
	// result is the value that it is about. Joining or deriving gives another provenance, which ends it.
	result Value
	// last is the last operand that was evaluated, and others the decisions that count beside it.
	last   Value
	others *Provenance
}

// SettledBy returns the result, so marked that a test on it has only the evidence of its last operand and of some other decisions.
func SettledBy(result, last Value, others *Provenance) Value {
	result.From = result.From.fork()
	result.From.ownRare().settled = &settlement{result, last, others}
	return result
}

func (v Value) settlement() *settlement {
	if s := v.From.rare().settled; s != nil && s.result.From == v.From && isSameData(s.result.Data, v.Data) {
		return s
	}
	return nil
}

// isSameData tells a value from its parts, which may share its provenance.
func isSameData(a, b any) bool {
	switch a := a.(type) {
	case nil, bool, string, int, int64, float64, *Map:
		return a == b
	case []any:
		b, isList := b.([]any)
		return isList && len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0])
	default:
		return false
	}
}

// Under returns the value when it is stored only under a condition.
func (v Value) Under(condition *Provenance) Value {
	stored := Value{v.Data, v.From.Under(condition)}
	if s := v.settlement(); s != nil {
		return SettledBy(stored, s.last, Join(s.others, condition))
	}
	return stored
}

// narrowed returns the decision of a test on v, with only the evidence that settles it. It reads
// as much as before, so that the block guards the same values as in any other run.
func (t *Tracker) narrowed(decision *Provenance, v Value, site Site) *Provenance {
	s := v.settlement()
	if s == nil || decision == nil || decision.Unknown() {
		return decision
	}
	_, onLast := t.Test(s.last, Condition, site)
	decision = decision.fork()
	decision.evidence, decision.decision = Join(onLast, s.others).orEmpty().evidence, decision
	return decision
}
