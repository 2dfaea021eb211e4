package advice

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
	"github.com/syncwaves/function-sync-waves/internal/simulate/provider"
	"github.com/syncwaves/function-sync-waves/internal/simulate/story"
)

// checkReads warns of a resource that needs a value from one that it doesn't wait for.
func (a *Adviser) checkReads(call *pipeline.Call) {
	if len(call.Nodes) == 0 {
		return
	}
	nodes := sync.OnceValue(func() map[function.NodeID]*function.Node {
		byID := map[function.NodeID]*function.Node{}
		for _, n := range call.Nodes {
			byID[n.NodeID] = n
		}
		return byID
	})
	for _, d := range call.Documents {
		for _, name := range d.Needs {
			if d.Role != function.ResourceRole || call.Precedes(name, d.Name) {
				continue
			}
			from, n := nodes()[function.NodeID{Name: name}], nodes()[function.NodeID{Name: d.Name}]
			if n == nil || from == nil || from == n {
				continue
			}
			where := d.Place
			if i := slices.IndexFunc(d.Flows, func(l *function.Lookup) bool { return l.Source == function.ComposedSource && l.Name == name }); i >= 0 {
				where = d.Flows[i].Place()
			}
			f := finding.WrongOrder.At(where, "%s (wave %d) reads %s, which %s, so it doesn't wait for it. Give %[1]s a higher wave, or depends-on.", d.Name, n.Wave, name, relation(from, n))
			a.Add(f.OnceFor(where.String()))
		}
	}
}

func relation(from, n *function.Node) string {
	switch {
	case !from.InWave:
		return "is in no wave"
	case from.Wave == n.Wave:
		return "is in the same wave"
	case from.Wave > n.Wave:
		return fmt.Sprintf("is in a later wave (%d)", from.Wave)
	default:
		return "isn't blocking"
	}
}

// askForValues names each value that no placeholder could stand in for.
func (a *Adviser) askForValues(resources []*provider.Controlled) {
	var tested, typed []string
	for _, r := range resources {
		for _, g := range r.Guesses() {
			label := provider.Label(r.Path, g.Path)
			switch {
			case g.Unfit == provider.Unpublished:
				a.Add(finding.NeverSet.At(g.Place, "%s is read, but %s has no spec.writeConnectionSecretToRef, so Crossplane never sees its connection details.", label, r.Path).OnceForLine(""))
			case g.Unfit != "":
				a.Add(finding.WantsValue.At(g.Place, "%s %s, so a placeholder can't serve. Give it with --statuses FILE, as in: %s", label, g.Unfit, sample(r.Path, g)).OnceFor(g.Place.String()))
			case r.Real:
				a.Add(finding.PartialExport.At(g.Place, "%s is read, but the observed resources lack the connection Secret of %s, so a placeholder stands in.", label, r.Path).OnceForLine(""))
			case g.Typed():
				typed = append(typed, label)
			case g.OnlyTested():
				tested = append(tested, label)
			}
		}
	}
	if len(typed) > 0 {
		a.Add(finding.Assumed.Says("By the schema, %s can't be text. A number is taken to be 1, a boolean to be true, and a list to have one item. --statuses gives real values.", story.List(typed, 5)))
	}
	if len(tested) > 0 {
		a.Add(finding.Assumed.Says("A condition tests %s. A placeholder counts as set, and equals nothing. --statuses gives real values.", story.List(tested, 5)))
	}
}

// sample returns the entry of a statuses file that would give the value.
func sample(resource string, g *provider.Guess) string {
	text := "VALUE"
	switch g.Unfit {
	case provider.UsedAsList:
		text = "[...]"
	case provider.UsedAsNumber:
		text = "1"
	default:
	}
	return SampleStatus(resource, g.Path, text)
}

// SampleStatus returns the entry of a statuses file that has a text at a lookup's path.
func SampleStatus(resource string, path []string, text string) string {
	if path[0] == "resource" {
		path = path[1:]
	}
	for _, key := range slices.Backward(path) {
		if strings.HasPrefix(key, "[") {
			text = "[" + text + "]"
		} else {
			text = "{" + plainKey(key) + ": " + text + "}"
		}
	}
	return plainKey(resource) + ": " + text
}

func plainKey(key string) string {
	if key == "" || strings.ContainsAny(key, " :#,[]{}&*!|>'\"%@`\\\n") {
		return strconv.Quote(key)
	}
	return key
}

// Hints says where to get the values that a run's documents lack.
func Hints(r Reconcile) []string {
	var hints []string
	add := func(hint string) {
		if hint != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	for _, call := range r.Run.Calls {
		for _, l := range call.Lacking {
			add(hint(r, call, l))
		}
	}
	return hints
}

func hint(r Reconcile, call *pipeline.Call, l *function.Lookup) string {
	run := r.Run
	switch name := l.Name; l.Source {
	case function.ContextSource:
		return "The template reads a part of the context that isn't there. --context-values and --context-files give it, as in: --context-files apiextensions.crossplane.io/environment=env.yaml"
	case function.RequiredSource:
		return "The template reads a required resource that isn't there. --required-resources gives it."
	case function.ComposedSource:
		names := knownNames(run)
		switch live := r.Resource(name); {
		case live != nil && live.Real:
			return lackingInReal(live, l)
		case strings.HasPrefix(name, "/") || call.Request.GetObserved().GetResources()[name] != nil || slices.Contains(names, name):
		case run.Skips() && message.Hint(name, names) == "":
			return fmt.Sprintf("%s: the template reads %q. If a skipped step composes that, --observed-resources gives it.", l.Place(), name)
		case !run.MayRenderMore():
			return fmt.Sprintf("%s: the template reads %q, and no resource has that name%s.", l.Place(), name, message.Hint(name, names))
		}
	}
	return ""
}

// lackingInReal names the first key of a lookup that an exported resource lacks.
func lackingInReal(r *provider.Controlled, l *function.Lookup) string {
	for steps := 1; steps < len(l.Path); steps++ {
		if r.Value(l.Path[:steps+1]) == nil {
			fields, _ := r.Value(l.Path[:steps]).(map[string]any)
			return fmt.Sprintf("%s: the observed %s has no %s%s.", l.Place(), r.Path, provider.Field(l.Path[:steps+1]), message.Hint(l.Path[steps], slices.Collect(maps.Keys(fields))))
		}
	}
	return ""
}

func knownNames(run *pipeline.Run) []string {
	var names []string
	for d := range run.NamedDocuments(function.ResourceRole) {
		names = append(names, d.Name)
	}
	for _, call := range run.Calls {
		names = append(names, call.Bases...)
	}
	return names
}
