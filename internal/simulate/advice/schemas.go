package advice

import (
	"context"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

// Manifest checks the user's XR against its schema.
func (a *Adviser) Manifest(d project.Document, s *schema.Schema) {
	o := d.Clone()
	delete(o, "status")
	for _, f := range s.CheckCreated(context.Background(), o, nil) {
		a.Add(Refused(d.PlaceOf(f.Path...), "the XR", f))
	}
}

// Refused words a finding about something that is written.
func Refused(place message.Place, subject string, f schema.Finding) finding.Finding {
	return finding.Refused.At(place, "the API server would refuse %s: %v", subject, f).OnceForLine(f.Error())
}

// PlaceOfField returns where a field is written, or else the nearest that leads to it.
func PlaceOfField(d *function.Document, path []string) message.Place {
	if len(path) == 0 {
		return d.Place
	}
	if line, _ := project.LineOf(d.Text, path...); line > 0 {
		return d.PlaceOfLine(line)
	}
	return d.Place
}

// Writer returns the last of the documents that has the most of a path, or nil.
func Writer(documents []*function.Document, path []string) (writer *function.Document) {
	most := 0
	for _, d := range documents {
		if _, steps := project.LineOf(d.Text, path...); steps >= most {
			writer, most = d, steps
		}
	}
	return writer
}

// checkPathsRead warns of each path that a template reads and no such object can have.
func (a *Adviser) checkPathsRead(r Reconcile) {
	for _, call := range r.Run.Calls {
		var wrong []finding.Finding
		// One expression may be meant for resources of several kinds.
		right := map[message.Place]bool{}
		for _, l := range provider.Leaves(call.Lookups) {
			s, path, subject := r.schemaAt(l)
			if f := s.CheckRead(path...); f != nil && l.Missing {
				wrong = append(wrong, finding.NeverSet.At(l.Place(), "%s never has the value that is read: %v", subject, f).OnceForLine(f.Error()))
			} else if subject != "" {
				right[l.Place()] = true
			}
		}
		a.Add(slices.DeleteFunc(wrong, func(f finding.Finding) bool { return right[f.Place] })...)
	}
}

// schemaAt returns the schema of the object that a lookup reads, the path in it, and its name.
func (r Reconcile) schemaAt(l *function.Lookup) (*schema.Schema, []string, string) {
	switch resource := r.Resource(l.Name); {
	case l.Source == function.XRStatusSource:
		return r.XR.Schema, append([]string{"status"}, l.Path...), r.XR.Kind()
	case l.Source == function.ComposedSource && resource != nil && kube.HasPrefix(l.Path, provider.ResourceKey):
		return resource.Schema, l.Path[1:], resource.Path
	default:
		return nil, nil, ""
	}
}
