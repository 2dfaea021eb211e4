// Package limit keeps one template from taking the server down: it bounds each
// call, and how many heavy calls run at once.
package limit

import (
	"errors"
	"fmt"
	"time"
)

// MiB is the unit of the size limits.
const MiB = 1 << 20

// Limits bound one call.
type Limits struct {
	Time time.Duration
	// Memory is for values and output, in bytes.
	Memory int64
	// Depth is for the nesting of helpers, and of data.
	Depth int
	// Response is the encoded response's size, in bytes.
	Response int
	// NoDNS refuses DNS look-ups.
	NoDNS bool
}

// Defaults returns the limits that apply when no flag is given.
func Defaults() Limits {
	return Limits{Time: 5 * time.Second, Memory: 256 * MiB, Depth: 1000, Response: 4 * MiB}
}

const (
	timeLimit        = "time"
	concurrencyLimit = "concurrency"
)

// An Error says that a call passed a limit. It is always Fatal.
type Error struct {
	// Name is the limit's, such as "time".
	Name string
	// Amount is the limit's value, with its unit.
	Amount string
	// Flag raises the limit.
	Flag string
}

func (e *Error) Error() string {
	return fmt.Sprintf("the %s limit of %s is exceeded (%s raises it)", e.Name, e.Amount, e.Flag)
}

// ErrCancelled ends a call that nobody waits for any more.
var ErrCancelled = errors.New("the caller cancelled the call, or its time limit ran out")

// Stops reports whether err must end the call, rather than leave a hole.
func Stops(err error) bool {
	_, isPassed := errors.AsType[*Error](err)
	return isPassed || errors.Is(err, ErrCancelled)
}

// ByTheClock reports whether err is that of a call that ran out of time.
func ByTheClock(err error) bool {
	var passed *Error
	return errors.As(err, &passed) && (passed.Name == timeLimit || passed.Name == concurrencyLimit)
}

// CheckResponse returns an Error if a response of size bytes is too large.
func (l Limits) CheckResponse(size int) error {
	if size > l.Response {
		return &Error{Name: "response size", Amount: mebibytes(int64(l.Response)), Flag: "--max-response-size"}
	}
	return nil
}

func mebibytes(n int64) string {
	return fmt.Sprintf("%.4g MiB", float64(n)/MiB)
}
