package status

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/live/replay"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
	"github.com/syncwaves/function-sync-waves/internal/simulate/redact"
)

// No field's value is shown at all. A secret can still be in a name, in a field's key, or in what an error quotes.

// A screen masks the secrets of one XR.
type screen struct {
	*redact.Screen
	// templates are set if they may read a secret, and so make a key of one.
	templates []string
}

func newScreen(result *replay.Result) screen {
	s := screen{Screen: redact.New(later.NewTable(), false)}
	s.Given(redact.NewGiven(result.Secrets...))
	if result.Run == nil {
		return s
	}
	mayReadSecrets := result.Run.MayReadSecrets()
	for _, name := range result.Run.SecretNames {
		s.Named(name)
	}
	for _, call := range result.Run.Calls {
		for _, part := range call.Template {
			s.Template(part.Text)
			if mayReadSecrets {
				s.templates = append(s.templates, part.Text)
			}
		}
		for _, name := range call.SecretNames {
			s.Named(name)
		}
		for _, output := range call.PrintedSecrets {
			s.Printed(output)
		}
	}
	return s
}

func (s screen) texts(texts []string) []string {
	var shown []string
	for _, text := range texts {
		shown = append(shown, s.Text(text))
	}
	return shown
}

// field ends a path at the first key that no template spells out. The secret that it was made from may be gone by now.
func (s screen) field(path string) string {
	if s.templates == nil {
		return s.Text(path)
	}
	end := 0
	for i, key := range strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune(".[]/", r) }) {
		start := end + strings.Index(path[end:], key)
		isSpelt := slices.ContainsFunc(s.templates, func(text string) bool { return strings.Contains(text, key) })
		if i > 0 && !isSpelt {
			return s.Text(path[:start]) + message.Redacted
		}
		end = start + len(key)
	}
	return s.Text(path)
}

func (x *XR) mask(s screen) {
	x.Messages, x.Missing, x.NotFound = s.texts(x.Messages), s.texts(x.Missing), s.texts(x.NotFound)
	for _, r := range slices.Concat(x.Resources, x.Gates) {
		name := s.Name(r.Name)
		r.Token = strings.Replace(r.Token, r.Name, name, 1)
		r.Name, r.Object, r.Detail, r.Approval = name, s.Name(r.Object), s.Text(r.Detail), s.Text(r.Approval)
		fields := make([]string, len(r.Fields))
		for i, field := range r.Fields {
			fields[i] = s.field(field)
		}
		r.Fields = slices.Compact(fields)
		for i := range r.Waits {
			w := &r.Waits[i]
			w.On, w.Why, w.Advice, w.cause = s.Name(w.On), s.Text(w.Why), s.Text(w.Advice), s.Text(w.cause)
		}
	}
}
