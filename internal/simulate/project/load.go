package project

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate/remote"
)

// Load reads a project. An error names the file, and the line where there is one.
func Load(paths Paths) (*Project, error) {
	p := &Project{Root: paths.Inputs[0], Templates: paths.Templates, Functions: map[string]Function{}, excluded: paths.Excluded}
	if _, err := os.Stat(p.Templates); p.Templates != "" && err != nil {
		return nil, unreadable(p.Templates, err)
	}
	err := p.loadDefinitions(paths)
	if err == nil {
		err = p.loadInputs(paths)
	}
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
	if err = p.addSchemasAmongFiles(); err != nil {
		return nil, err
	}
	if err = p.loadRequired(paths.Required); err != nil {
		return nil, err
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

func (p *Project) loadRequired(paths []string) error {
	required, err := p.loadObjects(paths)
	if !slices.ContainsFunc(required, isEnvironment) && !slices.ContainsFunc(p.Observed, (*Observed).isEnvironment) {
		required = append(required, p.environments...)
	}
	p.require(required)
	return err
}

// loadDefinitions reads the XRDs and the schemas that flags name.
func (p *Project) loadDefinitions(paths Paths) error {
	for _, path := range paths.Definitions {
		documents, err := p.search(path)
		if err != nil {
			return err
		}
		before := len(p.definitions)
		p.add(documents, true)
		if len(p.definitions) == before {
			return fmt.Errorf("%s holds no %s", path, kindDefinition)
		}
	}
	set, xrds, err := ReadSchemas(paths.Schemas...)
	p.Schemas, p.SchemasGiven = set, len(paths.Schemas) > 0
	p.add(xrds, false)
	return err
}

func (p *Project) loadInputs(paths Paths) error {
	first, rest := paths.Inputs[0], paths.Inputs[1:]
	inFirst, err := p.search(first)
	if err != nil {
		return err
	}
	inRest, err := readEach(rest, p.search)
	if err != nil {
		return err
	}
	p.add(slices.Concat(inRest, inFirst), true)
	p.addSurroundings(slices.Concat(inRest, inFirst), paths.Inputs)
	p.addProjectAPIs(paths.Inputs)
	if p.IsEmpty() {
		needsNoXR := paths.XRsElsewhere || paths.XRsInEach && isFolder(first)
		return noComposition(paths.Inputs, needsNoXR, inRest)
	}
	p.addNearby(paths)

	candidates, startsWithXR := inFirst, !isFolder(first) && !slices.ContainsFunc(inFirst, isComposition)
	if paths.XRsInEach && !startsWithXR {
		// A Composition needs no XR, since one can be made up.
		paths.XRsElsewhere, candidates = true, slices.Concat(inFirst, inRest)
	}
	p.OnlyItsXRs = !paths.XRsElsewhere && !isFolder(first)
	if !p.OnlyItsXRs {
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

// addProjectAPIs adds the rest of the apis of each Crossplane project that a path lies in.
func (p *Project) addProjectAPIs(paths []string) {
	for _, path := range paths {
		if l := findLayout(path); l != nil && isFolder(l.apis) && path != StandardInput && !isWithin(l.apis, path) {
			p.add(p.searchQuietly(l.apis), false)
		}
	}
}

// addNearby adds what lies beside each file that was named for its Compositions, and then the fallbacks.
func (p *Project) addNearby(paths Paths) {
	for i, path := range paths.Inputs {
		isXRsFile := i == 0 && !paths.XRsElsewhere
		if !isXRsFile && !isFolder(path) && path != StandardInput {
			p.add(p.neighbours(path), false)
		}
	}
	for _, path := range paths.Fallback {
		documents := p.searchQuietly(path)
		p.add(documents, false)
		p.addSurroundings(documents, nil)
	}
}

// examplesOf returns the XRs that a project keeps beside its apis, for the Compositions at some paths.
func (p *Project) examplesOf(paths []string) (examples []Document) {
	for _, path := range paths {
		folder := examplesFolder(path)
		if folder == "" || isWithin(folder, path) {
			continue
		}
		documents := p.searchQuietly(folder)
		p.addSurroundings(documents, nil)
		for _, d := range documents {
			if p.isForNamed(d) {
				examples = append(examples, d)
			}
		}
	}
	return examples
}

// searchQuietly is for files that nobody asked for, whose faults don't count.
func (p *Project) searchQuietly(path string) []Document {
	documents, _ := (&Project{excluded: p.excluded}).search(path)
	return documents
}

// addSurroundings keeps the EnvironmentConfigs and the Functions whose names are new.
func (p *Project) addSurroundings(documents []Document, named []string) {
	earlier := slices.Clip(p.environments)
	for _, d := range documents {
		isKnown := func(other Document) bool { return other.Name() == d.Name() }
		isTemplate := d.ResourceName() != "" || strings.Contains(d.text, "{{")
		if isEnvironment(d) && d.Name() != "" && !isTemplate && !slices.ContainsFunc(earlier, isKnown) {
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
	p.XRs, err = p.findXRs(first, candidates)
	if !paths.XRsElsewhere {
		return err
	}
	if !isFolder(first) && first != StandardInput {
		beside := new(Project).neighbours(first)
		p.addSurroundings(beside, nil)
		p.XRsBeside, _ = p.findXRs(filepath.Dir(first), slices.DeleteFunc(beside, isGiven)) // There need be none.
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
