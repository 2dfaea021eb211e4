package value

// An Assembly says what a text was put together from. With it, printing or
// decoding the text keeps its parts apart, so that one hole doesn't spoil them all.
type Assembly struct {
	// Encoded is the map or list that the text encodes, if it does.
	Encoded *Value
	// Printed is the evaluator's record of a helper's output, if the text is that.
	Printed any
	// Since is what the text as a whole has come to depend on since it was made.
	Since *Provenance

	text string
}

// Assembled returns text, a new value, with what it was put together from.
func Assembled(text string, from *Provenance, a Assembly) Value {
	a.text, from = text, from.fork()
	from.ownRare().assembly = &a
	return Value{text, from}
}

// Assembly returns what the value was put together from, or nil.
func (v Value) Assembly() *Assembly {
	a := v.From.rare().assembly
	if text, isText := v.Data.(string); a == nil || !isText || text != a.text {
		return nil
	}
	return a
}

func joinAssemblies(a, b *Provenance) *Assembly {
	if a.rare().assembly == nil {
		a, b = b, a
	}
	if a.rare().assembly == nil || b.rare().assembly != nil {
		return nil
	}
	joined := *a.rare().assembly
	joined.Since = Join(joined.Since, b.Derived())
	return &joined
}

// Graft returns decoded, which was decoded from the encoding of original, with
// the provenance of each of original's parts.
func (t *Tracker) Graft(decoded any, original Value) Value {
	switch to := decoded.(type) {
	case *Map:
		from, _ := original.Data.(*Map)
		if to == nil || from == nil {
			break
		}
		from.catchUp()
		m := &Map{rest: from.rest, every: from.every, keyed: from.keyed}
		for _, e := range to.entries {
			if e.Key != Placeholder {
				m.add(e)
			}
		}
		for _, e := range from.entries {
			if i := m.search(e.Key); i >= 0 && !e.Gone && t.Tick() {
				e.Value = t.Graft(m.entries[i].Value.Data, e.Value)
			}
			m.Put(e)
		}
		decoded = m
	case []any:
		from, _ := original.Data.([]any)
		for i := range min(len(to), len(from)) {
			to[i] = t.Graft(to[i], Elem(from[i])).Box()
		}
	}
	return Value{decoded, original.From}
}

// MayHaveMore says that which other keys the map has depends on a decision.
func (m *Map) MayHaveMore(decision *Provenance) { m.rest = Join(m.rest, decision.Decision()) }
