package plan

import (
	"testing"
	"time"
)

func TestTTL(t *testing.T) {
	configured := func(ttl time.Duration) part { return func(s *Snapshot) { s.Step.TTL = ttl } }
	progressed := func(since time.Duration) part { return func(s *Snapshot) { s.XR.LastProgress = ago(since) } }
	unresponsive := func(s *Snapshot) { s.XR.Unresponsive = true }
	waiting := given{live("db", unready)}
	graceHasLeft := func(left time.Duration) part {
		return live("app", removes("tags.team", lostTag(ago(15*time.Minute-left))))
	}
	delayed := gate("soak", has(func(r *Resource) { r.Gate.Delay = 24*time.Hour + 20*time.Second }))

	for name, tc := range map[string]struct {
		given given
		want  time.Duration
	}{
		"all is done":                        {given{live("db"), progressed(0)}, time.Minute},
		"a resource is created":              {given{fresh("db")}, time.Second},
		"there was progress just now":        {waiting.and(progressed(7 * time.Second)), time.Second},
		"it doubles after eight calls":       {waiting.and(progressed(8 * time.Second)), 2 * time.Second},
		"and goes on doubling":               {waiting.and(progressed(100 * time.Second)), 16 * time.Second},
		"up to the configured one":           {waiting, time.Minute},
		"a TTL of 0 would never wake a wait": {waiting.and(configured(0)), time.Minute},
		"it stays 0 when all is done":        {given{live("db"), configured(0)}, 0},
		"Usages are still changing":          {given{live("db"), progressed(0), func(s *Snapshot) { s.Step.UsagesPending = true }}, time.Second},
		"the circuit breaker is open":        {given{live("db"), unresponsive}, 10 * time.Second},
		"a grace ends, rounded up":           {given{graceHasLeft(2500 * time.Millisecond)}, 3 * time.Second},
		"a timeout ends":                     {given{live("db", timesOut(30*time.Minute-5*time.Second))}, 5 * time.Second},
		"a delay ends":                       {given{delayed}, 20 * time.Second},

		"without waves, it is the configured one": {keptVault.and(withoutWaves, fresh("db"), progressed(0), unresponsive), time.Minute},
		"without waves, only a grace wakes":       {given{withoutWaves, configured(0), graceHasLeft(10 * time.Minute)}, 10 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			if got := tc.given.plan(t).TTL; got != tc.want {
				t.Errorf("got %s, want %s", got, tc.want)
			}
		})
	}
}

func TestACreationThatIsRefusedIsNotProgressForEver(t *testing.T) {
	creating := given{fresh("db")}
	condition := creating.plan(t).Condition
	condition.Since = ago(time.Hour)
	if got := creating.and(func(s *Snapshot) { s.XR.Shown = condition }).plan(t).TTL; got != time.Minute {
		t.Errorf("got %s", got)
	}
}
