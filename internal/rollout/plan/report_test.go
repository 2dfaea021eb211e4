package plan

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

var anyHash = regexp.MustCompile(`@[0-9a-f]{6}`)

// short leaves out the prefix of our annotations, and the tokens' hashes.
func short(text string) string {
	return anyHash.ReplaceAllString(strings.ReplaceAll(text, keys.Prefix, ""), "@HASH")
}

func textOf(warnings []message.Problem) string {
	var lines []string
	for _, w := range warnings {
		lines = append(lines, short(w.Error()))
	}
	return strings.Join(lines, "\n")
}

// timesOut gives an unready resource a timeout of 30m, of which that much has passed.
func timesOut(elapsed time.Duration) trait {
	return func(r *Resource, s *Snapshot) {
		unready(r, s)
		r.Timeout, r.Live.UnreadySince = 30*time.Minute, ago(elapsed)
	}
}

func TestReasonAndMark(t *testing.T) {
	substitute := fresh("alarm", because(lostSetting("a").that(decidesExistence)))
	for name, tc := range map[string]struct {
		given given
		// want is NoReason for no condition.
		want    Reason
		unready bool
	}{
		"all is done":                 {given{live("db"), dropped("old")}, Complete, false},
		"a resource is held":          {given{fresh("db", wave(1)), fresh("app", wave(2))}, Waiting, true},
		"a gate is shut":              {given{live("db", unready), gate("review", unapproved)}, WaitingForGate, true},
		"a value is yet to come":      {given{live("db"), gate("review", unapproved), fresh("app", lacks("db"))}, WaitingForValue, true},
		"a value is lost":             {keptVault, WaitingForValue, false},
		"a substitute is held":        {given{substitute}, WaitingForValue, false},
		"its resource isn't done":     {given{live("db", unready), dropped("app", because(in("db", Lost)))}, Waiting, true},
		"a database takes a backup":   {given{live("db"), dropped("app", because(in("db", Flipped)))}, Waiting, false},
		"a resource is protected":     {keptVault.and(dropped("db", protected)), Protected, true},
		"a resource is replaced":      {given{live("job", replaces)}, Waiting, true},
		"a resource has failed":       {given{live("db", failed), dropped("old", protected)}, Failed, true},
		"a timeout is yet to end":     {given{live("db", timesOut(29*time.Minute))}, Waiting, false},
		"a timeout has ended":         {given{live("db", timesOut(30*time.Minute))}, Failed, false},
		"a later step's is passed on": {given{dropped("db", ownedBy(LaterStep), because(lostSetting("a")))}, Complete, false},

		"without waves, nothing has been kept":   {given{withoutWaves, fresh("db"), live("app", failed)}, NoReason, false},
		"without waves, the status is changing":  {given{withoutWaves, live("app", changes("spec.id", staleStatus))}, NoReason, false},
		"without waves, something is kept":       {keptVault.and(withoutWaves), WaitingForValue, false},
		"without waves, something is protected":  {given{withoutWaves, dropped("db", protected)}, Protected, false},
		"without waves, something is held":       {given{withoutWaves, fresh("app", because(lostSetting("a")))}, WaitingForValue, true},
		"without waves, a substitute is held":    {given{withoutWaves, substitute}, WaitingForValue, false},
		"without waves, it is True from then on": {given{withoutWaves, shown(WaitingForValue, now), live("db", unready)}, Complete, false},
	} {
		t.Run(name, func(t *testing.T) {
			decisions, got := tc.given.plan(t), NoReason
			if decisions.Condition != nil {
				got = decisions.Condition.Reason
			}
			if got != tc.want || decisions.Unready != tc.unready {
				t.Errorf("got the reason %q and unready %t, want %q and %t", got, decisions.Unready, tc.want, tc.unready)
			}
		})
	}
}

