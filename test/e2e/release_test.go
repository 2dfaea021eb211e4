package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/kube"
	"github.com/syncwaves/function-sync-waves/test/e2e/internal/provider"
)

const soak = 4 * time.Second

// A shop is the XR of example/release, with the people and systems around it.
type shop struct {
	*cluster.XR
	t       *testing.T
	scanned map[string]any
	// since is the revision at which the current release began.
	since int64
}

func runs(version string) func(*kube.Object) bool {
	return func(o *kube.Object) bool { return strings.Contains(fmt.Sprint(o.Object["spec"]), version) }
}

// doneWith returns whether a change shows a resource at a version, with its controller's work on that done.
func doneWith(version string) func(cluster.Change) bool {
	return func(c cluster.Change) bool {
		seen := kube.Field(c.Object, "status.observedGeneration")
		return runs(version)(c.Object) && cluster.Ready(c) && (seen == nil || seen == c.Object.GetGeneration())
	}
}

// release changes the version, and waits for that to be rendered as docs/guides/operating.md says to.
func (s *shop) release(version string) {
	s.t.Helper()
	s.since = kube.Revision(s.Object())
	s.Change(map[string]any{"version": version})
	plane.Kubectl(s.t, "wait", "apprelease/"+s.Name, "--namespace="+s.Namespace, `--for=jsonpath={.status.conditions[?(@.type=="Rendered")].message}=`+version)
}

// wantBehind checks that nothing has given those resources the version.
func (s *shop) wantBehind(version string, names ...string) {
	s.t.Helper()
	s.Reconcile()
	history := s.History().After(s.since)
	for _, name := range names {
		if slices.ContainsFunc(history.Of(name), func(c cluster.Change) bool { return runs(version)(c.Object) || cluster.Deleting(c) }) {
			s.t.Fatalf("%s got %s, or was deleted, before its turn", name, version)
		}
	}
}

// stage waits until a version has gone as far as it can with nobody's help, and checks the order and the soak.
func (s *shop) stage(version string) {
	s.t.Helper()
	s.WaitForWaves("WaitingForGate", "gate soak")
	tested := s.WaitUntil("smoke-test", "at "+version, func(o *kube.Object) bool { return runs(version)(o) && kube.Is(o, "Ready") })
	since, err := time.Parse(time.RFC3339, kube.ConditionOf(tested, "Ready").LastTransitionTime)
	cluster.Must(s.t, err)
	if s.scanned[version] == nil {
		s.WaitForWaves("WaitingForGate", "has not passed version "+version)
	} else {
		s.WaitForWaves("WaitingForGate", "go-live="+version)
	}
	if waited := time.Since(since); waited < soak {
		s.t.Errorf("the soak of %s ended after %s, want %s", version, waited, soak)
	}
	s.wantInTurn(version, "migration", "staging", "smoke-test")
	s.wantBehind(version, "production")
}

func (s *shop) wantInTurn(version string, names ...string) {
	s.t.Helper()
	history := s.History().After(s.since)
	var done int64
	for _, name := range names {
		if got := s.First(history.Of(name), func(c cluster.Change) bool { return runs(version)(c.Object) }); got < done {
			s.t.Errorf("%s got %s at %d, before its predecessor was done with it at %d", name, version, got, done)
		}
		done = s.First(history.Of(name), doneWith(version))
	}
}

// promote takes a staged version through the scan and the approval.
func (s *shop) promote(version string) {
	s.t.Helper()
	s.scanned[version] = "passed"
	callback := exampleFile(s.t, "release", "callback.yaml")
	callback.Object["data"] = s.scanned
	plane.Apply(s.t, callback)
	s.WaitForWaves("WaitingForGate", "go-live="+version)
	s.wantBehind(version, "production")
	plane.Kubectl(s.t, "annotate", "--overwrite", "apprelease/"+s.Name, "--namespace="+s.Namespace, "approve."+prefix+"go-live="+version)
	s.WaitUntil("production", "at "+version, runs(version))
	s.WaitForWaves("Complete")
	s.WaitReady()
}

