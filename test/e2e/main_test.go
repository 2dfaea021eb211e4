// Package e2e tests the function's binary and package on a real control plane. Run it with make e2e.
package e2e

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/syncwaves/function-sync-waves/test/e2e/internal/cluster"
)

// plane is the control plane that all tests share.
var plane *cluster.Cluster

var commands = flag.String("commands", cluster.Repository("bin", "function"), "the binary with the offline commands")

func TestMain(m *testing.M) {
	function := flag.String("function", cluster.Repository("bin", "server"), "the binary that serves")
	flag.Parse()

	var err error
	code := 1
	if plane, err = cluster.Start(cluster.Options{Function: *function}); err != nil {
		fmt.Fprintln(os.Stderr, "Cannot start the control plane:", err)
	} else {
		code = m.Run()
	}
	if err := plane.Stop(code != 0); err != nil {
		fmt.Fprintln(os.Stderr, "Cannot clean up:", err)
	}
	os.Exit(code)
}
