// Package cluster runs a real control plane for tests, with no container engine:
// etcd, kube-apiserver, the garbage collector, Crossplane and a fake provider.
// Tests share one, and each drives its own XR.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

// Options configure a control plane.
type Options struct {
	// Function is the binary under test.
	Function string
}

// A Cluster is a running control plane.
type Cluster struct {
	// Client acts as an administrator.
	Client *kube.Client

	options    Options
	dir        string
	lifetime   context.Context // Watches that tests add outlive those tests.
	cancel     context.CancelFunc
	running    sync.WaitGroup
	serial     atomic.Int32
	provider   *provider.Provider
	journal    journal
	peer       *Server
	crossplane *process

	mu      sync.Mutex
	watched []schema.GroupVersionKind
}

// Start starts a control plane. Stop it even if there is an error.
func Start(options Options) (*Cluster, error) {
	c := &Cluster{options: options}
	c.lifetime, c.cancel = context.WithCancel(context.Background())
	for _, step := range []func(context.Context) error{
		c.prepare,
		c.startKubernetes,
		c.startCrossplane,
		c.defineKinds,
		// The collector looks for new kinds only twice a minute, so it starts after ours exist.
		c.startGarbageCollector,
		c.installFunctions,
	} {
		if err := step(c.lifetime); err != nil {
			return c, err
		}
	}
	return c, nil
}

// Stop ends every process of the cluster. It removes their files, unless the logs are wanted.
func (c *Cluster) Stop(keepLogs bool) error {
	c.cancel()
	c.running.Wait()
	if keepLogs && c.dir != "" {
		fmt.Fprintln(os.Stderr, "The control plane's logs are in", c.dir)
		return os.RemoveAll(c.path("etcd"))
	}
	return os.RemoveAll(c.dir)
}

func (c *Cluster) prepare(context.Context) error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			return errors.New("the suite runs only where loopback is the only network, since Crossplane listens on all: use make e2e")
		}
	}
	if c.dir, err = os.MkdirTemp("", "sync-waves-e2e-"); err != nil {
		return err
	}
	return writeCertificates(c.CertsDir())
}

// CertsDir holds ca.crt, and the tls.crt and tls.key of every server and client.
func (c *Cluster) CertsDir() string { return c.path("tls") }

func (c *Cluster) path(name string) string { return filepath.Join(c.dir, name) }

// Repository returns the absolute path of a file of the project. Tests run in test/e2e.
func Repository(path ...string) string {
	root, err := filepath.Abs("../..")
	if err != nil {
		panic(err)
	}
	return filepath.Join(root, filepath.Join(path...))
}

// Tool returns the path of a program that tools/install provides.
func Tool(name string) string { return Repository(".tools", "bin", name) }

func manifests(path string) string { return Repository(".tools", "crossplane-manifests", path) }

// Apply applies objects, waiting for their kinds to be served.
func (c *Cluster) Apply(tb testing.TB, objects ...*kube.Object) {
	tb.Helper()
	Must(tb, c.apply(tb.Context(), objects...))
}

func (c *Cluster) apply(ctx context.Context, objects ...*kube.Object) error {
	for _, o := range objects {
		err := poll(ctx, func() error {
			_, err := c.Client.Apply(ctx, o)
			return err
		})
		if err != nil {
			return fmt.Errorf("cannot apply %s %s: %w", o.GetKind(), o.GetName(), err)
		}
	}
	return nil
}

// Kubectl runs kubectl and returns its standard output.
func (c *Cluster) Kubectl(tb testing.TB, args ...string) string {
	tb.Helper()
	output, err := c.Run(tb.Context(), Tool("kubectl"), args...)
	Must(tb, err)
	return output
}

// Eventually waits until a check passes, and ends the test with its last error if it never does.
func Eventually(tb testing.TB, check func() error) {
	tb.Helper()
	Must(tb, poll(tb.Context(), check))
}

// Must ends the test if there is an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Expect returns an error with the given text unless ok. It is the usual body of a check.
func Expect(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}
