package health

import (
	"strconv"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// maxReason bounds what a message takes from an object.
const maxReason = 64

// A subject is the object that is being judged.
type subject struct {
	whole, spec, status object.View
	apiVersion, kind    string
	generation          int64
	deleting            bool
}

func subjectOf(obj object.View) subject {
	s := subject{whole: obj}
	for key, value := range obj.Fields() {
		switch key {
		case "apiVersion":
			s.apiVersion = value.Str()
		case "kind":
			s.kind = value.Str()
		case "metadata":
			s.generation = count(value, "generation")
			s.deleting = value.Get("deletionTimestamp").Str() != ""
		case "spec":
			s.spec = value
		case "status":
			s.status = value
		}
	}
	return s
}

// isStale reports whether a status or a condition describes an older spec.
func (s subject) isStale(v object.View) bool {
	observed := v.Get("observedGeneration")
	seen, known := observed.Int()
	// Argo Rollouts keeps it as text, and once kept a hash there.
	if observed.Kind() == object.String {
		n, err := strconv.ParseInt(observed.Str(), 10, 64)
		seen, known = n, err == nil
	}
	return known && seen < s.generation
}

// condition returns the condition of that type. A stale one is missing.
func (s subject) condition(conditionType string) object.View {
	if c := kube.Condition(s.status, conditionType); !s.isStale(c) {
		return c
	}
	return object.View{}
}

// await is ready when the condition of that type is true.
func (s subject) await(conditionType string) Verdict {
	c := kube.Condition(s.status, conditionType)
	switch {
	case !c.Exists():
		return waiting("no " + conditionType + " condition yet")
	case s.isStale(c) && s.isPaused():
		return waiting("paused before its controller saw the latest change")
	case s.isStale(c):
		return unseen
	case kube.IsTrue(c):
		return ready()
	}
	return waiting(reasonOf(c, "not "+conditionType))
}

func (s subject) groupKind() groupKind { return kindOf(s.apiVersion, s.kind) }

func (s subject) phase() string { return s.status.Get("phase").Str() }

// count reads a number that Kubernetes leaves out when it is zero.
func count(v object.View, path ...string) int64 {
	n, _ := v.Get(path...).Int()
	return n
}

func reasonOf(v object.View, fallback string) string {
	return oneWordOr(v.Get("reason").Str(), fallback)
}

// oneWordOr returns text if it is one word, as a reason should be. Some controllers
// put a whole error there, which may change on every try, or quote a secret.
func oneWordOr(text, fallback string) string {
	if text == "" || len(text) > maxReason {
		return fallback
	}
	for i, c := range []byte(text) {
		isLetter := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		mayFollow := '0' <= c && c <= '9' || c == '_' || c == '-'
		isAllowed := isLetter || i > 0 && mayFollow
		if !isAllowed {
			return fallback
		}
	}
	return text
}