func TestReleaseExample(t *testing.T) {
	t.Parallel()
	provide(t, "argoproj.io/v1alpha1", "AnalysisRun")
	provide(t, "postgresql.cnpg.io/v1", "Cluster")
	define(t, "release")
	s := &shop{XR: plane.XRFrom(t, exampleFile(t, "release", "xr.yaml")), t: t, scanned: map[string]any{}}
	phase := func(phase string) { s.SetValues("smoke-test", provider.Values{Status: map[string]any{"phase": phase}}) }

	t.Log("The first version waits for the test that ready-when judges, and for each gate.")
	phase("Running")
	s.Create(map[string]any{"soak": soak.String()})
	s.WaitForField("smoke-test", "status.phase", "Running")
	s.WaitForWaves("Waiting", "smoke-test")
	phase("Successful")
	s.stage("1.4.0")
	s.promote("1.4.0")
	wantInOrder(t, s.XR, "database", "migration", "staging", "smoke-test", "production")
	first := s.Snapshot()

	t.Log("The second version's migration fails, and is run again.")
	s.Set(provider.Failed, "migration")
	s.release("1.5.0")
	s.WaitForWaves("Failed", "migration", "BackoffLimitExceeded")
	s.wantBehind("1.5.0", "staging", "smoke-test", "production")
	s.Set(provider.Ready, "migration")
	plane.Kubectl(t, "delete", "job", "shop-migration", "--namespace="+s.Namespace)
	s.stage("1.5.0")
	s.promote("1.5.0")

	t.Log("The third is called off before it is approved. Going back needs no gate.")
	live := s.Snapshot()["production"]
	s.release("1.6.0")
	s.stage("1.6.0")
	s.release("1.5.0")
	s.WaitForWaves("Complete")
	s.wantInTurn("1.5.0", "migration", "staging", "smoke-test")
	for _, c := range s.History().Of("production").After(kube.Revision(live)) {
		if !runs("1.5.0")(c.Object) {
			t.Errorf("production left 1.5.0 at %d", c.Revision)
		}
	}

	t.Log("It is tried again, and soaks anew.")
	s.release("1.6.0")
	s.stage("1.6.0")
	s.promote("1.6.0")

	t.Log("A rollback of production is a release like any other.")
	s.release("1.5.0")
	s.stage("1.5.0")
	s.promote("1.5.0")

	history := s.History()
	if got := len(history.Of("migration").Where(cluster.Added)); got != 7 {
		t.Errorf("the migration ran %d times, want once for each of six releases and one retry", got)
	}
	wantUntouched(t, s.XR, "password", "database", "staging", "staging-service", "production")
	for _, c := range history.Of("password") {
		if got := kube.Text(c.Object, "data.password"); got == "" || got != kube.Text(first["password"], "data.password") {
			t.Errorf("the password was another at %d", c.Revision)
		}
	}
}

// withWaves returns a step with those options of waves, given in pairs.
func withWaves(template string, options ...string) cluster.Step {
	waves := map[string]any{}
	for pair := range slices.Chunk(options, 2) {
		waves[pair[0]] = pair[1]
	}
	return cluster.Step{Template: template, Input: map[string]any{"waves": waves}}
}

