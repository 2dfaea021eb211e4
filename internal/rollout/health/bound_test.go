package health

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// The checker's time goes with what it allocates, and that doesn't depend on the machine.
func TestCompilingIsBounded(t *testing.T) {
	const mostBytes = 512 << 20
	patient := limit.Defaults()
	patient.Time = time.Minute
	nested := func(open, inner, end string, depth int) string {
		return strings.Repeat(open, depth) + inner + strings.Repeat(end, depth)
	}
	deep := nested("[", "x", "]", 20)
	cases := map[string]struct{ expression, wantErr string }{
		"doubling maps":           {"[1]" + strings.Repeat(".map(x, {x: x})", 18) + ".size() > 0", "ready-when has more than the limit of 8 maps with computed keys"},
		"deep lists":              {nested("[", "1", "]", 200) + " == []", "ready-when is nested deeper than the limit of 64 levels"},
		"doubling maps, then use": {"[1]" + strings.Repeat(".map(x, {"+deep+": "+deep+"})", 8) + ".all(x, " + strings.Repeat("x == x && ", 300) + "true)", ""},
		"doubling empty maps":     {"[1]" + strings.Repeat(".map(x, [{}].filter(m, m[x] == x))", 40) + ".size() > 0", ""},
		"doubling optionals":      {"optional.of(1)" + strings.Repeat(".optMap(x, [{}].filter(m, m[x] == x))", 40) + ".hasValue()", ""},
		"deepening lists":         {"[1]" + strings.Repeat(".map(x, "+deep+")", 38) + ".size() > 0", ""},
		"many deep lists":         {strings.Repeat(nested("[", "1", "]", 55)+" == [] || ", 33) + "true", ""},
		"many type variables":     {strings.Repeat("[]+[]==[]||", 370) + "true", ""},
		"many overloads":          {strings.Repeat("self<self||", 370) + "true", ""},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			err := Validate(kube.Readiness{ReadyWhen: tc.expression}, limit.NewPool(patient, 1).Start(t.Context()))
			runtime.ReadMemStats(&after)
			got := ""
			if err != nil {
				got = err.Error()
			}
			if got != tc.wantErr {
				t.Errorf("got the error %q, want %q", got, tc.wantErr)
			}
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > mostBytes {
				t.Errorf("compiling allocated %d MiB", allocated>>20)
			}
		})
	}
}
