package project

import (
	"crypto/sha256"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A Digest stands for the content of some files. It is the same wherever they lie, and
// whatever their comments and layout, so two sets of files can be compared part by part.
type Digest [sha256.Size]byte

func digestOf(parts ...any) Digest {
	encoded, _ := json.Marshal(parts) // They were read from YAML.
	return sha256.Sum256(encoded)
}

// Digests are those of what a Composition is made of.
type Digests struct {
	// Steps has each step's entry in the pipeline with the files that it reads, by its name.
	Steps map[string]Digest
	// Surroundings has what every step reads: the XRD, the objects to look up, the context, and the steps that fetch those.
	Surroundings Digest
	// Whole has both, and the rest of the spec.
	Whole Digest
}

// DigestsOf reads a Composition's template files to work them out.
func (p *Project) DigestsOf(c *Composition) Digests {
	_ = c.ReadSteps() // A Composition with no valid steps still has its spec.
	d := Digests{Steps: map[string]Digest{}}
	var surroundings []any
	for _, step := range c.Steps {
		folders := []string{step.OwnFolder}
		for _, dirPath := range step.Folders() {
			folder, _ := p.TemplateFolder(c, dirPath)
			folders = append(folders, folder)
		}
		if step.IsGoTemplate() && step.Input.Str("source") == "" {
			folders = append(folders, p.Templates)
		}
		d.Steps[step.Name] = digestOf(step.Object, digestOfFiles(folders))
		if group := step.Input.Group(); group == "environmentconfigs.fn.crossplane.io" || group == "extra-resources.fn.crossplane.io" {
			surroundings = append(surroundings, step.Object)
		}
	}
	if definition := p.DefinitionOf(c.Map("spec", "compositeTypeRef")); definition != nil {
		surroundings = append(surroundings, definition.Map("spec"))
	}
	for _, required := range p.Required {
		surroundings = append(surroundings, required.Object)
	}
	d.Surroundings = digestOf(surroundings, p.Context.AsMap())
	d.Whole = digestOf(c.Map("spec"), d.Steps, d.Surroundings)
	return d
}

// digestOfFiles takes the name and the content of each file at or below some paths. An empty path has none.
func digestOfFiles(paths []string) Digest {
	sum := sha256.New()
	for _, path := range paths {
		root, err := filepath.EvalSymlinks(path)
		if path == "" || err != nil {
			continue
		}
		// What can't be read here stops the step too.
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, _ := os.ReadFile(path)
			_, _ = io.WriteString(sum, path[len(root):]+"\x00"+string(content)+"\x00")
			return nil
		})
	}
	return Digest(sum.Sum(nil))
}

// IsLoneFile reports whether the user named a file, rather than a folder.
func (p *Project) IsLoneFile() bool { return p.Root != "" && !isFolder(p.Root) }

// Relative returns a file's path from Root, by which two sets of files can be paired.
func (p *Project) Relative(file string) string {
	relative, err := filepath.Rel(p.Root, file)
	if err != nil {
		return file
	}
	return relative
}
