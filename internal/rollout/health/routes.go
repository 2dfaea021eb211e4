package health

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

const reasonNoParent = "not seen by a parent yet"

// checkRoute judges a route of the Gateway API, whose conditions are by parent.
func checkRoute(s subject) Verdict {
	wanted := slices.Collect(s.spec.Get("parentRefs").Items())
	if len(wanted) == 0 {
		// An empty reference fits every entry, as those of default Gateways.
		wanted = []object.View{{}}
	}
	for _, ref := range wanted {
		entries := slices.DeleteFunc(slices.Collect(s.status.Get("parents").Items()), func(entry object.View) bool {
			return !isSameParent(ref, entry.Get("parentRef"))
		})
		if len(entries) == 0 {
			return waiting(reasonNoParent)
		}
		if verdict := s.checkEntries(entries); verdict.State != Ready {
			return verdict
		}
	}
	return ready()
}

// checkPolicy judges a policy of the Gateway API. It has no ancestor until a route
// uses its target, and that route may be in a later wave, so none is no wait.
func checkPolicy(s subject) Verdict {
	ancestors := slices.Collect(s.status.Get("ancestors").Items())
	if len(ancestors) == 0 {
		return ready()
	}
	return s.checkEntries(ancestors)
}

// checkEntries passes over stale entries if there is a current one: Envoy Gateway
// keeps the entry of every parent that a route ever had.
func (s subject) checkEntries(entries []object.View) Verdict {
	overall := unseen
	for _, entry := range entries {
		switch verdict := s.checkEntry(entry); {
		case verdict.State == Ready:
			overall = verdict
		case verdict != unseen:
			return verdict
		}
	}
	return overall
}

func (s subject) checkEntry(entry object.View) Verdict {
	s.status = entry
	verdict := s.await("Accepted")
	if verdict.State == Ready && kube.Condition(entry, "ResolvedRefs").Exists() {
		return s.await("ResolvedRefs")
	}
	return verdict
}

// isSameParent compares only what both say, since controllers fill in defaults or leave them out.
func isSameParent(a, b object.View) bool {
	for _, field := range [...]string{"kind", "namespace", "name", "sectionName", "port"} {
		if x, y := withoutZeros(a.Get(field)), withoutZeros(b.Get(field)); x != nil && y != nil && !kube.Equal(x, y) {
			return false
		}
	}
	return true
}
