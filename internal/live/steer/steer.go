// Package steer works out the annotation that approves a gate, or thaws resources.
package steer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/live/kubeapi"
	"github.com/syncwaves/function-sync-waves/internal/live/status"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

const mostListed = 10

// A Write is one annotation, for one XR.
type Write struct {
	XR *status.XR
	// Subjects are the gate, or the resources, that it is for.
	Subjects   []*status.Resource
	key, value string
}

// Apply sets the annotation, on the claim if there is one: that would overwrite its XR's.
func (w Write) Apply(ctx context.Context, c *kubeapi.Client) error {
	if w.XR.Annotated() == nil {
		return fmt.Errorf("cannot read %s, which carries the annotations of %s", w.XR.Claim, w.XR.Ref)
	}
	return c.Annotate(ctx, w.XR.Annotated(), w.key, w.value)
}

// Approve returns the write for a gate that waits for an approval now. That of a nested XR is named RESOURCE/GATE.
func Approve(top *status.XR, name string) (Write, error) {
	var waiting, known []string
	var idle *status.Resource
	for prefix, x := range top.All() {
		for _, gate := range x.Gates {
			key, value := gate.Approving()
			known = append(known, prefix+gate.Name)
			switch isNamed := prefix+gate.Name == name; {
			case isNamed && key != "":
				return Write{XR: x, Subjects: []*status.Resource{gate}, key: key, value: value}, nil
			case isNamed:
				idle = gate
			case key != "":
				waiting = append(waiting, prefix+gate.Name)
			}
		}
	}
	switch {
	case idle != nil && idle.State == status.Queued:
		return Write{}, fmt.Errorf("the rollout hasn't come to the gate %s yet", name)
	case idle != nil:
		return Write{}, fmt.Errorf("the gate %s is %s, and waits for no approval", name, idle.State)
	case len(waiting) > 0:
		return Write{}, fmt.Errorf("%s has no gate %q that waits for an approval, only %s", top.Ref, name, message.List(waiting, mostListed))
	default:
		return Write{}, fmt.Errorf("%s has no gate %q that waits for an approval%s", top.Ref, name, message.Hint(name, known))
	}
}

// Thaw returns the writes for the named resources of an XR. A nested XR's is named RESOURCE/RESOURCE. Each must have a token.
func Thaw(top *status.XR, names []string) ([]Write, error) {
	var writes []Write
	var offered []string
	unmet := slices.Clone(names)
	for prefix, x := range top.All() {
		w := thawOf(x, prefix, names)
		if len(w.Subjects) > 0 {
			writes = append(writes, w)
		}
		for _, r := range w.Subjects {
			unmet = slices.DeleteFunc(unmet, func(name string) bool { return isNamed(r, prefix, name) })
		}
		for _, r := range x.Resources {
			if r.Token != "" {
				offered = append(offered, prefix+r.Token)
			}
		}
	}
	switch {
	case len(unmet) == 0:
		return writes, nil
	case len(offered) == 0:
		return nil, fmt.Errorf("nothing of %s waits in a way that a thaw can end", top.Ref)
	default:
		return nil, fmt.Errorf("%s offers no token for %s, only %s", top.Ref, message.List(unmet, mostListed), message.List(offered, mostListed))
	}
}

// ThawFleet returns a write for each XR that has a token for one of the named resources.
func ThawFleet(xrs []*status.XR, names []string) ([]Write, error) {
	var writes []Write
	for _, x := range xrs {
		if w := thawOf(x, "", names); len(w.Subjects) > 0 {
			writes = append(writes, w)
		}
	}
	if len(writes) == 0 {
		return nil, fmt.Errorf("no XR offers a token for %s", message.List(names, mostListed))
	}
	return writes, nil
}

// isNamed takes a whole token too, which then confirms only the action that was seen.
func isNamed(r *status.Resource, prefix, name string) bool {
	return r.Token != "" && (name == prefix+r.Name || name == prefix+r.Token)
}

func thawOf(x *status.XR, prefix string, names []string) Write {
	w := Write{XR: x, key: keys.Thaw}
	// Another resource's token may have yet to act: a deletion can take several reconciles.
	entries := strings.FieldsFunc(x.Annotated().Annotation(keys.Thaw), func(r rune) bool { return r == ',' || r == '\n' })
	for _, r := range x.Resources {
		if slices.ContainsFunc(names, func(name string) bool { return isNamed(r, prefix, name) }) {
			entries = slices.DeleteFunc(entries, func(entry string) bool { return status.ResourceOfToken(entry) == status.ResourceOfToken(r.Entry()) })
			entries, w.Subjects = append(entries, r.Entry()), append(w.Subjects, r)
		}
	}
	// An entry with no token does nothing but give a Warning.
	w.value = strings.Join(slices.DeleteFunc(entries, func(entry string) bool { return status.ResourceOfToken(entry) == "" }), ",")
	return w
}
