package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/syncwaves/function-sync-waves/test/measure"
)

// containers are the sizes, in MiB, that the server is told it has.
var containers = []int{1024, 256}

// flood has one client send runaway templates, no two alike, while another sends
// ordinary calls.
func (l load) flood(ctx context.Context) error {
	for _, container := range containers {
		var refused atomic.Int64
		err := l.beside(ctx, container, l.flooders, func(ctx context.Context, client *measure.Client, i int) error {
			return sendRunaways(ctx, client, i, &refused)
		})
		if err != nil {
			return err
		}
		fmt.Printf("  %d runaway calls of %d kinds were in flight for %s, and %d were refused with a Fatal\n", l.flooders, len(runaways), l.floodLength, refused.Load())
	}
	return nil
}

// contexts has one client send many calls that are large only in their context.
func (l load) contexts(ctx context.Context) error {
	const calls, entries = 100, 10_000
	req, err := usual.request()
	if err != nil {
		return err
	}
	accounts := measure.Object{}
	for i := range entries {
		accounts[fmt.Sprint("account-", i)] = measure.Object{"id": i, "region": "eu-north-1", "zones": []any{"a", "b"}}
	}
	if req.Context, err = measure.Packed(measure.Object{"accounts": accounts}); err != nil {
		return err
	}
	err = l.beside(ctx, containers[len(containers)-1], calls, func(ctx context.Context, client *measure.Client, _ int) error {
		for {
			if err := client.Send(ctx, req); ctx.Err() != nil {
				return nil
			} else if err != nil {
				return fmt.Errorf("a call with a large context failed: %w", err)
			}
		}
	})
	if err == nil {
		fmt.Printf("  %d calls with a context of %d KB were in flight for %s\n", calls, proto.Size(req.GetContext())/1000, l.floodLength)
	}
	return err
}

// beside sends ordinary calls while that many others do their worst on a connection
// of their own. It fails if an ordinary call does, or if the server outgrows its container.
func (l load) beside(ctx context.Context, container, others int, worst func(ctx context.Context, client *measure.Client, i int) error) error {
	s, err := l.start(ctx, "--max-memory", strconv.Itoa(container))
	if err != nil {
		return err
	}
	defer s.Stop()
	flooder, err := s.Dial()
	if err != nil {
		return err
	}
	defer flooder.Close()

	flooding, stop := context.WithCancel(ctx)
	var flooders errgroup.Group
	for i := range others {
		flooders.Go(func() error { return worst(flooding, flooder, i) })
	}
	waits, err := l.sendOrdinary(ctx, s.Client)
	stop()
	usage, usageErr := s.Usage()
	softLimit, limitErr := s.metric(ctx, "go_gc_gomemlimit_bytes")
	if err := errors.Join(err, flooders.Wait(), usageErr, limitErr); err != nil {
		return err
	}
	slices.Sort(waits)
	fmt.Printf("in %d MiB: peak memory %d MiB, with a soft limit of %.0f MiB on the heap and its ballast\n", container, usage.Peak, softLimit/(1<<20))
	fmt.Printf("  all %d ordinary calls succeeded: median %s, slowest %s\n",
		len(waits), waits[len(waits)/2].Round(100*time.Microsecond), waits[len(waits)-1].Round(time.Millisecond))
	if usage.Peak > allowedIn(container) {
		return errors.New("the server outgrew nine tenths of its container")
	}
	return nil
}

// allowedIn is the part of a container that the server plans to stay in, with its binary.
func allowedIn(container int) int { return container * 9 / 10 }

func sendRunaways(ctx context.Context, client *measure.Client, flooder int, refused *atomic.Int64) error {
	for i := flooder; ; i++ {
		if err := runaways[i%len(runaways)].send(ctx, client, flooder); ctx.Err() != nil {
			return nil
		} else if err != nil {
			return err
		}
		refused.Add(1)
	}
}

// sendOrdinary returns how long each call took.
func (l load) sendOrdinary(ctx context.Context, client *measure.Client) ([]time.Duration, error) {
	req, err := usual.request()
	if err != nil {
		return nil, err
	}
	var waits []time.Duration
	for end := time.Now().Add(l.floodLength); len(waits) == 0 || time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		sent := time.Now()
		if _, err := client.Call(ctx, req); err != nil {
			return nil, fmt.Errorf("an ordinary call failed: %w", err)
		}
		waits = append(waits, time.Since(sent))
	}
	return waits, nil
}
