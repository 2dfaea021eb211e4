// Package finding holds what the offline commands have to say, and the verdict
// that follows from it. Every command and every format uses the same list.
package finding

import (
	"fmt"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// A Severity says what a finding means for the verdict.
type Severity string

// The severities.
const (
	// Note says what the simulation assumed.
	Note Severity = "note"
	// Warning is likely to go wrong in a cluster. It fails a strict run.
	Warning Severity = "warning"
	// Gap is something that wasn't seen, and could hide a fault. It leaves a run unjudged.
	Gap Severity = "unjudged"
	// Error fails every run.
	Error Severity = "error"
)

// A Finding is one thing that a command has to say. Its texts hold no secret.
type Finding struct {
	Rule Rule
	// Severity starts as the rule's.
	Severity Severity
	// Place is zero for a finding about the whole run.
	Place   message.Place
	Message string
	// Details are further lines, such as the template's text or a remedy.
	Details []string
	// XRs names those that met it, where a command plays many.
	XRs []string
	// Cause is shared by the findings that one remedy mends, such as the steps that call one function. It may be empty.
	Cause string
	// InBase says that the commit which the files are held against has it too.
	InBase bool

	// Key tells findings of one rule apart. Without one, their texts do.
	Key string
}

// At returns a finding of the rule about a place, which may be zero.
func (r Rule) At(place message.Place, format string, args ...any) Finding {
	return Finding{Rule: r, Severity: r.Severity, Place: place, Message: fmt.Sprintf(format, args...)}
}

// Says returns a finding of the rule that has no place.
func (r Rule) Says(format string, args ...any) Finding {
	return r.At(message.Place{}, format, args...)
}

// Quotes returns a finding of the rule from a message that names some places. It is about the first.
func (r Rule) Quotes(text string, places ...message.Place) Finding {
	if len(places) == 0 {
		return r.Says("%s", text)
	}
	return r.At(places[0], "%s", strings.TrimPrefix(text, places[0].String()+": "))
}

// OnceFor makes the finding stand for all of its rule that have the same key, such as a kind.
func (f Finding) OnceFor(key string) Finding {
	f.Key = key
	return f
}

// OnceForLine makes the finding stand for all of its rule on its line that have
// the same key. A line in a loop meets many resources.
func (f Finding) OnceForLine(key string) Finding {
	return f.OnceFor(fmt.Sprintf("%s:%d %s", f.Place.File, f.Place.Line, key))
}

// CausedBy returns the finding with a Cause.
func (f Finding) CausedBy(cause string) Finding {
	f.Cause = cause
	return f
}

// String gives PLACE: MESSAGE, or only the message if there is no place.
func (f Finding) String() string {
	if f.Place.File == "" {
		return f.Message
	}
	return f.Place.String() + ": " + f.Message
}
