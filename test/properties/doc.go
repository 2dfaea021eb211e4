// Package properties tests three promises on generated Compositions, with oracles
// that know none of the planner's rules. Each has a file: outage_test.go,
// edit_test.go and spec_test.go.
//
// A failing scenario is cut down to the least that still fails, and is printed as
// templates and events. To play more seeds, or one again:
//
//	go test ./test/properties -seeds 5000
//	go test ./test/properties -run Outage -first-seed 17 -seeds 1
package properties
