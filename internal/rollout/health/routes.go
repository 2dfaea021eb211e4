package health

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

const reasonNoParent = "not seen by a parent yet"

// checkRoute judges a route of the Gateway API, whose conditions are by parent.
// An entry may outlast its place in the spec, and then doesn't count.
func checkRoute(s subject) Verdict {
	wanted, entries := slices.Collect(s.spec.Get("parentRefs").Items()), slices.Collect(s.status.Get("parents").Items())
	if len(wanted) == 0 {
		// An empty reference fits every entry, as those of default Gateways.
		wanted = []object.View{{}}
	}
	for _, ref := range wanted {
		verdict := waiting(reasonNoParent)
		for _, entry := range entries {
			if !isSameParent(ref, entry.Get("parentRef")) {
				continue
			}
			if verdict = s.checkParent(entry); verdict.State != Ready {
				break
			}
		}
		if verdict.State != Ready {
			return verdict
		}
	}
	return ready()
}

// isSameParent compares only what both say, since controllers fill in defaults or leave them out.
func isSameParent(a, b object.View) bool {
	for _, field := range [...]string{"kind", "namespace", "name", "sectionName"} {
		if x, y := a.Get(field).Str(), b.Get(field).Str(); x != "" && y != "" && x != y {
			return false
		}
	}
	return true
}

func (s subject) checkParent(entry object.View) Verdict {
	s.status = entry
	verdict := s.await("Accepted")
	if verdict.State == Ready && kube.Condition(entry, "ResolvedRefs").Exists() {
		return s.await("ResolvedRefs")
	}
	return verdict
}
