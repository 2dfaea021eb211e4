package status

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/live/replay"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A condition is one of a step's.
type condition struct {
	kind, message string
	reason        Reason
	since         time.Time
}

func gravity(r Reason) int { return slices.Index(byGravity, r) }

func graver(a, b Reason) Reason {
	if gravity(b) > gravity(a) {
		return b
	}
	return a
}

func timeOf(text string) time.Time {
	t, _ := time.Parse(time.RFC3339, text) // What is no time is the zero time.
	return t
}

// ownConditions returns those that steps of this function have left on an XR, in any release.
func ownConditions(xr kube.Object) (own []condition) {
	for _, c := range xr.Maps("status", "conditions") {
		kind := c.Str("type")
		if !slices.Contains([]string{"WavesReady", "ChangesApplied", "WavesReadyAfter"}, strings.TrimRight(kind, "0123456789")) {
			continue
		}
		one := condition{kind: kind, reason: Complete, since: timeOf(c.Str("lastTransitionTime"))}
		switch c.Str("status") {
		case "True":
		case "False":
			one.reason, one.message = graver(Waiting, Reason(c.Str("reason"))), c.Str("message")
		default: // Crossplane makes it Unknown after a Fatal, which Synced tells of.
			continue
		}
		own = append(own, one)
	}
	return own
}

// hasSeen is true of a condition that doesn't say which generation it has seen.
func hasSeen(o kube.Object, conditionType string) bool {
	seen, says := o.Condition(conditionType).Get("observedGeneration").(int64)
	generation, _ := o.Get("metadata", "generation").(int64)
	return !says || seen >= generation
}

func isTrue(o kube.Object, conditionType string) bool {
	return o.Condition(conditionType).Str("status") == "True"
}

// isFatal has only Crossplane's words to go by: other errors, which may pass by themselves, have the same reason.
func isFatal(xr kube.Object) bool {
	return !isTrue(xr, "Synced") && strings.Contains(xr.Condition("Synced").Str("message"), "returned a fatal result")
}

func saysComplete(o kube.Object) bool {
	isIncomplete := func(c condition) bool { return c.reason != Complete }
	return isTrue(o, "Synced") && isTrue(o, "Ready") && hasSeen(o, "Synced") &&
		o.Get("metadata", "deletionTimestamp") == nil && !slices.ContainsFunc(ownConditions(o), isIncomplete)
}

const notReconciled = "Crossplane hasn't reconciled the latest change"

// whyBehind says why an XR's conditions may be an earlier spec's, or returns "". The claim may be nil.
func whyBehind(xr, claim kube.Object, isSuperseded bool) string {
	switch {
	case claim != nil && !isPassedOn(claim, xr):
		return "the claim's latest change hasn't reached its XR"
	case isSuperseded:
		return "the XR hasn't moved to its Composition's latest edit"
	// A reconcile that a change overtakes stamps Synced with the new generation. Responsive has the one that it began with.
	case xr.Condition("Synced") == nil, !hasSeen(xr, "Synced"), !hasSeen(xr, "Responsive"):
		return notReconciled
	default:
		return ""
	}
}

// ofCrossplane reports whether a field of a claim's spec is machinery, which its XR needn't have alike.
func ofCrossplane(field string) bool {
	others := []string{"compositeDeletePolicy", "resourceRef", "writeConnectionSecretToRef", "publishConnectionDetailsTo"}
	return strings.HasPrefix(field, "composition") || slices.Contains(others, field)
}

func isPassedOn(claim, xr kube.Object) bool {
	for field, v := range claim.Map("spec") {
		if !ofCrossplane(field) && !kube.Equal(v, xr.Get("spec", field)) {
			return false
		}
	}
	for key := range claim.Map("metadata", "annotations") {
		if strings.Contains(key, keys.Prefix) && claim.Annotation(key) != xr.Annotation(key) {
			return false
		}
	}
	return hasSeen(claim, "Synced")
}

