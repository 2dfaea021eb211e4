package audit

import (
	"context"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// A charge lays a harm to the line that causes it.
type charge struct {
	cause story.Line
	harm  Harm
}

// blame finds the cause of each of an outage's injuries.
func (a *auditor) blame(ctx context.Context, o outage, t trial) (charges []charge, err error) {
	usual, err := a.usual()
	if err != nil {
		return nil, err
	}
	var during []*simulate.Inquiry
	if t.worst != nil {
		worst, err := t.worst.Inquire(ctx)
		if err != nil {
			return nil, err
		}
		during = append(during, worst)
	}
	if charges, sure := chargesOf(t.injuries, usual, during); sure {
		return charges, nil
	}
	// A test may flip only on the way, as the XR's status and a deleted resource come back by themselves.
	begun, err := batch{o}.begin(a.settled)
	if err != nil {
		return nil, err
	}
	onTheWay, err := begun.InquireOnTheWay(ctx)
	charges, _ = chargesOf(t.injuries, usual, append(onTheWay, during...))
	return charges, err
}

// chargesOf isn't sure if more inquiries might show a test that has flipped.
func chargesOf(injuries []injury, usual *simulate.Inquiry, during []*simulate.Inquiry) (charges []charge, sure bool) {
	sure = true
	lay := func(harm Harm, in *simulate.Inquiry, name string, field []string, others ...*simulate.Inquiry) {
		cause, isSure := in.Cause(name, field, others...)
		charges, sure = append(charges, charge{cause, harm}), sure && isSure
	}
	for _, hurt := range injuries {
		harm := Harm{Kind: hurt.kind, Subject: hurt.subject}
		switch {
		case len(hurt.edits) > 0:
			// A resource that is replaced is deleted for the sake of its fields.
			for _, e := range firstOfEachField(hurt.edits) {
				harm.Edits = []story.Edit{e}
				lay(harm, usual, hurt.subject, e.Keys, during...)
			}
		case hurt.kind == Detail:
			lay(harm, usual, "", []string{"data", hurt.subject}, during...)
		case hurt.kind == Created:
			in := usual
			if i := slices.IndexFunc(during, func(q *simulate.Inquiry) bool { return q.Renders(hurt.subject) }); i >= 0 {
				in = during[i]
			} else {
				sure = false
			}
			lay(harm, in, hurt.subject, nil, usual)
		case hurt.failure != nil && hurt.failure.Fatal && len(hurt.failure.Lines) > 0:
			harm.Why = hurt.failure.Cause
			charges = append(charges, charge{hurt.failure.Lines[0], harm})
		default:
			lay(harm, usual, outermostDeleted(hurt.subject, injuries), nil, during...)
		}
	}
	return charges, sure
}

// outermostDeleted returns the nested XR that takes a resource with it, or else the resource.
func outermostDeleted(name string, injuries []injury) string {
	for _, other := range injuries {
		if other.kind == Deleted && strings.HasPrefix(name, other.subject+"/") {
			name = other.subject
		}
	}
	return name
}

// firstOfEachField leaves out the edits that put a value back.
func firstOfEachField(edits []story.Edit) (first []story.Edit) {
	for _, e := range edits {
		if !slices.ContainsFunc(first, func(earlier story.Edit) bool { return earlier.Path == e.Path }) {
			first = append(first, e)
		}
	}
	return first
}
