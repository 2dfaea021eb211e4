package main

import (
	"fmt"

	"github.com/syncwaves/function-sync-waves/internal/simulate/simulatetest"
)

// A workload is one command on some files.
type workload struct {
	name, command string
	// want is in the output of a command that has done all its work.
	want  string
	files func() map[string]string
}

const harmless = "0 findings, from"

var workloads = []workload{
	{"audit, 30 resources", "audit .", harmless, chain(30, 5, false)},
	{"audit, 300 resources", "audit .", harmless, chain(300, 5, false)},
	{"audit, 20 lookups", "audit app -e found.yaml", harmless, lookups(20)},
	{"audit, 200 lookups", "audit app -e found.yaml", harmless, lookups(200)},
	{"audit, 10 waves", "audit .", harmless, chain(10, 10, false)},
	{"audit, 100 waves", "audit .", harmless, chain(100, 100, false)},
	{"audit, 60 resources with 48 harmful guards", "audit .", "48 findings, from", chain(60, 5, true)},
	{"diff -o, one export of 450 XRs", "diff old new -o live", "450 deleted, in 450 of 450 XRs", fleet(1, 450)},
	{"diff -o, 2,000 XRs in 20 exports", "diff old new -o live", "2000 deleted, in 2000 of 2000 XRs", fleet(20, 100)},
	{"simulate, 100 resources in 10 waves", "simulate .", "Converged", chain(100, 10, false)},
	{"simulate, 1,000 resources in 100 waves", "simulate .", "Converged", chain(1000, 100, false)},
	{"check, 30 resources", "check .", "Passed", chain(30, 5, false)},
	{"check, 300 resources", "check .", "Passed", chain(300, 5, false)},
}

func chain(resources, waves int, guarded bool) func() map[string]string {
	return func() map[string]string {
		return map[string]string{"xr.yaml": simulatetest.XR, "c.yaml": simulatetest.Chain(resources, resources/waves, "small", guarded)}
	}
}

func lookups(count int) func() map[string]string {
	return func() map[string]string {
		composition, found := simulatetest.Lookups(count)
		return map[string]string{"app/xr.yaml": simulatetest.XR, "app/c.yaml": composition, "found.yaml": found}
	}
}

// fleet has an edit that deletes one resource of each XR, and changes the others.
func fleet(exports, xrsInEach int) func() map[string]string {
	const resources, width = 20, 5
	return func() map[string]string {
		files := map[string]string{
			"old/c.yaml": simulatetest.Chain(resources, width, "small", false),
			"new/c.yaml": simulatetest.Chain(resources-1, width, "large", false),
		}
		for i := range exports {
			files[fmt.Sprintf("live/%d.yaml", i)] = simulatetest.Export(i*xrsInEach, xrsInEach, resources, width)
		}
		return files
	}
}
