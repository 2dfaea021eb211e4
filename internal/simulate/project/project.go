// Package project reads the files that a simulation starts from.
package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/remote"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

// Paths are what the user named on the command line.
type Paths struct {
	// Inputs is one folder, or the XR's file followed by files and folders with
	// Compositions and XRDs.
	Inputs []string
	// XRsElsewhere says that Inputs need hold no XR, and may start with a Composition's file.
	XRsElsewhere bool
	// XRsInEach says that each of Inputs may hold XRs, and none need, unless the first is an XR's file.
	XRsInEach bool
	// Fallback are files and folders whose XRDs, Compositions, Functions and
	// EnvironmentConfigs count where Inputs have none.
	Fallback    []string
	Definitions []string
	Schemas     []string
	Observed    []string
	// Exports, if it is set, spares reading Observed again.
	Exports     *Exports
	Required    []string
	Credentials []string
	// ContextFiles and ContextValues are by context key. Values win.
	ContextFiles  map[string]string
	ContextValues map[string]string
	Statuses      string
	Templates     string
	// Excluded is what a search of Inputs passes over.
	Excluded Exclusion
	// Settings has statuses that serve a whole repository, unless Statuses names a file. It may be zero.
	Settings Document
}

// A Project is all that a simulation starts from.
type Project struct {
	// XRs are the composite resources and the claims to play. The likeliest is first.
	XRs []Document
	// OnlyItsXRs says that the user named the file of the XRs, so other Compositions are of no concern.
	OnlyItsXRs bool
	// XRsBeside lie beside a Composition's file that was named in the XR's place.
	XRsBeside []Document
	Catalog
	// Schemas are those of the CRDs and XRDs that were given, or lie among the files.
	Schemas *schema.Set
	// SchemasGiven says that the user named some.
	SchemasGiven bool
	// crdFiles hold only CRDs, and aren't parsed.
	crdFiles []string
	// Functions are those that the files declare, by name.
	Functions map[string]Function
	// Observed are the objects that are live at the start, and ObservedUntil is the last time that they tell of.
	Observed      []*Observed
	ObservedUntil time.Time
	index         observedIndex
	// Required are the objects that requirements may select.
	Required []Document
	// Lookup finds more of those in a cluster. It is nil unless one is read.
	Lookup Lookup
	// environments are the EnvironmentConfigs among the files. They count unless a flag gives some.
	environments []Document
	// Credentials are the Secrets that steps may name.
	Credentials []Document
	Context     *structpb.Struct
	// Statuses are by resource name. A nested XR's resource is parent/name.
	Statuses map[string]Status
	// Templates stands in for a FileSystem source's folder.
	Templates string
	// Findings are about the files.
	Findings finding.List
	// SharedStatuses says that Statuses serve other XRs too, so a name that is unused is no mistake.
	SharedStatuses bool
	excluded       Exclusion
	// Root is the first of the inputs.
	Root string
	// Broken are the files that look like manifests, and were passed over.
	Broken []BrokenFile
}

// A Function is the package that steps call by its name.
type Function struct {
	Document
	// Named says that the user named its file.
	Named bool
}

// Load reads a project. An error names the file, and the line where there is one.
func Load(paths Paths) (*Project, error) {
	p := &Project{Root: paths.Inputs[0], Templates: paths.Templates, Functions: map[string]Function{}, excluded: paths.Excluded}
	if _, err := os.Stat(p.Templates); p.Templates != "" && err != nil {
		return nil, unreadable(p.Templates, err)
	}
	err := p.loadInputs(paths)
	if err != nil && len(p.Broken) > 0 {
		// What was looked for may be in a file that was passed over.
		return nil, narrow(p.Broken, func(f BrokenFile) bool { return slices.Contains(f.kinds, kindComposition) })[0].Err
	}
	if err != nil {
		return nil, err
	}
	p.reportBroken()
	if err = p.loadObserved(paths.Observed, paths.Exports); err != nil {
		return nil, err
	}
	if err = p.loadSchemas(paths.Schemas); err != nil {
		return nil, err
	}
	if p.Required, err = p.loadObjects(paths.Required); err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(p.Required, isEnvironment) && !slices.ContainsFunc(p.Observed, (*Observed).isEnvironment) {
		p.Required = append(p.Required, p.environments...)
	}
	if p.Credentials, err = p.loadObjects(paths.Credentials); err != nil {
		return nil, err
	}
	if p.Context, err = loadContext(paths.ContextFiles, paths.ContextValues); err != nil {
		return nil, err
	}
	if err = p.loadStatuses(paths); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Project) loadInputs(paths Paths) error {
	if err := p.addDefinitions(paths.Definitions); err != nil {
		return err
	}
	p.addDefinitionsAmong(paths.Schemas)
	first, rest := paths.Inputs[0], paths.Inputs[1:]
	candidates, err := p.search(first)
	if err != nil {
		return err
	}
	others, err := readEach(rest, p.search)
	if err != nil {
		return err
	}
	p.add(append(others, candidates...), true)
	p.addSurroundings(slices.Concat(others, candidates), paths.Inputs)
	for _, path := range paths.Inputs {
		if l := findLayout(path); l != nil && isFolder(l.apis) && path != StandardInput && !isWithin(l.apis, path) {
			// Nobody asked for these files, so their faults don't count.
			apis, _ := p.quietly().search(l.apis)
			p.add(apis, false)
		}
	}
	if p.IsEmpty() {
		return noComposition(paths.Inputs, paths.XRsElsewhere || paths.XRsInEach && isFolder(first), others)
	}
	for i, path := range paths.Inputs {
		if !isFolder(path) && path != StandardInput && (i > 0 || paths.XRsElsewhere) {
			p.add(p.neighbours(path), false)
		}
	}
	for _, path := range paths.Fallback {
		documents, _ := p.quietly().search(path) // Nobody asked for these files, so their faults don't count.
		p.add(documents, false)
		p.addSurroundings(documents, nil)
	}
	if paths.XRsInEach && (isFolder(first) || slices.ContainsFunc(candidates, isComposition)) {
		// A Composition needs no XR, since one can be made up.
		paths.XRsElsewhere, candidates = true, slices.Concat(candidates, others)
	}
	p.OnlyItsXRs = !paths.XRsElsewhere && !isFolder(first)
	if isFolder(first) || paths.XRsElsewhere {
		candidates = append(candidates, p.examplesOf(paths.Inputs)...)
	}
	if err := p.loadXRs(paths, candidates); err != nil {
		return err
	}
	if paths.XRsInEach && len(p.XRs) == 0 {
		p.XRs = p.XRsBeside
	}
	return nil
}

