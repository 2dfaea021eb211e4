package schema

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	openapi "k8s.io/kube-openapi/pkg/validation/errors"

	"k8s.io/kube-openapi/pkg/validation/strfmt"
	"k8s.io/kube-openapi/pkg/validation/validate"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// validate checks a value by its own keywords, and not by those of its fields
// and items. A wrong type is the only finding then.
func (at site) validate() []Finding {
	if at.validator == nil {
		own := *at.props
		own.Properties, own.AdditionalProperties, own.Items = nil, nil, nil
		// The validator that this returns would build the one below again for each value.
		_, converted, err := validation.NewSchemaValidator(&own)
		if err != nil {
			return []Finding{at.finding(Invalid, "has a schema that can't be used: %v", err)}
		}
		at.validator = validate.NewSchemaValidator(converted, nil, "", strfmt.Default)
	}
	var findings []Finding
	var combined bool
	for _, err := range at.validator.Validate(at.value).Errors {
		failure, isKeyword := errors.AsType[*openapi.Validation](err)
		if !isKeyword {
			combined = true
			continue
		}
		f, isOwn := at.describe(failure)
		if f.isOfType() {
			return []Finding{f}
		}
		if isOwn {
			findings = append(findings, f)
		} else {
			combined = true
		}
	}
	if combined {
		findings = append(findings, at.finding(Invalid, "fits none of the forms that the schema allows, or more than one where it has oneOf"))
	}
	if at.hasDuplicates() {
		findings = append(findings, at.finding(Invalid, "has two items with the same %s", at.identity()))
	}
	slices.SortFunc(findings, func(a, b Finding) int { return strings.Compare(a.Error(), b.Error()) })
	return slices.CompactFunc(findings, func(a, b Finding) bool { return a.Error() == b.Error() })
}

func (at site) finding(fault Fault, format string, args ...any) Finding {
	return Finding{Path: at.path, Fault: fault, Text: fmt.Sprintf(format, args...)}
}

// describe words a failure from the schema, since the library's words may quote
// the value. It reports false for a failure inside allOf, anyOf, oneOf or not.
func (at site) describe(failure *openapi.Validation) (Finding, bool) {
	name := strings.TrimPrefix(failure.Name, ".")
	switch {
	case failure.Code() == openapi.RequiredFailCode && slices.Contains(at.props.Required, name):
		return Finding{Path: extend(at.path, name), Fault: Missing, Text: "is required"}, true
	case name != "":
		return Finding{}, false
	case at.value == nil:
		return at.finding(Null, "is null, which the API server refuses: leave it out, or give it %s", at.kind().described()), true
	case failure.Code() == openapi.InvalidTypeCode && !at.kind().admits(at.value):
		return at.finding(WrongType, "must be %s, not %s", at.kind().described(), typeOf(at.value).described()), true
	}
	demand := at.demand(failure.Code())
	return at.finding(Invalid, "must %s", demand), demand != ""
}

// demand says what the keyword behind a failure asks for, or nothing if the node lacks the keyword.
func (n *node) demand(code int32) string {
	switch p := n.props; {
	case code == openapi.EnumFailCode && len(p.Enum) > 0:
		choices := make([]string, len(p.Enum))
		for i, choice := range p.Enum {
			choices[i] = message.OneLine(fmt.Sprint(choice), longestQuote)
		}
		return "be one of " + message.List(choices, mostListed)
	case code == openapi.InvalidTypeCode && p.Format != "":
		return "have the format " + message.OneLine(p.Format, longestQuote)
	case code == openapi.PatternFailCode && p.Pattern != "":
		return "match " + message.OneLine(p.Pattern, longestQuote)
	case code == openapi.MaxFailCode && p.ExclusiveMaximum:
		return bound("be less than %v", p.Maximum)
	case code == openapi.MinFailCode && p.ExclusiveMinimum:
		return bound("be more than %v", p.Minimum)
	default:
		return map[int32]string{
			openapi.MaxFailCode:           bound("be at most %v", p.Maximum),
			openapi.MinFailCode:           bound("be at least %v", p.Minimum),
			openapi.MultipleOfFailCode:    bound("be a multiple of %v", p.MultipleOf),
			openapi.TooLongFailCode:       bound("have a length of at most %v", p.MaxLength),
			openapi.TooShortFailCode:      bound("have a length of at least %v", p.MinLength),
			openapi.MaxItemsFailCode:      bound("have a length of at most %v", p.MaxItems),
			openapi.MinItemsFailCode:      bound("have a length of at least %v", p.MinItems),
			openapi.TooManyPropertiesCode: bound("have at most %v of its fields", p.MaxProperties),
			openapi.TooFewPropertiesCode:  bound("have at least %v of its fields", p.MinProperties),
		}[code]
	}
}

func bound[N int64 | float64](format string, limit *N) string {
	if limit == nil {
		return ""
	}
	return fmt.Sprintf(format, strconv.FormatFloat(float64(*limit), 'f', -1, 64))
}

func (at site) hasDuplicates() bool {
	if at.shape.XListType == nil {
		return false
	}
	own := *at.shape
	own.Items = nil
	holder := &structural.Structural{Properties: map[string]structural.Structural{"list": own}}
	return slices.ContainsFunc(listtype.ValidateListSetsAndMaps(nil, holder, map[string]any{"list": at.value}),
		func(err *field.Error) bool { return err.Type == field.ErrorTypeDuplicate })
}

// identity names what tells a list's items apart.
func (n *node) identity() string {
	if len(n.shape.XListMapKeys) == 0 {
		return "value"
	}
	return strings.Join(n.shape.XListMapKeys, " and ")
}
