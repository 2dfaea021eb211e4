package plan

import "time"

const (
	// ShortestTTL is the response's right after some progress.
	ShortestTTL = time.Second
	// unresponsiveTTL is the longest while Crossplane's circuit breaker drops the XR's events.
	unresponsiveTTL = 10 * time.Second
	// fallbackTTL stands in for a configured TTL of 0, which would never wake a rollout.
	fallbackTTL = time.Minute
	// patience is how many TTLs pass after progress before the TTL doubles.
	patience = 8
)

// ttl returns how soon Crossplane must call again. Once a quick run of changes has opened
// its circuit breaker, nothing else wakes the XR, not even an edit.
func (p *secondPass) ttl(condition Condition) time.Duration {
	ttl := p.Step.TTL
	isUnfinished := condition.Reason != Complete || p.Step.UsagesPending
	isRollingOut := p.Step.UsesWaves && isUnfinished
	if ttl <= 0 && isRollingOut {
		ttl = fallbackTTL
	}
	if p.Step.UsesWaves && p.XR.Unresponsive {
		ttl = shorter(ttl, unresponsiveTTL)
	}
	if isRollingOut {
		ttl = backOff(p.Now.Sub(p.lastProgress(condition)), ttl)
	}
	wakeAt := func(t time.Time) {
		if left := t.Sub(p.Now); left > 0 {
			ttl = shorter(ttl, (left + time.Second - 1).Truncate(time.Second))
		}
	}
	for _, d := range p.reported {
		wakeAt(d.DelayEnd)
		wakeAt(d.Deadline)
		for _, w := range d.Waits {
			if w.Grace != nil {
				wakeAt(w.Grace.Ends)
			}
		}
	}
	return ttl
}

func makesProgress(r *Resource, d *Decision) bool {
	switch {
	case d.Outcome == Replaced, len(d.Waits) > 0 && d.Waits[0].Rule.lastsOneReconcile():
		return true
	case d.Outcome == Emitted:
		return r.Action == Create || r.HasUpdate
	default:
		return false
	}
}

// shorter takes a TTL of 0 for one that never ends.
func shorter(ttl, other time.Duration) time.Duration {
	if ttl <= 0 {
		return other
	}
	return min(ttl, other)
}

// backOff doubles rather than grows evenly, so that calls in a row agree.
func backOff(sinceProgress, longest time.Duration) time.Duration {
	ttl := ShortestTTL
	for ttl < longest && sinceProgress/patience >= ttl {
		ttl *= 2
	}
	return min(ttl, longest)
}

// lastProgress returns when the rollout last moved. What this call emits counts only if the condition changes
// with it. Otherwise a resource that is refused, or that a later step holds, would be progress on every call.
func (p *secondPass) lastProgress(condition Condition) time.Time {
	if shown := p.XR.Shown; shown != nil && shown.Message == condition.Message {
		return latest(p.XR.LastProgress, shown.Since)
	}
	for r, d := range p.reported {
		if makesProgress(r, d) {
			return p.Now
		}
	}
	return p.XR.LastProgress
}
