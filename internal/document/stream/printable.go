package stream

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/shape"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// A Decider is a block, or a printed value, that has a say in which documents there are.
type Decider struct {
	Provenance *value.Provenance
	// outline is nil for a value, and for a block inside a resource's name.
	outline *eval.Outline
	// skipped says that the block's body didn't run. Otherwise its else didn't.
	skipped bool
	// hasUntakenBranch says that a block has a course that didn't run.
	hasUntakenBranch bool
}

// Deciders are in the order of the output.
type Deciders []Decider

// Conditions joins all that they depend on.
func (all Deciders) Conditions() *value.Provenance {
	var sum value.Sum
	for _, d := range all {
		sum.Add(d.Provenance)
	}
	return sum.Provenance()
}

// Untaken returns those that have a course which didn't run.
func (all Deciders) Untaken() Deciders {
	return slices.DeleteFunc(slices.Clone(all), func(d Decider) bool { return !d.hasUntakenBranch })
}

// What a document may write to, besides composed resources, as a word that its text must have.
const (
	WritesStatus  = "status"
	WritesContext = "Context"
	WritesDetails = "CompositeConnectionDetails"
	WritesLookups = "ExtraResources"
)

// MayWithhold reports whether the decider has a course that didn't run, and could print a document that writes to one of those.
func (s Decider) MayWithhold(writes string) bool {
	return s.hasUntakenBranch && s.outline != nil && slices.Contains(contentsOf(s.outline).writes, writes)
}

// IsBlock reports whether the decider is a block, whose text tells what it could print.
func (s Decider) IsBlock() bool { return s.outline != nil }

// CouldPrint reports whether the decider could print a resource, on any course. An empty kind stands for any.
func (s Decider) CouldPrint(kind, name string) bool {
	return s.outline == nil || slices.ContainsFunc(contentsOf(s.outline).courses, func(c course) bool { return c.resources.Has(kind, name) })
}

// Withholds is CouldPrint for the courses that didn't run.
func (s Decider) Withholds(kind, name string) bool { return s.Withheld().Has(kind, name) }

// Withheld returns what the courses that didn't run could have printed.
func (s Decider) Withheld() Printable { return s.untaken().resources }

// WithheldGates returns the waves of the gates that the course which didn't run spells out, less those that follow outages.
func (s Decider) WithheldGates() []int64 { return s.untaken().gates }

// GatesInBody is WithheldGates for the block's body, whether or not that ran. A loop may have lost a turn.
func (s Decider) GatesInBody() []int64 {
	if s.outline == nil {
		return nil
	}
	return contentsOf(s.outline).courses[0].gates
}

func (s Decider) untaken() course {
	switch {
	case s.outline == nil:
		return course{}
	case s.skipped:
		return contentsOf(s.outline).courses[0]
	case len(contentsOf(s.outline).courses) > 1:
		return contentsOf(s.outline).courses[1]
	default:
		return course{}
	}
}

// A Pattern is the literal part of a resource's kind and name. A Placeholder stands for any text.
type Pattern struct{ Kind, Name string }

var anything = Pattern{Kind: Placeholder, Name: Placeholder}

// Printable is the resources that a stretch of a template could print, going by its
// literal text. It errs towards more: `subnet-{{ $i }}` could print subnet-a, and not db.
type Printable []Pattern

// Has reports whether a resource is among them. An empty kind stands for any.
func (p Printable) Has(kind, name string) bool {
	return slices.ContainsFunc(p, func(pattern Pattern) bool {
		return fits(pattern.Name, name) && (kind == "" || fits(pattern.Kind, kind))
	})
}

// Spells reports whether the text has a resource's whole name.
func (p Printable) Spells(name string) bool {
	return slices.ContainsFunc(p, func(pattern Pattern) bool { return pattern.Name == name })
}

func fits(pattern, text string) bool {
	literal, pattern, wild := strings.Cut(pattern, Placeholder)
	text, fitsSoFar := strings.CutPrefix(text, literal)
	if !wild {
		return fitsSoFar && text == ""
	}
	for fitsSoFar {
		literal, pattern, wild = strings.Cut(pattern, Placeholder)
		if !wild {
			return strings.HasSuffix(text, literal)
		}
		_, text, fitsSoFar = strings.Cut(text, literal)
	}
	return false
}

// PrintableOf returns what an outline could print, on any course.
func PrintableOf(o *eval.Outline) Printable {
	var all Printable
	for _, c := range contentsOf(o).courses {
		all = append(all, c.resources...)
	}
	return all
}

