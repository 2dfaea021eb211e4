package value

// A place is the provenance of a part of a source, in a run that gathers evidence. A
// merged map has one for each map of a source that went into it, since any may lose a key.

// AllKeys is a Path's step that stands for all that the map at its parent holds.
const AllKeys = "\x00"

// mostPlaces bounds the work of each lookup in a merged map.
const mostPlaces = 16

// IsPlace reports whether the value is a part of a source, in a run that gathers evidence.
func (p *Provenance) IsPlace() bool { return p != nil && p.path != nil && p.Group() == nil }

// PlaceOfPart returns the provenance of what is, or would be, under a key of such a value. It is nil for any other.
func (t *Tracker) PlaceOfPart(of *Provenance, key string) *Provenance {
	if !of.IsPlace() || key == "" {
		return nil
	}
	return t.step(of, key)
}

// TestedPart returns the provenance of a decision on whether a source's part has a
// key. It is nil for any other value, and in a run that gathers no evidence.
func (t *Tracker) TestedPart(of *Provenance, key string) *Provenance {
	if group := of.Group(); group != nil && of.path != nil && key != "" {
		return group.Member(key).prov.Decision()
	}
	return t.PlaceOfPart(of, key).Decision()
}

// MergedPlaces returns the places of the maps that were merged into m.
func (m *Map) MergedPlaces() (places []*Provenance) {
	if m == nil {
		return nil
	}
	for _, path := range m.rest.Evidence().Values {
		if len(places) == mostPlaces {
			break
		}
		if isGroup := path.Source.members != 0; path.Map && !isGroup {
			place := path.Source.needed.fork()
			place.path, place.evidence = path, place.evidence.moved(nil, path)
			places = append(places, place)
		}
	}
	return places
}

// TestedInMerged is TestedPart for each map that was merged into m.
func (t *Tracker) TestedInMerged(m *Map, key string) (tested *Provenance) {
	for _, place := range m.MergedPlaces() {
		tested = Join(tested, t.TestedPart(place, key))
	}
	return tested
}

// UsedWhole returns the provenance of going through all that a map holds. A decision on the
// result still shows that, and so can be told from one on whether the map is there.
func (t *Tracker) UsedWhole(v Value) *Provenance {
	m, _ := v.Data.(*Map)
	if m == nil {
		return nil
	}
	return Join(t.PlaceOfPart(v.From, AllKeys).Decision(), t.TestedInMerged(m, AllKeys))
}
