package yamlio

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// decodeWithLibrary is Decode for any text.
func decodeWithLibrary(text string, b *limit.Budget) (any, error) {
	t, err := newTree(text, b)
	if err != nil {
		return nil, err
	}
	if err := t.readYAML(false); err != nil || t.root == nil {
		return nil, err
	}
	if err := t.reserve(); err != nil {
		return nil, err
	}
	return t.decode(t.root)
}

func (t *tree) decode(n *yaml.Node) (any, error) {
	n, err := t.follow(n)
	switch {
	case err != nil:
		return nil, err
	case n.Kind == yaml.SequenceNode:
		return t.decodeList(n)
	case n.Kind == yaml.MappingNode && hasOnlyStringKeys(n):
		entries := map[string]any{}
		return entries, decodeEntries(t, n, entries, false)
	case n.Kind == yaml.MappingNode:
		entries := map[any]any{}
		return entries, decodeEntries(t, n, entries, false)
	}
	var value any
	if n.Decode(&value) != nil {
		return nil, t.tagMismatch(n)
	}
	return value, nil
}

func (t *tree) decodeList(n *yaml.Node) (any, error) {
	items := make([]any, len(n.Content))
	for i, item := range n.Content {
		var err error
		items[i], err = t.decode(item)
		if err != nil {
			return nil, err
		}
	}
	return items, nil
}

func hasOnlyStringKeys(n *yaml.Node) bool {
	for entry := range slices.Chunk(n.Content, 2) {
		if tag := entry[0].ShortTag(); tag != "!!str" && tag != "!!merge" {
			return false
		}
	}
	return true
}

// decodeEntries adds the entries of the map n. Those of a merged map replace nothing.
func decodeEntries[K comparable](t *tree, n *yaml.Node, entries map[K]any, merged bool) error {
	if err := t.checkUnique(n); err != nil {
		return err
	}
	var sources []*yaml.Node
	for entry := range slices.Chunk(n.Content, 2) {
		var err error
		if isMerge(entry[0]) {
			sources, err = t.mergedMaps(entry[1])
		} else {
			err = decodeEntry(t, entry[0], entry[1], entries, merged)
		}
		if err != nil {
			return err
		}
	}
	for _, source := range sources {
		source, err := t.follow(source)
		if err != nil {
			return err
		}
		if err := decodeEntries(t, source, entries, true); err != nil {
			return err
		}
	}
	return nil
}

func decodeEntry[K comparable](t *tree, key, value *yaml.Node, entries map[K]any, merged bool) error {
	target, err := t.follow(key)
	if err != nil {
		return err
	}
	if target.Kind != yaml.ScalarNode {
		return t.collectionAsKey(key)
	}
	var name K
	if target.Decode(&name) != nil {
		return t.tagMismatch(target)
	}
	_, taken := entries[name]
	_, wantsString := any(name).(string)
	cannotMerge := taken || wantsString && target.ShortTag() == "!!null"
	if merged && cannotMerge {
		return nil
	}
	entries[name], err = t.decode(value)
	return err
}

func (t *tree) checkUnique(n *yaml.Node) error {
	type spelling struct {
		kind yaml.Kind
		text string
	}
	seen := map[spelling]bool{}
	for entry := range slices.Chunk(n.Content, 2) {
		key := spelling{entry[0].Kind, entry[0].Value}
		if seen[key] {
			return newError(t.line(entry[0]), "a key is repeated").quoting(key.text)
		}
		seen[key] = true
	}
	return nil
}