// contents are what an outline's text could print.
type contents struct {
	courses []course
	// writes is what other documents may write to.
	writes []string
	// written has the paths that each course would write there.
	written []map[string][][]string
	// spelling is for a block inside a map.
	spelling shape.Spelling
}

// A course is what the body of a block, or its else, could print.
type course struct {
	resources Printable
	// gates has the wave of each gate.
	gates []int64
}

func contentsOf(o *eval.Outline) *contents {
	all, known := o.Label.Load().(*contents)
	if known {
		return all
	}
	all = &contents{}
	sketches := o.Sketches()
	if o.Shape.Prints && !o.Shape.Separated {
		all.spelling = spellingOf(sketches)
	}
	for _, sketch := range sketches {
		all.courses, all.written = append(all.courses, courseIn(sketch)), append(all.written, writtenIn(sketch))
		isUnknown := strings.HasPrefix(sketch, Placeholder) || strings.Contains(sketch, "\n"+Placeholder)
		for _, word := range [...]string{WritesStatus, WritesContext, WritesLookups, WritesDetails} {
			if isUnknown || strings.Contains(sketch, word) {
				all.writes = append(all.writes, word)
			}
		}
	}
	o.Label.Store(all)
	return all
}

func courseIn(sketch string) course {
	var c course
	for span := range yamlio.Spans(sketch) {
		document := sketch[span.Start:span.End]
		c.resources = append(c.resources, patternsIn(document)...)
		if gateKind.MatchString(document) && !followsOutages.MatchString(document) {
			c.gates = append(c.gates, waveIn(document))
		}
	}
	c.resources = slices.Compact(c.resources)
	return c
}

var (
	gateKind       = regexp.MustCompile(`\bkind["']?: +["']?Gate\b`)
	followsOutages = regexp.MustCompile(regexp.QuoteMeta(keys.OnOutage) + `["']?: +["']?Follow\b`)
	plainWave      = regexp.MustCompile(regexp.QuoteMeta(keys.SyncWave) + `["']?: +["']?(-?\d+)["']? *[,}#\r\n]`)
)

// waveIn returns the wave in the sketch of a document, or the lowest there is if that isn't plain to see.
func waveIn(sketch string) int64 {
	if plain := plainWave.FindStringSubmatch(sketch); plain != nil && strings.Count(sketch, keys.SyncWave) == 1 {
		if wave, err := strconv.ParseInt(plain[1], 10, 64); err == nil {
			return wave
		}
	}
	return math.MinInt64
}

// patternsIn reads the sketch of one document, or of a part of one. An if and its
// else may give it several kinds and names.
func patternsIn(sketch string) Printable {
	var names []string
	kinds := map[int][]string{}
	topLevel, hasUnknownLines := -1, false
	for line := range strings.Lines(sketch) {
		content := strings.TrimSpace(shape.WithoutComment(line))
		column := len(line) - len(strings.TrimLeft(line, " "))
		switch _, name, isName := strings.Cut(content, keys.ResourceName); {
		case isName:
			names = append(names, scalarIn(name))
		case strings.HasPrefix(line, Placeholder):
			return Printable{anything}
		case strings.HasPrefix(content, Placeholder):
			hasUnknownLines = true
		case strings.HasPrefix(content, "kind:"):
			kinds[column] = append(kinds[column], scalarIn(content[len("kind"):]))
		case strings.HasPrefix(content, "metadata:") && (topLevel < 0 || column < topLevel):
			topLevel = column
		}
	}
	if len(names) == 0 && hasUnknownLines {
		names = []string{Placeholder}
	}
	if len(kinds[topLevel]) == 0 {
		kinds[topLevel] = []string{Placeholder}
	}
	var patterns Printable
	for _, kind := range kinds[topLevel] {
		for _, name := range names {
			patterns = append(patterns, Pattern{Kind: kind, Name: name})
		}
	}
	return patterns
}

// scalarIn returns the value in what follows a key, or a Placeholder if that isn't plain to see.
func scalarIn(afterKey string) string {
	_, text, _ := strings.Cut(afterKey, ":")
	if end := strings.IndexAny(text, ",}"); end >= 0 {
		text = text[:end] + Placeholder
	}
	text = strings.TrimSpace(text)
	if text == "" || strings.ContainsAny(text, `|>&*!\`) {
		return Placeholder
	}
	text = strings.NewReplacer(`"`, "", `'`, "", " "+Placeholder, Placeholder, Placeholder+" ", Placeholder).Replace(text)
	// The sketch is far longer, and mustn't be kept with it.
	return strings.Clone(text)
}
