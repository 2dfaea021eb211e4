package main

// A workload is one command on some files.
type workload struct {
	name, command string
	// want is in the output of a command that has done all its work.
	want  string
	files input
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
	{"simulate, a shop of 31 resources", "simulate .", "Converged", shop(10)},
	{"simulate, a shop of 301 resources", "simulate .", "Converged", shop(100)},
	{"simulate --schemas, 100 CRDs in 7 MB", "simulate app --schemas crds", "Converged", provider(100)},
	{"simulate --schemas, 1,000 CRDs in 70 MB", "simulate app --schemas crds", "Converged", provider(1000)},
	{"test, 20 tests", "test", "20 passed, 0 failed", tests(20)},
	{"test, 200 tests", "test", "200 passed, 0 failed", tests(200)},
	{"check, 10 Compositions", "check .", "Passed", repository(10)},
	{"check, 100 Compositions", "check .", "Passed", repository(100)},
	{"check, a shop of 10 resources", "check .", "Passed", shop(3)},
	{"check, a shop of 100 resources", "check .", "Passed", shop(33)},
	{"check, 30 resources", "check .", "Passed", chain(30, 5, false)},
	{"check, 300 resources", "check .", "Passed", chain(300, 5, false)},
}
