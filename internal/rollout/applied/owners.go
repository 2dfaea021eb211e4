package applied

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// composedManager applies composed resources. Crossplane adds a hash of the XR.
const composedManager = "apiextensions.crossplane.io/composed"

// record is what managedFields tells of who set an object's fields.
type record uint8

const (
	// recorded: it lists what Crossplane applied.
	recorded record = iota
	// foreign: it lists only other managers, as after a restore.
	foreign
	// unrecorded: there is none, as under crossplane render.
	unrecorded
	// unreadable: Crossplane may own anything.
	unreadable
)

// owners are an object's managedFields, sorted by who wrote them.
type owners struct {
	record       record
	ours, others fieldSet
	// otherVersion says that ours describes another apiVersion than the object's.
	otherVersion bool
}

func ownersOf(obj object.View) owners {
	entries := obj.Get("metadata", "managedFields")
	if entries.Size() == 0 {
		return owners{record: unrecorded}
	}
	var o owners
	manager, readable := currentManager(obj, entries), entries.Kind() == object.List
	for entry := range entries.Items() {
		fields, name := entry.Get("fieldsV1"), entry.Get("manager").Str()
		isOtherXRs := manager != "" && name != manager
		if !isComposedApply(entry) || isOtherXRs {
			o.others = append(o.others, fields)
			readable = readable && entry.Kind() == object.Map
			continue
		}
		o.ours = append(o.ours, fields)
		readable = readable && namesFields(fields)
		if version := entry.Get("apiVersion").Str(); version != "" && version != obj.Get("apiVersion").Str() {
			o.otherVersion = true
		}
	}
	switch {
	case !readable:
		o.record = unreadable
	case len(o.ours) == 0:
		o.record = foreign
	}
	return o
}

func isComposedApply(entry object.View) bool {
	manager := entry.Get("manager").Str()
	isComposer := manager == composedManager || strings.HasPrefix(manager, composedManager+"/")
	return isComposer && entry.Get("operation").Str() == "Apply" && entry.Get("subresource").Str() == ""
}

func namesFields(fields object.View) bool {
	for key := range fields.Fields() {
		if key != selfKey && !strings.HasPrefix(key, fieldPrefix) {
			return false
		}
	}
	return fields.Kind() == object.Map
}

// currentManager picks the controlling XR's manager out of several, which an
// object has once another XR has adopted it. It is empty if all must count.
func currentManager(obj, entries object.View) string {
	var candidates []string
	for entry := range entries.Items() {
		if isComposedApply(entry) {
			candidates = append(candidates, entry.Get("manager").Str())
		}
	}
	if len(candidates) < 2 {
		return ""
	}
	for owner := range obj.Get("metadata", "ownerReferences").Items() {
		if manager := managerOf(owner); owner.Get("controller").Bool() && slices.Contains(candidates, manager) {
			return manager
		}
	}
	return ""
}

func managerOf(xr object.View) string {
	group := kube.Group(xr.Get("apiVersion").Str())
	hash := sha256.Sum256([]byte(xr.Get("name").Str() + xr.Get("kind").Str() + "." + group))
	return composedManager + "/" + hex.EncodeToString(hash[:])
}
