package plan

import "time"

var noGraceYet time.Time

var lostValueCases = cases{
	"only the field that is made from it stays": {
		given{live("app", changes("spec.size", lostSetting("size")), changes("spec.image"))},
		want{"app": "emitted but for spec.size: lost-value"},
	},
	"no field is added or removed for it": {
		given{live("app", adds("spec.fallback", lostSetting("size")), removes("spec.size", lostSetting("size")))},
		want{"app": "emitted but for spec.fallback, spec.size: lost-value"},
	},
	"a field that the spec shares keeps the whole resource": {
		given{live("app", changesWithTheSpec("spec.subnet", lostSetting("subnets")), changes("spec.region"))},
		want{"app": "kept: lost-value"},
	},
	"a resource that waits for its own value can still change": {
		given{live("app", changesWithTheSpec("spec.id", in("app", Lost)), changes("spec.image"))},
		want{"app": "emitted but for spec.id: lost-value"},
	},
	"nothing is created, replaced or deleted for it": {
		given{
			fresh("alarm", because(lostSetting("size"))), live("job", replaces, changes("spec.size", lostSetting("size"))),
			dropped("vault", because(lostSetting("backups"))),
		},
		want{"alarm": "held: lost-value", "job": "kept: lost-value", "vault": "kept: lost-value"},
	},
	"a step without waves is protected too": {
		given{withoutWaves, dropped("vault", because(lostSetting("backups")))},
		want{"vault": "kept: lost-value"},
	},
	"a resource that follows outages isn't": {
		given{live("app", follows, changes("spec.size", lostSetting("size"))), dropped("vault", follows, because(lostSetting("backups")))},
		want{"app": "emitted", "vault": "deleted"},
	},
	"a deleted resource that read its own value is made again": {
		given{fresh("secret", because(in("secret", Lost)))},
		want{"secret": "emitted"},
	},
	"so is one that the value's resource waits for": {
		given{fresh("role", wave(1), because(in("db", Lost))), fresh("db", wave(2))},
		want{"role": "emitted", "db": "held: turn"},
	},

	"time doesn't end the wait": {
		given{live("app", changes("spec.size", lostSetting("size").that(func(c *Cause) { c.MissingSince = ago(24 * time.Hour) })))},
		want{"app": "emitted but for spec.size: lost-value"},
	},
	"a key that looks removed waits within its grace": {
		given{live("app", removes("tags.team", lostTag(ago(15*time.Minute-time.Second)))), live("db", removes("tags.team", lostTag(noGraceYet)))},
		want{"app": "emitted but for tags.team: lost-value", "db": "emitted but for tags.team: lost-value"},
	},
	"at its end, fields change and resources are created": {
		given{live("app", removes("tags.team", lostTag(ago(15*time.Minute)))), fresh("alarm", because(lostTag(ago(15*time.Minute))))},
		want{"app": "emitted", "alarm": "emitted"},
	},
	"but nothing is replaced or deleted": {
		given{live("job", replaces, removes("tags.team", lostTag(ago(time.Hour)))), dropped("vault", because(lostTag(ago(time.Hour))))},
		want{"job": "kept: lost-value", "vault": "kept: lost-value"},
	},
	"the grace starts anew after a pause": {
		given{func(s *Snapshot) { s.XR.Resumed = true }, live("app", removes("tags.team", lostTag(ago(time.Hour))))},
		want{"app": "emitted but for tags.team: lost-value"},
	},
	"a resource that isn't done gives no grace": {
		given{live("db", unready), live("app", removes("spec.id", in("db", Lost).that(looksRemoved).that(missingForAnHour)))},
		want{"app": "emitted but for spec.id: lost-value"},
	},
	"nor does one that is out of sync": {
		given{live("db", outOfSync), live("app", removes("spec.id", in("db", Lost).that(looksRemoved).that(missingForAnHour)))},
		want{"app": "emitted but for spec.id: lost-value"},
	},
	"a resource that is neither live nor printed so far has one": {
		given{
			live("app", removes("spec.id", in("later", Lost).that(isForeign).that(missingForAnHour))),
			live("web", removes("spec.id", in("later", Lost).that(isForeign))), absent("later"),
		},
		want{"app": "emitted", "web": "emitted but for spec.id: lost-value"},
	},

	"the values of a resource that was dropped on purpose go at once": {
		given{live("app", removes("spec.id", in("db", Lost))), dropped("user", because(in("db", Lost))), absent("db")},
		want{"app": "emitted", "user": "deleted"},
	},
	"those of one that an outage withholds don't": {
		given{live("app", removes("spec.id", in("db", Lost))), absent("db", because(lostSetting("databases")))},
		want{"app": "emitted but for spec.id: lost-value"},
	},
	"a resource is created if what it reads is behind a guard on it": {
		given{
			fresh("db", because(in("user", Lost))), fresh("app", because(in("user", Lost))),
			absent("user", because(in("role", Lost))), absent("role", because(in("db", Lost))),
		},
		want{"db": "emitted", "app": "held: lost-value"},
	},
	"a later step's resource is passed on, and nobody's isn't": {
		given{dropped("later", ownedBy(LaterStep), because(lostSetting("a"))), dropped("stray", ownedBy(Nobody), because(lostSetting("a")))},
		want{"later": "kept: lost-value", "stray": "deleted"},
	},

	"with no memo, a field isn't blanked while its resource isn't done": {
		given{live("db", unready), live("app", removes("spec.id", in("db", Blanked)))},
		want{"app": "emitted but for spec.id: lost-value"},
	},
	"with no memo, it is once that is done": {
		given{live("db"), live("app", removes("spec.id", in("db", Blanked)))},
		want{"app": "emitted"},
	},
	"with no memo, a field from the XR's status goes by the predecessors": {
		given{
			live("db", wave(1), unready),
			live("beside", wave(1), removes("spec.id", Cause{Kind: Blanked, Source: "the XR's status"})),
			live("after", wave(2), removes("spec.id", Cause{Kind: Blanked, Source: "the XR's status"})),
		},
		want{"beside": "emitted", "after": "emitted but for spec.id: lost-value"},
	},
}

