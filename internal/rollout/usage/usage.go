// Package usage makes an XR's resources go in reverse order. The function isn't
// called for an XR that is being deleted, so the order must be there beforehand,
// as Usages. A Usage names two resources, its ends: its "of" can't be deleted while its "by" exists.
package usage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
)

// An Input is what one step of the pipeline has decided.
type Input struct {
	Request *fnv1.RunFunctionRequest
	// Answers are those to the Requirements of an earlier call. See TakeAnswers.
	Answers map[string]*fnv1.Resources
	// Step is the step's number among those that use waves, from 1.
	Step int
	// Graph is nil unless deletion is Reverse.
	Graph *graph.Graph
	// Wanted reports whether the response holds the resource of that name.
	Wanted func(name string) bool
	// Object returns what the response holds for a wanted resource.
	Object func(name string) *structpb.Struct
	// Thawed reports whether the user has ended a resource's waits.
	Thawed func(name string) bool
	// HasVolatileName reports whether a new resource's object gets another name on each call.
	// It can't be asked for, since requirements that keep changing are an error.
	HasVolatileName func(name string) bool
	// Replaceable are the wanted resources that aren't live, and may be taking an old
	// object's place. Each has that object, if a memo remembers it.
	Replaceable map[string]memo.Replaced
}

// A Result is what the step changes in its response.
type Result struct {
	// Resources are sorted by name. They are ready, and replace an earlier
	// step's of the same name.
	Resources []Object
	// Withdrawn must be taken out. They are earlier steps' Usages of a resource that
	// this step drops, which could never go otherwise, and the Blocked and Premature resources.
	Withdrawn []string
	// Cascading are the nested XRs that must have kube.ForegroundFinalizer.
	Cascading []string
	// Requirements ask for objects that the XR no longer has, or never had.
	Requirements map[string]*fnv1.ResourceSelector
	// Kept are the dropped resources that wait for a later one to go.
	Kept []Wait
	// Blocked are the new resources that wait for another XR's Usage to go.
	Blocked []Wait
	// Premature are the new resources whose name an object that is being deleted still has.
	Premature []Wait
	Warnings  []string
	// Pending says that the next step may come with no event to announce it.
	Pending bool
}

// A Wait is a resource, and what it waits for.
type Wait struct{ Name, For string }

func byName(a, b Wait) int { return strings.Compare(a.Name, b.Name) }

// An Object is a Usage, a barrier, or a dropped resource that can't go yet.
type Object struct {
	Name   string
	Object *structpb.Struct
}

// Compose returns the Usages and barriers that the graph calls for, and those
// that it no longer does but that can't go yet.
//
// Each step starts to retire the Usages that it doesn't call for, and a later step that calls
// for one puts it back. Those that an earlier step has in the desired state pass untouched.
func Compose(in Input) Result {
	if in.Graph == nil && len(in.Replaceable) == 0 && !hasOurs(in.Request) {
		return Result{}
	}
	c := &composer{Input: in, objects: map[string]*structpb.Struct{}, users: map[string]bool{}}
	xr := object.Of(in.Request.GetObserved().GetComposite().GetResource())
	c.namespace, c.uid, c.labelled = xr.Get("metadata", "namespace").Str(), xr.Get("metadata", "uid").Str(), isLabelled(xr)
	c.namePrefix = xr.Get("metadata", "labels", kube.CompositeLabel).Str()
	c.readLinks()
	var result Result
	if in.Graph != nil {
		c.plan()
		c.findNewcomers()
		result.Kept, result.Blocked, result.Cascading = c.keepDropped(), c.blockedByLeftovers(), c.cascading()
	}
	c.retire()

	result.Premature = c.premature()
	held := slices.Concat(result.Blocked, result.Premature)
	result.Withdrawn, result.Warnings, result.Requirements = c.withdrawn(held), c.warnings(), c.requirements
	result.Pending = c.pending || c.removing || len(held) > 0
	for name, obj := range c.objects {
		result.Resources = append(result.Resources, Object{Name: name, Object: obj})
	}
	slices.SortFunc(result.Resources, func(a, b Object) int { return strings.Compare(a.Name, b.Name) })
	return result
}

func hasOurs(req *fnv1.RunFunctionRequest) bool {
	for _, state := range [...]*fnv1.State{req.GetObserved(), req.GetDesired()} {
		for name := range state.GetResources() {
			if Ours(name) {
				return true
			}
		}
	}
	return false
}

