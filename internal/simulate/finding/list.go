package finding

import (
	"cmp"
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A List has each finding once, in the order in which they came. The zero List is empty.
type List struct {
	all   []Finding
	index map[identity]int
	// met has the XRs of each finding, of which a fleet has thousands.
	met map[meeting]bool
}

type meeting struct {
	finding int
	xr      string
}

type identity struct{ rule, key string }

// Add keeps the findings that are new. One that is known only adds its XRs.
func (l *List) Add(findings ...Finding) {
	if l.index == nil {
		l.index, l.met = map[identity]int{}, map[meeting]bool{}
	}
	for _, f := range findings {
		id := identity{f.Rule.ID, cmp.Or(f.Key, f.String())}
		i, known := l.index[id]
		if !known {
			i = len(l.all)
			l.index[id] = i
			l.all = append(l.all, f)
			l.all[i].XRs = nil
		}
		for _, xr := range f.XRs {
			if !l.met[meeting{i, xr}] {
				l.met[meeting{i, xr}] = true
				l.all[i].XRs = append(l.all[i].XRs, xr)
			}
		}
	}
}

// AddFor adds findings that an XR met.
func (l *List) AddFor(xr string, findings ...Finding) {
	for _, f := range findings {
		f.XRs = []string{xr}
		l.Add(f)
	}
}

// All returns the findings.
func (l List) All() []Finding {
	all := slices.Clone(l.all)
	for i := range all {
		all[i].XRs = slices.Clip(all[i].XRs)
	}
	return all
}

// Clone returns a copy that can change by itself.
func (l List) Clone() List { return List{l.All(), maps.Clone(l.index), maps.Clone(l.met)} }

// Of returns those of the findings that have one of some severities.
func Of(findings []Finding, severities ...Severity) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return !slices.Contains(severities, f.Severity) })
}

// Folded returns the first finding of each Cause, with the places of the others as a detail.
func Folded(findings []Finding) (folded []Finding) {
	const mostPlaces = 5
	others := map[string][]string{}
	for _, f := range findings {
		if _, known := others[f.Cause]; known && f.Cause != "" {
			others[f.Cause] = append(others[f.Cause], f.Place.String())
			continue
		}
		others[f.Cause] = nil
		folded = append(folded, f)
	}
	for i, f := range folded {
		if places := others[f.Cause]; len(places) > 0 {
			folded[i].Details = append(slices.Clip(f.Details), "The same goes for "+message.List(places, mostPlaces)+".")
		}
	}
	return folded
}

// Texts returns each finding as one text. It is never nil.
func Texts(findings []Finding) []string {
	texts := []string{}
	for _, f := range findings {
		texts = append(texts, f.String())
	}
	return texts
}
