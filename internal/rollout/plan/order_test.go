package plan

var cloudUpdateCases = cases{
	"later waves wait for the cloud, and the resource itself doesn't": {
		given{ordered, live("db", wave(1), notInTheCloud), live("app", wave(2), changes("spec.image"))},
		want{"db": "emitted: cloud-update", "app": "kept: turn"},
	},
	"they go on once it shows the change": {
		given{ordered, live("db", wave(1)), live("app", wave(2), changes("spec.image"))},
		want{"db": "emitted", "app": "emitted"},
	},
}

func waitsUntilGone(what string) trait { return has(func(r *Resource) { r.AwaitsDeletionOf = what }) }

var deletionOrderCases = cases{
	"a resource goes after those that came after it": {
		given{dropped("db", waitsUntilGone("app")), dropped("app")},
		want{"db": "kept: deletion-order", "app": "deleted"},
	},
	"a replacement comes after its old object has gone": {
		given{fresh("job", follows, waitsUntilGone("the old Job migrate"))},
		want{"job": "held: deletion-order"},
	},
}

var earlierStepCases = cases{
	"what it holds or keeps stays so": {
		given{fresh("app", earlier(Held)), live("db", earlier(Kept), follows), live("web", earlier(Emitted))},
		want{"app": "held: earlier-step", "db": "kept: earlier-step", "web": "emitted"},
	},
	"later waves wait for what it holds": {
		given{fresh("db", wave(1), earlier(Held)), fresh("app", wave(2))},
		want{"db": "held: earlier-step", "app": "held: turn"},
	},
	"but not for its substitute": {
		given{fresh("alarm", wave(1), earlier(Held), has(func(r *Resource) { r.Earlier.Done = true })), fresh("app", wave(2))},
		want{"alarm": "held: earlier-step", "app": "emitted"},
	},
}
