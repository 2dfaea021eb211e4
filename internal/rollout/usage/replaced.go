package usage

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
)

// premature returns the replacements whose old object hasn't gone yet. Crossplane no longer
// shows that, and would apply the new document to it if the name is the same. Its provider
// would then try to delete the new thing in the cloud, and leave the old one. Under another
// name, the new object might adopt the very thing that the old one is deleting.
func (c *composer) premature() []Wait {
	var waits []Wait
	for _, name := range slices.Sorted(maps.Keys(c.Replaceable)) {
		old := c.oldObject(name)
		if old.name == "" || c.Thawed(name) {
			continue
		}
		requirement := replacedRequirement(name)
		c.require(requirement, selectorOf(old))
		for _, item := range c.Answers[requirement].GetItems() {
			// A cache may show the old object as it was before its deletion.
			metadata, uid := object.Of(item.GetResource()).Get("metadata"), c.Replaceable[name].UID
			isOldObject := uid != "" && metadata.Get("uid").Str() == uid
			if isOldObject || metadata.Get("deletionTimestamp").Str() != "" {
				waits = append(waits, Wait{Name: name, For: "the old " + old.kind + " " + old.name})
			}
		}
	}
	return waits
}

// oldObject returns the one that a memo remembers, or else the one with the name that the new object will get.
func (c *composer) oldObject(name string) ref {
	if old := c.Replaceable[name]; old.Name != "" {
		return ref{apiVersion: old.APIVersion, kind: old.Kind, namespace: old.Namespace, name: old.Name}
	}
	if c.HasVolatileName(name) {
		return ref{}
	}
	wanted := c.wantedRef(name)
	if prefix := cmp.Or(object.Of(c.Object(name)).Get("metadata", "generateName").Str(), c.namePrefix); wanted.name == "" && prefix != "" {
		wanted.name = generatedName(prefix, c.uid, name)
	}
	return wanted
}

// generatedName is the name that Crossplane gives a composed resource which has none. It is the same each time.
func generatedName(prefix, xrUID, resourceName string) string {
	const longestName, hashLength = 63, 12
	sum := sha256.Sum256([]byte(xrUID + resourceName))
	prefix = strings.TrimSuffix(prefix, "-")
	return prefix[:min(len(prefix), longestName-hashLength-1)] + "-" + hex.EncodeToString(sum[:])[:hashLength]
}
