package value

// ties say which sources a value depends on. Most provenances differ from those that
// they are made from only in their evidence, so they share these, which never change.
type ties struct {
	reads, needs []*Source // Sorted by id.
	absent       []*Lookup

	guarded *ties // A remembered result.
}

var noTies ties

// kept returns a copy, from the arena of the run that has its reads.
func (t ties) kept() *ties {
	if len(t.reads) == 0 {
		return new(t)
	}
	run := t.reads[0].tracker
	kept := run.arena.ties.one(run)
	*kept = t
	return kept
}

func (t *ties) covers(o *ties) bool {
	return t == o || subset(o.reads, t.reads) && subset(o.needs, t.needs) && coversAbsent(t.absent, o.absent)
}

// joinTies keeps a's lookup where both lack something from one source.
func joinTies(a, b *ties) *ties {
	switch {
	case a.covers(b):
		return a
	case len(a.absent) == 0 && b.covers(a):
		return b
	default:
		return ties{reads: union(a.reads, b.reads), needs: union(a.needs, b.needs), absent: joinAbsent(a.absent, b.absent)}.kept()
	}
}

// readsAlone returns ties that need nothing and lack nothing.
func (t *ties) readsAlone() *ties {
	if len(t.needs)+len(t.absent) == 0 {
		return t
	}
	if t.guarded == nil {
		t.guarded = ties{reads: t.reads}.kept()
	}
	return t.guarded
}
