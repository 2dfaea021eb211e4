package remote

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os/exec"
	"runtime"
	"strings"
	"time"
)

// grace is how long a program has to end when it is asked to.
const grace = time.Second

// metricsAddress is on the port where the Go SDK serves metrics, on every
// interface and with no flag to say otherwise. While we hold the port, the SDK
// fails to listen there, and goes on without metrics.
const metricsAddress = "127.0.0.1:8080"

// A program is a function's process.
type program struct {
	address string
	cmd     *exec.Cmd
	cancel  context.CancelFunc
	// running ends when the process has. Only then may cmd and output be read.
	running context.Context
	output  tail
}

func start(ctx context.Context, name string) (*program, error) {
	var network net.ListenConfig
	free, err := network.Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("cannot find a free port: %w", err)
	}
	p := &program{address: free.Addr().String()}
	_ = free.Close()

	ctx, p.cancel = context.WithCancel(ctx)
	p.cmd = exec.CommandContext(ctx, name, "--insecure", "--address="+p.address)
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = &p.output, &p.output, grace
	ownGroup(p.cmd)

	var exited context.CancelFunc
	p.running, exited = context.WithCancel(context.Background())
	started := make(chan error)
	go func() {
		defer exited()
		// Linux ends the process with the thread that started it.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		// If this fails, the port is taken already, which serves as well.
		if metrics, err := network.Listen(ctx, "tcp", metricsAddress); err == nil {
			defer metrics.Close()
		}
		err := p.cmd.Start()
		started <- err
		if err == nil {
			_ = p.cmd.Wait() // outcome reports how it ended.
			killGroup(p.cmd)
		}
	}()
	if err := <-started; err != nil {
		p.stop()
		return nil, cannotStart(err)
	}
	return p, nil
}

func cannotStart(err error) error {
	if errors.Is(err, exec.ErrNotFound) {
		return errors.New("there is no such program on PATH: give its path, such as ./function, or host:port")
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot start it: %w", err)
}

func (p *program) stop() {
	p.cancel()
	<-p.running.Done()
}

// exitsSoon allows for a connection that breaks just before its process is seen to end.
func (p *program) exitsSoon() bool {
	select {
	case <-p.running.Done():
		return true
	case <-time.After(2 * grace):
		return false
	}
}

func (p *program) outcome() string { return p.cmd.ProcessState.String() }

// notServing stops a program that never answered, and says why. It has seen no request, so its output holds no secret of one.
func (p *program) notServing(waited time.Duration) error {
	what := fmt.Sprintf("it didn't answer within %s", waited)
	if p.running.Err() != nil {
		what = fmt.Sprintf("it exited before it served (%s)", p.outcome())
	}
	p.stop()
	what += ". It was started with " + strings.Join(p.cmd.Args[1:], " ")
	if output := strings.TrimSpace(string(p.output)); output != "" {
		what += ", and its output ends " + printable(output)
	}
	return errors.New(what)
}

// A tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(b []byte) (int, error) {
	*t = append(*t, b...)
	*t = (*t)[max(0, len(*t)-longestQuote):]
	return len(b), nil
}
