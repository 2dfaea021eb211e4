package plan

import "testing"

var substituteCases = cases{
	"the else of a guard isn't created while its if is kept": {
		given{live("db", unready), dropped("app", because(in("db", Flipped))), fresh("placeholder", because(in("db", Flipped)))},
		want{"app": "kept: source-not-done", "placeholder": "held: substitute"},
	},
	"nor if its if has nothing live": {
		given{live("db", unready), fresh("placeholder", because(in("db", Flipped).that(hidesNothingLive)))},
		want{"placeholder": "held: substitute"},
	},
	"but it is when the tested resource is done": {
		given{live("db"), fresh("placeholder", because(in("db", Flipped).that(hidesNothingLive)))},
		want{"placeholder": "emitted"},
	},
	"what is printed for another cause is no substitute": {
		given{live("db", unready), live("cache", unready), dropped("app", because(in("db", Flipped))), fresh("alarm", because(in("cache", Flipped)))},
		want{"app": "kept: source-not-done", "alarm": "emitted"},
	},
	"later waves don't wait for a substitute": {
		given{
			live("db", nonBlocking, unready), dropped("app", because(in("db", Flipped))), fresh("placeholder", because(in("db", Flipped))),
			fresh("alarm", because(lostSetting("alarms").that(decidesExistence))), fresh("web", wave(1)),
		},
		want{"app": "kept: source-not-done", "placeholder": "held: substitute", "alarm": "held: lost-value", "web": "emitted"},
	},
	"a substitute in an earlier wave is held too": {
		given{live("db", wave(2), unready), dropped("app", because(in("db", Flipped))), fresh("bootstrap", wave(1), because(in("db", Flipped)))},
		want{"app": "kept: source-not-done", "bootstrap": "held: substitute"},
	},
	"what the missing resource needs a value from is created": {
		given{fresh("db", wave(2), lacks("bootstrap")), dropped("app", because(in("db", Flipped))), fresh("bootstrap", wave(1), because(in("db", Flipped)))},
		want{"db": "held: incomplete, turn", "app": "kept: source-not-done", "bootstrap": "emitted"},
	},
	"a failover follows": {
		given{live("db", unready), dropped("app", because(in("db", Flipped))), fresh("standby", follows, because(in("db", Flipped)))},
		want{"app": "kept: source-not-done", "standby": "emitted"},
	},
}

var turnCases = cases{
	"creating, replacing and deleting wait for the predecessors": {
		given{live("db", wave(1), unready), fresh("app", wave(2)), live("job", wave(2), replaces), dropped("old", wave(2))},
		want{"app": "held: turn", "job": "kept: turn", "old": "kept: turn"},
	},
	"and go on once those are done": {
		given{live("db", wave(1)), fresh("app", wave(2)), live("job", wave(2), replaces), dropped("old", wave(2))},
		want{"app": "emitted", "job": "replaced", "old": "deleted"},
	},
	"a resource that follows outages is still ordered": {
		given{fresh("db"), fresh("app", follows, dependsOn("db")), fresh("web")},
		want{"db": "emitted", "app": "held: turn", "web": "emitted"},
	},
	"a gate is a predecessor": {
		given{gate("review", wave(1), unapproved), fresh("app", wave(2))},
		want{"app": "held: turn"},
	},
	"a change doesn't wait": {
		given{live("db", wave(1), unready), live("app", wave(2), changes("spec.image"))},
		want{"app": "emitted"},
	},
	"an ordered change waits for the one before": {
		given{ordered, live("db", wave(1), changes("spec.size")), live("app", wave(2), changes("spec.image")), live("web", wave(2))},
		want{"db": "emitted", "app": "kept: turn", "web": "emitted"},
	},
	"but not for one that only an outage would make": {
		given{ordered, live("db", wave(1), changes("spec.size", lostSetting("size"))), live("app", wave(2), changes("spec.image"))},
		want{"db": "emitted but for spec.size: lost-value", "app": "emitted"},
	},
	"it does for an edit that an outage holds up": {
		given{
			ordered, live("db", wave(1), changesWithTheSpec("spec.subnet", lostSetting("subnets")), has(func(r *Resource) { r.SpecMayBeNew = true })),
			live("app", wave(2), changes("spec.region")),
		},
		want{"db": "kept: lost-value", "app": "kept: turn"},
	},
	"a resource that an outage has dropped still counts as a predecessor": {
		given{dropped("db", because(lostSetting("databases"))), dropped("cache"), fresh("app", dependsOn("db")), fresh("web", dependsOn("cache"))},
		want{"db": "kept: lost-value", "app": "emitted", "web": "held: turn"},
	},
	"a step without waves holds nothing": {
		given{withoutWaves, fresh("db", wave(1)), fresh("app", wave(2))},
		want{"app": "emitted"},
	},
}

var keptPredecessorCases = cases{
	"a kept resource that isn't ready holds up the waves after its own": {
		given{dropped("db", wave(1), unready, because(lostSetting("databases"))), fresh("cache", wave(1), nonBlocking), fresh("app", wave(2))},
		want{"db": "kept: lost-value", "cache": "emitted", "app": "held: kept-predecessor"},
	},
	"a ready one doesn't": {
		given{dropped("db", wave(1), because(lostSetting("databases"))), fresh("app", wave(2))},
		want{"db": "kept: lost-value", "app": "emitted"},
	},
	"nor one that is kept for another reason": {
		given{dropped("db", wave(1), unready, protected), fresh("app", wave(2))},
		want{"db": "kept: protect", "app": "emitted"},
	},
	"one that is kept for a phase, which may be over for good, holds up no creation": {
		given{ordered, live("db"), dropped("seed", wave(1), unready, because(in("db", Flipped))), fresh("app", wave(2)), live("web", wave(2), changes("spec.image"))},
		want{"db": "emitted", "seed": "kept: status-flipped", "app": "emitted", "web": "kept: kept-predecessor"},
	},
	"nor one that never blocks": {
		given{dropped("db", wave(1), unready, nonBlocking, because(lostSetting("databases"))), fresh("app", wave(2))},
		want{"db": "kept: lost-value", "app": "emitted"},
	},
	"the resource that it waits for may be created": {
		given{dropped("db", wave(1), unready, because(in("vault", Lost))), fresh("vault", wave(2))},
		want{"db": "kept: lost-value", "vault": "emitted"},
	},
}

