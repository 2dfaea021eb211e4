package applied

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
)

func TestKeep(t *testing.T) {
	cases := map[string]struct {
		observed, next string
		keep           []string
		want           string
	}{
		"a changed field stays, and the rest goes on": {
			`spec: {size: big, image: v1}`, `spec: {size: small, image: v2}`, []string{"spec.size"}, `spec: {size: big, image: v2}`,
		},
		"a removed field comes back":       {`spec: {a: {b: x}, c: x}`, `spec: {c: z}`, []string{"spec.a"}, `spec: {a: {b: x}, c: z}`},
		"an added field stays absent":      {`spec: {a: x}`, `spec: {a: x, b: x, c: x}`, []string{"spec.b"}, `spec: {a: x, c: x}`},
		"so does a map that only it has":   {`spec: {a: x}`, `spec: {a: x, b: {c: {d: x}}}`, []string{"spec.b.c.d"}, `spec: {a: x}`},
		"a new map keeps its other keys":   {`spec: {a: x}`, `spec: {b: {c: x, d: x}}`, []string{"spec.b.c"}, `spec: {b: {d: x}}`},
		"an empty map stays":               {`spec: {b: {}}`, `spec: {b: {c: x}}`, []string{"spec.b.c"}, `spec: {b: {}}`},
		"a list with no names stays whole": {`spec: {l: [a, b]}`, `spec: {l: [c]}`, []string{"spec.l"}, `spec: {l: [a, b]}`},
		"a field of an item": {
			`env: [{name: A, value: x}, {name: B, value: x}]`, `env: [{name: C}, {name: A, value: z}, {name: B, value: z}]`,
			[]string{"env[A].value"}, `env: [{name: C}, {name: A, value: x}, {name: B, value: z}]`,
		},
		"removed items come back in their places": {
			`env: [{name: A}, {name: B}, {name: C}, {name: D}]`, `env: [{name: B}, {name: E}]`,
			[]string{"env[A]", "env[C]", "env[D]"}, `env: [{name: A}, {name: B}, {name: C}, {name: D}, {name: E}]`,
		},
		// A variable may refer to an earlier one, so their order matters.
		"a removed item keeps its place when the one before it goes": {
			`env: [{name: A}, {name: B}, {name: C}, {name: D}]`, `env: [{name: A}, {name: D}]`,
			[]string{"env[C]"}, `env: [{name: A}, {name: C}, {name: D}]`,
		},
		"an added item stays absent": {`env: [{name: A}]`, `env: [{name: B}, {name: A}]`, []string{"env[B]"}, `env: [{name: A}]`},
		"what others added isn't taken over": {
			partlyApplied, `spec: {size: small, late: false, env: [{name: A, value: z}]}`,
			[]string{"spec.size", "spec.late", "spec.env[A].value"}, `spec: {size: big, env: [{name: A, value: x}]}`,
		},
		"the provider's external name": {
			`metadata: {annotations: {crossplane.io/external-name: db-1}}`, `metadata: {annotations: {crossplane.io/external-name: ""}}`,
			[]string{"metadata.annotations[crossplane.io/external-name]"}, `metadata: {annotations: {crossplane.io/external-name: db-1}}`,
		},
		"a Secret's stringData": {
			`{apiVersion: v1, kind: Secret, data: {a: eA==}}`, `stringData: {a: "", b: z}`, []string{"stringData.a"}, `stringData: {a: x, b: z}`,
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			next := view(parse(t, tc.next))
			kept := slices.DeleteFunc(Changes(view(parse(t, tc.observed)), next), func(c Change) bool { return !slices.Contains(tc.keep, c.Path.String()) })
			if len(kept) != len(tc.keep) {
				t.Fatalf("of %v, only %v are changes", tc.keep, kept)
			}
			if diff := cmp.Diff(view(parse(t, tc.want)).Any(), object.Of(Keep(next, kept)).Any()); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			if diff := cmp.Diff(view(parse(t, tc.next)).Any(), next.Any()); diff != "" {
				t.Errorf("the document itself has changed:\n%s", diff)
			}
		})
	}
}

// randomSpec draws from so few keys and values that two specs have much in common.
func randomSpec(r *rand.Rand, depth int) map[string]any {
	spec := map[string]any{"always": "x"}
	for _, key := range []string{"a", "b", "c"} {
		switch choice := r.IntN(6); {
		case choice == 0:
		case choice < 3 && depth > 0 && key != "c":
			spec[key] = randomSpec(r, depth-1)
		case depth > 0 && key == "c":
			items := []any{map[string]any{"name": "first"}}
			for _, name := range []string{"A", "B", "C", "D"} {
				item := map[string]any{"name": name}
				if maps.Copy(item, randomSpec(r, 0)); r.IntN(3) > 0 {
					items = append(items, item)
				}
			}
			spec[key] = items
		default:
			spec[key] = []any{"x", "z", false, []any{"x"}}[r.IntN(4)]
		}
	}
	return spec
}

func TestKeepLeavesExactlyTheOtherChanges(t *testing.T) {
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		observed, next := view(map[string]any{"spec": randomSpec(r, 2)}), view(map[string]any{"spec": randomSpec(r, 2)})
		var kept []Change
		var want, got []string
		for _, c := range Changes(observed, next) {
			if r.IntN(2) == 0 {
				kept = append(kept, c)
			} else {
				want = append(want, describe(c))
			}
		}
		for _, c := range Changes(observed, object.Of(Keep(next, kept))) {
			got = append(got, describe(c))
		}
		slices.Sort(want)
		slices.Sort(got)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d: from %v to %v: -want +got:\n%s", seed, observed.Any(), next.Any(), diff)
		}
	}
}
