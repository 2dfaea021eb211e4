package value

// A settlement says what the truth of an `and` or an `or` turns on. One operand may settle it, whatever
// those before it are. So in "if the source is ready, or I exist" the source decides nothing.
type settlement struct {
	// result is the value that it is about. Others may come to share its provenance.
	result Value
	// last is the last operand that was evaluated, and earlier the decisions on the others, unless that one settles it.
	last    Value
	earlier *Provenance
}

// SettledBy returns the result, so marked that a test on it has only the evidence of its last operand and of some earlier decisions.
func SettledBy(result, last Value, earlier *Provenance) Value {
	switch result.Data.(type) {
	case nil, bool, string, *Map: // These can be compared.
		result.From = result.From.fork()
		result.From.ownRare().settled = &settlement{result, last, earlier}
	}
	return result
}

// narrowed returns the decision of a test on v, with only the evidence that settles it. It reads
// as much as before, so that the block guards the same values as in any other run.
func (t *Tracker) narrowed(decision *Provenance, v Value, site Site) *Provenance {
	s := v.From.rare().settled
	if s == nil || s.result != v || decision == nil || decision.Unknown() {
		return decision
	}
	_, onLast := t.Test(s.last, Condition, site)
	decision = decision.fork()
	decision.evidence, decision.decision = Join(onLast, s.earlier).orEmpty().evidence, decision
	return decision
}