func missingForAnHour(c *Cause) { c.MissingSince = ago(time.Hour) }

var sourceNotDoneCases = cases{
	"a flipped test changes, removes, replaces and deletes nothing": {
		given{
			live("db", unready), live("app", changes("spec.mode", in("db", Flipped)), removes("spec.id", in("db", Flipped)), changes("spec.image")),
			live("job", replaces, changes("spec.mode", in("db", Flipped))), dropped("user", because(in("db", Flipped))),
		},
		want{"app": "emitted but for spec.mode, spec.id: source-not-done", "job": "kept: source-not-done", "user": "kept: source-not-done"},
	},
	"a resource that waits for the XR can still change, since the XR waits for it": {
		given{live("app", changesWithTheSpec("spec.mode", Cause{Kind: Flipped, OnXR: true, Unready: true}), changes("spec.image"))},
		want{"app": "emitted but for spec.mode: source-not-done"},
	},
	"adding is no harm": {
		given{live("db", unready), live("app", adds("spec.degraded", in("db", Flipped))), fresh("alarm", because(in("db", Flipped)))},
		want{"app": "emitted", "alarm": "emitted"},
	},
	"unless that replaces the resource": {
		given{live("db", unready), live("job", replaces, adds("spec.degraded", in("db", Flipped)))},
		want{"job": "kept: source-not-done"},
	},
	"an unready sibling's shorter list waits": {
		given{live("db", unready), live("app", changes("spec.hosts", in("db", Shrunk))), dropped("record", because(in("db", Shrunk)))},
		want{"app": "emitted but for spec.hosts: source-not-done", "record": "kept: source-not-done"},
	},
	"a shorter list from a resource that is done goes through": {
		given{live("db"), live("app", changes("spec.hosts", in("db", Shrunk))), dropped("record", because(in("db", Shrunk)))},
		want{"app": "emitted", "record": "deleted"},
	},
	"a resource that is out of sync isn't done": {
		given{live("db", outOfSync), dropped("record", because(in("db", Shrunk)))},
		want{"record": "kept: source-not-done"},
	},
	"nor is one that is being created again": {
		given{fresh("db"), dropped("user", because(in("db", Flipped)))},
		want{"user": "kept: source-not-done"},
	},
	"nor is a looked-up object that is unready": {
		given{dropped("record", because(inUnreadyLookup(Flipped)))},
		want{"record": "kept: source-not-done"},
	},
	"a resource's test on itself may be what heals it": {
		given{live("db", unready, changes("spec.bootstrap", in("db", Flipped)))},
		want{"db": "emitted"},
	},
	"but it doesn't delete it": {
		given{dropped("db", unready, because(in("db", Flipped)))},
		want{"db": "kept: source-not-done"},
	},
	"a test on a resource that is dropped on purpose goes through": {
		given{dropped("db", unready), dropped("user", because(in("db", Flipped)))},
		want{"db": "deleted", "user": "deleted"},
	},
	"a failover follows": {
		given{live("db", unready), live("app", follows, changes("spec.host", in("db", Flipped)))},
		want{"app": "emitted"},
	},
}

