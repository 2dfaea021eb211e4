package funcs

import (
	"reflect"

	"dario.cat/mergo"

	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

func mergeFuncs() table {
	merging := func(changes eval.Changing) *eval.Func {
		return &eval.Func{
			Params: params(eval.Dict, eval.Dict), Variadic: true, TakesUnknown: true, Shares: eval.SharesFirst, Changes: changes,
			Run: func(c *eval.Call) (value.Value, error) {
				return merger{Call: c, fill: changes == eval.ChangesEmpty}.all()
			},
		}
	}
	fill, overwrite := merging(eval.ChangesEmpty), merging(eval.ChangesAll)
	return table{"merge": fill, "mustMerge": fill, "mergeOverwrite": overwrite, "mustMergeOverwrite": overwrite}
}

// A merger merges maps key by key, as Sprig does: in place, and sharing the maps
// that it moves.
type merger struct {
	*eval.Call
	// fill keeps what the target holds, unless that is empty.
	fill bool
	// mayShare says that with other data the target could hold maps that it doesn't now.
	mayShare bool
}

func (m merger) all() (value.Value, error) {
	target := m.Args[0]
	if target.From.Unknown() {
		m.MakeDepend(target, m.beneath(), value.Join(target.From.Decision(), m.Condition()))
		return target, nil
	}
	for i, source := range m.Args[1:] {
		if mapOf(target) == nil {
			target = target.With(source.From.Decision())
			if mapOf(source) == nil {
				continue
			}
			target.Data = value.NewMap(0)
		}
		if err := m.merge(target, source, m.placesOf(i), m.Condition(), 0); err != nil {
			return target, err
		}
	}
	return target, nil
}

// places say which parts of the request's sources some maps are. Where such a map lacks a key, another's
// value shows through. That value then turns on the key, so that it is noticed when the source has lost it.
type places struct {
	// before are those of the maps that are merged so far, and source those of the next.
	before, source []*value.Provenance
}

// placesOf returns those of the merge of the source with that number.
func (m merger) placesOf(source int) (at places) {
	if !m.Tracker.Evidence {
		return at
	}
	at.source = appendPlaces(nil, m.Args[1+source])
	if m.fill {
		at.before = appendPlace(nil, mapOf(m.Args[0]).Rest())
		for _, earlier := range m.Args[:1+source] {
			at.before = appendPlaces(at.before, earlier)
		}
	}
	return at
}

// appendPlaces appends a map's own place, and those of the maps that were merged into it.
func appendPlaces(all []*value.Provenance, v value.Value) []*value.Provenance {
	return append(appendPlace(all, v.From), mapOf(v).MergedPlaces()...)
}

func appendPlace(all []*value.Provenance, p *value.Provenance) []*value.Provenance {
	if p.IsPlace() {
		return append(all, p)
	}
	return all
}

// placeOf returns the place that an entry has, or would have, in a map of a source.
func (m merger) placeOf(e value.Entry, in *value.Provenance) *value.Provenance {
	return m.Tracker.Concealed(m.Tracker.PlaceOfPart(in, e.Key), value.Value{Data: e.Key, From: e.Has})
}

// under returns the places of the maps under the key of one of the source's entries.
func (m merger) under(at places, e value.Entry) (inner places) {
	for _, p := range at.source {
		inner.source = appendPlace(inner.source, m.placeOf(e, p))
	}
	if len(inner.source) == 0 {
		inner.source = appendPlaces(nil, e.Value)
	}
	for _, p := range at.before {
		inner.before = appendPlace(inner.before, m.placeOf(e, p))
	}
	return inner
}

// noteSpared makes each value of the target that the source would have replaced turn on the source's key.
func (m merger) noteSpared(target, source value.Value, at places, condition *value.Provenance) {
	if len(at.source) == 0 || !m.Tracker.MayWalk(target, condition) {
		return
	}
	for _, e := range mapOf(target).Entries() {
		isReplaceable := !m.fill || !value.True(e.Value.Data)
		if e.Gone || !isReplaceable || !mapOf(source).Entry(e.Key).Gone {
			continue
		}
		for _, place := range at.source {
			m.MakeDepend(target, value.Change{Key: e.Key}, m.placeOf(e, place))
		}
	}
}

func (m merger) beneath() value.Change { return value.Change{AnyKey: true, Fill: m.fill, Deep: true} }

func (m merger) merge(target, source value.Value, at places, condition *value.Provenance, depth int) error {
	from := mapOf(source)
	if !m.Tracker.OK(m.Tracker.Budget().Nest(depth)) || !m.Tracker.Charge(keySize*int64(from.Len())) {
		return nil
	}
	// A key that the target lacks may be another map's only by what came before this merge.
	m.mayShare = mapOf(target).MayHoldAliases()
	// With other data the source may have any key.
	m.MakeDepend(target, m.beneath(), m.Tracker.WithAliases(value.Join(source.From.Decision(), from.Rest().Decision()), source))
	if source.From.Unknown() {
		return nil
	}
	m.noteSpared(target, source, at, condition)
	mapOf(target).InheritAbsences(source)
	condition = value.Join(condition, source.From.Decision())
	var entries []value.Entry
	if m.Tracker.MayWalk(source, condition) {
		entries = from.Entries()
	} else {
		entries = m.Tracker.MoveNewKeys(target, source, condition)
	}
	for _, e := range entries {
		e.Value = m.Tracker.MovedOut(source.From, e.Key, e.Value, m.Site())
		if err := m.mergeEntry(target, e, at, value.Join(condition, e.Has.Decision()), depth); err != nil {
			return err
		}
	}
	return nil
}

func (m merger) mergeEntry(target value.Value, e value.Entry, at places, condition *value.Provenance, depth int) error {
	entry := mapOf(target).Entry(e.Key)
	old, next := entry.Value.With(entry.Has).With(target.From.Decision()), e.Value
	_, nextIsMap := next.Data.(*value.Map)
	usable := !e.Gone && !next.From.Unknown()
	bothMaps := usable && nextIsMap && mapOf(old) != nil
	unsure := m.Tracker.WithAliases(value.Join(next.From.Decision(), e.Has.Decision()), next)
	overlaid := old
	if !m.mayShare {
		overlaid = entry.Value.With(target.From.Decision())
	}

	switch {
	case bothMaps:
		if err := m.merge(old, next, m.under(at, e), condition, depth+1); err != nil {
			return err
		}
		// Were the old one missing, the new one would take its place.
		m.MakeDepend(target, value.Change{Key: e.Key}, m.Tracker.WithAliases(old.From.Decision(), next))
	case usable && isForeign(next.Data) && value.True(old.Data), usable && nextIsMap && value.True(old.Data) && isContainer(old.Data):
		return m.mergeForeign(target, e.Key, old, next, condition)
	case nextIsMap:
		m.MakeDepend(overlaid, m.beneath(), value.Join(unsure, old.From.Decision()))
	default:
		m.MakeDepend(overlaid, m.beneath(), unsure)
	}

	holds, decision := value.Test(old)
	keepsOld, ignoresNull := holds && (m.fill || bothMaps), m.fill && usable && next.Nil()
	if e.Gone || keepsOld || ignoresNull {
		m.MakeDepend(target, value.Change{Key: e.Key, Fill: m.fill}, unsure)
		if !holds {
			mapOf(target).NoteAbsent(e.Key, next.From)
		}
		if m.fill && !e.Gone { // Were the old one empty, the new one would take its place.
			m.MakeDepend(target, value.Change{Key: e.Key}, m.Tracker.WithAliases(decision, next))
		}
		return nil
	}
	if m.fill || nextIsMap {
		condition = value.Join(condition, decision)
	}
	if m.fill { // A null wouldn't be moved.
		condition = value.Join(condition, next.From.Decision())
		for _, earlier := range at.before {
			condition = value.Join(condition, m.placeOf(e, earlier).Decision())
		}
	}
	var keyFrom *value.Provenance
	if e.Has.Secret() {
		keyFrom = value.Secret()
	}
	m.Tracker.Set(target, e.Key, keyFrom, next.With(e.Has.Derived()), condition)
	return nil
}

// mergeForeign leaves values of other Go types to the library that Sprig uses.
func (m merger) mergeForeign(target value.Value, key string, old, next value.Value, condition *value.Provenance) error {
	p := m.Tracker.Converter()
	into, from := map[string]any{key: p.Plain(old)}, map[string]any{key: p.Plain(next)}
	if !m.Tracker.Charge(defaultFactor * p.Size) {
		return nil
	}
	var options []func(*mergo.Config)
	if !m.fill {
		options = append(options, mergo.WithOverride)
	}
	m.Read(p.Provenance())
	if err := mergo.Merge(&into, from, options...); err != nil {
		return err
	}
	m.Tracker.Set(target, key, nil, value.Value{Data: m.Tracker.Adopt(into[key]), From: p.Provenance()}, condition)
	return nil
}

func mapOf(v value.Value) *value.Map {
	m, _ := v.Data.(*value.Map)
	return m
}

// isForeign reports whether x has parts that aren't template data's own kind.
func isForeign(x any) bool {
	switch x.(type) {
	case nil, value.Null, string, *value.Map:
		return false
	}
	kind := reflect.TypeOf(x).Kind()
	return kind == reflect.Map || kind == reflect.Struct || kind == reflect.Pointer
}

func isContainer(x any) bool { return isForeign(x) || reflect.TypeOf(x).Kind() == reflect.Slice }
