package server

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"github.com/google/go-cmp/cmp"
)

// sleeper is a function whose calls take as long as their tags say.
type sleeper struct{}

func (sleeper) RunFunction(_ context.Context, req *fnv1.RunFunctionRequest) (*fnv1.RunFunctionResponse, error) {
	length, err := time.ParseDuration(req.GetMeta().GetTag())
	time.Sleep(length)
	return nil, err
}

// A loaded is a throttle in a process whose use of CPU the test sets.
type loaded struct {
	*throttle

	cpu     time.Duration
	changes []bool
}

func newLoaded() *loaded {
	l := &loaded{}
	l.throttle = &throttle{
		Function: sleeper{}, since: time.Now(),
		cpuUsed: func() (time.Duration, error) { return l.cpu, nil },
		useAll:  func(all bool) { l.changes = append(l.changes, all) },
	}
	l.wantAll.Store(true)
	return l
}

func (l *loaded) call(length time.Duration) {
	_, _ = l.RunFunction(context.Background(), &fnv1.RunFunctionRequest{Meta: &fnv1.RequestMeta{Tag: length.String()}})
}

// serve makes short calls for a second, which use that many cores.
func (l *loaded) serve(cores float64) {
	for range 1000 {
		l.mu.Lock()
		l.cpu += time.Duration(cores * float64(time.Millisecond))
		l.mu.Unlock()
		l.call(time.Millisecond)
	}
}

func TestThreadsFollowTheLoad(t *testing.T) {
	const one, all = false, true
	cases := map[string]struct {
		reason string
		play   func(*loaded)
		want   []bool
	}{
		"Light": {
			reason: "One thread keeps up with less than a core.",
			play:   func(l *loaded) { l.serve(0.5) },
			want:   []bool{one},
		},
		"Rush": {
			reason: "Short calls that fill a core get all threads, until they are fewer again.",
			play:   func(l *loaded) { l.serve(0.5); l.serve(1); l.serve(1.8); l.serve(0.5) },
			want:   []bool{one, all, one},
		},
		"LongCallInFlight": {
			reason: "Others mustn't wait behind a long call, however little CPU the process is given.",
			play:   func(l *loaded) { l.serve(0.1); go l.call(2 * time.Second); l.serve(0.1) },
			want:   []bool{one, all},
		},
		"LongCallOver": {
			reason: "A long call counts only while it runs.",
			play:   func(l *loaded) { l.serve(0.1); l.call(time.Second); l.serve(0.1) },
			want:   []bool{one, all, one},
		},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l := newLoaded()
				tc.play(l)
				synctest.Wait()
				l.changing.Lock()
				if diff := cmp.Diff(tc.want, l.changes); diff != "" {
					t.Errorf("%s\n-want +got:\n%s", tc.reason, diff)
				}
				l.changing.Unlock()
				time.Sleep(time.Minute) // The calls in flight must end.
			})
		})
	}
}

func TestNoCallWaitsForAChangeOfThreads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, began := newLoaded(), time.Now()
		l.useAll = func(bool) { time.Sleep(time.Minute) }
		l.serve(0.5)
		if took := time.Since(began); took != time.Second {
			t.Errorf("a second's worth of calls took %s", took)
		}
		time.Sleep(time.Minute)
	})
}

func TestChosenThreadsAreKept(t *testing.T) {
	t.Setenv("GOMAXPROCS", "2")
	if got := OnFewThreads(sleeper{}); got != Function(sleeper{}) {
		t.Errorf("with GOMAXPROCS set, the function became a %T", got)
	}
}