// A composer is the state of one call of Compose.
type composer struct {
	Input

	// namespace and uid are the XR's.
	namespace, uid string
	// labelled says that Crossplane labels the XR's resources.
	labelled bool
	// namePrefix starts the names that Crossplane generates.
	namePrefix string
	// links are the observed Usages, by their resource name.
	links map[string]link
	// names gives the resource name of each observed object, once it is asked for.
	names map[ref]string
	// usersWithoutCascade are the users whose Usages were written by a version of the function that set no finalizers.
	usersWithoutCascade map[string]bool

	objects      map[string]*structpb.Struct
	requirements map[string]*fnv1.ResourceSelector
	// users are the resources that the plan makes the by of a Usage.
	users map[string]bool
	// newcomers are about to be created under a fixed name, and taken are their objects.
	newcomers map[string]ref
	taken     map[ref]bool
	// usersOf gives the observed Usages of an end, and awaited what awaitedBy found for it.
	usersOf map[string][]link
	awaited map[string]string
	// kept are the dropped resources that stay, with all their Usages.
	kept map[string]bool
	// removing says that some resource is on its way out.
	removing bool
	// planned are the Usages that the graph calls for.
	planned []edge
	// unprotected are the links that no Usage can stand for.
	unprotected []link
	// pending says that some Usage or barrier isn't in force yet.
	pending bool
	// isOrderUnknown says that the place of some live resource isn't known for now.
	isOrderUnknown bool
}

func (c *composer) observed(name string) object.View {
	return object.Of(c.Request.GetObserved().GetResources()[name].GetResource())
}

func (c *composer) readLinks() {
	c.links, c.usersWithoutCascade = map[string]link{}, map[string]bool{}
	for name := range c.Request.GetObserved().GetResources() {
		if isUsage(name) {
			l := readLink(c.observed(name))
			l.of.name, l.by.name = c.currentName(l.of), c.currentName(l.by)
			c.links[name] = l
			if !l.cascades {
				c.usersWithoutCascade[l.by.name] = true
			}
		}
	}
}

// currentName returns the resource name that an end's object has now, as after a rename.
func (c *composer) currentName(e end) string {
	if c.observed(e.name).Exists() {
		return e.name
	}
	return cmp.Or(c.nameOf(e.ref), e.name)
}

// nameOf returns the resource name of an observed object, or "".
func (c *composer) nameOf(r ref) string {
	if c.names == nil {
		c.names = map[ref]string{}
		for name := range c.Request.GetObserved().GetResources() {
			c.names[refOf(c.observed(name)).inAnyVersion()] = name
		}
	}
	r = r.inAnyVersion()
	name := c.names[r]
	r.namespace = "" // A Usage doesn't say that its by is cluster-scoped.
	return cmp.Or(name, c.names[r])
}

// end returns the observed resource of that name, and whether it is live.
func (c *composer) end(name string) (end, bool) {
	obj := c.observed(name)
	metadata := obj.Get("metadata")
	e := end{name: name, ref: refOf(obj), refused: metadata.Get("annotations", refusedKey).Exists()}
	e.deleting = metadata.Get("deletionTimestamp").Str() != ""
	e.ended = e.ref.kind == "Job" && health.JobHasEnded(obj)
	e.pruned = e.refused && c.labelled && !isLabelled(obj)
	if !metadata.Get("labels", inUseLabel).Exists() {
		e.unlabelledVersion = metadata.Get("resourceVersion").Str()
	}
	return e, e.ref.name != ""
}

// isLabelled looks for a label that is on every XR, and on its resources until Crossplane prunes them.
func isLabelled(obj object.View) bool {
	return obj.Get("metadata", "labels", kube.CompositeLabel).Exists()
}

func (c *composer) protect(of, by end) {
	l := newLink(of, by)
	if c.namespace != "" && l.namespace != c.namespace {
		c.unprotected = append(c.unprotected, l)
		return
	}
	l.step, l.cascades = c.Step, !c.usersWithoutCascade[by.name]
	c.users[by.name] = true
	c.planned = append(c.planned, l.edge())
	name := l.name()
	observed := c.observed(name)
	ready := isReady(observed) && !c.links[name].isReleased()
	// When one Usage of a resource goes, Crossplane may take the label off in spite
	// of the others, and wouldn't notice until it next polls them. A Usage with no
	// finalizer has no controller to tell, as in a simulation.
	if ready && observed.Get("metadata", "finalizers").Exists() {
		l.recheck = of.unlabelledVersion
	}
	c.objects[name] = l.object()
	c.pending = c.pending || !ready || l.recheck != ""
}

func (c *composer) warnings() []string {
	if len(c.unprotected) == 0 {
		return nil
	}
	first := slices.MinFunc(c.unprotected, func(a, b link) int {
		return cmp.Or(strings.Compare(a.of.name, b.of.name), strings.Compare(a.by.name, b.by.name))
	})
	others := ""
	if n := len(c.unprotected) - 1; n > 0 {
		others = " (" + message.More(n) + ")"
	}
	return []string{fmt.Sprintf(
		"waves.deletion: no Usage can keep %q until %q is gone%s: it would have to be outside the namespace %q, and a namespaced XR composes only in its own",
		first.of.name, first.by.name, others, c.namespace)}
}
