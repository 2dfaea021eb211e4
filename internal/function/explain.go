package function

import (
	"cmp"
	"context"
	"slices"
	"time"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/function/response"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// Explain answers a request under some assumptions, and says how. It is the
// offline commands' one way into the stages.
func (r *Runner) Explain(ctx context.Context, req *fnv1.RunFunctionRequest, assumed Assumptions) *Explanation {
	if !assumed.Now.IsZero() {
		r = new(*r)
		r.options.Now = func() time.Time { return assumed.Now }
	}
	mode := value.Mode{Traced: true, Evidence: assumed.Tests || assumed.Blocks || assumed.Standings || assumed.Readers, AssumeAddress: assumed.address}
	c := &Call{runner: r, req: req, mode: mode, asPeer: assumed.AsPeer, outOfTurn: assumed.OutOfTurn, assumedSecrets: assumed.secretAddresses()}
	e := explainer{Explanation: &Explanation{}, releases: map[string]string{}, withTests: assumed.Tests}
	e.Response = r.answer(ctx, c, ReadInput, RenderTemplate, ReadDocuments, assumed.apply, PlanRollout, Respond)
	hasDocuments := c.Set != nil && len(c.Set.Documents) > 0
	e.FatalPlaces, e.MayRenderMore = message.PlacesOf(c.Err), c.Err != nil && !hasDocuments
	e.Renamed = c.renames
	e.Template = slices.Concat(c.Step.Template.Parts, slices.Concat(c.Step.Template.Libraries...))
	if c.Stream != nil {
		e.addRun(c.Stream)
	}
	if c.Stream != nil && assumed.Blocks {
		e.Blocks = blocksOf(c.program, c.Stream.Choices)
	}
	if c.Set != nil && c.Stream != nil {
		e.addDocuments(c.Set, c.Stream.Pieces)
	}
	if c.Set != nil && c.Stream != nil && assumed.Readers {
		e.Readers = readersOf(c.program, c.Set, c.Stream)
	}
	if c.Err == nil {
		e.Mistakes = findings(response.Mistakes(c.Step, c.Set, c.Result))
	}
	if c.Result != nil && c.Result.Snapshot != nil {
		e.addPlan(c.Result)
		if assumed.Standings {
			e.Standings = standingsOf(c.Result.Snapshot)
		}
	}
	return e.Explanation
}

func (a Assumptions) address(host string) string {
	if a.Address == nil {
		return "192.0.2.1" // It is reserved for documentation.
	}
	return a.Address(host)
}

func (a Assumptions) apply(c *Call) error {
	for _, d := range c.Set.Documents {
		if more := a.DependsOn[d.Name]; more != nil && d.Role == document.Resource {
			d.Order.DependsOn = slices.Concat(d.Order.DependsOn, more)
		}
		switch ready, assumed := a.Ready[d.Name]; {
		case d.Role == document.Gate && a.OpenGates[d.Name]:
			spec := *cmp.Or(d.Gate, &document.GateSpec{})
			spec.Open = new(true)
			d.Gate, d.Provenance, d.Invalid = &spec, nil, nil
		case d.Role != document.Resource || !assumed:
		case !ready:
			d.Readiness.Stated = fnv1.Ready_READY_FALSE
		case d.Readiness.Stated != fnv1.Ready_READY_FALSE:
			d.Readiness.Stated = fnv1.Ready_READY_TRUE
		}
	}
	return nil
}

var (
	roles = map[document.Role]Role{
		document.Resource: ResourceRole, document.Gate: GateRole, document.XR: XRRole, document.ConnectionDetails: ConnectionDetailsRole,
	}
	sources = [...]Source{
		request.Composed: ComposedSource, request.AnyComposed: AllComposedSource, request.XRStatus: XRStatusSource,
		request.Context: ContextSource, request.Required: RequiredSource, request.Desired: OtherSource, request.Spec: OtherSource,
	}
	uses = map[value.Use]Use{value.AsMap: AsMap, value.AsList: AsList, value.AsNumber: AsNumber, value.AsCondition: AsCondition}
)

// An explainer copies what the stages made into plain values.
type explainer struct {
	*Explanation
	// releases has each gate's release, by the gate's name.
	releases  map[string]string
	withTests bool
}

func (e explainer) addRun(s *stream.Stream) {
	e.Lookups = plainLookups(s.Lookups)
	if e.withTests {
		e.Tests = allTests(s)
	}
	for _, f := range s.Faults {
		fault := Fault{
			Place: f.Place, Expression: f.Expression, Deliberate: f.Deliberate, Lacks: len(f.Inputs.Absent()) > 0,
			Lacking: plainLookups(f.Inputs.Absent()), Flows: plainLookups(f.Inputs.Flows()), Reads: composed(f.Inputs.Reads()),
			OfShape: f.OfShape, TurnsOn: partsOf(f.Inputs, false),
		}
		e.Faults = append(e.Faults, fault)
		e.Lacking = append(e.Lacking, fault.Lacking...)
	}
	for _, piece := range s.Pieces {
		e.Lacking = append(e.Lacking, plainLookups(piece.Provenance.Absent())...)
		for _, p := range piece.Prints {
			if p.Provenance.Secret() {
				e.PrintedSecrets = append(e.PrintedSecrets, piece.Text[p.Start:p.End])
			}
		}
	}
}

func (e explainer) addDocuments(set *document.Set, pieces []*stream.Piece) {
	e.SecretNames = set.Secrets
	for _, d := range set.Documents {
		from := d.Provenance
		plain := &Document{
			Role: roles[d.Role], Place: d.Place, Name: d.Name, Kind: d.Ref.Kind, NameLacks: len(d.NameAbsent) > 0,
			Secret: from.Secret(), Malformed: d.Invalid != nil && !from.Unknown() && len(from.Absent()) == 0, Readiness: d.Readiness,
			Reads: composed(from.Reads()), Needs: composed(from.Needs()), Flows: plainLookups(from.Flows()), Gate: GateTerms{Condition: true},
		}
		plain.Lacking, plain.piece = plainLookups(from.Absent()), d.Piece
		plain.LacksInput = len(plain.Lacking) == 0 && len(from.Absent()) > 0
		for _, s := range from.Reads() {
			if !slices.Contains(plain.Sources, sources[s.Kind]) {
				plain.Sources = append(plain.Sources, sources[s.Kind])
			}
		}
		// Documents are in the order of their pieces, though not every piece has one.
		if i := slices.IndexFunc(pieces, func(p *stream.Piece) bool { return p == d.Piece || p.Place() == d.Place }); i >= 0 {
			plain.Text, plain.PlaceOfLine, pieces = pieces[i].Text, pieces[i].PlaceOfLine, pieces[i+1:]
		}
		if piece := d.Piece; e.withTests && piece != nil && !piece.Skipped {
			plain.TestsBehind = func(path []string) []Test { return testsBehind(piece, path) }
		}
		if d.Gate != nil {
			e.releases[d.Name] = d.Gate.Release
			plain.Gate = GateTerms{Condition: d.Gate.Open != nil, Approval: d.Gate.Approval, Delay: d.Gate.Delay}
		}
		e.Documents = append(e.Documents, plain)
		lacksName := d.Name == "" || plain.NameLacks
		isUnnamedResource := d.Role == document.Resource && lacksName
		e.MayRenderMore = e.MayRenderMore || d.Role == document.SkippedBlock || isUnnamedResource
	}
}

// plainLookups gives the same copy each time that it meets a lookup.
func plainLookups(all []*value.Lookup) (plain []*Lookup) {
	var copies []Lookup
	for i, l := range all {
		if l.Source == nil {
			continue
		}
		copied, isCopied := l.Label.(*Lookup)
		if !isCopied {
			copies = append(slices.Grow(copies, len(all)-i), Lookup{Source: sources[l.Source.Kind], Name: l.Source.Name, Path: slices.Clip(l.Path), Site: l.Site, Missing: l.Missing, Use: uses[l.Use]})
			copied = &copies[len(copies)-1]
			l.Label = copied
		}
		plain = append(slices.Grow(plain, len(all)-i), copied)
	}
	return plain
}

func composed(all []*value.Source) (names []string) {
	for _, s := range all {
		if s.Kind == request.Composed {
			names = append(names, s.Name)
		}
	}
	return names
}

func findings(problems []message.Problem) (all []Finding) {
	for _, p := range problems {
		all = append(all, Finding{Text: p.Error(), Places: message.PlacesOf(p)})
	}
	return all
}
