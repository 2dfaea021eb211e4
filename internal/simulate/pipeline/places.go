package pipeline

import (
	"path/filepath"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
)

// hooks make the function find a step's templates on this machine, and count
// their places in the Composition's file.
func hooks(p *project.Project, composition *project.Composition, of *project.PipelineStep) function.Hooks {
	return function.Hooks{
		Folder: func(dirPath string) string {
			if dirPath == of.OwnFolder {
				return dirPath
			}
			folder, _ := p.TemplateFolder(composition, dirPath)
			return folder
		},
		Locate: func(_ *fnv1.RunFunctionRequest, part function.TemplatePart) function.TemplatePart {
			switch text, found := of.Texts[part.Name]; {
			case text.Literal:
				part.Name, part.FirstLine, part.Indent = text.Place.File, text.Place.Line, text.Indent
			case found:
				// The lines of a quoted or folded string aren't the file's.
				part.Name = text.Name(part.Name)
			}
			return part
		},
	}
}

// InFile returns where on this machine a place in a step's template is, or no place.
func InFile(p *project.Project, composition *project.Composition, step *project.PipelineStep, template []function.TemplatePart, place message.Place) message.Place {
	if place.File == "" || place.File == composition.Place.File {
		return place
	}
	for field, text := range step.Texts {
		if text.Name(field) == place.File {
			return text.Place
		}
	}
	i := slices.IndexFunc(template, func(part function.TemplatePart) bool { return part.Name == place.File })
	if i < 0 {
		return message.Place{}
	}
	folders := []string{step.OwnFolder, p.Templates}
	for _, dirPath := range step.Folders() {
		folder, _ := p.TemplateFolder(composition, dirPath)
		folders = append(folders, folder)
	}
	for _, folder := range slices.DeleteFunc(folders, func(folder string) bool { return folder == "" }) {
		for _, path := range []string{filepath.Join(folder, place.File), folder} {
			if text, err := project.ReadText(path); err == nil && text == template[i].Text {
				place.File = path
				return place
			}
		}
	}
	return message.Place{}
}
