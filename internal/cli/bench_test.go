package cli

import (
	"fmt"
	"testing"

	"github.com/syncwaves/function-sync-waves/internal/simulate/simulatetest"
)

func benchmarkCommand(b *testing.B, files map[string]string, want string, args ...string) {
	run := commandIn(b, files, args...)
	for b.Loop() {
		run(want)
	}
}

func BenchmarkTest100Tests(b *testing.B) {
	files := map[string]string{"xr.yaml": simulatetest.XR, "composition.yaml": simulatetest.Chain(6, 2, "small", false)}
	for i := range 100 {
		files[fmt.Sprintf("tests/%d_test.yaml", i)] = fmt.Sprintf(`apiVersion: test.gotemplating.fn.crossplane.io/v1alpha1
kind: RolloutTest
metadata: {name: life-%d}
spec:
  xr: ../xr.yaml
  statuses: {r0: {status: {atProvider: {id: id-%[1]d}}}}
  steps:
    - expect: {order: [r0, r2, r4], resources: {r2: {spec: {forProvider: {parentId: id-%[1]d}}}}}
    - lose: r0
      expect: {unchanged: [r2]}
    - patch: {spec: {region: south}}
      expect: {changed: [r0, r1, r2, r3, r4, r5], deleted: []}
`, i)
	}
	benchmarkCommand(b, files, "100 passed, 0 failed.", "test", "tests")
}

func BenchmarkDiff200XRs(b *testing.B) {
	files := map[string]string{"old/c.yaml": simulatetest.Chain(10, 2, "small", false), "new/c.yaml": simulatetest.Chain(9, 2, "large", false), "live.yaml": simulatetest.Export(0, 200, 10, 2)}
	benchmarkCommand(b, files, "0 created, 1800 changed, 0 replaced, 200 deleted, in 200 of 200 XRs.", "diff", "old", "new", "-o", "live.yaml")
}

func BenchmarkAudit60Resources(b *testing.B) {
	b.Run("safe", func(b *testing.B) {
		benchmarkCommand(b, map[string]string{"xr.yaml": simulatetest.XR, "c.yaml": simulatetest.Chain(60, 15, "small", false)}, "0 findings, from 301 outages of 1 XR.", "audit", ".")
	})
	b.Run("guarded", func(b *testing.B) {
		benchmarkCommand(b, map[string]string{"xr.yaml": simulatetest.XR, "c.yaml": simulatetest.Chain(60, 15, "small", true)}, "45 findings, from 301 outages of 1 XR.", "audit", ".")
	})
}
