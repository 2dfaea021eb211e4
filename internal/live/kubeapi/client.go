// Package kubeapi reads a cluster through a kubeconfig, and sets annotations in it.
package kubeapi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	kjson "sigs.k8s.io/json"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

const (
	// pageSize is kubectl's.
	pageSize       = "500"
	requestTimeout = 30 * time.Second
	fieldManager   = "function-sync-waves"
)

// Options are kubectl's flags of the same names.
type Options struct {
	Kubeconfig, Context, Namespace, As string
}

// A Client is safe for concurrent use.
type Client struct {
	// Namespace is the flag's, or else the context's.
	Namespace string

	host      string
	discovery *discovery.DiscoveryClient

	discovering sync.Mutex
	catalog     catalog
}

// silenceLibrary keeps client-go from logging the errors that it also returns.
var silenceLibrary = sync.OnceFunc(func() { klog.SetSlogLogger(slog.New(slog.DiscardHandler)) })

// Connect finds the cluster as kubectl does, and asks it for its kinds. It guesses no address that a kubeconfig doesn't give.
func Connect(ctx context.Context, options Options) (*Client, error) {
	silenceLibrary()
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath, rules.MigrationRules = options.Kubeconfig, nil
	file, err := rules.Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read the kubeconfig: %w", err)
	}
	overrides := &clientcmd.ConfigOverrides{CurrentContext: options.Context}
	overrides.Context.Namespace, overrides.AuthInfo.Impersonate = options.Namespace, options.As
	chosen := clientcmd.NewNonInteractiveClientConfig(*file, options.Context, overrides, rules)
	config, err := chosen.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no kubeconfig names a cluster: set KUBECONFIG, or give --kubeconfig or --context")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	// The requests are few, so the client's own rate limit would only slow them down.
	config.QPS, config.Timeout, config.WarningHandler = -1, requestTimeout, rest.NoWarnings{}

	c := &Client{host: config.Host}
	if c.Namespace, _, err = chosen.Namespace(); err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	if c.discovery, err = discovery.NewDiscoveryClientForConfig(config); err != nil {
		return nil, fmt.Errorf("cannot use the kubeconfig: %w", err)
	}
	if c.catalog, err = c.discover(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// A Selector narrows a listing, in the API server's syntax.
type Selector struct{ Labels, Fields string }

// List returns the objects of a kind, in one namespace or with "" in all.
func (c *Client) List(ctx context.Context, kind Kind, namespace string, selector Selector) ([]kube.Object, error) {
	var objects []kube.Object
	for next := ""; ; {
		request := kind.locate(c.discovery.RESTClient().Get(), namespace).Param("limit", pageSize)
		for key, value := range map[string]string{"labelSelector": selector.Labels, "fieldSelector": selector.Fields, "continue": next} {
			if value != "" {
				request.Param(key, value)
			}
		}
		var page struct {
			Metadata struct {
				Continue string `json:"continue"`
			} `json:"metadata"`
			Items []kube.Object `json:"items"`
		}
		if err := send(ctx, request, &page); err != nil {
			return nil, c.explain(err, "list", kind.in(namespace))
		}
		for _, o := range page.Items {
			// The items of Kubernetes' own lists don't say what they are.
			if o != nil {
				o["apiVersion"], o["kind"] = kind.APIVersion, kind.Name
				objects = append(objects, o)
			}
		}
		next = page.Metadata.Continue
		if next == "" {
			return objects, nil
		}
	}
}

// Get returns an object, or nil if there is none.
func (c *Client) Get(ctx context.Context, kind Kind, namespace, name string) (kube.Object, error) {
	var o kube.Object
	switch err := send(ctx, kind.locate(c.discovery.RESTClient().Get(), namespace).Name(name), &o); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, c.explain(err, "get", kind.in(namespace))
	default:
		return o, nil
	}
}

// Annotate sets one annotation of an object, unless another object has taken its name.
func (c *Client) Annotate(ctx context.Context, o kube.Object, key, value string) error {
	kind, err := c.KindOf(ctx, o.APIVersion(), o.Kind())
	if err != nil {
		return err
	}
	patch, err := json.Marshal(kube.Object{"metadata": kube.Object{"uid": o.Str("metadata", "uid"), "annotations": kube.Object{key: value}}})
	if err != nil {
		return err
	}
	request := kind.locate(c.discovery.RESTClient().Patch(types.MergePatchType), o.Namespace()).Name(o.Name())
	if err := send(ctx, request.Param("fieldManager", fieldManager).Body(patch), new(kube.Object)); err != nil {
		return c.explain(err, "patch", kind.in(o.Namespace()))
	}
	return nil
}

func send(ctx context.Context, request *rest.Request, into any) error {
	body, err := Interruptibly(ctx, func() ([]byte, error) {
		result := request.Do(ctx)
		body, _ := result.Raw() // Error has the server's own words.
		return body, result.Error()
	})
	if err != nil {
		return err
	}
	return kjson.UnmarshalCaseSensitivePreserveInts(body, into)
}

// Interruptibly returns as soon as ctx ends, though the work goes on. Discovery and credential plugins take no context.
func Interruptibly[T any](ctx context.Context, work func() (T, error)) (result T, err error) {
	type outcome struct {
		result T
		err    error
	}
	ended := make(chan outcome, 1)
	go func() {
		result, err := work()
		ended <- outcome{result, err}
	}()
	select {
	case o := <-ended:
		return o.result, o.err
	case <-ctx.Done():
		return result, ctx.Err()
	}
}

// ErrForbidden is in each error that a permission would mend.
var ErrForbidden = errors.New("you may not")

// explain words an error in one line.
func (c *Client) explain(err error, verb, what string) error {
	if unreachable, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("cannot reach the cluster at %s: %w", c.host, unreachable.Err)
	}
	switch {
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("the cluster at %s doesn't accept the kubeconfig's credentials", c.host)
	case apierrors.IsForbidden(err) && verb == "patch": // An admission policy may have said why.
		return fmt.Errorf("%w %s %s: %w", ErrForbidden, verb, what, err)
	case apierrors.IsForbidden(err):
		return fmt.Errorf("%w %s %s", ErrForbidden, verb, what)
	default:
		return fmt.Errorf("cannot %s %s: %w", verb, what, err)
	}
}