func TestReplacingAJobWithAFixedName(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		deletion, updates string
		protection        int
	}{
		"Plain":          {"Unordered", "Immediate", 0},
		"Reverse":        {"Reverse", "Immediate", 2},
		"ReverseOrdered": {"Reverse", "Ordered", 2},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			job := document("batch/v1", "Job", "job", "  name: migrate\nspec: {template: {spec: {restartPolicy: Never, containers: [{name: x, image: "+
				specField("version")+" }]}}}", wave(2), `replace: "true"`)
			xr := plane.NewXR(t, cluster.Namespaced)
			xr.Compose(withWaves(thingsIn(cluster.Namespaced, "db | | app")+job, "deletion", tc.deletion, "updates", tc.updates))
			xr.Create(map[string]any{"version": "v1"})
			xr.WaitReady()
			waitForProtection(t, xr, tc.protection)
			since := kube.Revision(xr.Object())

			t.Log("A new version replaces the Job that has ended.")
			xr.Set(provider.Unready, "job")
			xr.Change(map[string]any{"version": "v2"})
			running := xr.WaitUntil("job", "running v2", func(o *kube.Object) bool { return runs("v2")(o) && kube.Field(o, "status.active") != nil })

			t.Log("The next one lets the running Job finish.")
			xr.Change(map[string]any{"version": "v3"})
			xr.WaitForWaves("Waiting", "still running")
			xr.Reconcile()
			if o := xr.Snapshot()["job"]; o.GetUID() != running.GetUID() || deleting(o) {
				t.Error("the running Job was deleted")
			}
			xr.Set(provider.Ready, "job")
			xr.WaitUntil("job", "complete at v3", func(o *kube.Object) bool { return runs("v3")(o) && kube.Is(o, "Complete") })
			xr.WaitForWaves("Complete")
			waitForProtection(t, xr, tc.protection)

			history := xr.History()
			if created := history.Of("job").Where(cluster.Added); len(created) != 3 || created[2].Object.GetName() != "migrate" {
				t.Errorf("want the Job migrate to be created three times, got:\n%s", created)
			}
			wantUntouched(t, xr, "db", "app")
			wantSyncedSince(t, xr, since)
			if tc.protection > 0 {
				deleteInReverse(t, xr, metav1.DeletePropagationBackground, "db | app")
			}
		})
	}
}

// wantSyncedSince checks that no reconcile has failed since a revision.
func wantSyncedSince(t *testing.T, xr *cluster.XR, since int64) {
	t.Helper()
	for _, c := range xr.History().Of("").After(since) {
		if synced := kube.ConditionOf(c.Object, "Synced"); synced.Reason == "ReconcileError" {
			t.Errorf("at %d the XR had Synced %+v", c.Revision, synced)
		}
	}
}

// A provider deletes whatever external name the object has by then, and Crossplane gives the new object the old one's name.
func TestReplacingAManagedResource(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		scope                  cluster.Scope
		name, others, deletion string
		protection             int
	}{
		"GeneratedName":        {cluster.Namespaced, "", "db | | app", "Unordered", 0},
		"GeneratedNameReverse": {cluster.Namespaced, "", "db | | app", "Reverse", 2},
		"FixedNameReverse":     {cluster.Namespaced, "  name: cache\n", "db | | app", "Reverse", 2},
		// No other resource's memo can remember the old object.
		"AloneInAClaim": {cluster.Claimed, "", "", "Unordered", 0},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			body := "    " + provider.ExternalName + ": cache-" + specField("version") + "\n" + tc.name + "spec: {forProvider: {value: " + specField("version") + " }}"
			cache := document(cluster.APIVersion, tc.scope.Thing, "cache", body, wave(2), `replace: "true"`)
			xr := plane.NewXR(t, tc.scope)
			xr.Compose(withWaves(thingsIn(tc.scope, tc.others)+cache, "deletion", tc.deletion))
			xr.Create(map[string]any{"version": "v1"})
			xr.WaitReady()
			waitForProtection(t, xr, tc.protection)
			old, since := xr.Snapshot()["cache"], kube.Revision(xr.Object())

			t.Log("The first deletion takes as long as the test likes.")
			xr.Set(provider.Paused, "cache")
			xr.Change(map[string]any{"version": "v2"})
			xr.WaitUntil("cache", "being deleted", deleting)
			xr.WaitForWaves("Waiting", "waits until the old "+tc.scope.Thing+" "+old.GetName()+" is gone")
			xr.Reconcile()
			xr.Set(provider.Ready, "cache")
			xr.WaitUntil("cache", "ready at v2", func(o *kube.Object) bool { return runs("v2")(o) && kube.Is(o, "Ready") })
			xr.WaitForWaves("Complete")
			waitForProtection(t, xr, tc.protection)

			t.Log("The second races with Crossplane's caches.")
			xr.Change(map[string]any{"version": "v3"})
			xr.WaitUntil("cache", "ready at v3", func(o *kube.Object) bool { return runs("v3")(o) && kube.Is(o, "Ready") })
			xr.WaitForWaves("Complete")
			waitForProtection(t, xr, tc.protection)

			wantOneVersionEach(t, xr.History().Of("cache"))
			if diff := cmp.Diff([]string{"cache-v1", "cache-v2"}, xr.DeletedInTheCloud("cache")); diff != "" {
				t.Errorf("deleted in the cloud (-want +got):\n%s", diff)
			}
			wantUntouched(t, xr, "db", "app")
			wantSyncedSince(t, xr, since)
		})
	}
}

