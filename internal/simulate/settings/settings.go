// Package settings reads .sync-waves.yaml, which gives a repository's input flags once for all commands.
package settings

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/rollouttest"
)

// FileName is looked for at a command's path, and in the folders above it.
const FileName = ".sync-waves.yaml"

// Settings are the file as it is written. The jsonschema tags are its descriptions for editors.
type Settings struct {
	rollouttest.Inputs
	Statuses  rollouttest.FileOrObject `json:"statuses,omitempty" jsonschema:"What controllers report, by resource name, or a file of that: NAME: {status: {...}, connectionDetails: {...}}."`
	Installed bool                     `json:"installed,omitempty" jsonschema:"The Functions that render Go templates have this function's package, whatever their names."`
	Immutable rollouttest.Texts        `json:"immutable,omitempty" jsonschema:"Fields that an edit may not change, each as [KIND:]FIELD."`
	Exclude   rollouttest.Texts        `json:"exclude,omitempty" jsonschema:"Files and folders that a search passes over, in the syntax of .gitignore."`
}

// A File is the settings that count for a path. Its paths start at the working directory.
type File struct {
	Settings
	// Document is for the places of its fields.
	Document project.Document
	Folder   string
}

// Find returns the nearest file at or above a path. If there is none, the File is zero.
func Find(path string) (File, error) {
	for folder := range project.FoldersAbove(path) {
		file := filepath.Join(folder, FileName)
		if _, err := os.Lstat(file); err == nil {
			return read(file)
		}
	}
	return File{}, nil
}

func read(path string) (File, error) {
	documents, err := project.ReadFile(path)
	switch {
	case err != nil || len(documents) == 0:
		return File{}, err
	case len(documents) > 1:
		return File{}, fmt.Errorf("%s: the settings are one document, and this is a second", documents[1].Place)
	}
	f := File{Document: documents[0], Folder: filepath.Dir(path)}
	if f.Settings, err = rollouttest.Decode[Settings](f.Document); err != nil {
		return File{}, err
	}
	f.Inputs = f.From(f.Folder)
	return f, nil
}
