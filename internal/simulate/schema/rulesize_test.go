package schema

import (
	"strings"
	"testing"
)

func TestARuleThatWouldNeverCompileIsRefused(t *testing.T) {
	for name, c := range map[string]struct {
		expression string
		refused    bool
	}{
		"Ordinary":       {expression: "self.items.filter(i, i.on).map(i, {i.name: [i.port]}).all(m, m.size() == 1)"},
		"ManyLoops":      {expression: strings.Repeat("self.a.exists(x, x == 1) && ", 40) + "true"},
		"Doubling":       {expression: "[1]" + strings.Repeat(".map(x, {x: x})", 18) + ".size() > 0", refused: true},
		"InsideALoop":    {expression: "self.a.all(y, [y]" + strings.Repeat(".map(x, {x: x})", 18) + ".size() > 0)", refused: true},
		"TwoVariables":   {expression: "{1: 1}" + strings.Repeat(".transformMapEntry(k, v, {v: {v: v}})", 12) + ".size() > 0", refused: true},
		"Lists":          {expression: "[1]" + strings.Repeat(".map(x, [[[[x]]]])", 20) + ".size() > 0", refused: true},
		"Options":        {expression: "[1]" + strings.Repeat(".map(x, optional.of(optional.of(x)))", 40) + ".size() > 0", refused: true},
		"Types":          {expression: "[1]" + strings.Repeat(".map(x, type(type(x)))", 40) + ".size() > 0", refused: true},
		"Long":           {expression: strings.Repeat("[] == [] && ", 600) + "true", refused: true},
		"ThroughOptions": {expression: "self.?a" + strings.Repeat(".optMap(x, {x: x})", 9) + ".hasValue()", refused: true},
	} {
		if err := checkRuleSize(c.expression); (err != nil) != c.refused {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
