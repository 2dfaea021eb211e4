package simulate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/advice"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// sourceLines returns the first lines at those places, in the Composition and its template files.
func (w *World) sourceLines(c *composite, places []message.Place) (lines []story.Line) {
	const mostOfAFile = 3
	taken := map[string]int{}
	for _, place := range places {
		place = w.inFile(c, place)
		if place.Line == 0 || taken[place.File] == mostOfAFile {
			continue
		}
		taken[place.File]++
		text, _ := project.ReadText(place.File) // A file that is gone has no line to show.
		if texts := strings.Split(text, "\n"); place.Line <= len(texts) {
			lines = append(lines, story.Line{File: place.File, Number: place.Line, Text: w.screen.Text(strings.TrimSpace(texts[place.Line-1]))})
		}
	}
	slices.SortFunc(lines, func(a, b story.Line) int { return cmp.Or(cmp.Compare(a.File, b.File), a.Number-b.Number) })
	return slices.Compact(lines)
}

// inFile returns where on this machine a place in c's templates is, or no place.
func (w *World) inFile(c *composite, place message.Place) message.Place {
	for _, call := range c.run.Calls {
		if inFile := pipeline.InFile(w.simulator.project, c.composition, call.Step, call.Template, place); inFile.File != "" {
			return inFile
		}
	}
	return message.Place{}
}

// LineOf returns the line that writes a resource's field. With no name, the field
// is under the status of the XR, or under the data of its connection details.
func (w *World) LineOf(name string, field []string) story.Line {
	c, d := w.documentOf(name, field)
	return w.lineAt(c, c.placeOf(d, field))
}

// documentOf returns no document for what another function wrote.
func (w *World) documentOf(name string, field []string) (*composite, *function.Document) {
	if name != "" {
		for c := range w.top.all() {
			for own, d := range c.run.Rendered() {
				if w.screen.Name(c.pathOf(own)) == name {
					return c, d
				}
			}
		}
		return w.top, nil
	}
	role := function.XRRole
	if len(field) > 0 && field[0] == "data" {
		role = function.ConnectionDetailsRole
	}
	return w.top, advice.Writer(slices.Collect(w.top.run.Documents(role)), field)
}

func (w *World) lineAt(c *composite, place message.Place) story.Line {
	// A quoted or folded template is one line of its file, however many causes it holds.
	for _, call := range c.run.Calls {
		for field, text := range call.Step.Texts {
			i := slices.IndexFunc(call.Template, func(part function.TemplatePart) bool { return part.Name == place.File })
			if i < 0 || text.Name(field) != place.File {
				continue
			}
			if lines := strings.Split(call.Template[i].Text, "\n"); 0 < place.Line && place.Line <= len(lines) {
				return story.Line{File: place.File, Number: place.Line, Text: w.screen.Text(strings.TrimSpace(lines[place.Line-1]))}
			}
		}
	}
	if lines := w.sourceLines(c, []message.Place{place}); len(lines) > 0 {
		return lines[0]
	}
	return story.Line{File: place.File, Number: place.Line}
}
