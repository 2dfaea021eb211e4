package cluster

import (
	"context"
	"encoding/base64"
	"net"
	"os"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

// The suite has a network namespace to itself, so fixed ports are free.
const (
	loopback     = "127.0.0.1"
	etcdURL      = "http://127.0.0.1:2379"
	apiServerURL = "https://127.0.0.1:6443"
	webhookPort  = "9444"
)

// SystemNamespace is where Crossplane keeps its Secrets.
const SystemNamespace = "crossplane-system"

// Its paths, like those in the flags below, are relative to the cluster's folder.
const kubeconfig = `
apiVersion: v1
kind: Config
current-context: e2e
contexts: [{name: e2e, context: {cluster: e2e, user: e2e}}]
clusters: [{name: e2e, cluster: {server: "` + apiServerURL + `", certificate-authority: tls/ca.crt}}]
users: [{name: e2e, user: {client-certificate: tls/tls.crt, client-key: tls/tls.key}}]
`

func (c *Cluster) startKubernetes(ctx context.Context) error {
	if err := c.connect(ctx); err != nil {
		return err
	}
	etcd, err := c.spawn(ctx, "etcd", Tool("etcd"), "--data-dir=etcd", "--unsafe-no-fsync",
		"--listen-client-urls="+etcdURL, "--advertise-client-urls="+etcdURL, "--listen-peer-urls=http://127.0.0.1:2380")
	if err != nil {
		return err
	}
	if err := etcd.await(ctx, listening(ctx, "127.0.0.1:2379")); err != nil {
		return err
	}
	server, err := c.spawn(ctx, "kube-apiserver", Tool("kube-apiserver"), "--etcd-servers="+etcdURL,
		"--bind-address="+loopback, "--advertise-address="+loopback, "--secure-port=6443",
		"--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.96.0.0/20",
		"--tls-cert-file=tls/tls.crt", "--tls-private-key-file=tls/tls.key", "--client-ca-file=tls/ca.crt",
		"--authorization-mode=RBAC", "--service-account-issuer="+apiServerURL,
		"--service-account-key-file=tls/tls.key", "--service-account-signing-key-file=tls/tls.key")
	if err != nil {
		return err
	}
	err = server.await(ctx, func() error {
		_, err := c.Run(ctx, Tool("kubectl"), "get", "--raw=/readyz")
		return err
	})
	if err != nil {
		return err
	}
	return c.apply(ctx, kube.Ref("v1", "Namespace", "", SystemNamespace))
}

// connect prepares the clients: ours, the provider's, and the kubeconfig of other programs.
func (c *Cluster) connect(ctx context.Context) error {
	config := &rest.Config{Host: apiServerURL, TLSClientConfig: rest.TLSClientConfig{
		CAFile: c.path("tls/ca.crt"), CertFile: c.path("tls/tls.crt"), KeyFile: c.path("tls/tls.key"),
	}}
	asProvider, err := kube.NewClient(config, "fake-provider")
	if err != nil {
		return err
	}
	c.provider = provider.Start(ctx, asProvider)
	if c.Client, err = kube.NewClient(config, "e2e"); err != nil {
		return err
	}
	return os.WriteFile(c.path("kubeconfig"), []byte(kubeconfig), 0o600)
}

func (c *Cluster) startCrossplane(ctx context.Context) error {
	core := Tool("crossplane-core")
	// The first try may look for CRDs that it has only just created.
	err := poll(ctx, func() error {
		_, err := c.Run(ctx, core, "core", "init", "--enable-webhooks=false",
			"--tlsca-secret-name=crossplane-root-ca", "--tls-client-secret-name=crossplane-tls-client")
		return err
	})
	if err != nil {
		return err
	}
	if err := os.Mkdir(c.path("xpkg"), 0o700); err != nil {
		return err
	}
	if err := c.runCrossplane(ctx, unreachableCircuitBreaker); err != nil {
		return err
	}
	return c.registerUsageWebhook(ctx)
}

// unreachableCircuitBreaker lets tests provoke any number of reconciles, with no wait.
const unreachableCircuitBreaker = "--circuit-breaker-burst=1000000"

// runCrossplane starts Crossplane, in place of the one that runs.
func (c *Cluster) runCrossplane(ctx context.Context, flags ...string) (err error) {
	if c.crossplane != nil {
		c.crossplane.kill()
	}
	// With an external runtime, the suite stands in for the Deployments that run functions.
	args := []string{
		"core", "start", "--package-runtime=External", "--xpkg-cache-dir=" + c.path("xpkg"),
		"--tls-client-certs-dir=tls", "--tls-server-certs-dir=tls",
		"--webhook-port=" + webhookPort, "--metrics-port=9445", "--health-probe-port=9446",
	}
	if c.crossplane, err = c.spawn(ctx, "crossplane", Tool("crossplane-core"), append(args, flags...)...); err != nil {
		return err
	}
	return c.crossplane.await(ctx, listening(ctx, net.JoinHostPort(loopback, webhookPort)))
}

// UseStockCircuitBreaker gives Crossplane its usual limit on how often an XR may be woken,
// for the length of a test. That restarts Crossplane, so the test must not be parallel.
func (c *Cluster) UseStockCircuitBreaker(tb testing.TB) {
	tb.Helper()
	Must(tb, c.runCrossplane(c.lifetime))
	tb.Cleanup(func() { Must(tb, c.runCrossplane(c.lifetime, unreachableCircuitBreaker)) })
}

// registerUsageWebhook applies Crossplane's own configuration, with a URL in place of its Service.
func (c *Cluster) registerUsageWebhook(ctx context.Context) error {
	authority, err := os.ReadFile(c.path("tls/ca.crt"))
	if err != nil {
		return err
	}
	configurations, err := kube.Load(manifests("webhookconfigurations/usage.yaml"))
	if err != nil {
		return err
	}
	for _, configuration := range configurations {
		for _, webhook := range kube.Items(configuration, "webhooks") {
			webhook.Object["clientConfig"] = map[string]any{
				"url":      "https://" + net.JoinHostPort(loopback, webhookPort) + kube.Text(webhook, "clientConfig.service.path"),
				"caBundle": base64.StdEncoding.EncodeToString(authority),
			}
		}
	}
	return c.apply(ctx, configurations...)
}

func (c *Cluster) startGarbageCollector(ctx context.Context) error {
	_, err := c.spawn(ctx, "kube-controller-manager", Tool("kube-controller-manager"), "--kubeconfig=kubeconfig",
		"--controllers=garbagecollector", "--leader-elect=false", "--secure-port=0", "--kube-api-qps=200", "--kube-api-burst=400")
	return err
}

func listening(ctx context.Context, address string) func() error {
	return func() error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}
