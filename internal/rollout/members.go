package rollout

import (
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/applied"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// A roll collects a step's members: its own documents, then earlier steps' resources, then the dropped ones.
type roll struct {
	*call

	members []member
	// listed has the resources so far, by name.
	listed map[string]bool
}

func (c *call) membersOf(documents []*document.Document, unnamed map[*document.Document]bool) ([]member, error) {
	r := roll{call: c, members: make([]member, 0, max(len(documents)+len(c.desired), len(c.observed))), listed: make(map[string]bool, len(documents))}
	for _, d := range documents {
		// A copy of what an earlier step only keeps has nothing new to say.
		if !inOrder(d) || c.isReprint(d) && c.isOnlyKept(d.Name) {
			continue
		}
		m := r.addDocument(d, unnamed[d])
		if err := checkPatterns(m.DependsOn); err != nil && len(d.Provenance.Absent()) == 0 {
			return nil, m.problem(err)
		}
	}
	if err := r.addEarlier(); err != nil {
		return nil, err
	}
	for _, name := range namesBesides(c.observed, r.listed) {
		r.addDropped(name)
	}
	return r.members, nil
}

func inOrder(d *document.Document) bool {
	return d.Role == document.Resource || d.Role == document.SkippedBlock || d.Role == document.Gate
}

// isReprint reports whether a document is made from what an earlier step desires under its name.
func (c *call) isReprint(d *document.Document) bool {
	return d.Role == document.Resource && c.desired[d.Name] != nil && readsKind(d.Provenance, request.Desired) &&
		c.origins.Direct(d.Provenance).Touches(request.DesiredRoot.Child("resources", d.Name))
}

// isOnlyKept reports whether a resource that an earlier step kept is still just that, rather than printed by a step in between.
func (c *call) isOnlyKept(name string) bool {
	if !c.Earlier.KeepsUnprinted(name) {
		return c.Earlier.Keeps(name)
	}
	noMemo := []object.Edit{{Key: keys.Memo, Remove: true}}
	kept := object.Of(applied.Extract(object.Of(c.observed[name].GetResource())))
	return kept.Exists() && proto.Equal(object.Of(c.desired[name].GetResource()).Annotated(noMemo).Struct(), kept.Annotated(noMemo).Struct())
}

// namesBesides returns, in order, the resources' names that aren't taken. Our Usages and barriers take no part in the order.
func namesBesides[R any](resources map[string]R, taken map[string]bool) []string {
	var names []string
	for name := range resources {
		if !taken[name] && !usage.Ours(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// add returns a pointer that is good until the next call.
func (r *roll) add(n graph.Node, role plan.Role) *member {
	limit.Must(r.Budget.Tick())
	r.members = append(r.members, member{Node: n, role: role})
	m := &r.members[len(r.members)-1]
	if role == plan.Gate || role == plan.Block {
		return m
	}
	r.listed[n.Name] = true
	if observed, isLive := r.observed[n.Name]; isLive {
		m.live = object.OfEncoded("")
		if observed.GetResource() != nil {
			m.live = object.Of(observed.GetResource())
		}
		m.annotations = kube.Annotations(m.live)
		m.memo = memo.Read(m.annotations.Get(keys.Memo).Str(), r.pipeline)
		for old, name := range r.Renamed {
			m.memo.Rename(old, name)
		}
		m.record = m.memo.Of(r.step.Number)
	}
	return m
}

// adopt gives a resource's first record to this step if it has none of its own. Steps have been added to the pipeline, or taken out.
func (m *member) adopt() {
	if m.record == nil && len(m.memo) > 0 {
		m.record = &m.memo[0]
	}
}

func (r *roll) addDocument(d *document.Document, isUnnamed bool) *member {
	name, kind, role := d.Name, graph.Resource, plan.Printed
	switch {
	case d.Role == document.SkippedBlock:
		name, kind, role = "the documents at "+d.Place.String(), graph.Block, plan.Block
	case d.Name == "" && r.Set.Waits || isUnnamed:
		name, kind, role = "the document at "+d.Place.String(), graph.Block, plan.Block
	case d.Role == document.Gate:
		kind, role = graph.Gate, plan.Gate
	}
	m := r.add(nodeOf(name, kind, d.Order), role)
	m.document = d
	if role == plan.Printed && r.isReprint(d) {
		m.desired = r.desired[name]
	}
	// What an earlier step prints too has that step's record first.
	if r.desired[name] == nil || r.isOnlyKept(name) {
		m.adopt()
	}
	return m
}

// addEarlier adds what earlier steps hold and desire. A resource that this step prints replaces theirs wholly.
func (r *roll) addEarlier() error {
	for _, n := range r.Earlier.Nodes {
		role, isLeftOut := roles[n.Kind], n.Outcome == plan.Held || n.Outcome == plan.Replaced
		switch {
		case role == plan.Received && (!isLeftOut || r.listed[n.Name]):
		case r.usesWaves:
			m := r.add(nodeOf(n.Name, n.Kind, n.Order), role)
			// It is desired only if a step in between has patched it by name.
			m.decided, m.desired = n, r.desired[n.Name]
		case role == plan.Received:
			r.add(graph.Node{Name: n.Name, Kind: graph.Outside}, plan.Passing).decided = n
		}
	}
	for _, name := range namesBesides(r.desired, r.listed) {
		if r.Earlier.Resources[name] == nil && r.isOnlyKept(name) {
			continue
		}
		if err := r.addDesired(name); err != nil {
			return err
		}
	}
	return nil
}

var roles = map[graph.Kind]plan.Role{graph.Resource: plan.Received, graph.Gate: plan.Gate, graph.Block: plan.Block}

func (r *roll) addDesired(name string) error {
	decided, annotations := r.Earlier.Resources[name], kube.Annotations(object.Of(r.desired[name].GetResource()))
	node, role := graph.Node{Name: name, Kind: graph.Outside}, plan.Passing
	var err error
	if hasOrder := annotations.Get(keys.SyncWave).Exists() || annotations.Get(keys.DependsOn).Exists(); r.usesWaves && hasOrder {
		role = plan.Received
	}
	switch {
	case !r.usesWaves:
	case decided != nil && decided.IsListed(): // A kept resource's annotations are the old ones.
		node = nodeOf(name, graph.Resource, decided.Order)
	case decided != nil || role == plan.Received:
		var order document.Order
		if order, err = document.ReadOrder(annotations); err == nil {
			err = checkPatterns(order.DependsOn)
		}
		node = nodeOf(name, graph.Resource, order)
	}
	m := r.add(node, role)
	m.decided, m.desired = decided, r.desired[name]
	if err != nil {
		return m.problem(err)
	}
	return nil
}

// addDropped adds a live resource that no step so far prints, going by the annotations on the observed object.
func (r *roll) addDropped(name string) {
	observed := object.Of(r.observed[name].GetResource())
	if observed.Get("metadata", "deletionTimestamp").Str() != "" && r.desired[name] == nil {
		return
	}
	var order document.Order
	if r.usesWaves {
		// Anybody may have edited these, and no change to the template could mend them.
		order, _ = document.ReadOrder(kube.Annotations(observed))
	}
	m := r.add(nodeOf(name, graph.Dropped, order), plan.Dropped)
	m.desired, m.isKeptEarlier = r.desired[name], r.desired[name] != nil && !r.Earlier.Shelters(name)
	m.adopt()
	m.owner, m.isStray = r.ownerOf(m)
}

// ownerOf goes by the step that the memo names. With no memo, it goes by whether the template's text could print the resource.
func (r *roll) ownerOf(m *member) (owner plan.Owner, isStray bool) {
	switch {
	case len(m.memo) > 0 && m.memo[0].Step > r.step.Number:
		return plan.LaterStep, false
	case len(m.memo) > 0:
		return plan.ThisStep, false
	case r.Set.Printable.Has(m.live.Get("kind").Str(), m.Name):
		return plan.ThisStep, false
	case document.IsProtected(m.annotations): // If no later step prints it, the memo that it is passed on with makes it this step's.
		return plan.LaterStep, true
	case r.usesWaves:
		return plan.ThisStep, true
	default:
		return plan.Nobody, true
	}
}
