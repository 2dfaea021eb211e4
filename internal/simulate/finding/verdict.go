package finding

// A Verdict is how a run came out.
type Verdict string

// The verdicts.
const (
	Passed Verdict = "passed"
	Failed Verdict = "failed"
	// Unjudged is for a run that found no fault, but didn't see enough to rule one out.
	Unjudged Verdict = "unjudged"
)

// Judge returns the verdict of a run in which only errors fail.
func Judge(findings []Finding) Verdict {
	switch {
	case len(Of(findings, Error)) > 0:
		return Failed
	case len(Of(findings, Gap)) > 0:
		return Unjudged
	default:
		return Passed
	}
}

// JudgeStrictly returns the verdict of a run in which warnings fail too.
func JudgeStrictly(findings []Finding) Verdict {
	if len(Of(findings, Warning)) > 0 {
		return Failed
	}
	return Judge(findings)
}
