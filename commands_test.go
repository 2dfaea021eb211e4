package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestTheImageLinksOnlyTheServer(t *testing.T) {
	const internal = "github.com/syncwaves/function-sync-waves/internal/"
	linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-tags=serveonly", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := strings.Fields(string(linked))
	if !slices.Contains(packages, internal+"cli/serve") {
		t.Fatalf("the server is not among %q", packages)
	}
	offline := []string{internal + "cli", internal + "simulate", "k8s.io/client-go", "github.com/crossplane/crossplane-runtime", "github.com/spf13/cobra"}
	shared := []string{internal + "cli/serve", internal + "cli/flags"}
	for _, name := range packages {
		isUnder := func(root string) bool { return strings.HasPrefix(name+"/", root+"/") }
		if slices.ContainsFunc(offline, isUnder) && !slices.Contains(shared, name) {
			t.Errorf("the image's binary links %s", name)
		}
	}
}
