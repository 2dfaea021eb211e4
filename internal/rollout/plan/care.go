package plan

// templateMistake keeps a resource, or the one field, whose deletion or change comes from a slip.
func templateMistake(_ *facts, r *Resource) []Wait {
	waits := waitsFor(r, NoValue, func(c Cause, _ *Change) *Wait {
		return &Wait{Why: "since the template prints " + c.Part + " over it", Reason: WaitingForValue}
	})
	if r.Mistake != nil {
		waits = append(waits, Wait{Why: "since " + r.Mistake.What, Advice: r.Mistake.Remedy, Reason: Waiting, Whole: true})
	}
	return waits
}

// protect keeps a protected resource that is dropped, or that Crossplane would abandon for one of another kind.
func protect(_ *facts, r *Resource) []Wait {
	switch {
	case r.Live == nil || !r.Live.Protected:
		return nil
	case r.Action == Delete:
		return []Wait{{Why: "since the template has dropped it, but it is protected", Reason: Protected, Whole: true}}
	case r.Retyped != "":
		return []Wait{{Why: "and be abandoned, since " + r.Retyped + ", but it is protected", Reason: Protected, Whole: true}}
	default:
		return nil
	}
}

// unknownDocuments keeps a dropped resource while the template may yet print it.
func unknownDocuments(f *facts, r *Resource) []Wait {
	if r.Action != Delete || !f.mayPrintMore() {
		return nil
	}
	return []Wait{{
		Why:    "unless it is among the documents that can't be printed yet",
		Reason: Waiting, Whole: true, IgnoresThaw: len(f.Step.Unanswered) > 0,
	}}
}

// runningJob keeps a Job until it ends, since deleting it would kill its Pods.
func runningJob(_ *facts, r *Resource) []Wait {
	if !r.Action.destroys() || !r.Live.RunningJob {
		return nil
	}
	return []Wait{{On: r.Name, Why: "but it is a Job that is still running", Reason: Waiting, Whole: true}}
}