// wantOneVersionEach checks that each object has kept its first value until it was gone, and that none overlapped the next.
func wantOneVersionEach(t *testing.T, history cluster.History) {
	t.Helper()
	var created *kube.Object
	for _, c := range history {
		if cluster.Added(c) {
			created = c.Object
		}
		if c.Object.GetUID() != created.GetUID() || kube.Text(c.Object, valueField) != kube.Text(created, valueField) {
			t.Errorf("at %d an old object was given the change, or was still there beside the new one", c.Revision)
		}
	}
}

func TestARenamedResourceStays(t *testing.T) {
	t.Parallel()
	for deletion, usages := range map[string]int{"Unordered": 0, "Reverse": 2} {
		t.Run(deletion, func(t *testing.T) {
			t.Parallel()
			step := func(name string) cluster.Step {
				return withWaves(thing(cluster.Namespaced, "net", "x", wave(1))+thing(cluster.Namespaced, name, "for-"+name, wave(2))+
					thing(cluster.Namespaced, "app", idOf(name), wave(3)), "deletion", deletion, "updates", "Ordered")
			}
			xr := plane.NewXR(t, cluster.Namespaced)
			xr.Compose(step("db"))
			xr.Create(nil)
			xr.WaitReady()
			waitForProtection(t, xr, usages)
			before, since := xr.Snapshot(), kube.Revision(xr.Object())

			renamed := step("postgres")
			renamed.Input["renamed"] = map[string]any{"db": "postgres"}
			xr.Compose(renamed)
			if db := xr.WaitForField("db", valueField, "for-postgres"); db.GetUID() != before["db"].GetUID() {
				t.Errorf("the database has the uid %s, want %s", db.GetUID(), before["db"].GetUID())
			}
			for name := range protection(before) {
				xr.WaitGone(name)
			}
			waitForProtection(t, xr, usages)
			xr.WaitForWaves("Complete")
			xr.WaitForField("app", valueField, provider.ID(before["db"]))
			wantUntouched(t, xr, "net", "db", "app")
			wantSyncedSince(t, xr, since)
			if xr.Snapshot()["postgres"] != nil {
				t.Error("a second database was created")
			}
			if usages > 0 {
				wantUsagesThroughout(t, xr, since, before["net"], before["db"])
				deleteInReverse(t, xr, metav1.DeletePropagationBackground, "net | db | app")
			}
		})
	}
}

// wantUsagesThroughout checks that each object has had a ready Usage at every moment since a revision.
func wantUsagesThroughout(t *testing.T, xr *cluster.XR, since int64, objects ...*kube.Object) {
	t.Helper()
	for _, o := range objects {
		inForce := map[string]bool{}
		for _, c := range xr.History().Where(func(c cluster.Change) bool { return c.Object.GetKind() == "Usage" }) {
			if inForce[c.Name] = true; kube.Text(c.Object, "spec.of.resourceRef.name") != o.GetName() || cluster.Deleting(c) || !cluster.Ready(c) {
				delete(inForce, c.Name)
			}
			if c.Revision > since && len(inForce) == 0 {
				t.Errorf("%s had no Usage at %d", kube.ResourceName(o), c.Revision)
			}
		}
	}
}
