package function

import (
	"fmt"
	"path"
	"runtime"
	"strings"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// A Report says how a call went, for logs and metrics. Of the request it holds
// only the XR's name.
type Report struct {
	// XR is namespace/name, or just the name of a cluster-scoped XR.
	XR string
	// Outcome is the reason of the step's condition, Fatal, or Rendered if it has none.
	Outcome string
	// Render is the time taken to compile and run the template.
	Render time.Duration
	// CacheHit and CacheMiss are both false for a call that came to no template.
	CacheHit, CacheMiss bool
	// CacheSize is the bytes of all compiled templates, after a miss.
	CacheSize int64
}

func (c *Call) finishReport() Report {
	r := c.report
	metadata := c.xr.Get("metadata")
	r.XR = strings.Clone(metadata.Get("name").Str())
	if namespace := metadata.Get("namespace").Str(); namespace != "" {
		r.XR = namespace + "/" + r.XR
	}
	switch {
	case c.Err != nil:
		r.Outcome = "Fatal"
	case c.Result != nil && c.Result.Condition != nil:
		r.Outcome = c.Result.Condition.GetReason()
	default:
		r.Outcome = "Rendered"
	}
	return r
}

// recoverTo turns a panic into an error. That gives the panic's place and type
// but not its value, which may hold a secret.
func recoverTo(err *error) {
	switch cause := recover().(type) {
	case nil:
	case limit.Abort:
		*err = cause.Err
	default:
		*err = fmt.Errorf("internal error: the function panicked with a %T in %s; this is a bug, please report it", cause, panicSite())
	}
}

func panicSite() string {
	// Skip Callers, panicSite and recoverTo.
	callers := make([]uintptr, 16)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf("%s (%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
}
