package finding

// A Rule is a kind of finding. Programs read its ID, so that may not change.
type Rule struct {
	ID       string
	Severity Severity
	Summary  string
}

// What fails a run.
var (
	Fatal      = Rule{"fatal", Error, "A step fails, so Crossplane applies nothing."}
	Stuck      = Rule{"stuck", Error, "The rollout never ends."}
	Refused    = Rule{"refused", Error, "The API server or Crossplane would refuse something."}
	Harm       = Rule{"outage", Error, "An outage deletes or overwrites a resource."}
	FailedTest = Rule{"test", Error, "A RolloutTest fails, or is wrongly written."}
	WrongFile  = Rule{"wrong-file", Error, "A file can't be used."}
)

// What an edit does, where the user has asked that it fail the run.
var (
	Deletes          = Rule{"delete", Error, "An edit deletes or abandons a resource."}
	ChangesImmutable = Rule{"immutable", Error, "An edit changes an immutable field."}
	Changes          = Rule{"change", Error, "An edit creates, changes or replaces a resource."}
)

// What makes an edit doubtful.
var (
	LikelyRename       = Rule{"likely-rename", Warning, "An edit deletes a resource, and creates one much like it."}
	RenamedComposition = Rule{"renamed-composition", Warning, "An edit renames a Composition that live XRs refer to."}
	Drift              = Rule{"drift", Warning, "An exported XR differs from the files before the edit."}
	OldFailure         = Rule{"old-failure", Warning, "An XR is Fatal or stuck before the edit."}
)

// What fails a strict run.
var (
	NeverReady       = Rule{"never-ready", Warning, "No step marks a resource ready, so the XR never turns Ready."}
	UnknownReadiness = Rule{"unknown-readiness", Warning, "A kind may never report that it is ready."}
	WrongOrder       = Rule{"order", Warning, "Resources won't come in the order that they need."}
	StepWarning      = Rule{"step-warning", Warning, "A step gives a Warning."}
	NeverSet         = Rule{"never-set", Warning, "A template reads a value that never comes."}
	Retyped          = Rule{"retyped", Warning, "YAML reads a printed text as a different value."}
	SharedObject     = Rule{"shared-object", Warning, "Two XRs compose one object."}
	Abandoned        = Rule{"abandoned", Warning, "A resource changes its kind, so its old object is abandoned."}
	Restless         = Rule{"restless", Warning, "A field changes on every reconcile."}
	OtherNamespace   = Rule{"namespace", Warning, "A resource doesn't get the namespace that it asks for."}
	UnusedInput      = Rule{"unused-input", Warning, "A file or an entry that was given has no effect."}
)

// What leaves a run unjudged.
var (
	SkippedStep   = Rule{"skipped-step", Gap, "A step calls a function that isn't at hand."}
	NoXR          = Rule{"no-xr", Gap, "No XR was played on a Composition."}
	UnplayedBlock = Rule{"unplayed-block", Gap, "A block of documents didn't run, for want of a real value."}
	WantsValue    = Rule{"wants-value", Gap, "The rollout needs a value that only a cluster has."}
	UnreadFile    = Rule{"unread-file", Gap, "A file that may hold a Composition, an XRD, an XR or an EnvironmentConfig isn't valid YAML."}
	UnusedSchema  = Rule{"unused-schema", Gap, "The schema of a kind can't be used, so its objects aren't checked."}
	PartialExport = Rule{"partial-export", Gap, "An export lacks a resource."}
)

// What changes no verdict.
var (
	Assumed   = Rule{"assumed", Note, "The simulation had to assume something."}
	Unchecked = Rule{"unchecked", Note, "Something was left out on purpose."}
	Advice    = Rule{"advice", Note, "Something may not work as it is meant to."}
)