// readConditions takes the gravest of the steps' conditions for the XR's.
func (x *XR) readConditions(conditions []condition) {
	x.Reason = Complete
	for _, c := range conditions {
		if c.reason != Complete {
			x.Messages = append(x.Messages, c.message)
		}
		if gravity(c.reason) >= gravity(x.Reason) {
			x.Reason, x.Since = c.reason, c.since
		}
	}
}

// readCrossplane lets what Crossplane says of the XR overrule what the steps do.
func (x *XR) readCrossplane(xr kube.Object) {
	overrule := func(reason Reason, c kube.Object) {
		x.Reason, x.Since = reason, timeOf(c.Str("lastTransitionTime"))
		if text := c.Str("message"); text != "" {
			x.Messages = slices.Insert(x.Messages, 0, text)
		}
	}
	switch synced := xr.Condition("Synced"); {
	case xr.Get("metadata", "deletionTimestamp") != nil:
		x.Reason, x.Since, x.Behind = Deleting, timeOf(xr.Str("metadata", "deletionTimestamp")), ""
	case synced.Str("reason") == "ReconcilePaused":
		overrule(Paused, synced)
	case synced.Str("status") == "False":
		overrule(Unsynced, synced)
		x.isFatal = isFatal(xr)
	case x.Reason == Complete && !isTrue(xr, "Ready"):
		overrule(Waiting, xr.Condition("Ready"))
	case x.Reason == Complete && x.Behind != "":
		x.Reason, x.Since = Waiting, time.Time{}
	}
}

// These are the two offers that a condition's message makes to whoever reads it.
var (
	thawOffer     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(regexp.QuoteMeta(keys.Thaw) + `=(\S+)`) })
	approvalOffer = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(regexp.QuoteMeta(keys.ApprovePrefix) + `([^=\s]+)=(.+?)(?:; |\)(?:, |\.(?: |$)| and ))`)
	})
)

// readCluster fills an XR in with no replay. Held resources are then known only from the messages.
func (x *XR) readCluster(xr kube.Object, result *replay.Result, shown []condition) {
	x.readConditions(shown)
	byName := map[string]*Resource{}
	for _, name := range slices.Sorted(maps.Keys(result.Live)) {
		byName[name] = liveResource(name, result.Live[name], result.Observed.GetResources()[name].GetResource(), nil)
		x.Resources = append(x.Resources, byName[name])
	}
	for _, c := range shown {
		for _, offer := range thawOffer().FindAllStringSubmatch(c.message, -1) {
			for entry := range strings.SplitSeq(offer[1], ",") {
				name := ResourceOfToken(entry)
				if name == "" || strings.Contains(name, message.Redacted) {
					continue
				}
				if byName[name] == nil {
					byName[name] = &Resource{Name: name, State: Held}
					x.Resources = append(x.Resources, byName[name])
				}
				r := byName[name]
				r.Token, r.rawToken, r.Since = entry, entry, c.since
				mayBeLive := r.live != nil || !result.AllRead
				if mayBeLive && r.State != Broken {
					r.State = Kept
				}
			}
		}
		x.readApprovals(xr, c)
	}
}

// ResourceOfToken returns the name in NAME@HASH, or "" if the text is no token.
func ResourceOfToken(token string) string {
	at := strings.LastIndex(token, "@")
	if at < 0 {
		return ""
	}
	return strings.TrimSpace(token[:at])
}

func (x *XR) readApprovals(xr kube.Object, c condition) {
	for _, offer := range approvalOffer().FindAllStringSubmatch(c.message, -1) {
		name, value := offer[1], offer[2]
		if xr.Annotation(keys.ApprovePrefix+name) == value {
			x.Behind = cmp.Or(x.Behind, "Crossplane hasn't acted on the approval of "+name)
			continue
		}
		gate := &Resource{Name: name, State: Shut, Since: c.since}
		if !strings.Contains(value, message.Redacted) {
			gate.awaitApproval(value)
		}
		x.Gates = append(x.Gates, gate)
	}
}

func (r *Resource) awaitApproval(value string) {
	r.Approval, r.rawApproval, r.approvalKey = value, value, keys.ApprovePrefix+r.Name
}
