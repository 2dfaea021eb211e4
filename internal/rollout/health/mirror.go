package health

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// oldHashBytes keeps a memo short. A collision makes one wait last until it is thawed.
const oldHashBytes = 4

// A Mirror is a changed field of spec.forProvider whose old value also stood in
// status.atProvider. A provider built on Upjet is Ready and Synced while an update
// runs, so that value's going is the only sign that the update has ended.
type Mirror struct {
	// Path is the field's below spec.forProvider, as in storage[0].size. It is *
	// for all the fields that a memo has no room to name.
	Path string
	// Old is a hash of the old value, or a filter of those fields, in hexadecimal.
	Old string
}

// Mirrors returns the fields to watch once next is applied to live, in few enough
// entries for a memo. Among them are those of earlier, from a change that is still
// under way, which next leaves worth watching.
func Mirrors(live, next object.View, earlier []Mirror) []Mirror {
	return watched(live, next, func(m Mirror, f field) bool {
		return includes(earlier, m) || meaning(f.applied) == meaning(f.shown)
	})
}

// Lingering returns those of the mirrors that still show their old value.
func Lingering(live object.View, mirrors []Mirror) []Mirror {
	if len(mirrors) == 0 {
		return nil
	}
	return watched(live, live, func(m Mirror, _ field) bool { return includes(mirrors, m) })
}

// A field is one place in a resource's next spec, its live spec and its status.
type field struct{ wanted, applied, shown object.View }

// watched returns the chosen ones of the fields in which the cloud has yet to follow next.
func watched(live, next object.View, choose func(Mirror, field) bool) []Mirror {
	if !allowsUpdates(next.Get("spec", "managementPolicies")) {
		return nil
	}
	var mirrors []Mirror
	root := field{next.Get("spec", "forProvider"), live.Get("spec", "forProvider"), live.Get("status", "atProvider")}
	root.walk(nil, func(path []string, f field) {
		if f.hasFollowed(path) {
			return
		}
		sum := sha256.Sum256([]byte(canonical(f.shown, asJSON)))
		if m := (Mirror{Path: kube.Dotted(path...), Old: hex.EncodeToString(sum[:oldHashBytes])}); choose(m, f) {
			mirrors = append(mirrors, m)
		}
	})
	slices.SortFunc(mirrors, func(a, b Mirror) int { return strings.Compare(a.Path, b.Path) })
	return packed(mirrors)
}

func allowsUpdates(policies object.View) bool {
	for policy := range policies.Items() {
		if policy.Str() == "*" || policy.Str() == "Update" {
			return true
		}
	}
	return policies.Kind() != object.List
}

// walk visits the values that are both wanted and shown. A list of one map is how
// Upjet writes a nested block. Any other list is one value, as it may be a set.
func (f field) walk(path []string, visit func([]string, field)) {
	switch {
	case f.wanted.Kind() <= object.Null, f.shown.Kind() <= object.Null:
	case f.wanted.Kind() == object.Map:
		for key, wanted := range f.wanted.Fields() {
			field{wanted, f.applied.Get(key), f.shown.Get(key)}.walk(append(path, key), visit)
		}
	case onlyItem(f.wanted).Kind() == object.Map && onlyItem(f.shown).Kind() == object.Map:
		field{onlyItem(f.wanted), onlyItem(f.applied), onlyItem(f.shown)}.walk(append(path, kube.Index(0)), visit)
	default:
		visit(path, f)
	}
}

func onlyItem(list object.View) object.View {
	if list.Len() == 1 {
		for item := range list.Items() {
			return item
		}
	}
	return object.View{}
}

// hasFollowed is true where the cloud may rightly go on showing what it does: the
// wanted value in its own spelling, or anything for an emptied list, which may count as unset.
func (f field) hasFollowed(path []string) bool {
	isEmptied := f.wanted.Kind() == object.List && f.wanted.Len() == 0
	return isEmptied || meaning(f.wanted) == meaning(f.shown) || f.showsExactVersion(path)
}

// showsExactVersion reports whether the cloud shows 16.3 for 16. A number is a
// version only if its field says so, since 1.5 cores aren't 1.
func (f field) showsExactVersion(path []string) bool {
	wanted, shown := f.wanted.Str(), f.shown.Str()
	if f.wanted.Kind() == object.Number && strings.Contains(strings.ToLower(kube.Dotted(path...)), "version") {
		wanted, shown = asJSON(f.wanted), asJSON(f.shown)
	}
	_, hasUnit := amountWithUnit(f.shown)
	isQuantity := hasUnit || slices.ContainsFunc(path, kube.HoldsQuantities)
	return !isQuantity && versionForm.MatchString(wanted) && strings.HasPrefix(shown, wanted+".")
}

var versionForm = regexp.MustCompile(`^v?[0-9]`)

// meaning is a text for a value that doesn't depend on its case, or on a quantity's spelling.
func meaning(v object.View) string {
	return canonical(v, func(scalar object.View) string {
		if amount, isQuantity := amountWithUnit(scalar); isQuantity {
			return amount
		}
		if scalar.Kind() == object.String {
			return strings.ToLower(strings.TrimSuffix(scalar.Str(), ".0"))
		}
		return asJSON(scalar)
	})
}

// amountWithUnit leaves alone text that is only digits and a dot: 1.10 may be a version, and isn't 1.1.
func amountWithUnit(v object.View) (amount string, isQuantity bool) {
	if strings.Trim(v.Str(), "0123456789.") == "" {
		return "", false
	}
	return kube.Amount(v.Str())
}

// canonical is a text for a value, the same whatever the order of its keys and items.
func canonical(v object.View, spell func(scalar object.View) string) string {
	if v.Kind() < object.List {
		return spell(v)
	}
	var parts []string
	for item := range v.Items() {
		parts = append(parts, canonical(item, spell))
	}
	for key, value := range v.Fields() {
		parts = append(parts, "("+key+")"+canonical(value, spell))
	}
	slices.Sort(parts)
	return "[" + strings.Join(parts, ",") + "]"
}

func asJSON(scalar object.View) string {
	text, _ := json.Marshal(scalar.Any())
	return string(text)
}
