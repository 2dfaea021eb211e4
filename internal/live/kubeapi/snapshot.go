package kubeapi

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// mostNarrow is how many different queries of one kind go to the API server as they are.
const mostNarrow = 4

// A Query asks for one object by its Name, or else for those with some Labels.
type Query struct {
	APIVersion, Kind string
	// Namespace is ignored for a kind that has none. With Labels, "" stands for all.
	Namespace, Name string
	Labels          map[string]string
	// Among selects a part of the kind that is sure to hold the answer.
	Among Selector
}

// A Snapshot answers queries, and asks the cluster nothing twice. The first few queries of a
// kind are sent as they are, which suits one XR. From then on the kind is listed, once, so that
// the requests don't grow with a fleet. It is safe for concurrent use, and its objects are shared.
type Snapshot struct {
	*Client

	// home is the namespace that most queries are in, or "".
	home string

	mu       sync.Mutex
	families map[familyKey]*family
}

type familyKey struct {
	kind  Kind
	among Selector
	// namespace is the snapshot's home, or "" for all.
	namespace string
}

// A family is the queries that one listing can answer.
type family struct {
	list   func() (*index, error)
	narrow map[narrowKey]func() ([]kube.Object, error)
	// first are the earliest of the narrow ones.
	first []func() ([]kube.Object, error)
}

type narrowKey struct{ namespace, name, labels string }

// Snapshot returns one that has read nothing yet. It lists no other namespace than home unless a query leads there.
func (c *Client) Snapshot(home string) *Snapshot {
	return &Snapshot{Client: c, home: home, families: map[familyKey]*family{}}
}

// One returns an object by its name, or nil.
func (s *Snapshot) One(ctx context.Context, q Query) (kube.Object, error) {
	found, err := s.Find(ctx, q)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// Find returns the objects that a query selects, in a slice that the caller may change.
func (s *Snapshot) Find(ctx context.Context, q Query) ([]kube.Object, error) {
	kind, err := s.KindOf(ctx, q.APIVersion, q.Kind)
	if err != nil {
		return nil, err
	}
	if !kind.Namespaced {
		q.Namespace = ""
	} else if q.Name != "" && q.Namespace == "" {
		return nil, nil
	}
	f := s.familyOf(ctx, kind, q)
	ask := s.narrowly(ctx, f, kind, q, mostNarrow)
	if ask == nil {
		all, err := f.list()
		if err == nil {
			return all.find(q), nil
		}
		// A user may be allowed single objects or namespaces, and not the whole kind.
		if !errors.Is(err, ErrForbidden) || !f.allowsAny() {
			return nil, err
		}
		ask = s.narrowly(ctx, f, kind, q, math.MaxInt)
	}
	found, err := ask()
	return slices.Clone(found), err
}

func (s *Snapshot) familyOf(ctx context.Context, kind Kind, q Query) *family {
	key := familyKey{kind: kind, among: q.Among}
	if q.Namespace == s.home {
		key.namespace = s.home
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.families[key] == nil {
		s.families[key] = &family{
			narrow: map[narrowKey]func() ([]kube.Object, error){},
			list: sync.OnceValues(func() (*index, error) {
				objects, err := s.List(ctx, kind, key.namespace, key.among)
				return newIndex(objects), err
			}),
		}
	}
	return s.families[key]
}

// narrowly returns what sends a query as it is, or nil if the family has had that many others.
func (s *Snapshot) narrowly(ctx context.Context, f *family, kind Kind, q Query, most int) func() ([]kube.Object, error) {
	key := narrowKey{q.Namespace, q.Name, labels.Set(q.Labels).String()}
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.narrow[key] != nil || len(f.narrow) >= most {
		return f.narrow[key]
	}
	f.narrow[key] = sync.OnceValues(func() ([]kube.Object, error) {
		if q.Name == "" {
			return s.List(ctx, kind, q.Namespace, Selector{Labels: key.labels, Fields: q.Among.Fields})
		}
		o, err := s.Get(ctx, kind, q.Namespace, q.Name)
		if o == nil {
			return nil, err
		}
		return []kube.Object{o}, nil
	})
	if len(f.first) < mostNarrow {
		f.first = append(f.first, f.narrow[key])
	}
	return f.narrow[key]
}

// allowsAny reports whether one of the first queries was answered. It needs no lock, since first is full before the kind is listed.
func (f *family) allowsAny() bool {
	return slices.ContainsFunc(f.first, func(ask func() ([]kube.Object, error)) bool {
		_, err := ask()
		return err == nil
	})
}

// An index finds a listing's objects without going through all of them.
type index struct {
	all                 []kube.Object
	byName, byNamespace map[string][]kube.Object
	byLabel             map[[2]string][]kube.Object
}

func newIndex(objects []kube.Object) *index {
	x := &index{all: objects, byName: map[string][]kube.Object{}, byNamespace: map[string][]kube.Object{}, byLabel: map[[2]string][]kube.Object{}}
	for _, o := range objects {
		x.byName[o.Name()] = append(x.byName[o.Name()], o)
		x.byNamespace[o.Namespace()] = append(x.byNamespace[o.Namespace()], o)
		own := o.Map("metadata", "labels")
		for key := range own {
			label := [2]string{key, own.Str(key)}
			x.byLabel[label] = append(x.byLabel[label], o)
		}
	}
	return x
}

func (x *index) find(q Query) []kube.Object {
	candidates, wanted := x.all, kube.Object{}
	if q.Name != "" {
		candidates = x.byName[q.Name]
	}
	if inNamespace := x.byNamespace[q.Namespace]; q.Namespace != "" && len(inNamespace) < len(candidates) {
		candidates = inNamespace
	}
	for key, value := range q.Labels {
		wanted[key] = value
		if labelled := x.byLabel[[2]string{key, value}]; len(labelled) < len(candidates) {
			candidates = labelled
		}
	}
	return slices.DeleteFunc(slices.Clone(candidates), func(o kube.Object) bool {
		isElsewhere := q.Namespace != "" && o.Namespace() != q.Namespace
		isOther := q.Name != "" && o.Name() != q.Name
		return isElsewhere || isOther || !o.HasLabels(wanted)
	})
}
