package step

import (
	"fmt"
	"strconv"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/input/v1beta1"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/step/source"
)

var sourceTypes = []string{
	string(v1beta1.SourceInline), string(v1beta1.SourceFileSystem), string(v1beta1.SourceEnvironment),
}

func (r *Reader) readSources(step *Config, in *v1beta1.GoTemplate, req *fnv1.RunFunctionRequest, b *limit.Budget) error {
	from := in.TemplateSource
	switch {
	// The default comes first: otherwise adding waves to an input that relies
	// on it would render nothing, and Crossplane would delete every resource.
	case from.Source == "" && r.defaults.Source != "":
		if from != (v1beta1.TemplateSource{}) {
			step.mistake("the input has no source, so --default-source is rendered in place of its own template")
		}
		from = v1beta1.TemplateSource{Source: v1beta1.SourceFileSystem, FileSystem: &v1beta1.FileSystem{DirPath: r.defaults.Source}}
	case from == v1beta1.TemplateSource{} && in.Waves != nil:
		step.OrderOnly = true
		return nil
	}

	var err error
	if step.Template.Parts, err = r.parts(step, "", from, req, b); err != nil {
		return err
	}
	for i, library := range in.Libraries {
		parts, err := r.parts(step, "libraries["+strconv.Itoa(i)+"].", library, req, b)
		if err != nil {
			return err
		}
		step.Template.Libraries = append(step.Template.Libraries, parts)
	}
	return nil
}

// parts reads one source. prefix leads to its fields in the input.
func (r *Reader) parts(step *Config, prefix string, from v1beta1.TemplateSource, req *fnv1.RunFunctionRequest, b *limit.Budget) ([]source.Part, error) {
	switch from.Source {
	case v1beta1.SourceInline:
		if !hasText(from.Inline) {
			return nil, fmt.Errorf("invalid input: the source Inline needs %sinline.template or %[1]sinline.templates", prefix)
		}
		return r.inline(step, prefix+"inline", from.Inline, req), nil
	case v1beta1.SourceFileSystem:
		if from.FileSystem == nil || from.FileSystem.DirPath == "" {
			return nil, fmt.Errorf("invalid input: the source FileSystem needs %sfileSystem.dirPath", prefix)
		}
		return r.files(prefix, from.FileSystem.DirPath, b)
	case v1beta1.SourceEnvironment:
		if from.Environment == nil || from.Environment.Key == "" {
			return nil, fmt.Errorf("invalid input: the source Environment needs %senvironment.key", prefix)
		}
		parts, err := source.Environment(req.GetContext(), from.Environment.Key)
		if err != nil {
			return nil, fmt.Errorf("%senvironment.key: %w", prefix, err)
		}
		return parts, nil
	case "":
		return nil, fmt.Errorf("invalid input: %ssource is required: %s", prefix, oneOf(sourceTypes))
	default:
		return nil, fmt.Errorf("invalid input: %w", checkChoice(prefix+"source", string(from.Source), sourceTypes))
	}
}

func hasText(in *v1beta1.Inline) bool {
	return in != nil && (in.Template != "" || len(in.Templates) > 0)
}

func (r *Reader) inline(step *Config, field string, in *v1beta1.Inline, req *fnv1.RunFunctionRequest) []source.Part {
	if in.Template != "" && len(in.Templates) > 0 {
		step.mistake("the input's %s.templates is ignored, because it has %[1]s.template", field)
	}
	parts := source.Inline(field, in.Template, in.Templates)
	if r.hooks.Locate != nil {
		for i := range parts {
			parts[i] = r.hooks.Locate(req, parts[i])
		}
	}
	return parts
}

func (r *Reader) files(prefix, path string, b *limit.Budget) ([]source.Part, error) {
	if r.hooks.Folder != nil {
		path = r.hooks.Folder(path)
	}
	parts, err := r.loader.Files(path, b)
	if err != nil {
		return nil, fmt.Errorf("%sfileSystem.dirPath: %w", prefix, err)
	}
	return parts, nil
}