// examplesOf returns the XRs that a project keeps beside its apis, for the Compositions at some paths.
func (p *Project) examplesOf(paths []string) (examples []Document) {
	for _, path := range paths {
		folder := examplesFolder(path)
		if folder == "" || isWithin(folder, path) {
			continue
		}
		documents, _ := p.quietly().search(folder) // Nobody asked for these files, so their faults don't count.
		p.addSurroundings(documents, nil)
		for _, d := range documents {
			if p.isForNamed(d) {
				examples = append(examples, d)
			}
		}
	}
	return examples
}

// quietly returns a project to search with, whose findings go nowhere.
func (p *Project) quietly() *Project { return &Project{excluded: p.excluded} }

// addSurroundings keeps the EnvironmentConfigs and the Functions whose names are new.
func (p *Project) addSurroundings(documents []Document, named []string) {
	earlier := slices.Clip(p.environments)
	for _, d := range documents {
		isKnown := func(other Document) bool { return other.Name() == d.Name() }
		if isEnvironment(d) && d.Name() != "" && d.ResourceName() == "" && !strings.Contains(d.text, "{{") && !slices.ContainsFunc(earlier, isKnown) {
			p.environments = append(p.environments, d)
		}
		if _, known := p.Functions[d.Name()]; remote.IsFunction(d.Object) && !known {
			p.Functions[d.Name()] = Function{Document: d, Named: slices.Contains(named, d.Place.File)}
		}
	}
}

func (p *Project) loadXRs(paths Paths, candidates []Document) (err error) {
	first, given := paths.Inputs[0], slices.Concat(paths.Observed, paths.Required)
	isGiven := func(d Document) bool {
		return slices.ContainsFunc(given, func(path string) bool { return isWithin(d.Place.File, path) && !isWithin(first, path) })
	}
	if isFolder(first) {
		candidates = slices.DeleteFunc(candidates, isGiven)
	}
	if p.XRs, err = p.findXRs(first, candidates); !paths.XRsElsewhere {
		return err
	}
	if !isFolder(first) && first != StandardInput {
		beside := new(Project).neighbours(first)
		p.addSurroundings(beside, nil)
		p.XRsBeside, _ = p.findXRs(filepath.Dir(first), slices.DeleteFunc(beside, isGiven)) // There need be none.
	}
	return nil
}

// RequiredFor returns Required, with the EnvironmentConfigs that lie beside a Composition
// before their namesakes elsewhere. Each folder may have its own copy, to test with.
func (p *Project) RequiredFor(c *Composition) []Document {
	if len(p.environments) < 2 {
		return p.Required
	}
	distance := func(d Document) int {
		if !isEnvironment(d) {
			return 0
		}
		way, _ := filepath.Rel(filepath.Dir(c.Place.File), d.Place.File) // Paths that don't compare are all as near.
		return strings.Count(way, "..")
	}
	return slices.SortedStableFunc(slices.Values(p.Required), func(a, b Document) int { return distance(a) - distance(b) })
}

func isEnvironment(d Document) bool { return IDOf(d.Object).isEnvironment() }

func (id ID) isEnvironment() bool {
	return id.Group == crossplaneGroup && id.Kind == "EnvironmentConfig"
}

func (p *Project) addDefinitions(paths []string) error {
	for _, path := range paths {
		documents, err := p.search(path)
		if err != nil {
			return err
		}
		before := len(p.definitions)
		if p.add(documents, true); len(p.definitions) == before {
			return fmt.Errorf("%s holds no %s", path, kindDefinition)
		}
	}
	return nil
}

// ErrNoComposition is what Load says of a single input that has none, where XRs are elsewhere.
var ErrNoComposition = errors.New("holds no Composition")

func noComposition(inputs []string, xrsElsewhere bool, found []Document) error {
	if len(inputs) == 1 && xrsElsewhere {
		return fmt.Errorf("%s %w", inputs[0], ErrNoComposition)
	}
	if len(inputs) == 1 {
		return fmt.Errorf("%s holds no Composition: give a folder that has the XR and its Composition, or the two files", inputs[0])
	}
	if len(found) == 0 {
		return fmt.Errorf("%s holds no Composition, nor any other object", inputs[1])
	}
	d := found[0]
	return fmt.Errorf("%s: kind %q of %q is no %s of %s", d.Place, d.Kind(), d.APIVersion(), kindComposition, crossplaneGroup)
}
