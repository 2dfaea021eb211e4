package stream

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWhatASketchSpellsOut(t *testing.T) {
	cases := map[string]struct {
		// sketch has $ for a printed value.
		sketch, paths string
		isAll         bool
	}{
		"Values":           {"\n  id: $\n  zones: $", "id zones", true},
		"AnInnerMap":       {"\n  net:\n    id: $\n    zone: a\n  size: 1", "net.id net.zone size", true},
		"AFlowMap":         {" {net: {id: $ }, size: 1}", "net.id size", true},
		"AnInlineBlock":    {"\n  phase: $\n Up$\n Down\n  size: 1", "phase size", true},
		"AList":            {"\n  zones:\n  - name: a", "zones", true},
		"AnInnerComputed":  {"\n  tags:\n    $: a", "tags", true},
		"AComputedKey":     {"\n  $: 1\n  size: 1", "size", false},
		"PrintedEntries":   {"\n  size: 1\n  $", "size", false},
		"OnlyPrintedValue": {" $", "", false},
	}
	for name, tc := range cases {
		paths, isAll := pathsIn(":" + strings.ReplaceAll(tc.sketch, "$", Placeholder))
		var dotted []string
		for _, path := range paths {
			dotted = append(dotted, strings.Join(path, "."))
		}
		if diff := cmp.Diff(tc.paths, strings.Join(dotted, " ")); diff != "" || isAll != tc.isAll {
			t.Errorf("%s: isAll is %v, -want +got:\n%s", name, isAll, diff)
		}
	}
}
