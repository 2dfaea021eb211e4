// Package provider is a fake Crossplane provider: a real controller with no cloud
// behind it. It also plays the controllers of Deployments and Jobs.
package provider

import (
	"context"
	"log"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/util/workqueue"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

// A State is what the provider makes of a resource.
type State int

const (
	// Ready resources turn ready and get their status. It is the default.
	Ready State = iota
	// Unready resources aren't ready. They keep what status they have, and get none.
	Unready
	// Blank resources lose their whole status, as after a restore from backup.
	Blank
	// Failed resources report that they won't succeed. Only Jobs and Deployments can.
	Failed
	// Refused managed resources stay Ready, while the cloud refuses their last change.
	Refused
	// Paused resources are left alone: changes go unnoticed, and deletion doesn't finish.
	Paused
)

// A Key names a composed resource by its root XR or claim and its name in the Composition.
type Key struct{ Root, Name string }

// Values are what a resource gets once it is ready. They have the form of an
// entry in the status file of the simulate command.
type Values struct {
	// Status holds top-level fields, which replace the provider's own.
	Status map[string]any `json:"status,omitempty"`
	// ConnectionDetails go to the Secret that spec.writeConnectionSecretToRef names.
	ConnectionDetails map[string]string `json:"connectionDetails,omitempty"`
}

// orders are what a test has said about one resource.
type orders struct {
	state  State
	values Values
}

type identity struct {
	kind            schema.GroupVersionKind
	namespace, name string
}

func identityOf(o *kube.Object) identity {
	return identity{o.GroupVersionKind(), o.GetNamespace(), o.GetName()}
}

// A Provider reconciles the kinds that it manages.
type Provider struct {
	client *kube.Client
	queue  workqueue.TypedRateLimitingInterface[identity]

	mu     sync.Mutex
	orders map[Key]orders
	seen   map[Key]identity
	cache  map[identity]*kube.Object
	// keys remembers whose an object is, since Crossplane strips its labels before pruning it.
	keys map[types.UID]Key

	deletingSince map[types.UID]time.Time
	deleted       map[Key][]string
	// finishing keeps a test from seeing an object gone before its deletion is recorded.
	finishing sync.RWMutex
}

// workers matches Crossplane's, or its requests would crowd ours out of a busy API server.
const workers = 100

// Start runs a provider until ctx ends.
func Start(ctx context.Context, client *kube.Client) *Provider {
	retry := workqueue.NewTypedItemExponentialFailureRateLimiter[identity](5*time.Millisecond, time.Second)
	p := &Provider{
		client: client,
		queue:  workqueue.NewTypedRateLimitingQueue(retry),
		orders: map[Key]orders{},
		seen:   map[Key]identity{},
		cache:  map[identity]*kube.Object{},
		keys:   map[types.UID]Key{},

		deletingSince: map[types.UID]time.Time{},
		deleted:       map[Key][]string{},
	}
	context.AfterFunc(ctx, p.queue.ShutDown)
	for range workers {
		go p.work(ctx)
	}
	return p
}

// Manage makes the provider reconcile a kind until ctx ends.
func (p *Provider) Manage(ctx context.Context, kind schema.GroupVersionKind) error {
	return p.client.Watch(ctx, kind, func(event watch.EventType, o *kube.Object) {
		id := identityOf(o)
		p.mu.Lock()
		defer p.mu.Unlock()
		if event == watch.Deleted {
			delete(p.cache, id)
			delete(p.keys, o.GetUID())
			delete(p.deletingSince, o.GetUID())
			return
		}
		if _, known := p.keys[o.GetUID()]; !known || o.GetLabels()[kube.CompositeLabel] != "" {
			p.keys[o.GetUID()] = Key{kube.Root(o), kube.ResourceName(o)}
		}
		p.seen[p.keys[o.GetUID()]], p.cache[id] = id, o
		p.queue.Add(id)
	})
}

// Set gives a resource its state, whether or not it exists yet.
func (p *Provider) Set(key Key, state State) {
	p.order(key, func(o *orders) { o.state = state })
}

// SetValues gives a resource its values, whether or not it exists yet.
func (p *Provider) SetValues(key Key, values Values) {
	p.order(key, func(o *orders) { o.values = values })
}

func (p *Provider) order(key Key, change func(*orders)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	o := p.orders[key]
	change(&o)
	p.orders[key] = o
	if id, ok := p.seen[key]; ok {
		p.queue.Add(id)
	}
}

func (p *Provider) work(ctx context.Context) {
	for {
		id, stopped := p.queue.Get()
		if stopped {
			return
		}
		if err := p.reconcile(ctx, id); err == nil || errors.IsNotFound(err) {
			p.queue.Forget(id)
		} else {
			if !errors.IsConflict(err) && ctx.Err() == nil {
				log.Printf("provider: cannot reconcile %s %s: %v", id.kind.Kind, id.name, err)
			}
			p.queue.AddRateLimited(id)
		}
		p.queue.Done(id)
	}
}

// lookUp returns a copy of the object as the watch last saw it, or nil, and its orders.
func (p *Provider) lookUp(id identity) (*kube.Object, orders) {
	p.mu.Lock()
	defer p.mu.Unlock()
	o := p.cache[id]
	if o == nil {
		return nil, orders{}
	}
	return o.DeepCopy(), p.orders[p.keys[o.GetUID()]]
}

func (p *Provider) reconcile(ctx context.Context, id identity) error {
	o, orders := p.lookUp(id)
	switch {
	case o == nil, orders.state == Paused:
		return nil
	case id.kind == Deployment:
		return p.writeStatus(ctx, o, deploymentStatus(o, orders.state))
	case id.kind == Job:
		return p.writeStatus(ctx, o, jobStatus(o, orders.state))
	default:
		return p.reconcileManaged(ctx, o, orders)
	}
}
