package rollout

import (
	"errors"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/usage"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A builder puts the step's documents, earlier steps' resources and the
// resources that dropped out into the graph.
type builder struct{ *scene }

func (b builder) build() error {
	documents := b.Set.Documents
	if err := b.buildFrom(documents, nil); err != nil {
		return err
	}
	// Whether an absent value leaves a name unknown turns on the edges, and so does
	// whether a loop can wait. For those, that graph was a draft.
	b.loops = b.findAwaitedLoops()
	if len(b.loops) == 0 && !slices.ContainsFunc(documents, func(d *document.Document) bool { return len(d.NameAbsent) > 0 }) {
		return nil
	}
	unnamed := map[*document.Document]bool{}
	for s := range b.all {
		if s.document != nil && slices.ContainsFunc(s.document.NameAbsent, func(l *value.Lookup) bool { return b.awaited(l, s) }) {
			unnamed[s.document] = true
		}
	}
	return b.buildFrom(withoutReplaced(documents, unnamed), unnamed)
}

// withoutReplaced keeps the last of the complete resources that share a name.
func withoutReplaced(documents []*document.Document, unnamed map[*document.Document]bool) []*document.Document {
	named := func(d *document.Document) bool { return d.Role == document.Resource && d.Name != "" && !unnamed[d] }
	last := map[string]*document.Document{}
	for _, d := range documents {
		if named(d) {
			last[d.Name] = d
		}
	}
	for _, d := range documents {
		// An error is never dropped, so a replaced document that has one stays, with no name.
		if named(d) && last[d.Name] != d && hasError(d) {
			unnamed[d] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(documents), func(d *document.Document) bool { return named(d) && last[d.Name] != d })
}

func (b builder) buildFrom(documents []*document.Document, unnamed map[*document.Document]bool) error {
	b.subjects = make([]subject, 0, max(len(documents)+len(b.desired), len(b.observed)))
	live := 0
	for _, d := range documents {
		if !inWave(d) || b.isReprint(d) && b.Earlier.froze(d.Name) {
			continue
		}
		s := b.addDocument(d, unnamed[d])
		if err := checkPatterns("depends-on", s.DependsOn); err != nil && len(d.Provenance.Absent()) == 0 {
			return s.problem(err)
		}
		if s.Live {
			live++
		}
	}
	// In the common call, the step's own resources are all there is.
	if live != len(b.observed) || len(b.desired) > 0 || b.Earlier.Any() || b.options.Infer {
		if err := b.addOthers(); err != nil {
			return err
		}
	}
	nodes := make([]*graph.Node, len(b.subjects))
	for i := range b.subjects {
		nodes[i] = &b.subjects[i].Node
	}
	order, err := graph.New(nodes, b.Budget)
	if cycle := (*graph.CycleError)(nil); errors.As(err, &cycle) {
		return b.blame(cycle).problem(err)
	}
	b.graph, b.awaitedBy = order, nil
	return errors.Join(err, b.Budget.Check())
}

// blame returns a subject whose depends-on is part of the cycle, one of this step's if it can.
func (b builder) blame(cycle *graph.CycleError) *subject {
	for _, n := range cycle.Nodes {
		if s := b.subjectOf(n); s != nil && s.document != nil && len(s.DependsOn) > 0 {
			return s
		}
	}
	return b.subjectOf(cycle.Nodes[0])
}

// isReprint reports whether a document is made from what an earlier step desires under its name.
func (b builder) isReprint(d *document.Document) bool {
	return d.Role == document.Resource && b.desired[d.Name] != nil && readsKind(d.Provenance, request.Desired) &&
		b.gatherer.Direct(d.Provenance).Touches(request.DesiredRoot.Child("resources", d.Name))
}

func inWave(d *document.Document) bool {
	return d.Role == document.Resource || d.Role == document.SkippedBlock || d.Role == document.Gate
}

func (b builder) addDocument(d *document.Document, unnamed bool) *subject {
	name, kind := d.Name, graph.Resource
	switch {
	case d.Role == document.SkippedBlock:
		name, kind = "the documents at "+d.Place.String(), graph.Block
	case d.Name == "" || unnamed:
		name, kind = "the document at "+d.Place.String(), graph.Block
	case d.Role == document.Gate:
		kind = graph.Gate
	}
	s := b.add(nodeOf(name, kind, d.Order), nil)
	s.document, s.sources = d, len(d.Provenance.Reads())
	if kind == graph.Resource && b.Earlier.resources[name] != nil && b.isReprint(d) {
		s.reprinted = b.desired[name]
	}
	return s
}

// add returns a pointer that is good until the next call.
func (b builder) add(n graph.Node, e *earlier) *subject {
	// Spare capacity is zero, and a subject is too large to copy.
	b.subjects = slices.Grow(b.subjects, 1)[:len(b.subjects)+1]
	s := &b.subjects[len(b.subjects)-1]
	s.Node, s.earlier = n, e
	if s.Kind != graph.Gate && s.Kind != graph.Block {
		if observed, ok := b.observed[s.Name]; ok {
			s.observed, s.Live = object.Of(observed.GetResource()), true
			s.annotations = kube.Annotations(s.observed)
			for old, name := range b.Renamed {
				s.memoOf().Rename(old, name)
			}
		}
	}
	return s
}

func (b builder) addOthers() error {
	rendered := make(map[string]bool, len(b.subjects)+len(b.desired))
	for s := range b.all {
		if s.Kind == graph.Resource {
			rendered[s.Name] = true
		}
	}
	if err := b.addEarlier(rendered); err != nil {
		return err
	}
	creates := b.find(func(s *subject) bool { return s.Kind == graph.Resource && s.document != nil && !s.Live }) != nil
	for _, name := range namesBesides(b.observed, rendered) {
		b.addDropped(name, creates)
	}
	if b.options.Infer {
		b.addNeeds(rendered)
	}
	return nil
}

// namesBesides returns, in order, the resources' names that aren't taken. The
// Usages and barriers of ours take no part in the order.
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

// addDropped adds a live resource that neither this step nor an earlier one
// renders, going by the annotations on the observed object. creates says that
// this step renders a resource that isn't live.
func (b builder) addDropped(name string, creates bool) {
	observed := object.Of(b.observed[name].GetResource())
	if observed.Get("metadata", "deletionTimestamp").Str() != "" {
		if _, kept := b.desired[name]; !kept {
			return
		}
	}
	// Anybody may have edited these, and no change to the template could mend them.
	order, _ := document.ReadOrder(kube.Annotations(observed))
	if b.follows {
		order = document.Order{}
	}
	s := b.add(nodeOf(name, graph.Dropped, order), nil)
	s.unordered = !order.HasWave && len(order.DependsOn) == 0
	if desired, kept := b.desired[name]; kept && !b.Earlier.sheltered[name] {
		s.earlier = &earlier{desired: desired}
	}
	// One that the template dropped shows nothing. One with no memo may be the resource
	// of a later step that has yet to run, but nothing is created on that chance.
	s.NoWitness = s.unordered || !b.mayBeLaterSteps(s) && (creates || len(s.memoOf()) > 0)
}