func TestMessage(t *testing.T) {
	for name, tc := range map[string]struct {
		given given
		want  string
	}{
		"done": {given{live("db", outOfSync)}, "Every resource is done. Not synced: db (ReconcileError)."},
		"a rollout": {
			given{live("network", wave(-1)), live("db", wave(5), unready), fresh("cache", wave(5)), fresh("app", wave(9))},
			"Wave 5 (2 of 3) waits for db (Creating), cache (not created yet). Held: app.",
		},
		"a gate": {
			given{gate("review", unapproved)}, "Wave 0 (1 of 1) waits for gate review (approval: annotate the XR with approve/review=true).",
		},
		"a name that nothing renders": {given{fresh("app", dependsOn("bd"))}, "Wave 0 (1 of 1) waits for bd (nothing renders it). Held: app."},
		"one cause is one sentence": {
			keptVault.and(dropped("plan", because(lostSetting("backups")))),
			`vault, plan would be deleted, since backups is missing from the environment. To remove a value on purpose, set it to false, "" or []. ` +
				"To confirm: thaw=vault@HASH,plan@HASH",
		},
		"a grace": {
			given{live("app", removes("tags.team", lostTag(ago(time.Minute))), changes("spec.image"))},
			"tags.team of app would change, since tags.team is missing from the environment. That goes through once the value has been missing for 15m. " +
				"To confirm: thaw=app@HASH",
		},
		"a phase that may never come back": {
			given{live("db"), dropped("user", because(in("db", Flipped)))},
			"user would be deleted, since a test on the status of db has flipped. A resource that is meant to follow it needs on-outage: Follow. " +
				"To confirm: thaw=user@HASH",
		},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(tc.want, short(tc.given.plan(t).Condition.Message)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestTheMessageStaysShort(t *testing.T) {
	var large given
	for i := range 500 {
		name := fmt.Sprint("resource-", i)
		large = large.and(live(name, wave(int64(i%50)), failed), dropped("old-"+name, because(lostSetting(name))), fresh("new-"+name, wave(99)))
	}
	if text := large.plan(t).Condition.Message; len(text) > 3000 || !strings.Contains(text, "Other such causes: 495.") {
		t.Errorf("got %d bytes: %.3000s", len(text), text)
	}
}

func TestWarnings(t *testing.T) {
	unreadySource := given{live("db", unready), dropped("app", because(in("db", Flipped)))}
	for name, tc := range map[string]struct {
		given given
		// want is the start of the one Warning, or "" for none.
		want string
	}{
		"an ordinary rollout":          {given{fresh("db", wave(1)), fresh("app", wave(2), lacks("db")), dropped("job", running)}, ""},
		"a lost value":                 {keptVault, "vault would be deleted, since backups is missing from the environment."},
		"an unready source":            {unreadySource, ""},
		"the same without waves":       {unreadySource.and(withoutWaves), "app would be deleted, since db isn't done."},
		"a flipped status":             {given{live("db"), dropped("app", because(in("db", Flipped)))}, "app would be deleted, since a test on the status of db"},
		"a mistake":                    {given{dropped("db", slipped)}, "db would be deleted, since its document runs into the next. Add a separator."},
		"a protected resource":         {given{dropped("db", protected)}, "db would be deleted, since the template has dropped it, but it is protected."},
		"one that a lookup may print":  {given{unanswered, dropped("db", protected)}, ""},
		"a failure":                    {given{live("db", failed)}, `resource "db": failed: Denied`},
		"a timeout":                    {given{live("db", timesOut(time.Hour))}, `resource "db": failed: not done after its timeout of 30m: Creating`},
		"a grace that begins":          {given{live("app", removes("tags.team", lostTag(noGraceYet)))}, "tags.team of app would change, since"},
		"a grace that has ended":       {given{live("app", removes("tags.team", lostTag(ago(time.Hour))))}, "The grace has ended, so app goes on although tags.team"},
		"a thaw that takes effect":     {keptVault.and(thaw(keptVault.decisionOn(t, "vault").Token)), "The XR's annotation thaw has ended the wait of vault, so it is deleted."},
		"a bare name, and a pattern":   {given{live("db"), thaw("db", "*@abcdef", "db@abcdef")}, "The XR's annotation thaw does nothing for db, *@HASH: "},
		"a bare name, in a later step": {given{thaw("db"), func(s *Snapshot) { s.Step.IsFirst = false }}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			warnings := tc.given.plan(t).Warnings
			if got := textOf(warnings); len(warnings) != min(1, len(tc.want)) || !strings.HasPrefix(got, tc.want) {
				t.Errorf("got %q, want one that starts with %q", got, tc.want)
			}
		})
	}
}
