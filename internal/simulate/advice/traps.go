package advice

import (
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// readyGroups are the API groups, by their ends, whose kinds report the condition Ready.
var readyGroups = []string{"crossplane.io", "upbound.io", "cert-manager.io", "fluxcd.io", "external-secrets.io", "knative.dev", "strimzi.io", "cnpg.io", "cnrm.cloud.google.com"}

// checkKind warns of a resource that may never get the status that it is waited on for.
func (a *Adviser) checkKind(r Reconcile, resource *provider.Controlled) {
	name := r.name(resource)
	judged := r.Run.Desired.GetResources()[name].GetReady() != fnv1.Ready_READY_UNSPECIFIED
	rule := r.Run.Readiness(name)
	known := function.HasReadinessRule(resource.Object) || resource.Real || resource.IsManaged() ||
		r.Catalog.DefinitionOf(resource.Object) != nil || r.Catalog.Composes(resource.Object) ||
		resource.Given.Fields.Condition("Ready") != nil ||
		slices.ContainsFunc(readyGroups, func(end string) bool { return strings.HasSuffix("."+resource.Group(), "."+end) })
	if judged && !known && rule.ReadyWhen == "" && rule.Stated == fnv1.Ready_READY_UNSPECIFIED {
		f := trap(finding.UnknownReadiness, message.UnknownReadiness, r.placeOf(resource), resource.Path, resource.Kind())
		a.Add(f.OnceFor(resource.Group() + "/" + resource.Kind()))
	}
}

// checkClaims warns of a PersistentVolumeClaim that its own Pod waits for.
func (a *Adviser) checkClaims(r Reconcile, resources []*provider.Controlled) {
	for _, claim := range resources {
		if claim.Kind() != "PersistentVolumeClaim" || claim.Group() != "" {
			continue
		}
		if rule := r.Run.Readiness(r.name(claim)); rule.ReadyWhen != "" || rule.Stated == fnv1.Ready_READY_TRUE {
			continue
		}
		for _, user := range resources {
			if precedes(r.Run, r.name(claim), r.name(user)) && mounts(user.Object, claim.Name()) {
				a.Add(trap(finding.WrongOrder, message.UnboundClaim, r.placeOf(claim), user.Path, claim.Path).OnceForLine("claim"))
				break
			}
		}
	}
}

func precedes(run *pipeline.Run, first, then string) bool {
	return slices.ContainsFunc(run.Calls, func(call *pipeline.Call) bool { return call.UsesWaves && call.Precedes(first, then) })
}

func mounts(o kube.Object, claim string) (found bool) {
	o.Walk(func(path []string, v any) {
		n := len(path)
		if v == claim && n > 1 && path[n-2] == "persistentVolumeClaim" && path[n-1] == "claimName" {
			found = true
		}
	})
	return found
}

// checkGuardedDocuments warns of a resource in a wave that an if prints only once another
// has some value. Until then, higher waves don't know of it, and may start without it. In
// a step that numbers no waves, such guards are all the order there is, and they do no harm.
func (a *Adviser) checkGuardedDocuments(r Reconcile) {
	first, seen := a.first[r.Nested]
	if !seen {
		if r.Run.Fatal == nil && !r.Run.MayRenderMore() {
			a.first[r.Nested] = map[string]bool{}
			for name := range r.Run.Rendered() {
				a.first[r.Nested][name] = true
			}
		}
		return
	}
	for _, call := range r.Run.Calls {
		for _, d := range call.Documents {
			if !call.UsesWaves || d.Role != function.ResourceRole || d.Name == "" || d.NameLacks || first[d.Name] {
				continue
			}
			first[d.Name] = true
			if read := guardedBy(call, d); len(read) > 0 && call.Numbered {
				a.Add(trap(finding.WrongOrder, message.GuardedDocument, d.Place, d.Name, strings.Join(read, ", ")).OnceForLine("guard"))
			}
		}
	}
}

// guardedBy returns the resources that a document reads, or none if it may come
// from a loop over one's list.
func guardedBy(call *pipeline.Call, d *function.Document) []string {
	loops := func(l *function.Lookup) bool {
		return l.Use == function.AsList && l.Source == function.ComposedSource && slices.Contains(d.Reads, l.Name) && !slices.Contains(l.Path, "conditions")
	}
	if slices.ContainsFunc(call.Lookups, loops) {
		return nil
	}
	return d.Reads
}

// checkPatches warns of a later step that expects a resource which is held.
func (a *Adviser) checkPatches(call *pipeline.Call, later []*pipeline.Call) {
	for _, name := range call.Held {
		for _, next := range later {
			if touches(next, name) {
				a.Add(trap(finding.WrongOrder, message.PatchedWhileHeld, next.Step.Place, next.Step.Name, name, call.Step.Name).OnceForLine("patch"))
			}
		}
	}
}

func touches(call *pipeline.Call, name string) bool {
	if call.By != pipeline.ThisFunction {
		return slices.ContainsFunc(call.Step.Input.Maps("resources"), func(entry kube.Object) bool { return entry.Str("name") == name })
	}
	return !call.UsesWaves && slices.ContainsFunc(call.Documents, func(d *function.Document) bool {
		return d.Role == function.ResourceRole && d.Name == name
	})
}

// checkLastStep warns of a later function, which may erase the XR's not-ready mark.
func (a *Adviser) checkLastStep(run *pipeline.Run) {
	var ordering, erasing *pipeline.Call
	for _, call := range run.Calls {
		erases := run.Fatal == nil && marksUnready(call.Request.GetDesired()) && !marksUnready(call.Response.GetDesired())
		switch {
		case call.UsesWaves:
			ordering, erasing = call, nil
		case ordering == nil || call.By == pipeline.ThisFunction:
		case call.Skipped() || erases:
			erasing = call
		}
	}
	if erasing != nil {
		a.Add(trap(finding.WrongOrder, message.ErasedMark, erasing.Step.Place, erasing.Step.Name, erasing.Step.Function, ordering.Step.Function))
	}
}

func marksUnready(desired *fnv1.State) bool {
	return desired.GetComposite().GetReady() == fnv1.Ready_READY_FALSE
}

// noteEarlyEnd names a resource that may count as done too soon, or stop doing so, while others follow it.
func (a *Adviser) noteEarlyEnd(r Reconcile, resource *provider.Controlled) {
	name, group := r.name(resource), resource.Group()
	isHelmRelease := resource.Kind() == "Release" && strings.HasPrefix(group, "helm.") && strings.HasSuffix(group, ".crossplane.io")
	var text string
	switch {
	case isHelmRelease && resource.Get("spec", "forProvider", "wait") != true && r.Run.Readiness(name).ReadyWhen == "":
		text = "%s is Ready as soon as Helm has applied its chart, so what follows it doesn't wait for its Pods. Set spec.forProvider.wait: true."
	case resource.Kind() == "Job" && group == "batch" && resource.Get("spec", "ttlSecondsAfterFinished") != nil:
		text = "%s has ttlSecondsAfterFinished. Each time Kubernetes deletes it, Crossplane creates it again, it runs again, and what follows it waits."
	default:
		return
	}
	for other := range r.Run.Desired.GetResources() {
		if precedes(r.Run, name, other) {
			a.Add(finding.Advice.At(r.placeOf(resource), text, resource.Path).OnceForLine(text))
			return
		}
	}
}

// marksItself reports whether the pipeline says itself that the XR is ready, or may yet say so.
func marksItself(run *pipeline.Run) bool {
	xr := run.Desired.GetComposite()
	return xr.GetReady() != fnv1.Ready_READY_UNSPECIFIED || kube.FromStruct(xr.GetResource()).Condition("Ready") != nil
}

// checkMarks warns of resources that nothing in the pipeline ever calls ready.
func (a *Adviser) checkMarks(r Reconcile) {
	if r.Run.Skips() || r.Run.Fatal != nil || marksItself(r.Run) {
		return
	}
	for d := range r.Run.NamedDocuments(function.ResourceRole) {
		// One that isn't up has given function-auto-ready no cause to mark it.
		live := r.Resource(d.Name)
		if desired := r.Run.Desired.GetResources()[d.Name]; desired != nil && desired.GetReady() == fnv1.Ready_READY_UNSPECIFIED && live != nil && live.Up {
			why := ""
			if slices.ContainsFunc(r.Run.Calls, func(call *pipeline.Call) bool { return strings.Contains(call.Step.Function, "auto-ready") }) {
				why = "function-auto-ready waits for a condition Ready, which the kind " + live.Kind() + " doesn't get. "
			}
			a.Add(finding.NeverReady.At(d.Place, "no step marks %s ready, so the XR never turns Ready. %sUse waves, or set autoReady: true in the input.", d.Name, why).OnceForLine(""))
			return
		}
	}
}
