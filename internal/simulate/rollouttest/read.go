package rollouttest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// A Test is a RolloutTest in its file.
type Test struct {
	RolloutTest
	document project.Document
}

// Place returns where the test starts.
func (t *Test) Place() message.Place { return t.document.Place }

// Find reads the tests in some files, and in the files named *_test.yaml below
// some folders. What can't be read, and a path with no test, give a Result with an error.
func Find(paths []string, excluded project.Exclusion) (tests []*Test, wrong []*Result) {
	f := finder{excluded: excluded, seen: map[string]bool{}}
	for _, path := range paths {
		if found := f.add(path); !found {
			f.refuse(path, fmt.Errorf("%s holds no %s in a file named *_test.yaml", path, Kind))
		}
	}
	return f.tests, f.wrong
}

// Search is Find for paths that need hold no test.
func Search(paths []string, excluded project.Exclusion) (tests []*Test, wrong []*Result) {
	f := finder{excluded: excluded, seen: map[string]bool{}}
	for _, path := range paths {
		if isFolder(path) || isTestFile(path) {
			f.add(path)
		}
	}
	return f.tests, f.wrong
}

type finder struct {
	excluded project.Exclusion
	// seen are the files that were read, since paths may overlap.
	seen  map[string]bool
	tests []*Test
	wrong []*Result
}

// add reports whether a path has a test, or something wrong in the place of one.
func (f *finder) add(path string) (found bool) {
	files := []string{path}
	if isFolder(path) {
		all, err := project.SearchBelow(path, f.excluded)
		if err != nil {
			f.refuse(path, err)
			return true
		}
		files = slices.DeleteFunc(all, func(file string) bool { return !isTestFile(file) })
	}
	for _, file := range files {
		tests, faults := read(file, file == path)
		found = found || len(tests)+len(faults) > 0
		if !f.seen[filepath.Clean(file)] {
			f.seen[filepath.Clean(file)] = true
			f.tests = append(f.tests, tests...)
			f.refuse(file, faults...)
		}
	}
	return found
}

func (f *finder) refuse(file string, errs ...error) {
	for _, err := range errs {
		f.wrong = append(f.wrong, &Result{Place: message.Place{File: file}, Err: err})
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isTestFile(file string) bool {
	name := strings.ToLower(file)
	return strings.HasSuffix(name, "_test.yaml") || strings.HasSuffix(name, "_test.yml")
}

// isAnotherTools is true of a file such as helm-unittest's, which has nothing of a test: not even one with a misspelt kind.
func isAnotherTools(text string) bool {
	group, _, _ := strings.Cut(APIVersion, "/")
	hasWordOfATest := slices.ContainsFunc([]string{"steps:", Kind, group}, func(word string) bool { return strings.Contains(text, word) })
	return strings.TrimSpace(text) != "" && !hasWordOfATest
}

// read passes over another tool's file, unless the user has named it.
func read(file string, named bool) (tests []*Test, errs []error) {
	if text, err := project.ReadText(file); err == nil && !named && isAnotherTools(text) {
		return nil, nil
	}
	documents, err := project.ReadFile(file)
	if err != nil {
		return nil, []error{err}
	}
	if len(documents) == 0 {
		return nil, []error{fmt.Errorf("%s holds no %s", file, Kind)}
	}
	for _, d := range documents {
		if t, err := decode(d); err != nil {
			errs = append(errs, err)
		} else {
			tests = append(tests, t)
		}
	}
	return tests, errs
}

func decode(d project.Document) (*Test, error) {
	t := &Test{document: d}
	if d.Kind() != Kind || d.APIVersion() != APIVersion {
		return nil, fmt.Errorf("%s: a test has kind %s and apiVersion %s, not %q and %q", d.Place, Kind, APIVersion, d.Kind(), d.APIVersion())
	}
	var err error
	if t.RolloutTest, err = Decode[RolloutTest](d); err != nil {
		return nil, err
	}
	return t, t.checkSteps()
}
