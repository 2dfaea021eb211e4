package plan

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

var keptVault = given{dropped("vault", because(lostSetting("backups")))}

// decisionOn returns the plan for one resource.
func (g given) decisionOn(t *testing.T, name string) Decision {
	t.Helper()
	s := g.snapshot(t)
	return Plan(s).Resources[placesOf(s, name)[0]]
}

// spending is the XR as the memos have it after a decision.
func spending(d Decision) part {
	return func(s *Snapshot) {
		s.XR.Spent = map[string]int{}
		for _, key := range d.Spent {
			s.XR.Spent[key]++
		}
	}
}

func TestWhatAThawDoes(t *testing.T) {
	// Each case thaws x, with the token that it is offered.
	for name, tc := range (cases{
		"a deletion":      {given{dropped("x", because(lostSetting("a"))), dropped("y", because(lostSetting("a")))}, want{"x": "deleted", "y": "kept: lost-value"}},
		"a change":        {given{live("x", changes("spec.size", lostSetting("size")))}, want{"x": "emitted"}},
		"a replacement":   {given{live("x", replaces, running)}, want{"x": "replaced"}},
		"a creation":      {given{fresh("x", because(lostSetting("a")))}, want{"x": "emitted"}},
		"every wait":      {given{live("db", wave(1), unready), dropped("x", wave(2), protected, slipped)}, want{"x": "deleted"}},
		"an ordered turn": {given{ordered, live("db", wave(1), unready), live("x", wave(2), changes("spec.image"))}, want{"x": "emitted"}},
		"the rest of an incomplete document": {
			given{live("x", lacks("db"), changes("spec.id", in("db", Lost)), changes("spec.image")), live("db", unready)},
			want{"x": "emitted but for spec.id"},
		},
		"a deletion frees its substitute": {
			given{live("db", unready), dropped("x", because(in("db", Flipped))), fresh("placeholder", because(in("db", Flipped)))},
			want{"x": "deleted", "placeholder": "emitted"},
		},
	}) {
		t.Run(name, func(t *testing.T) {
			token := tc.given.decisionOn(t, "x").Token
			if !regexp.MustCompile(`^x@[0-9a-f]{6}$`).MatchString(token) {
				t.Fatalf("the token is %q", token)
			}
			if diff := tc.want.diff(t, tc.given.and(thaw("other@000000", token))); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestNoTokenIsOfferedWhereAThawCantHelp(t *testing.T) {
	perRelease := has(func(r *Resource) { r.Gate.PerRelease = true })
	for name, g := range map[string]given{
		"nothing waits":           {live("x", changes("spec.size"))},
		"a new resource's turn":   {fresh("db", wave(1)), fresh("x", wave(2))},
		"a replacement's turn":    {fresh("db", wave(1)), live("x", wave(2), replaces)},
		"a release's shut gate":   {ordered, gate("review", wave(1), unapproved, perRelease), live("x", wave(2), changes("spec.image"), behindRelease("review"))},
		"a new document's value":  {live("db"), fresh("x", lacks("db"))},
		"a document with no rest": {live("db"), live("x", lacks("db"), has(func(r *Resource) { r.Lack.HasRest = false }))},
		"an unanswered lookup":    {unanswered, dropped("x")},
		"an earlier step's wait":  {live("x", earlier(Kept))},
	} {
		if token := g.decisionOn(t, "x").Token; token != "" {
			t.Errorf("%s: got %s", name, token)
		}
	}
}

func TestATokenStaysTheSameWhileItsWaitDoes(t *testing.T) {
	later := keptVault.and(live("app"), shown(WaitingForValue, now), func(s *Snapshot) { s.Now = now.Add(720 * time.Hour) })
	// Users may have it on an XR during an upgrade, so its hash is pinned.
	for _, g := range []given{keptVault, later} {
		if token := g.decisionOn(t, "vault").Token; token != "vault@6dd215" {
			t.Errorf("got %s", token)
		}
	}
}

func TestATokenConfirmsNothingElse(t *testing.T) {
	forChange := given{live("vault", changes("spec.size", lostSetting("size")))}.decisionOn(t, "vault").Token
	forAnotherObject := given{dropped("vault", protected, has(func(r *Resource) { r.Live.UID = "uid-old" }))}.decisionOn(t, "vault").Token
	_, hash, _ := strings.Cut(keptVault.decisionOn(t, "vault").Token, "@")
	for _, entry := range []string{forChange, forAnotherObject, "vault", "vault@", "*", "v*@" + hash, "safe@" + hash} {
		if d := keptVault.and(thaw(entry)).decisionOn(t, "vault"); d.Outcome != Kept {
			t.Errorf("%s deletes vault", entry)
		}
	}
}

func TestATokenWorksOnce(t *testing.T) {
	outage, calm := given{live("app", changes("spec.size", lostSetting("size")))}, given{live("app")}
	token := outage.decisionOn(t, "app").Token
	for name, onArrival := range map[string]given{"after it has acted": outage, "after it has arrived when nothing waited": calm} {
		t.Run(name, func(t *testing.T) {
			next := outage.and(thaw(token), spending(onArrival.and(thaw(token)).decisionOn(t, "app")))
			d := next.decisionOn(t, "app")
			if len(d.KeptFields) == 0 || len(d.Spent) > 0 || d.Token == token {
				t.Fatalf("the next outage keeps %v, spends %v and offers %s", d.KeptFields, d.Spent, d.Token)
			}
			if text := textOf(next.plan(t).Warnings); strings.Contains(text, "annotation thaw") {
				t.Errorf("a spent token is remarked on: %s", text)
			}
			if again := next.and(thaw(token, d.Token)).decisionOn(t, "app"); len(again.KeptFields) > 0 {
				t.Error("the new token does nothing")
			}
		})
	}
}

// Usages may have to go first, so a deletion takes more than one reconcile.
func TestATokenForADeletionLastsAsLongAsItsObject(t *testing.T) {
	if d := keptVault.and(thaw(keptVault.decisionOn(t, "vault").Token)).decisionOn(t, "vault"); d.Outcome != Deleted || len(d.Spent) > 0 {
		t.Errorf("got the outcome %s, and %v are spent", outcomeWords[d.Outcome], d.Spent)
	}
}

func TestAnUpdateThatTheCloudNeverShowsHasATokenOfItsOwn(t *testing.T) {
	stuck := given{ordered, live("db", notInTheCloud)}
	d := stuck.and(thaw(stuck.decisionOn(t, "db").Token)).decisionOn(t, "db")
	if !d.IsThawed(Finish) || d.IsThawed(Update) || d.Token != "" {
		t.Errorf("it confirms %v, and %q is still offered", d.Thawed, d.Token)
	}
}
