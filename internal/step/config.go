// Package step reads what a step is asked to do from its input, the
// function's flags and the XR's annotations.
package step

import (
	"time"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template"
)

// A Config is a valid input, with its defaults filled in and its sources read.
type Config struct {
	Template template.Template
	// TTL is the response's while nothing waits.
	TTL       time.Duration
	AutoReady bool
	OnOutage  v1beta1.OnOutage
	// Waves is nil unless the input has it. Its fields have their defaults.
	Waves *v1beta1.Waves
	// Grace is waves.grace, or its default even if the input has no waves.
	Grace time.Duration
	// Timeout is waves.timeout, or zero if there is none.
	Timeout time.Duration
	// Renamed maps old resource names to new ones. A new name may be an old one
	// in turn, but no chain loops, and no two old names have the same new one.
	Renamed map[string]string
	// KindRules are the input's readiness, in its order.
	KindRules []KindRule
	// OrderOnly says that there is no template: the step only orders the
	// resources of earlier steps.
	OrderOnly bool
	// Mistakes are likely mistakes in the input, each with its field.
	Mistakes []message.Problem
}
