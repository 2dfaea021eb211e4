package project

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A Lookup returns the objects in a cluster that a requirement selects. It must be safe for concurrent use.
type Lookup func(*fnv1.ResourceSelector) []kube.Object

// FromCluster returns a live object as an export would hold it.
func FromCluster(o kube.Object) (*Observed, error) {
	return prepareObserved(Document{Object: o.Clone(), Place: message.Place{File: IDOf(o).String()}})
}

// UseCluster takes the live state from a cluster. Its EnvironmentConfigs count, and not those that only lie among the files.
func (p *Project) UseCluster(observed []*Observed, lookup Lookup) {
	p.observe(observed)
	p.require(slices.DeleteFunc(p.Required, func(d Document) bool {
		return slices.ContainsFunc(p.environments, func(found Document) bool { return found.Place == d.Place })
	}))
	p.Lookup = lookup
}
