// Package source gives a template's text, with the name of each part.
package source

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/textfile"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// A Part is one file or input field of a template.
type Part struct {
	// Name is what messages call the part: a file's path within its folder, an
	// input field, or a key of the environment.
	Name string
	Text string
	// FirstLine is the line of Name on which Text starts. 0 counts as 1.
	FirstLine int
	// Indent is how many columns of each line of Name come before Text.
	Indent int
	// File says that the part is one of a FileSystem source.
	File bool
}

// Inline returns the parts of the inline source at field, such as "inline":
// template unless it is empty, else templates. Line ends stay as they are,
// since a helper's result may carry them into a value.
func Inline(field, template string, templates []string) []Part {
	if template != "" {
		return []Part{newPart(field+".template", template)}
	}
	parts := slices.Grow([]Part(nil), len(templates))
	for i, text := range templates {
		parts = append(parts, newPart(field+".templates["+strconv.Itoa(i)+"]", text))
	}
	return parts
}

// Environment returns the template at that key of the context's environment.
func Environment(context *structpb.Struct, key string) ([]Part, error) {
	if key == "" {
		return nil, errors.New("environment.key is empty")
	}
	environment := object.Of(context.GetFields()[keys.EnvironmentContext].GetStructValue())
	if !environment.Exists() {
		return nil, fmt.Errorf("cannot read the template %q: the context has no %s, which an earlier step must load", key, keys.EnvironmentContext)
	}
	value := environment.Get(key)
	if !value.Exists() {
		return nil, fmt.Errorf("cannot read the template %q: the environment has no such key", key)
	}
	if value.Kind() != object.String {
		return nil, fmt.Errorf("cannot read the template %q: its value in the environment isn't a string", key)
	}
	return []Part{newPart(key, value.Str())}, nil
}

func newPart(name, text string) Part {
	return Part{Name: name, Text: strings.TrimLeft(text, textfile.BOM)}
}
