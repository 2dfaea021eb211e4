package plan

var (
	noValue = Cause{Kind: NoValue, Part: "<no value>", Key: "no value"}
	slipped = has(func(r *Resource) {
		r.Mistake = &Mistake{What: "its document runs into the next", Remedy: "Add a separator."}
	})
	retyped = has(func(r *Resource) { r.Retyped = "its kind changes from Instance to Cluster" })
)

var templateMistakeCases = cases{
	"a missing separator deletes nothing": {
		given{withoutWaves, dropped("db", slipped)},
		want{"db": "kept: mistake"},
	},
	"a name that is used twice changes nothing": {
		given{live("db", slipped, changes("spec.size"))},
		want{"db": "kept: mistake"},
	},
	"no value is printed over a value": {
		given{live("db", changes("spec.region", noValue), changes("spec.size"))},
		want{"db": "emitted but for spec.region: mistake"},
	},
	"a resource that follows does as on function-go-templating": {
		given{live("db", follows, changes("spec.region", noValue)), dropped("app", follows, slipped)},
		want{"db": "emitted", "app": "deleted"},
	},
}

var protectCases = cases{
	"a dropped resource stays": {
		given{dropped("db", protected), dropped("app")},
		want{"db": "kept: protect", "app": "deleted"},
	},
	"even without waves, and if it follows outages": {
		given{withoutWaves, dropped("db", protected, follows)},
		want{"db": "kept: protect"},
	},
	"so does that of a later step, which may have been taken out": {
		given{dropped("db", protected, ownedBy(LaterStep))},
		want{"db": "kept: protect"},
	},
	"another kind would abandon it": {
		given{live("db", protected, retyped), live("app", retyped)},
		want{"db": "kept: protect", "app": "emitted"},
	},
	"it can be changed": {
		given{live("db", protected, changes("spec.size"))},
		want{"db": "emitted"},
	},
}

var unknownDocumentsCases = cases{
	"a block that can't run yet may print it": {
		given{block(wave(1)), dropped("db", wave(1))},
		want{"db": "kept: unknown-documents"},
	},
	"so may the answer to a lookup": {
		given{withoutWaves, unanswered, dropped("db", follows)},
		want{"db": "kept: unknown-documents"},
	},
	"or a lookup that can't be made yet": {
		given{func(s *Snapshot) { s.Step.MayPrintMore = true }, dropped("db")},
		want{"db": "kept: unknown-documents"},
	},
	"what is printed goes on": {
		given{unanswered, live("db", changes("spec.size")), fresh("app")},
		want{"db": "emitted", "app": "emitted"},
	},
}

var runningJobCases = cases{
	"it is neither deleted nor replaced until it ends": {
		given{dropped("old", running), live("migrate", running, replaces)},
		want{"old": "kept: running-job", "migrate": "kept: running-job"},
	},
	"one that has ended is": {
		given{dropped("old"), live("migrate", replaces)},
		want{"old": "deleted", "migrate": "replaced"},
	},
	"a step without waves does as function-go-templating does": {
		given{withoutWaves, dropped("old", running)},
		want{"old": "deleted"},
	},
}
