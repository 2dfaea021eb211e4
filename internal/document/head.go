package document

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// A head is what a document says of its role and its place in the rollout. It
// can be read even from a document that has holes or doesn't parse.
type head struct {
	typeMeta
	gateName                        note
	name, wave, dependsOn, blocking note
	hasSpec, hasStatus              bool
	// partial says that the document has holes or doesn't parse.
	partial bool
	// scanned says that it doesn't parse with its holes masked either, so the
	// head is a guess from its lines.
	scanned bool
}

type typeMeta struct{ apiVersion, kind string }

func (t typeMeta) group() string { return kube.Group(t.apiVersion) }

// isKindOf reports whether both are one kind, whatever the versions.
func (t typeMeta) isKindOf(o typeMeta) bool { return t.kind == o.kind && t.group() == o.group() }

// A note is a scalar as it was written.
type note struct {
	text    string
	present bool
}

// known returns the text, or nothing if it has a hole.
func (n note) known() string {
	if hasHole(n.text) {
		return ""
	}
	return n.text
}

func hasHole(text string) bool { return strings.Contains(text, stream.Placeholder) }

func (p *parsed) head() (h head) {
	for key, v := range p.Object.Fields() {
		switch key {
		case "apiVersion":
			h.apiVersion = v.Str()
		case "kind":
			h.kind = v.Str()
		case "spec":
			h.hasSpec = true
		case "status":
			h.hasStatus = true
		}
	}
	for key, v := range p.annotations.Fields() {
		switch key {
		case keys.ResourceName:
			h.name = p.note(key, v)
		case keys.SyncWave:
			h.wave = p.note(key, v)
		case keys.DependsOn:
			h.dependsOn = p.note(key, v)
		case keys.Blocking:
			h.blocking = p.note(key, v)
		}
	}
	if h.isGate() {
		name := p.metadata.Get("name")
		h.gateName = note{text: name.Str(), present: name.Exists()}
	}
	return h
}

// annotation reads one of ours from its text, so that 010 stays ten and a
// resource may be called y.
func (p *parsed) annotation(key string) note { return p.note(key, p.annotations.Get(key)) }

func (p *parsed) note(key string, v object.View) note {
	if v.Kind() == object.Number || v.Kind() == object.Bool {
		return note{text: p.Written(key), present: true}
	}
	return note{text: v.Str(), present: v.Exists()}
}

var metaRoles = map[string]Role{
	"ClaimConditions":            Conditions,
	"CompositeConnectionDetails": ConnectionDetails,
	"Context":                    Context,
	"ExtraResources":             Requirements,
	"Gate":                       Gate,
}

func (h *head) isGate() bool { return h.kind == "Gate" && h.apiVersion == keys.MetaAPIVersion }

func (h *head) usesWaves() bool { return h.wave.present || h.dependsOn.present || h.isGate() }

func (h *head) role(xr typeMeta) Role {
	switch {
	case h.apiVersion == keys.MetaAPIVersion:
		return metaRoles[h.kind]
	case h.name.present:
		return Resource
	case h.partial && h.mayBeStatus(xr), !h.partial && h.kind != "" && h.isKindOf(xr):
		return XR
	default:
		return Resource
	}
}

// mayBeStatus tells the XR's status from a nested XR whose name is in a hole.
func (h *head) mayBeStatus(xr typeMeta) bool {
	switch hasOtherGroup := !hasHole(h.apiVersion) && h.group() != xr.group(); {
	case h.wave.present || h.dependsOn.present || hasOtherGroup:
		return false
	case hasHole(h.kind):
		return h.hasStatus && !h.hasSpec
	default:
		return h.kind != "" && h.kind == xr.kind && (h.hasStatus || !h.hasSpec)
	}
}
