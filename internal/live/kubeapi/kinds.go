package kubeapi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// catalogLife is how long a kind that the cluster lacked is taken to be absent. A rollout may install it.
const catalogLife = 10 * time.Second

// A Kind is one version of a kind that the cluster serves.
type Kind struct {
	APIVersion, Name, Plural string
	Namespaced               bool
	// IsXR and IsClaim go by the categories that Crossplane gives their CRDs, so no XRD need be read.
	IsXR, IsClaim bool
}

// String returns the name that RBAC has for it, such as apps.example.org.
func (k Kind) String() string {
	return strings.TrimSuffix(k.Plural+"."+kube.Group(k.APIVersion), ".")
}

func (k Kind) in(namespace string) string {
	switch {
	case !k.Namespaced:
		return k.String()
	case namespace == "":
		return k.String() + " in all namespaces"
	default:
		return k.String() + " in the namespace " + namespace
	}
}

func (k Kind) locate(request *rest.Request, namespace string) *rest.Request {
	root := "/apis/"
	if kube.Group(k.APIVersion) == "" {
		root = "/api/"
	}
	return request.AbsPath(root+k.APIVersion).NamespaceIfScoped(namespace, k.Namespaced && namespace != "").Resource(k.Plural)
}

// A catalog is what the cluster served at one time.
type catalog struct {
	at     time.Time
	byType map[metav1.TypeMeta]Kind
	// composites has the preferred version of each kind of XR and claim.
	composites []namedKind
}

// A namedKind has the words that kubectl takes for a kind.
type namedKind struct {
	Kind
	words []string
}

func (c *Client) discover(ctx context.Context) (catalog, error) {
	found, err := Interruptibly(ctx, func() (catalog, error) {
		groups, lists, err := c.discovery.ServerGroupsAndResources()
		// An add-on that is down, such as the metrics server, mustn't hide the other kinds.
		if discovery.IsGroupDiscoveryFailedError(err) {
			err = nil
		}
		return newCatalog(groups, lists), err
	})
	if err != nil {
		return catalog{}, c.explain(err, "list", "the cluster's kinds")
	}
	return found, nil
}

func newCatalog(groups []*metav1.APIGroup, lists []*metav1.APIResourceList) catalog {
	c := catalog{at: time.Now(), byType: map[metav1.TypeMeta]Kind{}}
	for _, list := range lists {
		isPreferred := slices.ContainsFunc(groups, func(g *metav1.APIGroup) bool { return g.PreferredVersion.GroupVersion == list.GroupVersion })
		for _, r := range list.APIResources {
			if strings.Contains(r.Name, "/") {
				continue
			}
			kind := Kind{
				APIVersion: list.GroupVersion, Name: r.Kind, Plural: r.Name, Namespaced: r.Namespaced,
				IsXR: slices.Contains(r.Categories, "composite"), IsClaim: slices.Contains(r.Categories, "claim"),
			}
			c.byType[metav1.TypeMeta{APIVersion: kind.APIVersion, Kind: kind.Name}] = kind
			if kind.IsXR || kind.IsClaim {
				c.addComposite(namedKind{kind, append([]string{strings.ToLower(r.Kind), r.Name}, r.ShortNames...)}, isPreferred)
			}
		}
	}
	slices.SortFunc(c.composites, func(a, b namedKind) int { return strings.Compare(a.String(), b.String()) })
	return c
}

func (c *catalog) addComposite(kind namedKind, isPreferred bool) {
	switch i := slices.IndexFunc(c.composites, func(known namedKind) bool { return known.String() == kind.String() }); {
	case i < 0:
		c.composites = append(c.composites, kind)
	case isPreferred:
		c.composites[i] = kind
	}
}

// ErrNotServed is in the error for a kind that the cluster lacks.
var ErrNotServed = errors.New("the cluster doesn't serve")

// KindOf returns the kind that objects of a type have.
func (c *Client) KindOf(ctx context.Context, apiVersion, name string) (Kind, error) {
	c.discovering.Lock()
	defer c.discovering.Unlock()
	wanted := metav1.TypeMeta{APIVersion: apiVersion, Kind: name}
	if _, served := c.catalog.byType[wanted]; !served && time.Since(c.catalog.at) > catalogLife {
		fresh, err := c.discover(ctx)
		if err != nil {
			return Kind{}, err
		}
		c.catalog = fresh
	}
	kind, served := c.catalog.byType[wanted]
	if !served {
		return Kind{}, fmt.Errorf("%w %s of %s", ErrNotServed, name, apiVersion)
	}
	return kind, nil
}

func (c *Client) composites() []namedKind {
	c.discovering.Lock()
	defer c.discovering.Unlock()
	return c.catalog.composites
}

// XRKinds returns every kind of XR.
func (c *Client) XRKinds() (kinds []Kind) {
	for _, kind := range c.composites() {
		if kind.IsXR {
			kinds = append(kinds, kind.Kind)
		}
	}
	return kinds
}

// Resolve returns the kind of XR or claim that a user means by a word such as App, apps or apps.example.org.
func (c *Client) Resolve(word string) (Kind, error) {
	name, group, _ := strings.Cut(strings.ToLower(word), ".")
	var fitting []Kind
	var fullNames, choices []string
	for _, kind := range c.composites() {
		own := kube.Group(kind.APIVersion)
		withVersion := strings.TrimPrefix(kind.APIVersion, own+"/") + "." + own
		fitsGroup := group == "" || group == own || group == withVersion
		if slices.Contains(kind.words, name) && fitsGroup {
			fitting, fullNames = append(fitting, kind.Kind), append(fullNames, kind.String())
		}
		choices = append(choices, kind.words[0])
	}
	switch len(fitting) {
	case 0:
		return Kind{}, fmt.Errorf("the cluster has no kind of XR or claim called %q%s", word, message.Hint(name, choices))
	case 1:
		return fitting[0], nil
	default:
		return Kind{}, fmt.Errorf("%q may be any of %s: give its group too", word, strings.Join(fullNames, ", "))
	}
}
