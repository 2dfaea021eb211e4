package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/syncwaves/function-sync-waves/test/measure"
)

// each gives every runaway a small server to itself, and shows the memory that it
// reaches. In a flood, most get no turn to.
func (l load) each(ctx context.Context) error {
	container := containers[len(containers)-1]
	const row = "%-24s %16v %10v\n"
	fmt.Printf(row, fmt.Sprintf("%d at once, in %d MiB", measure.Callers, container), "refused within", "peak MiB")
	var outgrown []string
	for _, r := range runaways {
		took, peak, err := l.alone(ctx, r, container)
		if err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
		fmt.Printf(row, r.name, took.Round(10*time.Millisecond), peak)
		if peak > allowedIn(container) {
			outgrown = append(outgrown, r.name)
		}
	}
	if len(outgrown) > 0 {
		return fmt.Errorf("these outgrew nine tenths of the container: %s", strings.Join(outgrown, ", "))
	}
	return nil
}

func (l load) alone(ctx context.Context, r runaway, container int) (took time.Duration, peak int, err error) {
	s, err := l.start(ctx, "--max-memory", strconv.Itoa(container))
	if err != nil {
		return 0, 0, err
	}
	defer s.Stop()
	var callers errgroup.Group
	began := time.Now()
	for i := range measure.Callers {
		callers.Go(func() error {
			// One connection wouldn't be given all the turns.
			client, err := s.Dial()
			if err != nil {
				return err
			}
			defer client.Close()
			return r.send(ctx, client, i)
		})
	}
	err = callers.Wait()
	usage, usageErr := s.Usage()
	return time.Since(began), usage.Peak, errors.Join(err, usageErr)
}
