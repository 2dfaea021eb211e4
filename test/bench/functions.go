package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/test/measure"
)

// functions compares the CPU per call of each loop. It fails if one costs more
// here than on the peer, with the same input.
func (b bench) functions(ctx context.Context) error {
	peer, ours, err := b.startBoth(ctx)
	if err != nil {
		return err
	}
	defer peer.Stop()
	defer ours.Stop()

	const row = "%-32s %9v %9v %9v   %9v %9v %9v\n"
	fmt.Printf("%-32s %29s   %29s\n", "CPU per call", fmt.Sprint(loopSizes[0], " resources"), fmt.Sprint(loopSizes[1], " resources"))
	fmt.Printf(row, "loop", "peer", "ours", "waves", "peer", "ours", "waves")
	var dearer []string
	for _, l := range loops {
		for _, guarded := range []bool{false, true} {
			name := l.label(guarded)
			if !strings.Contains(name, b.only) {
				continue
			}
			columns := []any{name}
			for _, size := range loopSizes {
				c, err := b.compareLoop(ctx, l.template(size, guarded), size, peer, ours)
				if err != nil {
					return fmt.Errorf("%s: %w", name, err)
				}
				if c.ours > c.peer {
					dearer = append(dearer, fmt.Sprintf("%s at %d", name, size))
				}
				columns = append(columns, c.peer.Round(10*time.Microsecond), c.ours.Round(10*time.Microsecond), c.waves.Round(10*time.Microsecond))
			}
			fmt.Printf(row, columns...)
		}
	}
	if len(dearer) > 0 {
		return fmt.Errorf("these cost more than on the peer: %s", strings.Join(dearer, "; "))
	}
	return nil
}

func (b bench) compareLoop(ctx context.Context, template string, size int, peer, ours *measure.Process) (round, error) {
	plain, plainErr := loopRequest(ctx, ours, template, size, false)
	waved, wavedErr := loopRequest(ctx, ours, template, size, true)
	if err := errors.Join(plainErr, wavedErr); err != nil {
		return round{}, err
	}
	theirs, peerErr := peer.Call(ctx, plain)
	own, ourErr := ours.Call(ctx, plain)
	if err := errors.Join(peerErr, ourErr); err != nil {
		return round{}, err
	}
	if summary := summaryOf(theirs); summary == nil || !proto.Equal(summary, summaryOf(own)) {
		return round{}, errUnlike
	}
	return b.alternate(ctx, []*fnv1.RunFunctionRequest{plain}, []*fnv1.RunFunctionRequest{waved}, peer, ours)
}

// summaryOf returns what a loop has worked out. The rest of that resource differs by our memo.
func summaryOf(rsp *fnv1.RunFunctionResponse) *structpb.Value {
	return rsp.GetDesired().GetResources()["summary"].GetResource().GetFields()["spec"]
}

// loopRequest returns the request of an XR whose hosts are there, and which has settled.
func loopRequest(ctx context.Context, function measure.Caller, template string, size int, waves bool) (*fnv1.RunFunctionRequest, error) {
	there, thereErr := measure.Inline(hosts(size), nil)
	req, err := measure.Inline(template, nil)
	if err := errors.Join(thereErr, err); err != nil {
		return nil, err
	}
	if err := measure.Settle(ctx, function, there); err != nil {
		return nil, err
	}
	req.Observed = there.GetObserved()
	if waves {
		req = measure.WithWaves(req)
	}
	return req, measure.Settle(ctx, function, req)
}
