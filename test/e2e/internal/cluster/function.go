package cluster

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

// The Functions that every test may use.
const (
	Ours               = "function-sync-waves"
	Peer               = "function-go-templating"
	EnvironmentConfigs = "function-environment-configs"
	PatchAndTransform  = "function-patch-and-transform"
)

// A Server is a running composition function, which demands mutual TLS.
type Server struct {
	// Address is where it serves gRPC.
	Address string

	metrics string
	process *process
}

// NewAddress returns an address on loopback that nothing uses.
func (c *Cluster) NewAddress() string {
	// These ports are below the range that the kernel gives to clients.
	return fmt.Sprintf("%s:%d", loopback, 20000+c.serial.Add(1))
}

// Function returns the path of the binary under test.
func (c *Cluster) Function() string { return c.options.Function }

// PeerAddress is where function-go-templating serves.
func (c *Cluster) PeerAddress() string { return c.peer.Address }

// Serve starts a binary of our function for the length of a test.
func (c *Cluster) Serve(tb testing.TB, binary, address string, flags ...string) *Server {
	tb.Helper()
	s, err := c.serveOurs(tb.Context(), binary, address, flags...)
	Must(tb, err)
	return s
}

func (c *Cluster) serveOurs(ctx context.Context, binary, address string, flags ...string) (*Server, error) {
	s := &Server{Address: address, metrics: c.NewAddress()}
	return s, c.serve(ctx, s, binary, append(flags, "--metrics-address="+s.metrics)...)
}

func (c *Cluster) serve(ctx context.Context, s *Server, binary string, flags ...string) (err error) {
	flags = append(flags, "--address="+s.Address, "--tls-certs-dir="+c.CertsDir())
	if s.process, err = c.spawn(ctx, "function-"+s.Address, binary, flags...); err != nil {
		return err
	}
	return s.process.await(ctx, listening(ctx, s.Address))
}

// Kill ends the server with no chance to finish its calls.
func (s *Server) Kill() { s.process.kill() }

// PeakMemory returns the server's largest resident size so far, in MiB.
func (s *Server) PeakMemory(tb testing.TB) float64 {
	tb.Helper()
	mib, err := s.process.peakMemory()
	Must(tb, err)
	return mib
}

// Calls returns how many calls the server has answered, going by its metrics.
func (s *Server) Calls(tb testing.TB) int {
	tb.Helper()
	request, err := http.NewRequestWithContext(tb.Context(), http.MethodGet, "http://"+s.metrics+"/metrics", http.NoBody)
	Must(tb, err)
	response, err := http.DefaultClient.Do(request)
	Must(tb, err)
	defer response.Body.Close()

	calls := 0
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		series, value, _ := strings.Cut(lines.Text(), "} ")
		if strings.HasPrefix(series, "grpc_server_handled_total{") && strings.Contains(series, `"RunFunction"`) {
			n, err := strconv.Atoi(value)
			Must(tb, err)
			calls += n
		}
	}
	return calls
}

// WaitForCalls waits until the server has answered n calls more than it has now.
func (s *Server) WaitForCalls(tb testing.TB, n int) {
	tb.Helper()
	want := s.Calls(tb) + n
	Eventually(tb, func() error {
		got := s.Calls(tb)
		return Expect(got >= want, "the function has answered %d calls, want %d", got, want)
	})
}

// Route makes Crossplane send the calls of the named Function to an address.
func (c *Cluster) Route(tb testing.TB, function, address string) {
	tb.Helper()
	Must(tb, c.route(tb.Context(), function, address))
}

// route needs no package: it pauses the Function and its revision, and writes what the package manager would.
func (c *Cluster) route(ctx context.Context, function, address string) error {
	objects, err := kube.Parse(fmt.Sprintf(`
apiVersion: pkg.crossplane.io/v1
kind: Function
metadata:
  name: %[1]s
  annotations: {crossplane.io/paused: "true"}
spec: {package: "%[2]s"}
---
apiVersion: pkg.crossplane.io/v1
kind: FunctionRevision
metadata:
  name: %[1]s
  annotations: {crossplane.io/paused: "true"}
  labels: {pkg.crossplane.io/package: %[1]s}
spec: {image: "%[2]s", desiredState: Active, revision: 1}
`, function, loopback+":1/never-pulled/"+function+":v0.0.0"))
	if err != nil {
		return err
	}
	if err := c.apply(ctx, objects...); err != nil {
		return err
	}
	status := map[string]any{"endpoint": address, "capabilities": []any{"composition"}}
	_, err = c.Client.Patch(ctx, objects[1], map[string]any{"status": status}, "status")
	return err
}

func (c *Cluster) installFunctions(ctx context.Context) error {
	for _, name := range []string{Peer, EnvironmentConfigs, PatchAndTransform} {
		server := &Server{Address: c.NewAddress()}
		if err := c.serve(ctx, server, Tool(name)); err != nil {
			return err
		}
		if err := c.route(ctx, name, server.Address); err != nil {
			return err
		}
		if name == Peer {
			c.peer = server
		}
	}
	ours, err := c.serveOurs(ctx, c.Function(), c.NewAddress())
	if err != nil {
		return err
	}
	return c.route(ctx, Ours, ours.Address)
}
