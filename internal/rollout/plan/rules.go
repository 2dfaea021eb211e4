package plan

import "iter"

// A Rule names a reason to wait.
type Rule string

// The rules. docs/reference/freezing.md, removal.md and updates.md describe them for users.
const (
	LostValue          Rule = "lost-value"
	SourceNotDone      Rule = "source-not-done"
	StatusFlipped      Rule = "status-flipped"
	NewPrerequisite    Rule = "new-prerequisite"
	PredecessorNotDone Rule = "predecessor-not-done"
	GateInDoubt        Rule = "gate-in-doubt"
	Incomplete         Rule = "incomplete"
	StatusChanging     Rule = "status-changing"
	TemplateMistake    Rule = "mistake"
	Protect            Rule = "protect"
	UnknownDocuments   Rule = "unknown-documents"
	RunningJob         Rule = "running-job"
	CloudUpdate        Rule = "cloud-update"
	DeletionOrder      Rule = "deletion-order"
	EarlierStep        Rule = "earlier-step"
	Substitute         Rule = "substitute"
	Turn               Rule = "turn"
	KeptPredecessor    Rule = "kept-predecessor"
	BesideJob          Rule = "beside-job"
	SameObject         Rule = "same-object"
	InUse              Rule = "in-use"
	SourceLeaving      Rule = "source-leaving"
)

// A rule gives resources their waits. It has one of two functions.
type rule struct {
	name Rule
	// forOutages says that on-outage: Follow turns it off. needsWaves says that it holds only in a step with waves.
	forOutages, needsWaves bool
	// alone looks at one resource.
	alone func(*facts, *Resource) []Wait
	// amongOthers looks at the waits so far, and yields new ones by their resource's index.
	amongOthers func(*secondPass) iter.Seq2[int, []Wait]
}

// rules are all that there are. Where a resource has several waits of one reason, the condition tells of the first.
var rules = []rule{
	// What an outage may have caused. See outage.go.
	{name: LostValue, forOutages: true, alone: lostValue},
	{name: SourceNotDone, forOutages: true, alone: sourceNotDone},
	{name: StatusFlipped, forOutages: true, alone: statusFlipped},
	{name: NewPrerequisite, forOutages: true, alone: newPrerequisite},
	{name: PredecessorNotDone, forOutages: true, alone: predecessorNotDone},
	{name: GateInDoubt, forOutages: true, alone: gateInDoubt},
	{name: StatusChanging, alone: statusChanging},
	{name: Incomplete, alone: incomplete},

	// What would destroy something. See care.go.
	{name: TemplateMistake, forOutages: true, alone: templateMistake},
	{name: Protect, alone: protect},
	{name: UnknownDocuments, alone: unknownDocuments},
	{name: RunningJob, needsWaves: true, alone: runningJob},

	// What the order asks for. See order.go.
	{name: CloudUpdate, alone: cloudUpdate},
	{name: DeletionOrder, alone: deletionOrder},
	{name: EarlierStep, alone: earlierStep},

	// The second pass. See others.go.
	{name: Substitute, forOutages: true, amongOthers: substitutes},
	{name: Turn, needsWaves: true, amongOthers: turns},
	{name: KeptPredecessor, forOutages: true, needsWaves: true, amongOthers: keptPredecessors},
	{name: BesideJob, amongOthers: besideJobs},
	{name: SameObject, amongOthers: sameObjects},
	{name: InUse, amongOthers: inUse},
	{name: SourceLeaving, forOutages: true, amongOthers: sourceLeaving},
}

func (rule *rule) applies(f *facts, r *Resource) bool {
	switch {
	case rule.forOutages && r.FollowsOutages, rule.needsWaves && !f.Step.UsesWaves:
		return false
	case r.Role == Dropped && r.Earlier == nil && r.Owner != ThisStep:
		// A later step's resource is only protected here, in case that step has been taken out.
		protects := rule.forOutages || rule.name == Protect
		return r.Owner == LaterStep && protects
	default:
		return r.Action != NoAction || rule.name == EarlierStep
	}
}

// waitsForSource reports whether a rule's waits last until a source has recovered.
func (r Rule) waitsForSource() bool {
	return r == LostValue || r == SourceNotDone || r == StatusFlipped || r == NewPrerequisite || r == Substitute
}

// lastsOneReconcile reports whether a rule only waits for what the same response does.
func (r Rule) lastsOneReconcile() bool { return r == StatusChanging || r == SourceLeaving }
