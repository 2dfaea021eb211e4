package rollouttest

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// resolve returns a path that the test gives as one from the working directory.
func (t *Test) resolve(path string) string {
	return project.PathFrom(filepath.Dir(t.Place().File), path)
}

// files returns those of the start, or with Compositions those of a step that switches to them.
func (t *Test) files(compositions Texts) Files {
	folder := filepath.Dir(t.Place().File)
	layers := slices.DeleteFunc([]Texts{compositions, t.Spec.Composition, {filepath.Dir(t.Spec.XR.File)}}, func(paths Texts) bool { return len(paths) == 0 })
	return Files{Inputs: t.Spec.From(folder), Composition: layers[0].from(folder), Fallback: slices.Concat(layers[1:]...).from(folder)}
}

// From returns inputs that a file in some folder gives, with their paths from the working directory.
func (in Inputs) From(folder string) Inputs {
	for _, paths := range []*Texts{&in.XRD, &in.Schemas, &in.ObservedResources, &in.RequiredResources, &in.FunctionCredentials} {
		*paths = paths.from(folder)
	}
	in.Templates = project.PathFrom(folder, in.Templates)
	in.ContextFiles, in.Functions = maps.Clone(in.ContextFiles), maps.Clone(in.Functions)
	for key, path := range in.ContextFiles {
		in.ContextFiles[key] = project.PathFrom(folder, path)
	}
	for name, target := range in.Functions {
		// Any other target is an address, or a program on PATH.
		if strings.Contains(filepath.ToSlash(target), "/") && !strings.Contains(target, "://") && !filepath.IsAbs(target) {
			in.Functions[name], _ = filepath.Abs(project.PathFrom(folder, target)) // Without a working directory nothing can be read.
		}
	}
	return in
}

func (t Texts) from(folder string) (paths Texts) {
	for _, path := range t {
		paths = append(paths, project.PathFrom(folder, path))
	}
	return paths
}

// simulator returns the one that all tests with these inputs share.
func (r *Runner) simulator(in Files) (*simulate.Simulator, error) {
	key, err := json.Marshal(in)
	if err != nil {
		return nil, err
	}
	r.loading.Lock()
	defer r.loading.Unlock()
	if s := r.simulators[string(key)]; s != nil {
		return s, nil
	}
	s, err := r.Load(in)
	if err != nil {
		return nil, err
	}
	r.simulators[string(key)] = s
	return s, nil
}

// xr returns the test's XR, which s must compose.
func (t *Test) xr(s *simulate.Simulator) (project.Document, error) {
	path := []string{"spec", "xr"}
	documents := []project.Document{t.document.Inner(path...)}
	if file := t.Spec.XR.File; file != "" {
		var err error
		if documents, err = project.ReadFile(t.resolve(file)); err != nil {
			return project.Document{}, fmt.Errorf("%s: %w", t.document.PlaceOf(path...), err)
		}
	}
	documents = slices.DeleteFunc(documents, func(d project.Document) bool { return !s.Project().Composes(d.Object) })
	switch len(documents) {
	case 0:
		return project.Document{}, t.fault(path, "has no object that a Composition in %s composes (a claim needs its XRD)", strings.Join(t.files(nil).Composition, ", "))
	case 1:
		return documents[0], nil
	default:
		return project.Document{}, t.fault(path, "has %d XRs, and a test takes one", len(documents))
	}
}

func (t *Test) statuses() (map[string]project.Status, error) {
	if t.Spec.Statuses.File == "" {
		return t.document.Statuses("spec", "statuses")
	}
	statuses, err := new(project.Project).ReadStatuses(t.resolve(t.Spec.Statuses.File))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.document.PlaceOf("spec", "statuses"), err)
	}
	return statuses, nil
}
