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

// A memberList collects a step's members: its own documents, then earlier steps' resources, then the dropped ones.
type memberList struct {
	*call

	members []member
	// listed has the resources so far, by name.
	listed map[string]bool
}

func (c *call) membersOf(documents []*document.Document, unnamed map[*document.Document]bool) ([]member, error) {
	expected := max(len(documents)+len(c.desired), len(c.observed))
	l := memberList{call: c, members: make([]member, 0, expected), listed: make(map[string]bool, len(documents))}
	for _, d := range documents {
		// A copy of what an earlier step only keeps has nothing new to say.
		isCopyOfKept := c.isReprint(d) && c.isOnlyKept(d.Name)
		if !takesPartInOrder(d) || isCopyOfKept {
			continue
		}
		m := l.addDocument(d, unnamed[d])
		if err := checkPatterns(m.DependsOn); err != nil && len(d.Provenance.Absent()) == 0 {
			return nil, m.problem(err)
		}
	}
	if err := l.addEarlier(); err != nil {
		return nil, err
	}
	for _, name := range namesBesides(c.observed, l.listed) {
		l.addDropped(name)
	}
	return l.members, nil
}

func takesPartInOrder(d *document.Document) bool {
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

// add appends a member. The pointer that it returns is good until the next one is added.
func (l *memberList) add(n graph.Node, role plan.Role) *member {
	limit.Must(l.Budget.Tick())
	l.members = append(l.members, member{Node: n, role: role})
	m := &l.members[len(l.members)-1]
	if role == plan.Gate || role == plan.Block {
		return m
	}
	l.listed[n.Name] = true
	if observed, isLive := l.observed[n.Name]; isLive {
		m.live = object.OfEncoded("")
		if observed.GetResource() != nil {
			m.live = object.Of(observed.GetResource())
		}
		metadata := m.live.Get("metadata")
		m.ref, m.uid, m.annotations = kube.RefOf(m.live), metadata.Get("uid").Str(), metadata.Get("annotations")
		m.isProtected, m.onOutage = document.IsProtected(m.annotations), document.OnOutageOf(m.annotations)
		m.memo = memo.Read(m.annotations.Get(keys.Memo).Str(), l.pipeline)
		for old, name := range l.Renamed {
			m.memo.Rename(old, name)
		}
		// The object of an old name may be gone, and a resource may have been renamed more than once.
		for range len(l.Config.Renamed) {
			for old, name := range l.Config.Renamed {
				m.memo.Rename(old, name)
			}
		}
		m.record = m.memo.Of(l.step.Number)
	}
	return m
}

// adoptFirstRecord gives a resource's first record to this step if that has none, as when steps have been added to the pipeline or taken out.
func (m *member) adoptFirstRecord() {
	if m.record == nil && len(m.memo) > 0 {
		m.record = &m.memo[0]
	}
}

func (l *memberList) addDocument(d *document.Document, isUnnamed bool) *member {
	name, kind, role := d.Name, graph.Resource, plan.Printed
	switch {
	case d.Role == document.SkippedBlock:
		name, kind, role = "the documents at "+d.Place.String(), graph.Block, plan.Block
	case isUnnamed, d.Name == "" && l.Set.Waits:
		name, kind, role = "the document at "+d.Place.String(), graph.Block, plan.Block
	case d.Role == document.Gate:
		kind, role = graph.Gate, plan.Gate
	}
	m := l.add(nodeOf(name, kind, d.Order), role)
	m.document, m.reads = d, len(d.Provenance.Reads())
	if role == plan.Printed && l.isReprint(d) {
		m.desired = l.desired[name]
	}
	// If an earlier step prints it too, the first record is that step's.
	if l.desired[name] == nil || l.isOnlyKept(name) {
		m.adoptFirstRecord()
	}
	return m
}

// addEarlier adds what earlier steps hold and desire. A resource that this step prints replaces theirs wholly.
func (l *memberList) addEarlier() error {
	for _, n := range l.Earlier.Nodes {
		role := roles[n.Kind]
		isAdded := !n.IsLeftOut() || l.listed[n.Name]
		switch {
		case role == plan.Received && isAdded: // By this step's own document, or from the desired state below.
		case l.usesWaves:
			m := l.add(nodeOf(n.Name, n.Kind, n.Order), role)
			// It is desired only if a step in between has patched it by name.
			m.earlierDecision, m.desired = n, l.desired[n.Name]
		case role == plan.Received:
			l.add(graph.Node{Name: n.Name, Kind: graph.Outside}, plan.PassedThrough).earlierDecision = n
		}
	}
	for _, name := range namesBesides(l.desired, l.listed) {
		if l.Earlier.Resources[name] == nil && l.isOnlyKept(name) {
			continue
		}
		if err := l.addDesired(name); err != nil {
			return err
		}
	}
	return nil
}

var roles = map[graph.Kind]plan.Role{graph.Resource: plan.Received, graph.Gate: plan.Gate, graph.Block: plan.Block}

func (l *memberList) addDesired(name string) error {
	decided, annotations := l.Earlier.Resources[name], kube.Annotations(object.Of(l.desired[name].GetResource()))
	node, role := graph.Node{Name: name, Kind: graph.Outside}, plan.PassedThrough
	var err error
	hasOrder := annotations.Get(keys.SyncWave).Exists() || annotations.Get(keys.DependsOn).Exists()
	if l.usesWaves && hasOrder {
		role = plan.Received
	}
	switch {
	case !l.usesWaves:
	case decided != nil && decided.HasOrder(): // A kept resource's annotations are the old ones.
		node = nodeOf(name, graph.Resource, decided.Order)
	case decided != nil || role == plan.Received:
		var order document.Order
		if order, err = document.ReadOrder(annotations); err == nil {
			err = checkPatterns(order.DependsOn)
		}
		node = nodeOf(name, graph.Resource, order)
	}
	m := l.add(node, role)
	m.earlierDecision, m.desired = decided, l.desired[name]
	if err != nil {
		return m.problem(err)
	}
	return nil
}

// addDropped adds a live resource that no step so far prints, going by the annotations on the observed object.
func (l *memberList) addDropped(name string) {
	observed := object.Of(l.observed[name].GetResource())
	if observed.Get("metadata", "deletionTimestamp").Str() != "" && l.desired[name] == nil {
		return
	}
	var order document.Order
	if l.usesWaves {
		// Anybody may have edited these, and no change to the template could mend them.
		order, _ = document.ReadOrder(kube.Annotations(observed))
	}
	m := l.add(nodeOf(name, graph.Dropped, order), plan.Dropped)
	m.desired, m.isKeptEarlier = l.desired[name], l.desired[name] != nil && !l.Earlier.KeepsForLaterStep(name)
	m.adoptFirstRecord()
	m.owner, m.isStray = l.ownerOf(m)
}

// ownerOf goes by the step that the memo names. With no memo, it goes by whether the template's text could print the resource.
func (l *memberList) ownerOf(m *member) (owner plan.Owner, isStray bool) {
	switch {
	case len(m.memo) > 0 && m.memo[0].Step > l.step.Number:
		return plan.LaterStep, false
	case len(m.memo) > 0:
		return plan.ThisStep, false
	case l.Set.Printable.Has(m.ref.Kind, m.Name):
		return plan.ThisStep, false
	case m.isProtected:
		// It is passed on with this step's memo. If no later step prints it, that makes it this step's in the next call.
		return plan.LaterStep, true
	case l.usesWaves:
		return plan.ThisStep, true
	default:
		return plan.Nobody, true
	}
}
