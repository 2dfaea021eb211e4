// Command bench compares the CPU per call and the peak memory of this function
// with function-go-templating's, which it calls the peer.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/test/measure"
)

const row = "%-18s %14v %14v %7v %12v %7v %9v %9v\n"

// errUnlike is for a workload on which the two would do different work.
var errUnlike = errors.New("the two functions don't compose the same resources")

type bench struct {
	function, peer string
	examples, only string
	rounds         int
	length         time.Duration
}

func main() {
	var b bench
	flag.StringVar(&b.function, "function", "", "`path` of this function's binary")
	flag.StringVar(&b.peer, "peer", "", "`path` of function-go-templating's binary")
	flag.StringVar(&b.examples, "examples", "example", "`folder` of the examples")
	flag.StringVar(&b.only, "run", "", "run only the workloads whose name has this `text`")
	flag.IntVar(&b.rounds, "rounds", 3, "rounds for each workload, of which the median is shown")
	flag.DurationVar(&b.length, "round", time.Second, "length of a round, for each binary")
	functions := flag.Bool("functions", false, "compare loops of each map, list and guard function, in place of the workloads")
	flag.Parse()
	log.SetFlags(0)
	if b.function == "" || b.peer == "" || b.rounds < 1 {
		log.Fatal("bench needs -function, -peer and at least one round (see -help)")
	}
	run := b.run
	if *functions {
		run = b.functions
	}
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func (b bench) run(ctx context.Context) error {
	builtIn, err := builtInWorkloads()
	if err != nil {
		return err
	}
	examples, err := exampleWorkloads(b.examples)
	if err != nil {
		return err
	}
	fmt.Printf(row, "workload", "peer CPU/call", "our CPU/call", "ratio", "with waves", "ratio", "peer MiB", "our MiB")
	if err := b.atRest(ctx); err != nil {
		return fmt.Errorf("at rest: %w", err)
	}
	for i, w := range slices.Concat(builtIn, examples) {
		if !strings.Contains(w.name, b.only) {
			continue
		}
		if err := b.compare(ctx, w); errors.Is(err, errUnlike) && i >= len(builtIn) {
			fmt.Printf("%-18s skipped: %v\n", w.name, errUnlike)
		} else if err != nil {
			return fmt.Errorf("%s: %w", w.name, err)
		}
	}
	return nil
}

// atRest compares memory before any call. It starts copies, since much more of a
// file is mapped while the page cache has it as the linker wrote it.
func (b bench) atRest(ctx context.Context) error {
	folder, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	var resident [2]int
	for i, binary := range []string{b.peer, b.function} {
		program := filepath.Join(folder, strconv.Itoa(i))
		if err := exec.CommandContext(ctx, "cp", "-L", binary, program).Run(); err != nil {
			return err
		}
		p, err := measure.Start(ctx, program)
		if err != nil {
			return err
		}
		time.Sleep(b.length)
		usage, err := p.Usage()
		p.Stop()
		if err != nil {
			return err
		}
		resident[i] = usage.Resident
	}
	fmt.Printf(row, "at rest", "", "", "", "", "", resident[0], resident[1])
	return nil
}

func (b bench) startBoth(ctx context.Context) (peer, ours *measure.Process, err error) {
	if peer, err = measure.Start(ctx, b.peer); err != nil {
		return nil, nil, err
	}
	if ours, err = measure.Start(ctx, b.function, "--metrics-address=127.0.0.1:0"); err != nil {
		peer.Stop()
	}
	return peer, ours, err
}

// compare gives each workload fresh processes, so that a peak is its own.
func (b bench) compare(ctx context.Context, w workload) error {
	peer, ours, err := b.startBoth(ctx)
	if err != nil {
		return err
	}
	defer peer.Stop()
	defer ours.Stop()

	var waved []*fnv1.RunFunctionRequest
	for _, req := range w.requests {
		waved = append(waved, measure.WithWaves(req))
		if err := errors.Join(settleAlike(ctx, req, peer, ours), settleAlike(ctx, waved[len(waved)-1], nil, ours)); err != nil {
			return err
		}
	}
	median, err := b.alternate(ctx, w.requests, waved, peer, ours)
	if err != nil {
		return err
	}
	peerUsage, peerErr := peer.Usage()
	ourUsage, ourErr := ours.Usage()
	if err := errors.Join(peerErr, ourErr); err != nil {
		return err
	}
	ratio := func(ours time.Duration) string { return fmt.Sprintf("%.1fx", median.peer.Seconds()/ours.Seconds()) }
	fmt.Printf(row, w.name, median.peer.Round(time.Microsecond), median.ours.Round(time.Microsecond), ratio(median.ours),
		median.waves.Round(time.Microsecond), ratio(median.waves), peerUsage.Peak, ourUsage.Peak)
	return nil
}

// settleAlike settles req, and checks that the peer, unless it is nil, composes as many resources.
func settleAlike(ctx context.Context, req *fnv1.RunFunctionRequest, peer, ours *measure.Process) error {
	err := measure.Settle(ctx, ours, req)
	if err == nil && peer != nil {
		var theirs *fnv1.RunFunctionResponse
		if theirs, err = peer.Call(ctx, req); err == nil && len(theirs.GetDesired().GetResources()) != len(req.GetObserved().GetResources()) {
			return errUnlike
		}
	}
	if errors.Is(err, measure.ErrFatal) {
		return fmt.Errorf("%w: %w", errUnlike, err)
	}
	return err
}

// A round is the CPU per call of the peer, and ours with the same input and with waves: {} added.
type round struct{ peer, ours, waves time.Duration }

// alternate has them take turns, so that other load on the machine hits all. It
// returns the median of each.
func (b bench) alternate(ctx context.Context, plain, waved []*fnv1.RunFunctionRequest, peer, ours *measure.Process) (round, error) {
	var costs [3][]time.Duration
	for range b.rounds {
		for i, turn := range []struct {
			of       *measure.Process
			requests []*fnv1.RunFunctionRequest
		}{{peer, plain}, {ours, plain}, {ours, waved}} {
			cost, err := turn.of.Repeat(ctx, b.length, turn.requests...)
			if err != nil {
				return round{}, err
			}
			costs[i] = append(costs[i], cost.CPUPerCall)
		}
	}
	median := func(i int) time.Duration { return slices.Sorted(slices.Values(costs[i]))[b.rounds/2] }
	return round{peer: median(0), ours: median(1), waves: median(2)}, nil
}