var statusFlippedCases = cases{
	"a database that takes a backup loses no resources": {
		given{live("db"), dropped("user", because(in("db", Flipped))), live("job", replaces, changes("spec.mode", in("db", Flipped)))},
		want{"user": "kept: status-flipped", "job": "kept: status-flipped"},
	},
	"fields change, and resources are created": {
		given{live("db"), live("app", changes("spec.mode", in("db", Flipped))), fresh("alarm", because(in("db", Flipped)))},
		want{"app": "emitted", "alarm": "emitted"},
	},
	"a test on anything but a status is an edit": {
		given{live("db"), dropped("user", because(in("db", Flipped).that(func(c *Cause) { c.OnStatus = false })))},
		want{"user": "deleted"},
	},
	"what a phase should delete follows": {
		given{live("db"), dropped("migration", follows, because(in("db", Flipped)))},
		want{"migration": "deleted"},
	},
}

var newPrerequisiteCases = cases{
	"a guard that has come to wait for a new resource deletes nothing": {
		given{fresh("key"), dropped("db", because(in("key", NewTest)))},
		want{"db": "kept: new-prerequisite"},
	},
	"nor does one that waits for a later step's": {
		given{dropped("db", because(in("key", NewTest).that(isForeign))), absent("key")},
		want{"db": "kept: new-prerequisite"},
	},
	"once that is done, the guard counts": {
		given{live("key"), dropped("db", because(in("key", NewTest)))},
		want{"db": "deleted"},
	},
	"so it does if nothing will print that": {
		given{dropped("db", because(in("key", NewTest))), absent("key")},
		want{"db": "deleted"},
	},
	"a guard on a field that a later step may write waits while the XR settles": {
		given{func(s *Snapshot) { s.XR.Settling = true }, dropped("db", because(Cause{Kind: NewStatus}))},
		want{"db": "kept: new-prerequisite"},
	},
	"and no longer": {
		given{dropped("db", because(Cause{Kind: NewStatus}))},
		want{"db": "deleted"},
	},
	"a new guard on that resource waits with it": {
		given{
			func(s *Snapshot) { s.XR.Settling = true },
			dropped("db", because(Cause{Kind: NewStatus})), dropped("stand-in", because(in("db", Leaving))),
		},
		want{"db": "kept: new-prerequisite", "stand-in": "kept: new-prerequisite"},
	},
	"a resource that is gone while its guard's source is out of sync wasn't dropped on purpose": {
		given{live("key", outOfSync), dropped("app", because(in("db", Lost))), absent("db", because(in("key", NewTest)))},
		want{"app": "kept: lost-value"},
	},
	"what reads the kept resource still counts on it": {
		given{fresh("key"), dropped("db", because(in("key", NewTest))), live("app", wave(1), removes("spec.id", in("db", Lost)))},
		want{"db": "kept: new-prerequisite", "app": "emitted but for spec.id: lost-value"},
	},
}

