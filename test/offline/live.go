package main

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
)

// shopFleet has an export of shops that are all called alike, and an edit of their Deployments.
func shopFleet(count int) input {
	return func() files {
		all := shopOfKind("XShop", 3)
		var export strings.Builder
		for _, o := range inNamespaces(count, liveShop(all, provider.Healthy)) {
			export.WriteString("---\n" + string(must(yaml.Marshal(o))))
		}
		api := all["apis.yaml"]
		return files{"old/apis.yaml": api, "new/apis.yaml": strings.Replace(api, "128Mi", "256Mi", 1), "live.yaml": export.String()}
	}
}

// shopsInOutage returns a cluster in which every shop's database has lost its status.
func shopsInOutage(count int) func() []kube.Object {
	return func() []kube.Object {
		all := shopOfKind("XShop", 3)
		_, text, _ := strings.Cut(all["apis.yaml"], "\n---\n")
		var composition kube.Object
		check(yaml.Unmarshal([]byte(text), &composition))
		revision := composition.Clone()
		revision["kind"] = "CompositionRevision"
		shop := liveShop(all, provider.NoStatus)
		shop[0].Set(revision.Name(), "spec", "crossplane", "compositionRevisionRef", "name")
		return append(inNamespaces(count, shop), composition, revision)
	}
}

// liveShop rolls a shop out, and gives its database a trouble. It returns the XR, and then all that a cluster has of it.
func liveShop(shop files, trouble provider.Trouble) []kube.Object {
	const password = "not-so-secret"
	folder := must(os.MkdirTemp("", "offline-"))
	defer os.RemoveAll(folder)
	check(shop.write(folder))
	s := simulate.New(must(project.Load(project.Paths{Inputs: []string{folder}})), simulate.Options{})
	defer s.Close()

	w, ctx := must(s.Start(s.XRs()[0])), context.Background()
	w.Report("db", project.Status{
		Fields:            kube.Object{"status": map[string]any{"atProvider": map[string]any{"host": "db.example.org"}}},
		ConnectionDetails: map[string][]byte{"password": []byte(password)},
	})
	check(w.Settle(ctx))
	w.Disturb("db", trouble)
	check(w.Settle(ctx))
	var first *pipeline.Run
	w.Watch = func(run *pipeline.Run) { first = cmp.Or(first, run) }
	check(w.Settle(ctx))

	observed := first.Calls[0].Request.GetObserved()
	objects := []kube.Object{kube.FromStruct(observed.GetComposite().GetResource()), {
		"apiVersion": "v1", "kind": "Secret", "type": "connection.crossplane.io/v1alpha1", "metadata": map[string]any{"name": "xshop-db"},
		"data": map[string]any{"password": base64.StdEncoding.EncodeToString([]byte(password))},
	}}
	for _, name := range slices.Sorted(maps.Keys(observed.GetResources())) {
		objects = append(objects, kube.FromStruct(observed.GetResources()[name].GetResource()))
	}
	return objects
}

func inNamespaces(count int, objects []kube.Object) (copies []kube.Object) {
	for i := range count {
		for _, o := range objects {
			o = o.Clone()
			o.Set(fmt.Sprint("team-", i), "metadata", "namespace")
			copies = append(copies, o)
		}
	}
	return copies
}

// check ends the program, as nothing here can go on after an error.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
