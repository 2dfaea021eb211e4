package main

import (
	"time"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A workload is one command on some files, or on a cluster.
type workload struct {
	name, command string
	// want is in the output of a command that has done all its work.
	want    string
	files   input
	cluster func() []kube.Object
	// mostCPU and mostMiB are its targets, if it has any.
	mostCPU time.Duration
	mostMiB int64
	// isNew says that the last release lacks the command.
	isNew bool
}

const (
	harmless, converged, passed = "0 findings, from", "Converged", "Passed"
	auditLookups                = "audit app -e found.yaml"
	diffFolder, diffFile        = "diff old new -o live", "diff old new -o live.yaml"
	diffLookups                 = diffFile + " -e found.yaml"
	withSchemas                 = "simulate app --schemas crds"
)

var workloads = []workload{
	{name: "audit, 30 resources", command: "audit .", want: harmless, files: chain(30, 5, false)},
	{name: "audit, 300 resources", command: "audit .", want: harmless, files: chain(300, 5, false), mostCPU: 5 * time.Second},
	{name: "audit, 20 lookups", command: auditLookups, want: harmless, files: lookups(20)},
	{name: "audit, 200 lookups", command: auditLookups, want: harmless, files: lookups(200), mostCPU: 4 * time.Second},
	{name: "audit, 10 waves", command: "audit .", want: harmless, files: chain(10, 10, false)},
	{name: "audit, 100 waves", command: "audit .", want: harmless, files: chain(100, 100, false), mostCPU: 2 * time.Second},
	{name: "audit, 60 resources with 48 harmful guards", command: "audit .", want: "48 findings, from", files: chain(60, 5, true)},

	{name: "diff -o, one export of 450 XRs", command: diffFolder, want: "450 deleted, in 450 of 450 XRs", files: fleet(1, 450)},
	{
		name: "diff -o, 2,000 XRs in 66 MB", command: diffFolder, want: "2000 deleted, in 2000 of 2000 XRs", files: fleet(20, 100),
		mostCPU: 15 * time.Second, mostMiB: 600,
	},
	{name: "diff -o, 100 shops", command: diffFile, want: "300 changed, 0 replaced, 0 deleted", files: shopFleet(100)},
	{name: "diff -o, 1,000 shops", command: diffFile, want: "3000 changed, 0 replaced, 0 deleted", files: shopFleet(1000)},
	{name: "diff -o -e, 500 XRs with a lookup each", command: diffLookups, want: "500 changed, 0 replaced, 0 deleted", files: tenants(500)},
	{name: "diff -o -e, 5,000 XRs with a lookup each", command: diffLookups, want: "5000 changed, 0 replaced, 0 deleted", files: tenants(5000)},

	{name: "simulate, 100 resources in 10 waves", command: "simulate .", want: converged, files: chain(100, 10, false)},
	{name: "simulate, 1,000 resources in 100 waves", command: "simulate .", want: converged, files: chain(1000, 100, false), mostCPU: 3 * time.Second},
	{name: "simulate, a shop of 100 resources", command: "simulate .", want: converged, files: shop(33)},
	{name: "simulate, a shop of 1,000 resources", command: "simulate .", want: converged, files: shop(333)},
	{name: "simulate --schemas, 100 CRDs in 7 MB", command: withSchemas, want: converged, files: crds(100)},
	{name: "simulate --schemas, 1,000 CRDs in 70 MB", command: withSchemas, want: converged, files: crds(1000)},

	{name: "test, 20 tests", command: "test", want: "20 passed, 0 failed", files: tests(20)},
	{name: "test, 200 tests", command: "test", want: "200 passed, 0 failed", files: tests(200)},

	{name: "check, 30 resources", command: "check .", want: passed, files: chain(30, 5, false), isNew: true},
	{name: "check, 300 resources", command: "check .", want: passed, files: chain(300, 5, false), isNew: true},
	{name: "check, a shop of 10 resources", command: "check .", want: passed, files: shop(3), isNew: true},
	{name: "check, a shop of 100 resources", command: "check .", want: passed, files: shop(33), isNew: true},
	{name: "check, 10 Compositions", command: "check .", want: passed, files: repository(10), isNew: true},
	{name: "check, 100 Compositions", command: "check .", want: passed, files: repository(100), isNew: true},

	{name: "status -A, 200 shops in an outage", command: "status -A", want: "200 of 200 XRs, for 1 cause", cluster: shopsInOutage(200), isNew: true},
	{name: "status -A, 2,000 shops in an outage", command: "status -A", want: "2000 of 2000 XRs, for 1 cause", cluster: shopsInOutage(2000), isNew: true},
}
