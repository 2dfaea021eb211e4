package cluster

import (
	"cmp"
	"context"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A Refusal is why the API server turns a whole write down.
type Refusal struct {
	// Path leads to the part that may not change so.
	Path []string
	// Reason is a clause, such as "a Job's Pod template is immutable".
	Reason string
	// Unsure says that it depends on what a placeholder stands for.
	Unsure bool
}

// A fixedPart is a part of a built-in kind that no update may change.
type fixedPart struct {
	path   []string
	reason string
	// allows reports whether an edit of it is an exception. It may be nil.
	allows func(live kube.Object, e Edit) bool
}

var (
	selector = fixedPart{path: []string{"spec", "selector"}, reason: "a workload's selector is immutable"}
	roleRef  = fixedPart{path: []string{"roleRef"}, reason: "a binding's roleRef is immutable"}

	// fixedParts are by group and kind. The end-to-end suite tries each on a real API server.
	fixedParts = map[[2]string][]fixedPart{
		{"batch", "Job"}:       {{[]string{"spec", "template"}, "a Job's Pod template is immutable", reschedulesUnstartedJob}},
		{"apps", "Deployment"}: {selector},
		{"apps", "DaemonSet"}:  {selector},
		{"apps", "StatefulSet"}: {
			selector,
			{[]string{"spec", "serviceName"}, "a StatefulSet's serviceName is immutable", nil},
			{[]string{"spec", "volumeClaimTemplates"}, "a StatefulSet's volumeClaimTemplates are immutable", spellsOutDefault},
		},
		{"rbac.authorization.k8s.io", "RoleBinding"}:        {{roleRef.path, roleRef.reason, spellsOutDefault}},
		{"rbac.authorization.k8s.io", "ClusterRoleBinding"}: {{roleRef.path, roleRef.reason, spellsOutDefault}},
		{"", "PersistentVolumeClaim"}:                       {{[]string{"spec", "storageClassName"}, "a claim's storageClassName is immutable", addsOrRemoves}},
		{"", "ConfigMap"}:                                   {{[]string{"data"}, "the ConfigMap is marked immutable", isMutable}},
		{"", "Secret"}: {
			{[]string{"type"}, "a Secret's type is immutable", staysOpaque},
			{[]string{"data"}, "the Secret is marked immutable", isMutable},
		},
	}
)

// scheduling are the parts of a Job's Pod template that may change while it is suspended and has never started.
var scheduling = [][]string{
	{"metadata", "labels"}, {"metadata", "annotations"},
	{"spec", "nodeSelector"}, {"spec", "tolerations"}, {"spec", "schedulingGates"}, {"spec", "affinity", "nodeAffinity"},
}

func reschedulesUnstartedJob(job kube.Object, e Edit) bool {
	unstarted := job.Get("spec", "suspend") == true && job.Get("status", "startTime") == nil
	return unstarted && slices.ContainsFunc(scheduling, func(part []string) bool { return kube.HasPrefix(e.Path[2:], part...) })
}

func spellsOutDefault(_ kube.Object, e Edit) bool {
	return e.From == nil && kube.Equal(hiddenDefaults[e.Path[len(e.Path)-1]], e.To)
}

func addsOrRemoves(_ kube.Object, e Edit) bool { return e.From == nil || e.To == nil }

func isMutable(o kube.Object, _ Edit) bool { return o["immutable"] != true }

func staysOpaque(_ kube.Object, e Edit) bool {
	from, _ := e.From.(string)
	to, _ := e.To.(string)
	return cmp.Or(from, "Opaque") == cmp.Or(to, "Opaque")
}

// MayRefuse reports whether the API server has any rule on how the object changes.
func (r *LiveObject) MayRefuse() bool {
	return r.Schema.HasTransitions() || fixedParts[[2]string{r.Group(), r.Kind()}] != nil
}

// Refusals returns why the API server wouldn't let the object become another, which differs by those edits.
func (r *LiveObject) Refusals(ctx context.Context, next kube.Object, edits []Edit, isUnknown func(Edit) bool) (refusals []Refusal) {
	if len(edits) == 0 {
		return nil
	}
	for _, part := range fixedParts[[2]string{r.Group(), r.Kind()}] {
		forbids := func(e Edit) bool {
			return kube.HasPrefix(e.Path, part.path...) && (part.allows == nil || !part.allows(r.Object, e))
		}
		if slices.ContainsFunc(edits, forbids) {
			sure := slices.ContainsFunc(edits, func(e Edit) bool { return forbids(e) && !isUnknown(e) })
			refusals = append(refusals, Refusal{Path: part.path, Reason: part.reason, Unsure: !sure})
		}
	}
	var unknown [][]string
	for _, e := range edits {
		if isUnknown(e) {
			unknown = append(unknown, e.Path)
		}
	}
	for _, broken := range r.Schema.CheckUpdate(ctx, r.Object, next, unknown) {
		refusals = append(refusals, Refusal{Path: broken.Changed, Reason: "it " + broken.Text, Unsure: broken.Unsure})
	}
	return refusals
}

// ForcesNew says why a provider can't make an edit to the external resource that it has, or is empty.
func (r *LiveObject) ForcesNew(e Edit) string {
	switch {
	case r.IsManaged() && slices.Equal(e.Path, []string{"spec", "forProvider", "region"}):
		return "a resource can't move to another region"
	case r.IsManaged() && slices.Equal(e.Path, []string{"metadata", "annotations", kube.ExternalNameAnnotation}):
		return "the external name says which resource it is"
	case kube.HasPrefix(e.Path, "spec", "initProvider"): // A provider reads it only when it creates the resource.
		return ""
	case e.Path[0] == "spec" && r.Schema.ForcesNew(e.Path, e.From, e.To):
		return "its CRD says that a change forces a new resource"
	default:
		return ""
	}
}
