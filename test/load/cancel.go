package main

import (
	"context"
	"fmt"
	"strings"
	"time"
)

const (
	// promisedStop is how soon a cancelled call must end.
	promisedStop = 100 * time.Millisecond

	method  = `grpc_method="RunFunction",grpc_service="apiextensions.fn.proto.v1.FunctionRunnerService",grpc_type="unary"`
	started = "grpc_server_started_total{" + method + "}"
	fatals  = `function_sync_waves_outcomes_total{reason="Fatal"}`
)

// cancel shows how long each runaway goes on after its caller has gone. It cancels
// at several moments, so as to meet several stages.
func (l load) cancel(ctx context.Context) error {
	s, err := l.start(ctx)
	if err != nil {
		return err
	}
	defer s.Stop()
	moments := []time.Duration{50 * time.Millisecond, 200 * time.Millisecond, 500 * time.Millisecond, time.Second}
	const row = "%-24s %10v %10v %10v %10v\n"
	fmt.Printf(row, "cancelled after", moments[0], moments[1], moments[2], moments[3])
	var late []string
	for _, r := range runaways {
		columns := []any{r.name}
		for _, moment := range moments {
			took, ran, err := s.cancelAfter(ctx, r, moment)
			switch {
			case err != nil:
				return fmt.Errorf("%s: %w", r.name, err)
			case !ran:
				columns = append(columns, "refused")
			default:
				columns = append(columns, took.Round(time.Millisecond))
				if took > promisedStop {
					late = append(late, r.name)
				}
			}
		}
		fmt.Printf(row, columns...)
	}
	if len(late) > 0 {
		return fmt.Errorf("these took more than %s to stop: %s", promisedStop, strings.Join(late, ", "))
	}
	return nil
}

// cancelAfter returns how long after its cancellation the server counted the call
// as ended. It reports false if the call was refused before that.
func (s server) cancelAfter(ctx context.Context, r runaway, moment time.Duration) (took time.Duration, ran bool, err error) {
	req, err := r.request(0)
	if err != nil {
		return 0, false, err
	}
	calling, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan error, 1)
	go func() { ended <- s.Send(calling, req) }()
	select {
	case err := <-ended:
		return 0, false, err
	case <-time.After(moment):
	}
	calls, err := s.metric(ctx, started)
	cancel()
	for cancelled := time.Now(); err == nil; time.Sleep(2 * time.Millisecond) {
		// The series isn't there before the first Fatal.
		done, missing := s.metric(ctx, fatals)
		took = time.Since(cancelled)
		if missing == nil && done >= calls {
			return took, true, nil
		}
		if took > 10*time.Second {
			err = fmt.Errorf("it was still running after %s", took.Round(time.Second))
		}
	}
	return 0, false, err
}
