package main

import (
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate/simulatetest"
)

var (
	//go:embed testdata/shop.yaml
	shopAPI string
	//go:embed testdata/crd.txt
	crdOutline string
)

// files are texts by their paths.
type files map[string]string

func (all files) write(folder string) error {
	for name, text := range all {
		path := filepath.Join(folder, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return nil
}

// An input makes its files when its row's turn comes, as some are large.
type input func() files

func chain(resources, waves int, guarded bool) input {
	return func() files {
		return files{"xr.yaml": simulatetest.XR, "c.yaml": simulatetest.Chain(resources, resources/waves, "small", guarded)}
	}
}

func lookups(count int) input {
	return func() files {
		composition, found := simulatetest.Lookups(count)
		return files{"app/xr.yaml": simulatetest.XR, "app/c.yaml": composition, "found.yaml": found}
	}
}

// fleet has XRs of 20 resources, and an edit that deletes one of those and changes the others.
func fleet(exports, xrsInEach int) input {
	const resources, width = 20, 5
	return func() files {
		all := files{
			"old/c.yaml": simulatetest.Chain(resources, width, "small", false),
			"new/c.yaml": simulatetest.Chain(resources-1, width, "large", false),
		}
		for i := range exports {
			all[fmt.Sprintf("live/%d.yaml", i)] = simulatetest.Export(i*xrsInEach, xrsInEach, resources, width)
		}
		return all
	}
}

// tenants has XRs that each look up an object of their own, and an edit that changes their one resource.
func tenants(xrs int) input {
	return func() files {
		before, found := simulatetest.Tenants(xrs, "small")
		after, _ := simulatetest.Tenants(0, "large")
		return files{"old/c.yaml": before, "new/c.yaml": after, "found.yaml": found, "live.yaml": simulatetest.Export(0, xrs, 1, 1)}
	}
}

// shop has one XR with a database, and a Secret, a Deployment and a Service for each of its services.
func shop(services int) input { return func() files { return shopOfKind("Shop", services) } }

func shopOfKind(kind string, services int) files {
	xr := fmt.Sprintf("apiVersion: example.org/v1\nkind: %s\nmetadata: {name: %s, namespace: team}\nspec:\n  region: north\n  services:\n", kind, strings.ToLower(kind))
	var list strings.Builder
	for i := range services {
		fmt.Fprintf(&list, "  - {name: service-%d, image: example.org/service-%[1]d:v1}\n", i)
	}
	names := strings.NewReplacer("Shop", kind, "shop", strings.ToLower(kind))
	return files{"xr.yaml": xr + list.String(), "apis.yaml": names.Replace(shopAPI)}
}

// repository has a folder for each of some kinds of shop.
func repository(compositions int) input {
	return func() files {
		all := files{}
		for i := range compositions {
			for name, text := range shopOfKind(fmt.Sprint("Shop", i), 3) {
				all[fmt.Sprintf("apis/%d/%s", i, name)] = text
			}
		}
		return all
	}
}

// tests has a shop, and RolloutTests that each lose its database and then edit its XR.
func tests(count int) input {
	return func() files {
		all := shopOfKind("Shop", 3)
		for i := range count {
			all[fmt.Sprintf("tests/%d_test.yaml", i)] = fmt.Sprintf(`apiVersion: test.gotemplating.fn.crossplane.io/v1alpha1
kind: RolloutTest
metadata: {name: life-%d}
spec:
  xr: ../xr.yaml
  statuses: {db: {status: {atProvider: {host: host-%[1]d}}}}
  steps:
  - expect: {order: [db, service-0-secret, service-0]}
  - lose: db
    expect: {unchanged: [service-0]}
  - patch: {spec: {region: south}}
    expect: {changed: [db], deleted: []}
`, i)
		}
		return all
	}
}

// crds has a shop, and that many CRDs of 70 KB, one of which is its database's.
func crds(count int) input {
	return func() files {
		all := files{}
		for name, text := range shopOfKind("Shop", 3) {
			all["app/"+name] = text
		}
		for i := range count - 1 {
			all[fmt.Sprintf("crds/%d.yaml", i)] = crd(fmt.Sprint("Thing", i))
		}
		all["crds/database.yaml"] = crd("Database")
		return all
	}
}

func crd(kind string) string {
	const fields, indent = 100, "                  "
	var properties strings.Builder
	for _, name := range []string{"region", "size", "host"} {
		properties.WriteString(indent + name + ": {type: string}\n")
	}
	for i := range fields {
		fmt.Fprintf(&properties, "%sfield%d:\n%[1]s  description: %[3]s\n%[1]s  type: string\n", indent, i, strings.Repeat("The kind of group that it is in. ", 8))
	}
	return strings.NewReplacer("KIND", kind, "PLURAL", strings.ToLower(kind)+"s", "PROPERTIES\n", properties.String()).Replace(crdOutline)
}
