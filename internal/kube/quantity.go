package kube

import (
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// quantityForm leaves out long digits and exponents, which would take the parser long.
var quantityForm = regexp.MustCompile(`^[+-]?[0-9.]{1,30}([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$`)

// Amount returns a quantity as a plain decimal, so that all its spellings give one
// text: 0.5 for 500m, "0.50" and 0.5. It reports false for any other value.
func Amount(scalar any) (string, bool) {
	var text string
	switch v := scalar.(type) {
	case string:
		text = v
	case int64:
		text = strconv.FormatInt(v, 10)
	case float64:
		text = strconv.FormatFloat(v, 'f', -1, 64)
	}
	if !quantityForm.MatchString(text) {
		return "", false
	}
	quantity, err := resource.ParseQuantity(text)
	if err != nil {
		return "", false
	}
	decimal := quantity.AsDec().String()
	if strings.Contains(decimal, ".") {
		decimal = strings.TrimSuffix(strings.TrimRight(decimal, "0"), ".")
	}
	return decimal, true
}

// SameAmount reports whether two values are spellings of one quantity.
func SameAmount(a, b any) bool {
	first, isQuantity := Amount(a)
	second, _ := Amount(b)
	return isQuantity && first == second
}

// HoldsQuantities reports whether the values at and below a key are quantities, which
// the API server stores in its own spelling. Elsewhere 1.10 and 1.1 are two values.
func HoldsQuantities(key string) bool {
	switch key {
	case "limits", "requests", "hard", "capacity", "overhead", "podFixed", "sizeLimit", "divisor", "averageValue":
		return true
	}
	return false
}