var predecessorNotDoneCases = cases{
	"another value from an unready predecessor keeps the whole resource": {
		given{live("db", wave(1), unready), live("app", wave(2), changes("spec.host", in("db", Predecessor)), changes("spec.image"))},
		want{"app": "kept: predecessor-not-done"},
	},
	"a predecessor that only an outage prints holds nothing up": {
		given{fresh("alarm", wave(1), because(lostSetting("a").that(decidesExistence))), live("app", wave(2), changes("spec.name", in("alarm", Predecessor)))},
		want{"alarm": "held: lost-value", "app": "emitted"},
	},
	"a change that has nothing to do with it goes through": {
		given{live("db", wave(1), unready), live("app", wave(2), changes("spec.image"))},
		want{"app": "emitted"},
	},
	"so does the value once it is done, even if it is out of sync": {
		given{live("db", wave(1), outOfSync), live("app", wave(2), changes("spec.host", in("db", Predecessor)))},
		want{"app": "emitted"},
	},
	"a resource that follows doesn't wait": {
		given{live("db", wave(1), unready), live("app", wave(2), follows, changes("spec.host", in("db", Predecessor)))},
		want{"app": "emitted"},
	},
}

var gateSetting = lostSetting("approvals").that(func(c *Cause) { c.Kind = LostGate })

func gateTag(since time.Time) Cause {
	return lostTag(since).that(func(c *Cause) { c.Kind = LostGate })
}

var gateInDoubtCases = cases{
	"it blocks what a shut gate would": {
		given{fresh("app", because(gateSetting)), live("job", replaces, because(gateSetting)), dropped("old", because(gateSetting))},
		want{"app": "held: gate-in-doubt", "job": "kept: gate-in-doubt", "old": "kept: gate-in-doubt"},
	},
	"a change goes through": {
		given{live("app", because(gateSetting), changes("spec.image"))},
		want{"app": "emitted"},
	},
	"unless updates are ordered": {
		given{ordered, live("app", because(gateSetting), changes("spec.image"))},
		want{"app": "kept: gate-in-doubt"},
	},
	"a key that looks removed blocks only within its grace": {
		given{fresh("app", because(gateTag(ago(time.Minute)))), fresh("web", because(gateTag(ago(15*time.Minute))))},
		want{"app": "held: gate-in-doubt", "web": "emitted"},
	},
	"that goes for a deletion too": {
		given{dropped("old", because(gateTag(ago(time.Minute)))), dropped("older", because(gateTag(ago(15*time.Minute))))},
		want{"old": "kept: gate-in-doubt", "older": "deleted"},
	},
	"the resource that the gate reads may be created again": {
		given{fresh("db", because(in("db", LostGate))), fresh("app", because(in("db", LostGate)))},
		want{"db": "emitted", "app": "held: gate-in-doubt"},
	},
	"a resource that was dropped on purpose is no outage": {
		given{dropped("db"), fresh("app", because(in("db", LostGate)))},
		want{"db": "deleted", "app": "emitted"},
	},
}

var staleStatus = Cause{Kind: StaleStatus, Part: "id", Source: "the XR's status", Key: "/status/id"}

var statusChangingCases = cases{
	"a field that may stay is waited for as another wait ends": {
		given{shown(WaitingForValue, now), dropped("app", because(vanishingField))},
		want{"app": "kept: status-changing"},
	},
	"and at no other time": {
		given{dropped("app", because(vanishingField))},
		want{"app": "deleted"},
	},
	"what has read the old value waits for the new": {
		given{live("app", changes("spec.id", staleStatus), changes("spec.image")), fresh("web", because(staleStatus)), dropped("old", because(staleStatus))},
		want{"app": "kept: status-changing", "web": "held: status-changing", "old": "kept: status-changing"},
	},
	"that is no outage, so it holds for a resource that follows": {
		given{live("app", follows, changes("spec.id", staleStatus))},
		want{"app": "kept: status-changing"},
	},
}

var incompleteCases = cases{
	"a document that lacks a value isn't applied": {
		given{live("db"), fresh("web", lacks("db")), live("app", lacks("db"), changes("spec.image"))},
		want{"web": "held: incomplete", "app": "kept: incomplete"},
	},
	"not even if it follows outages": {
		given{live("db"), live("app", follows, lacks("db"))},
		want{"app": "kept: incomplete"},
	},
	"later waves wait for it": {
		given{live("db", wave(1)), live("app", wave(1), lacks("db")), fresh("web", wave(2))},
		want{"app": "kept: incomplete", "web": "held: turn"},
	},
	"unless it is ready, and lacks a value of theirs": {
		given{live("app", wave(1), lacks("web")), fresh("web", wave(2))},
		want{"app": "kept: incomplete", "web": "emitted"},
	},
}
