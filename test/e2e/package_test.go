package e2e

import (
	"archive/tar"
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"debug/elf"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
)

func TestPackage(t *testing.T) {
	t.Parallel()
	const function = "packaged"
	ours := newRegistry(t) + "/team/function-sync-waves:v1.0.0"

	t.Log("The package is pushed and installed.")
	crossplane(t, "xpkg", "push", "--package-files", ourPackage(), ours)
	config := exampleFile(t, "runtime-config.yaml")
	plane.Apply(t, config)
	crossplane(t, "xpkg", "install", "function", ours, function, "--runtime-config", config.GetName())
	binary, manifests := pull(t, ours)
	served := plane.Serve(t, binary, plane.NewAddress(), arguments(config)...)
	actAsRuntime(t, function, ours, served.Address)
	wantValidCRD(t, manifests)

	t.Log("The binary from the package serves Crossplane, and nobody without a certificate.")
	xr := plane.NewXR(t, cluster.Namespaced)
	xr.Compose(cluster.Step{Function: function, Template: threeWaves(cluster.Namespaced)})
	xr.Create(nil)
	xr.WaitReady()
	wantInOrder(t, xr, "a", "b", "c")

	certificate, err := tls.LoadX509KeyPair(filepath.Join(plane.CertsDir(), "tls.crt"), filepath.Join(plane.CertsDir(), "tls.key"))
	cluster.Must(t, err)
	if err := greet(t, served.Address, certificate); err != nil {
		t.Errorf("a client with a certificate was refused: %v", err)
	}
	if err := greet(t, served.Address); err == nil || !strings.Contains(err.Error(), "certificate required") {
		t.Errorf("a client with no certificate got %v, want a demand for one", err)
	}
}

