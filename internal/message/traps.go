package message

import "fmt"

// A Trap is a known way for a wait to last for ever, or to go unheeded. The XR's
// condition names one that it may be caught in, and simulate one that lies ahead.
type Trap struct{ caught, ahead string }

// The traps. Each wording takes the names that its verbs ask for.
var (
	UnboundClaim = Trap{
		`If %s binds on first use, it waits for its Pod: put both in one wave, or give it blocking: "false".`,
		`%s waits for the PersistentVolumeClaim %s, which it mounts. Storage that binds on first use waits for %[1]s in turn. Put them in one wave, or give the claim blocking: "false".`,
	}
	UnknownReadiness = Trap{
		`If %s never gets a Ready condition, give it ready-when, or ready: "True".`,
		`%s is of the kind %s, whose readiness isn't known. Unless that kind gets the condition Ready, it is waited on for ever. Give it ready-when or ready: "True". If it is an XR, give its XRD.`,
	}
	PatchedWhileHeld = Trap{
		"A step patches %s while it is held, and the patch is dropped until it is due.",
		"step %q changes %s by name, but step %q holds that back at first. It would fail, or create it out of turn. Patch it before the step that orders it.",
	}
	GuardedDocument = Trap{
		ahead: "%s is rendered only under a condition on %s, so later waves don't wait for it until that is true. Drop the if around it, and let its wave hold it.",
	}
	ErasedMark = Trap{
		"The XR is Ready because a later step erases the mark that it isn't: end the pipeline with a step that only orders.",
		"step %q (%s) comes after the waves, and may erase the mark that keeps the XR unready while resources are held. End the pipeline with a step of %s whose input has waves and no source.",
	}
)

// Caught words the trap for the XR's condition.
func (t Trap) Caught(names ...any) string { return fmt.Sprintf(t.caught, names...) }

// Ahead words the trap as a warning about a place.
func (t Trap) Ahead(place Place, names ...any) Problem {
	return Problem{Place: place, Cause: Text(fmt.Sprintf(t.ahead, names...))}
}
