package schema

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/message"
)

// An entry is a document that may be a definition.
//
// Parsing all of a provider's CRDs takes many seconds, and a Composition uses a
// few. So an entry holds only the words that follow "group:" and "kind:"
// anywhere in its text. That may be too many, which costs a parse, but never too few.
type entry struct {
	place         message.Place
	span          yamlio.Span
	groups, kinds []string
	readFile      func() (string, error)
}

// anyName stands for a value that only a parser can tell, such as an alias.
const anyName = "*"

func (e *entry) mayDefine(group, kind string) bool {
	has := func(names []string, name string) bool {
		return slices.Contains(names, name) || slices.Contains(names, anyName)
	}
	return has(e.groups, group) && has(e.kinds, kind)
}

func index(file, text string, readAgain func() (string, error)) []*entry {
	var entries []*entry
	line, counted := 1, 0
	for document := range yamlio.Spans(text) {
		for _, span := range yamlio.ListItems(text, document) {
			line, counted = line+strings.Count(text[counted:span.Start], "\n"), span.Start
			content := text[span.Start:span.End]
			kinds := valuesOf("kind", content)
			if slices.ContainsFunc(kinds, func(kind string) bool { return definitionGroups[kind] != "" }) {
				entries = append(entries, &entry{
					place: message.Place{File: file, Line: line}, span: span, groups: valuesOf("group", content), kinds: kinds, readFile: readAgain,
				})
			}
		}
	}
	return entries
}

// afterKey matches the rest of a key, and then its value if that is a name.
var afterKey = regexp.MustCompile(`^["']?\s*:\s*(?:(?:#.*|[&!]\S*)\s+)*["']?([\w.-]+|[*|>])`)

func valuesOf(key, text string) []string {
	var values []string
	for {
		_, rest, found := strings.Cut(text, key)
		if !found {
			return values
		}
		text = rest
		// Most are words of a description, which this rules out at less cost.
		if !strings.HasPrefix(strings.TrimLeft(rest, "\"' \t\n"), ":") {
			continue
		}
		match := afterKey.FindStringSubmatch(rest)
		if match == nil {
			continue
		}
		value := match[1]
		if value == "|" || value == ">" {
			value = anyName
		}
		if !slices.Contains(values, value) {
			values = append(values, strings.Clone(value))
		}
	}
}

func (e *entry) parse() (definition, error) {
	text, err := e.readFile()
	if err != nil {
		return definition{}, message.Problem{Cause: err}
	}
	if len(text) < e.span.End {
		return definition{}, message.Problem{Place: e.place, Cause: message.Text("the file changed while it was in use")}
	}
	budget := limit.NewBudget(context.Background())
	defer budget.Close()
	parsed, err := yamlio.Parse(yamlio.WithoutDash(text[e.span.Start:e.span.End]), budget)
	if syntax, ok := errors.AsType[*yamlio.Error](err); ok {
		place := e.place
		place.Line += max(0, syntax.Line-1)
		return definition{}, message.Problem{Place: place, Cause: message.Text("invalid YAML: " + syntax.Redacted)}
	}
	if err != nil {
		return definition{}, message.Problem{Place: e.place, Cause: err}
	}
	return definition{kube.FromStruct(parsed.Object), e.place}, nil
}
