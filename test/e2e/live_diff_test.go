package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

func TestLiveDiffEqualsThatOfAnExport(t *testing.T) {
	t.Parallel()
	const password = "correct-horse-battery"
	scope := cluster.Namespaced
	first, second := plane.NewXR(t, scope), plane.NewXR(t, scope)
	s := inConfigMap(t, first)
	s.put(allSettings())
	first.Compose(s.pipeline(cluster.Step{Template: thing(scope, "db", "{{ $settings.size }}-old\n  writeConnectionSecretToRef: {name: db}", wave(1)) +
		thing(scope, "app", "{{ .observed.resources.db.connectionDetails.password | b64dec }}-old", wave(2)) +
		thing(scope, "dns", idOf("db")+"-old", wave(2)) + thing(scope, "cache-old", "x", wave(2)),
	})...)
	second.ShareComposition(first)
	for _, xr := range []*cluster.XR{first, second} {
		xr.SetValues("db", provider.Values{ConnectionDetails: map[string]string{"password": password}})
		xr.Create(nil)
		live(t, xr, 0, "wait", "app/"+xr.Name, "--timeout=3m")
	}

	write := func(text string) string {
		path := filepath.Join(t.TempDir(), "file.yaml")
		cluster.Must(t, os.WriteFile(path, []byte(text), 0o600))
		return path
	}
	compositions, err := kube.Parse(plane.Kubectl(t, "get", "composition", first.Name, "-o", "yaml"))
	cluster.Must(t, err)
	text, err := yaml.Marshal(compositions[0])
	cluster.Must(t, err)
	before, after := write(string(text)), write(strings.ReplaceAll(string(text), "-old", "-new"))
	var exports []string
	for _, xr := range []*cluster.XR{first, second} {
		exports = append(exports, "-o", write(plane.Kubectl(t, "get", "apps.e2e.example.org,things,secrets,configmaps", "-n", xr.Namespace, "-o", "yaml", "--show-managed-fields")))
	}
	fromCluster := []string{"--live", "--kubeconfig=kubeconfig", "-l", kube.CompositeLabel + " in (" + first.Name + "," + second.Name + ")"}
	run := func(flags []string, args ...string) string {
		output, err := plane.Run(t.Context(), *commands, append(args, flags...)...)
		cluster.Must(t, err)
		if strings.Contains(output, password) {
			t.Errorf("%q shows the password:\n%s", args, output)
		}
		return output
	}

	for _, format := range []string{"--output=text", "--output=json"} {
		want := run(exports, "diff", before, after, format)
		wantWords(t, want, first.Name, second.Name, "large-new", provider.ID(second.Snapshot()["db"])+"-new", "cache-new")
		if diff := cmp.Diff(want, run(fromCluster, "diff", before, after, format)); diff != "" {
			t.Errorf("-export +live:\n%s", diff)
		}
		if diff := cmp.Diff(strings.ReplaceAll(want, before, "cluster"), run(fromCluster, "diff", after, format)); diff != "" {
			t.Errorf("with the cluster's Composition for OLD, -export +live:\n%s", diff)
		}
	}
	wantWords(t, run(fromCluster, "audit", before), "2 XRs")
}