// newRegistry starts a registry for the length of a test, and returns its address.
func newRegistry(t *testing.T) string {
	t.Helper()
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func ourPackage() string {
	return cluster.Repository("dist", "function-sync-waves-"+runtime.GOARCH+".xpkg")
}

func crossplane(t *testing.T, args ...string) {
	t.Helper()
	_, err := plane.Run(t.Context(), cluster.Tool("crossplane"), args...)
	cluster.Must(t, err)
}

// arguments returns those that a DeploymentRuntimeConfig gives the function.
func arguments(config *kube.Object) []string {
	container := kube.Items(config, "spec.deploymentTemplate.spec.template.spec.containers")[0]
	args, _, _ := unstructured.NestedStringSlice(container.Object, "args")
	return args
}

// buildOtherPackage returns a package that stands for function-go-templating's, and ships the same CRD.
func buildOtherPackage(t *testing.T) string {
	t.Helper()
	root, output := t.TempDir(), filepath.Join(t.TempDir(), "other.xpkg")
	cluster.Must(t, os.CopyFS(root, os.DirFS(cluster.Repository("package", "input"))))
	const meta = "apiVersion: meta.pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: other-function}\n"
	cluster.Must(t, os.WriteFile(filepath.Join(root, "crossplane.yaml"), []byte(meta), 0o600))
	crossplane(t, "xpkg", "build", "--package-root", root, "--package-file", output)
	return output
}

// wantValidCRD asks the API server, because Crossplane installs no CRD of a function.
func wantValidCRD(t *testing.T, manifests []*kube.Object) {
	t.Helper()
	i := slices.IndexFunc(manifests, func(o *kube.Object) bool { return kube.Text(o, "spec.names.kind") == "GoTemplate" })
	if i < 0 {
		t.Fatal("the package lacks the GoTemplate CRD")
	}
	_, err := plane.Client.Apply(t.Context(), manifests[i])
	cluster.Must(t, err)
}

// pull checks that a Pod could run a package as it is, and returns its entrypoint and manifests.
func pull(t *testing.T, reference string) (binary string, manifests []*kube.Object) {
	t.Helper()
	parsed, err := name.ParseReference(reference)
	cluster.Must(t, err)
	image, err := remote.Image(parsed, remote.WithContext(t.Context()))
	cluster.Must(t, err)
	file, err := image.ConfigFile()
	cluster.Must(t, err)
	if file.Config.User != "65532:65532" || file.OS != "linux" || file.Architecture != runtime.GOARCH {
		t.Errorf("the image runs as %q on %s/%s", file.Config.User, file.OS, file.Architecture)
	}

	files := mutate.Extract(image)
	defer files.Close()
	archive := tar.NewReader(files)
	for binary == "" || manifests == nil {
		header, err := archive.Next()
		cluster.Must(t, err)
		content, err := io.ReadAll(archive)
		cluster.Must(t, err)
		switch "/" + header.Name {
		case file.Config.Entrypoint[0]:
			binary = saveStatic(t, header, content)
		case "/package.yaml":
			manifests, err = kube.Parse(string(content))
			cluster.Must(t, err)
		}
	}
	return binary, manifests
}

func saveStatic(t *testing.T, header *tar.Header, binary []byte) string {
	t.Helper()
	// Crossplane runs functions as a user of its own choice.
	if header.Mode&0o005 != 0o005 {
		t.Errorf("the binary has mode %o: not every user can run it", header.Mode)
	}
	path := filepath.Join(t.TempDir(), "function")
	// A child that another test forks meanwhile would keep the file open for writing, and it couldn't run.
	syscall.ForkLock.RLock()
	err := os.WriteFile(path, binary, 0o700)
	syscall.ForkLock.RUnlock()
	cluster.Must(t, err)

	program, err := elf.NewFile(bytes.NewReader(binary))
	cluster.Must(t, err)
	if slices.ContainsFunc(program.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the binary needs a dynamic linker, which the image lacks")
	}
	return path
}

// actAsRuntime does for a Function's revision what Crossplane does when it runs the Deployment itself.
func actAsRuntime(t *testing.T, function, reference, address string) {
	t.Helper()
	certificate, err := os.ReadFile(filepath.Join(plane.CertsDir(), "tls.crt"))
	cluster.Must(t, err)
	secret := kube.Ref("v1", "Secret", cluster.SystemNamespace, function+"-tls-server")
	secret.Object["data"] = map[string]any{"tls.crt": base64.StdEncoding.EncodeToString(certificate)}
	plane.Apply(t, secret)

	cluster.Eventually(t, func() error {
		installed, err := plane.Client.Get(t.Context(), kube.Ref("pkg.crossplane.io/v1", "Function", "", function))
		if err != nil {
			return err
		}
		current := kube.Text(installed, "status.currentRevision")
		if current == "" || kube.Text(installed, "status.currentIdentifier") != reference {
			return fmt.Errorf("the Function has no revision of %s: %v", reference, installed.Object["status"])
		}
		revision, err := plane.Client.Patch(t.Context(), kube.Ref("pkg.crossplane.io/v1", "FunctionRevision", "", current),
			map[string]any{"status": map[string]any{"tlsServerSecretName": secret.GetName(), "endpoint": address}}, "status")
		if err != nil {
			return err
		}
		healthy := kube.Text(revision, "spec.desiredState") == "Active" && kube.Is(revision, "RevisionHealthy")
		return cluster.Expect(healthy, "the revision isn't active and healthy: %v", revision.Object["status"])
	})
}

// greet connects, and waits for the first frame of HTTP/2. In TLS 1.3 a refusal comes in its place.
func greet(t *testing.T, address string, certificates ...tls.Certificate) error {
	t.Helper()
	authority, err := os.ReadFile(filepath.Join(plane.CertsDir(), "ca.crt"))
	cluster.Must(t, err)
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(authority)

	dialer := tls.Dialer{Config: &tls.Config{RootCAs: roots, Certificates: certificates, NextProtos: []string{"h2"}}}
	conn, err := dialer.DialContext(t.Context(), "tcp", address)
	if err != nil {
		return err
	}
	defer conn.Close()
	cluster.Must(t, conn.SetReadDeadline(time.Now().Add(time.Minute)))
	_, err = conn.Read(make([]byte, 1))
	return err
}
