package properties

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/test/world"
)

// These write a composition in the short form that world.Step takes, as the stories in test/lives do.

// lookups are the documents that fetch a source, and give it a variable.
var lookups = map[string]string{
	"$site": `>>> ExtraResources
requirements:
  site: {apiVersion: example.org/v1, kind: Site, matchName: {{ $xr.spec.site }} }
{{- $site := dict }}{{ range getExtraResources . "site" }}{{ $site = .resource.data }}{{ end }}`,
	"$shared": `>>> ExtraResources
requirements:
  shared: {apiVersion: example.org/v1, kind: Network, matchName: shared}
{{- $shared := dict }}{{ with getExtraResources . "shared" }}{{ $shared = (index . 0).resource }}{{ end }}`,
}

// options returns the fields of a step's input, besides its template.
func (c composition) options(step int) world.Object {
	if !c.usesWaves[step] {
		return world.Object{}
	}
	waves := world.Object{}
	if c.infer {
		waves["infer"] = true
	}
	if c.ordered {
		waves["updates"] = "Ordered"
	}
	return world.Object{"waves": waves}
}

func (c composition) template(step int) string {
	var blocks []string
	for i, p := range c.parts {
		if p.step == step {
			blocks = append(blocks, c.partText(i))
		}
	}
	for _, r := range c.relays {
		if r.step == step {
			blocks = append(blocks, c.relayText(r))
		}
	}
	text := strings.Join(blocks, "\n") + "\n"
	for _, variable := range slices.Sorted(maps.Keys(lookups)) {
		if strings.Contains(text, variable) {
			text = lookups[variable] + "\n" + text
		}
	}
	for _, name := range slices.Sorted(maps.Keys(helpers)) {
		if strings.Contains(text, fmt.Sprintf("include %q", name)) {
			text = fmt.Sprintf("{{- define %q }}%s{{ end }}\n%s", name, helpers[name], text)
		}
	}
	return text
}

// expression returns what stands for SRC in a read.
func (c composition) expression(r read) string {
	object := fmt.Sprintf("(getComposedResource $ %q | default dict)", r.from)
	switch relay, _ := c.relayOf(r.from); {
	case r.from == environment:
		return "$env"
	case r.from == network:
		return "$env.network"
	case r.from == site:
		return "$site"
	case relay.inContext:
		return "$.context." + string(r.from)
	case r.from.isRelay():
		return "$xr.status." + string(r.from)
	case r.from == shared:
		object = "$shared"
	}
	if r.is(onObject) {
		return object
	}
	return object + ".status"
}

func (c composition) partText(index int) string {
	p := c.parts[index]
	text := c.documentText(index)
	for _, guard := range slices.Backward(p.guards) {
		around := strings.ReplaceAll(guard.text, "SRC", c.expression(guard))
		text = strings.NewReplacer("DOC", text, "STAND-IN", c.head(p, "instead-of-"+guard.key)).Replace(around)
	}
	switch p.printer {
	case byInclude:
		return fmt.Sprintf("{{- define %q }}%s\n{{- end }}\n%s", p.name, c.helperText(index), text)
	case byTpl:
		return fmt.Sprintf("{{- $%s := `%s` }}\n%s", p.name, c.helperText(index), text)
	default:
		return text
	}
}

func (c composition) head(p part, name string) string {
	if c.annotated && c.usesWaves[p.step] {
		return fmt.Sprintf("=== %s %d", name, p.wave)
	}
	return "=== " + name
}

// documentText returns a part's document, or the call that prints it.
func (c composition) documentText(index int) string {
	p := c.parts[index]
	arguments := `"xr" $xr`
	if p.isNamedByGuard() {
		arguments += ` "item" $item`
	}
	for _, field := range p.fields {
		arguments += fmt.Sprintf(" %q (%s | default dict)", field.key, c.expression(field))
	}
	switch p.printer {
	case byInclude:
		return fmt.Sprintf("{{ include %q (dict %s) }}", p.name, arguments)
	case byTpl:
		return fmt.Sprintf("{{ tpl $%s (dict %s) }}", p.name, arguments)
	default:
		return c.bodyText(index, "$item", c.expression)
	}
}

// helperText returns a part's document as a template of its own, which is given its sources in a dict.
func (c composition) helperText(index int) string {
	return "{{ $xr := .xr }}\n" + c.bodyText(index, ".item", func(field read) string { return "$." + field.key })
}

func (c composition) bodyText(index int, item string, expression func(read) string) string {
	p := c.parts[index]
	name := p.name
	if p.isNamedByGuard() {
		name += "-{{" + item + "}}"
	}
	text := c.head(p, name) + "\nspec:\n  size: {{ $xr.spec.size }}"
	for _, field := range p.fields {
		text += entryText(field, expression(field), c.needsGuard(field, p.step, index))
	}
	return text
}

func (c composition) relayText(r relay) string {
	head := ">>> XApp\nstatus:\n  seen: true"
	if r.inContext {
		head = ">>> Context\ndata:\n  seen: true"
	}
	return head + entryText(r.read, c.expression(r.read), c.needsGuard(r.read, r.step, len(c.parts)))
}

// entryText returns a read as indented lines, each after a line break.
func entryText(r read, expression string, needsGuard bool) string {
	text := r.text
	if needsGuard {
		text = "{{- if and SRC.id SRC.zones }}\n" + text + "\n{{- end }}"
	}
	return strings.NewReplacer("SRC", expression, "KEY", r.key, "\n", "\n  ").Replace("\n" + text)
}
