package value

import (
	"slices"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A Fault is an error that the evaluator went on past. Its text holds no secret.
type Fault struct {
	Place message.Place
	Failure
	// Inputs is the provenance of the values and conditions that led to the fault.
	// Its Absent are the missing keys among them.
	Inputs *Provenance
	// Deliberate says that the template called fail.
	Deliberate bool
	// OfShape says that a value is missing or of the wrong type, whatever its content.
	OfShape bool
}

// Problem returns the fault as messages give it.
func (f *Fault) Problem() message.Problem { return message.Problem{Place: f.Place, Cause: &f.Failure} }

func (f *Fault) Error() string { return f.Problem().Error() }

// A Failure says which expression failed, why, and through which helpers.
type Failure struct {
	// Expression is the template's own text.
	Expression string
	Cause      error
	// Helpers led to the expression, the outermost first.
	Helpers []Call
}

// A Call is one use of a helper.
type Call struct {
	Helper string
	Place  message.Place
}

func (f Failure) Error() string {
	text := "{{ " + f.Expression + " }}: " + f.Cause.Error()
	if len(f.Helpers) == 0 {
		return text
	}
	var steps []string
	for _, c := range slices.Backward(f.Helpers) {
		steps = append(steps, "in "+strconv.Quote(c.Helper)+", called at "+c.Place.String())
	}
	return text + " (" + strings.Join(steps, "; ") + ")"
}

func (f Failure) Unwrap() error { return f.Cause }

// Cites returns where the helpers are called.
func (f Failure) Cites() (places []message.Place) {
	for _, c := range f.Helpers {
		places = append(places, c.Place)
	}
	return places
}
