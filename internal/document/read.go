package document

import (
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// Options are what reading depends on besides the output.
type Options struct {
	Request *fnv1.RunFunctionRequest
	// XR is the request's observed XR.
	XR object.View
	// UsesWaves says that the input or the template's text uses waves.
	UsesWaves bool
	AutoReady bool
	// Ordered says that updates are.
	Ordered bool
	// Awaits reports whether a value lacks one that an earlier step is yet to pass on. It may be nil.
	Awaits func(*value.Provenance) bool
}

type reader struct {
	options Options
	xr      typeMeta
	budget  *limit.Budget
	set     *Set
	parser  yamlio.Parser
}

// Read returns the documents of a template's output. It fails only if it passes
// a limit: whether a flaw or a fault is Fatal is for the rollout to say.
func Read(s *stream.Stream, options Options, b *limit.Budget) (*Set, error) {
	r := &reader{
		options: options,
		xr:      typeMeta{apiVersion: options.XR.Get("apiVersion").Str(), kind: options.XR.Get("kind").Str()},
		budget:  b,
		set:     &Set{UsesWaves: options.UsesWaves, Unused: slices.Clip(s.Unused), Documents: make([]*Document, 0, len(s.Pieces))},
	}
	r.set.Deciders = s.Deciders
	drafts, documents := make([]draft, len(s.Pieces)), make([]Document, len(s.Pieces))
	for i, piece := range s.Pieces {
		d := &drafts[i]
		d.reader, d.piece, d.doc = r, piece, &documents[i]
		if err := d.parse(); err != nil {
			return nil, err
		}
		r.set.UsesWaves = r.set.UsesWaves || d.head.usesWaves()
		if len(s.Faults) > 0 && d.head.partial && d.head.role(r.xr) == Requirements {
			if err := d.readSpoiltRequirements(); err != nil {
				return nil, err
			}
		}
	}
	r.set.Waits = r.set.UsesWaves || options.Awaits != nil && awaitsEarlier(s, options.Awaits)
	if !r.set.Waits && len(s.Faults) > 0 {
		return r.failed(blame(s.Faults[0], drafts), drafts)
	}
	for i := range drafts {
		if err := drafts[i].finish(); err != nil {
			return nil, err
		}
	}
	r.dropReplaced()
	r.noteSharedObjects()
	return r.set, nil
}

// failed returns a set with one flaw and no documents. It has the lookups, whose answers may mend the flaw.
func (r *reader) failed(flaw message.Problem, drafts []draft) (*Set, error) {
	for i := range drafts {
		if d := &drafts[i]; d.head.role(r.xr) == Requirements && !d.head.partial {
			if err := d.finish(); err != nil {
				return nil, err
			}
		}
	}
	r.set.Documents, r.set.Mistakes, r.set.Flaws = nil, nil, []Flaw{{Problem: flaw}}
	return r.set, nil
}

func awaitsEarlier(s *stream.Stream, awaits func(*value.Provenance) bool) bool {
	if len(s.Faults) > 0 {
		return awaits(s.Faults[0].Inputs)
	}
	return slices.ContainsFunc(s.Pieces, func(p *stream.Piece) bool { return awaits(p.Provenance) })
}

// Lacking names, in order, the set's requirements that the request doesn't
// answer. Crossplane fetches them and calls again, unless the response is Fatal.
func (s *Set) Lacking(req *fnv1.RunFunctionRequest) []string {
	var names []string
	for name := range s.Requirements {
		_, answered := req.GetRequiredResources()[name]
		_, answeredBeforeV2 := req.GetExtraResources()[name] //nolint:staticcheck // Crossplane 1 answers here.
		if !answered && !answeredBeforeV2 {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// blame adds to a fault the name of the first resource that it spoils.
func blame(fault *value.Fault, drafts []draft) message.Problem {
	for i := range drafts {
		d := &drafts[i]
		if name := d.head.name.known(); name != "" && slices.Contains(d.piece.Provenance.Faults(), fault) {
			return fault.Problem().About("resource " + d.quote(name))
		}
	}
	return fault.Problem()
}

// dropReplaced keeps the last of the resources that share a name. A name made
// from an absent value isn't final, so it replaces nothing. Nor does a gate:
// that would skip an approval.
func (r *reader) dropReplaced() {
	docs := r.set.Documents
	last := make(map[string]int, len(docs))
	for i, doc := range docs {
		named := doc.Name != "" || doc.Role == Resource && !r.set.Waits
		if !named || len(doc.NameAbsent) > 0 {
			continue
		}
		key := doc.Name
		if doc.Role == Gate {
			key = stream.Placeholder + key
		}
		switch j, repeated := last[key]; {
		case !repeated:
		case doc.Role == Gate:
			r.note(doc, "the gate at %s is named %q too", docs[j].Place, doc.Name)
		default:
			r.replace(docs[j], doc)
			docs[j] = nil
		}
		last[key] = i
	}
	r.set.Documents = slices.DeleteFunc(docs, func(doc *Document) bool { return doc == nil })
}

func (r *reader) replace(earlier, later *Document) {
	r.note(later, "the name %q is used twice, so this resource replaces the one at %s", later.Name, earlier.Place)
	if kind := earlier.Ref.Kind; kind != later.Ref.Kind {
		r.set.addOverwrite(later.Name, Overwrite{Place: earlier.Place, Kind: kind, By: later})
	}
	// No error is dropped, not even with its document.
	r.set.Unused = append(r.set.Unused, earlier.Provenance.Faults()...)
	if earlier.Invalid != nil {
		r.note(later, "the resource that it replaces is invalid: %s", earlier.Invalid)
	}
}

func (r *reader) note(doc *Document, format string, args ...any) {
	r.set.Mistakes = append(r.set.Mistakes, message.Problem{Place: doc.Place, Cause: message.Textf(format, args...)})
}