var besideJobCases = cases{
	"two migrations don't run at once": {
		given{dropped("migrate-1", wave(1), running), fresh("migrate-2", wave(1))},
		want{"migrate-1": "kept: running-job", "migrate-2": "held: beside-job"},
	},
	"another wave, and what is live, go on": {
		given{dropped("migrate-1", wave(2), running), fresh("bucket", wave(1), nonBlocking), live("app", wave(2), changes("spec.image"))},
		want{"migrate-1": "kept: running-job", "bucket": "emitted", "app": "emitted"},
	},
	"a Job that is kept for an outage holds nothing": {
		given{dropped("migrate-1", running, because(lostSetting("migrations"))), fresh("bucket")},
		want{"migrate-1": "kept: lost-value, running-job", "bucket": "emitted"},
	},
}

var sameObjectCases = cases{
	"the new name takes over as the old one goes": {
		given{live("network", wave(1), unready), fresh("postgres", wave(1)), dropped("db", wave(2), succeededBy("postgres"))},
		want{"postgres": "emitted", "db": "deleted"},
	},
	"it is held while the old one is kept": {
		given{fresh("postgres"), dropped("db", protected, succeededBy("postgres"))},
		want{"postgres": "held: same-object", "db": "kept: protect"},
	},
	"the old one is kept while it is held": {
		given{fresh("network", wave(1)), fresh("postgres", wave(2)), dropped("db", succeededBy("postgres"))},
		want{"postgres": "held: turn", "db": "kept: same-object"},
	},
}

var inUseCases = cases{
	"a kept resource keeps what it came after, and that in turn": {
		given{dropped("network"), dropped("db", uses("network")), dropped("cache"), live("app", uses("db"), lacks("nothing"))},
		want{"network": "kept: in-use", "db": "kept: in-use", "cache": "deleted", "app": "kept: incomplete"},
	},
	"it keeps what it names too": {
		given{dropped("secret"), dropped("db", protected, func(r *Resource, s *Snapshot) { r.RefersTo = placesOf(s, "secret") })},
		want{"secret": "kept: in-use", "db": "kept: protect"},
	},
	"a resource that takes its new document lets go": {
		given{dropped("db"), live("app", uses("db"), changes("spec.host"))},
		want{"db": "deleted", "app": "emitted"},
	},
	"with ordered updates, only once it has finished": {
		given{ordered, dropped("db"), live("app", uses("db"), changes("spec.host")), dropped("cache"), live("web", uses("cache"))},
		want{"db": "kept: in-use", "cache": "deleted"},
	},
	"an update that is under way keeps what is dropped beside it": {
		given{ordered, dropped("db"), live("app", func(r *Resource, s *Snapshot) {
			r.Live.Updating, r.Live.Unfinished, r.SameWave = true, "rolling", placesOf(s, "db")
		})},
		want{"db": "kept: in-use"},
	},
	"Usages keep the order where there are any": {
		given{dropped("network"), dropped("db", uses("network"), waitsUntilGone("app"))},
		want{"network": "deleted", "db": "kept: deletion-order"},
	},
}

func TestAUsageGoesWithEitherOfItsEnds(t *testing.T) {
	usage := dropped("usage", protected, because(lostSetting("usages")), func(r *Resource, s *Snapshot) { r.UsageEnds = placesOf(s, "of", "by") })
	cases{
		"both stay":          {given{live("of"), live("by"), usage}, want{"usage": "kept: lost-value, protect"}},
		"its of is deleted":  {given{dropped("of"), live("by"), usage}, want{"of": "deleted", "usage": "deleted"}},
		"its by is replaced": {given{live("of"), live("by", replaces), usage}, want{"by": "replaced", "usage": "deleted"}},
	}.run(t)
}

var sourceLeavingCases = cases{
	"a guard that has newly found a resource is judged once that is gone": {
		given{dropped("alert"), dropped("web", because(in("alert", Leaving)))},
		want{"alert": "deleted", "web": "kept: source-leaving"},
	},
	"it doesn't keep that resource, even if it came after it": {
		given{dropped("alert"), dropped("web", uses("alert"), because(in("alert", Leaving)))},
		want{"alert": "deleted", "web": "kept: source-leaving"},
	},
	"nor does a later step keep that resource for it": {
		given{dropped("alert"), dropped("web", uses("alert"), func(r *Resource, _ *Snapshot) {
			r.Earlier = &Earlier{Outcome: Kept, Notice: &Notice{Rule: SourceLeaving}}
		})},
		want{"alert": "deleted", "web": "kept: earlier-step"},
	},
	"nor does it wait for one that stays": {
		given{dropped("alert", protected), dropped("web", because(in("alert", Leaving)))},
		want{"alert": "kept: protect", "web": "deleted"},
	},
	"of two that read each other, one goes": {
		given{dropped("a", because(in("b", Leaving))), dropped("b", because(in("a", Leaving)))},
		want{"a": "kept: source-leaving", "b": "deleted"},
	},
}
