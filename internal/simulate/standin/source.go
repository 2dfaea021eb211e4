package standin

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// The words that options take.
const (
	byReference = "Reference"
	bySelector  = "Selector"

	required = "Required"
	optional = "Optional"

	fromValue       = "Value"
	fromComposite   = "FromCompositeFieldPath"
	fromEnvironment = "FromEnvironmentFieldPath"
)

// These types are what function-environment-configs and function-extra-resources have in common.
type (
	policy struct {
		Resolution string `json:"resolution"`
	}
	reference struct {
		Name string `json:"name"`
	}
	selector struct {
		MatchLabels     []label `json:"matchLabels"`
		MinMatch        *uint64 `json:"minMatch"`
		MaxMatch        *uint64 `json:"maxMatch"`
		SortByFieldPath string  `json:"sortByFieldPath"`
	}
	label struct {
		Type                string  `json:"type"`
		Key                 string  `json:"key"`
		Value               *string `json:"value"`
		ValueFromFieldPath  string  `json:"valueFromFieldPath"`
		FromFieldPathPolicy string  `json:"fromFieldPathPolicy"`
	}
)

func (p policy) choice() choice {
	return choice{"spec.policy.resolution", p.Resolution, []string{required, optional}}
}

func (s selector) choices(source string, labelTypes ...string) []choice {
	var choices []choice
	for i, l := range s.MatchLabels {
		at := fmt.Sprintf("%s.selector.matchLabels[%d]", source, i)
		choices = append(choices,
			choice{at + ".type", l.Type, labelTypes},
			choice{at + ".fromFieldPathPolicy", l.FromFieldPathPolicy, []string{required, optional}})
	}
	return choices
}

// match completes a selector, with the name.
func (r *reference) match(wanted *fnv1.ResourceSelector) (*fnv1.ResourceSelector, error) {
	if r == nil {
		return nil, errors.New("the type Reference needs ref.name")
	}
	wanted.Match = &fnv1.ResourceSelector_MatchName{MatchName: r.Name}
	return wanted, nil
}

// match completes a selector, with the labels. It returns nil if no label has a value.
func (s selector) match(wanted *fnv1.ResourceSelector, xr, environment kube.Object) (*fnv1.ResourceSelector, error) {
	labels := map[string]string{}
	for _, l := range s.MatchLabels {
		value, err := l.resolve(xr, environment)
		switch {
		case err == nil:
			labels[l.Key] = value
		case l.Type == fromValue || l.FromFieldPathPolicy != optional:
			return nil, fmt.Errorf("label %q: %w", l.Key, err)
		}
	}
	if len(labels) == 0 {
		return nil, nil
	}
	wanted.Match = &fnv1.ResourceSelector_MatchLabels{MatchLabels: &fnv1.MatchLabels{Labels: labels}}
	return wanted, nil
}

func (l label) resolve(xr, environment kube.Object) (string, error) {
	from, called := xr, "the XR"
	switch {
	case l.Type == fromValue && l.Value == nil:
		return "", errors.New("the type Value needs a value")
	case l.Type == fromValue:
		return *l.Value, nil
	case l.Type == fromEnvironment:
		from, called = environment, "the environment"
	}
	value, err := fieldpath.Pave(from).GetString(l.ValueFromFieldPath)
	if err != nil {
		return "", fmt.Errorf("%s has no string at %s", called, l.ValueFromFieldPath)
	}
	return value, nil
}

// pick sorts the matches, and applies minMatch and maxMatch.
func (s selector) pick(found []kube.Object) ([]kube.Object, error) {
	if s.MinMatch != nil && uint64(len(found)) < *s.MinMatch {
		return nil, fmt.Errorf("minMatch is %d, but the selector matches %d", *s.MinMatch, len(found))
	}
	if err := sortBy(cmp.Or(s.SortByFieldPath, "metadata.name"), found); err != nil {
		return nil, fmt.Errorf("sortByFieldPath: %w", err)
	}
	if s.MaxMatch != nil && uint64(len(found)) > *s.MaxMatch {
		found = found[:*s.MaxMatch]
	}
	return found, nil
}

// sortBy sorts by a string or a number. An object that lacks it sorts as "" or 0.
func sortBy(fieldPath string, objects []kube.Object) error {
	if _, err := fieldpath.Parse(fieldPath); err != nil {
		return err
	}
	var hasText, hasNumber, hasOther bool
	for _, o := range objects {
		v, err := fieldpath.Pave(o).GetValue(fieldPath)
		switch v.(type) {
		case nil:
			if err != nil && !fieldpath.IsNotFound(err) {
				hasOther = true
			}
		case string:
			hasText = true
		case int64, float64:
			hasNumber = true
		default:
			hasOther = true
		}
	}
	isMixed, isUnsortable := hasText && hasNumber, hasOther && len(objects) > 1
	if isMixed || isUnsortable {
		return fmt.Errorf("the values at %s must be all strings or all numbers", fieldPath)
	}
	keyOf := func(o kube.Object) (string, float64) {
		v, _ := fieldpath.Pave(o).GetValue(fieldPath) // Its errors are judged above.
		text, _ := v.(string)
		return text, number(v)
	}
	slices.SortStableFunc(objects, func(a, b kube.Object) int {
		textA, numberA := keyOf(a)
		textB, numberB := keyOf(b)
		return cmp.Or(cmp.Compare(textA, textB), cmp.Compare(numberA, numberB))
	})
	return nil
}

// number is 0 for anything else.
func number(v any) float64 {
	if whole, ok := v.(int64); ok {
		return float64(whole)
	}
	n, _ := v.(float64)
	return n
}

func objectsOf(resources *fnv1.Resources) []kube.Object {
	objects := make([]kube.Object, len(resources.GetItems()))
	for i, item := range resources.GetItems() {
		objects[i] = kube.FromStruct(item.GetResource())
	}
	return objects
}

func observedXR(req *fnv1.RunFunctionRequest) kube.Object {
	return kube.FromStruct(req.GetObserved().GetComposite().GetResource())
}
