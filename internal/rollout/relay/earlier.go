package relay

import (
	"iter"
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/rollout/graph"
	"github.com/syncwaves/function-sync-waves/internal/rollout/plan"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// Earlier is what the steps before this one have said.
type Earlier struct {
	// Nodes are the parts of the order so far that aren't done.
	Nodes []*Node
	// Resources has each resource of that order, done or not, by name.
	Resources map[string]*Node
	// Doubts, Expected, Secret and Origins are those of all the entries.
	Doubts   []Doubt
	Expected stream.Printable
	Secret   []string
	Origins  []evidence.Origin
	// Given has each entry's Given, by its step's number.
	Given map[string]*structpb.Struct

	held, kept, keptForLaterStep, unprinted map[string]bool
	notices                                 map[string]*plan.Notice

	entries []ledgerEntry
	keyOf   func() string
	request *fnv1.RunFunctionRequest
	budget  *limit.Budget
}

// Any reports whether an earlier step has left an entry.
func (e *Earlier) Any() bool { return len(e.entries) > 0 }

// UsesWaves reports whether an earlier step does.
func (e *Earlier) UsesWaves() bool { return e.Any() && e.entries[len(e.entries)-1].waves > 0 }

// Holds reports whether an earlier step leaves a resource out for now.
func (e *Earlier) Holds(name string) bool {
	if n := e.Resources[name]; n != nil && n.IsLeftOut() {
		return true
	}
	return e.held[name]
}

// MayPrint reports whether an earlier step has yet to print a resource that it doesn't desire now.
func (e *Earlier) MayPrint(name string) bool {
	return e.Holds(name) || e.Expected.Has("", name) || slices.ContainsFunc(e.Nodes, func(n *Node) bool { return n.Kind == graph.Block })
}

// Spells reports whether an earlier step's text has the name of a resource that is absent.
func (e *Earlier) Spells(name string) bool { return e.unprinted[name] }

// Spelled yields all such names.
func (e *Earlier) Spelled() iter.Seq[string] { return maps.Keys(e.unprinted) }

// Keeps reports whether an earlier step has put in the desired state only what was last applied to a resource.
func (e *Earlier) Keeps(name string) bool {
	if n := e.Resources[name]; n != nil && n.Outcome == plan.Kept {
		return true
	}
	return e.KeepsUnprinted(name)
}

// KeepsUnprinted is Keeps for a resource that is in no order.
func (e *Earlier) KeepsUnprinted(name string) bool { return e.kept[name] || e.keptForLaterStep[name] }

// KeepsForLaterStep reports whether an earlier step only passes a resource on, for its own step to decide.
func (e *Earlier) KeepsForLaterStep(name string) bool {
	return e.keptForLaterStep[name] && !e.kept[name]
}

// Notice returns what an earlier step says of a resource's waits, or nil.
func (e *Earlier) Notice(name string) *plan.Notice { return e.notices[name] }

// Secrets returns where in the request earlier steps have put secrets.
func (e *Earlier) Secrets() []request.Address {
	var secrets []request.Address
	for _, o := range e.Origins {
		if o.Secret && o.Address.Parent() != "" && request.StatusRoot.Holds(o.Address) {
			secrets = append(secrets, request.DesiredRoot+"/composite/resource"+o.Address)
		} else if o.Secret && !o.Open {
			secrets = append(secrets, o.Address)
		}
	}
	return secrets
}

// Awaits reports whether a value lacks something that an earlier step is yet to pass on.
func (e *Earlier) Awaits(p *value.Provenance) bool { return len(e.Awaited(p, nil)) > 0 }

// Awaited returns the evidence of each value that p lacks and an earlier step is yet to pass on. A nil source stands for all.
func (e *Earlier) Awaited(p *value.Provenance, source *value.Source) []*evidence.Evidence {
	if !e.Any() || len(p.Absent()) == 0 {
		return nil
	}
	var found []*evidence.Evidence
	gatherer, finder := evidence.Gatherer{Origins: e.originsUnder, Budget: e.budget}, request.NewFinder(e.request)
	for _, path := range p.Evidence().Values {
		a := request.AddressOf(path)
		isOtherSource := source != nil && source != path.Source
		if !p.Lacks(path.Source) || isOtherSource || finder.Find(a).Found > 0 {
			continue
		}
		if o, waits := gatherer.Waiting(a); waits {
			found = append(found, o.Evidence)
		} else if name := a.Under(request.DesiredRoot + "/resources"); e.Holds(name) {
			found = append(found, &evidence.Evidence{Reads: []evidence.Read{{Address: request.ComposedRoot.Child(name)}}})
		}
	}
	return found
}

func (e *Earlier) originsUnder(root request.Address) []evidence.Origin {
	if root == request.RequiredRoot { // Each step has its own.
		return nil
	}
	return e.Origins
}
