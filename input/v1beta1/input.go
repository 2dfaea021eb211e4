// Package v1beta1 holds the input that a Composition's step gives the function.
// +groupName=gotemplating.fn.crossplane.io
// +versionName=v1beta1
package v1beta1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// A GoTemplate says which template a pipeline step renders, and how its
// resources are ordered. It is never stored in a cluster: its CRD only
// describes it to editors and validators.
// +kubebuilder:object:root=true
// +kubebuilder:storageversion
// +kubebuilder:resource:categories=crossplane
type GoTemplate struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// A step that has waves and no source renders nothing, and only orders the
	// resources of earlier steps.
	TemplateSource `json:",inline"`

	// Libraries lend their defines to the template. What they print is dropped.
	// +optional
	Libraries []TemplateSource `json:"libraries,omitempty"`

	// Delims replace {{ and }}, in the template and its libraries.
	// +optional
	Delims *Delims `json:"delims,omitempty"`

	// Options are those of Go's text/template: missingkey=default,
	// missingkey=invalid, missingkey=zero or missingkey=error.
	// +optional
	Options []string `json:"options,omitempty"`

	// TTL is how long Crossplane may go without calling the function again,
	// such as 30s or 5m. It defaults to the function's --ttl. The XR's
	// annotation gotemplating.fn.crossplane.io/ttl overrides it.
	// +optional
	TTL string `json:"ttl,omitempty"`

	// AutoReady marks each of the step's resources ready or not ready, as a
	// step that uses waves always does.
	// +optional
	AutoReady bool `json:"autoReady,omitempty"`

	// OnOutage says what a resource does when a value that it is made from goes
	// missing: it stays as it is (Keep), or does what the template then says
	// (Follow). A resource's annotation on-outage overrides it.
	// +kubebuilder:default=Keep
	// +optional
	OnOutage OnOutage `json:"onOutage,omitempty"`

	// Waves turns ordering on, even if it is empty. The annotations sync-wave
	// and depends-on, and a Gate, turn it on too.
	// +optional
	Waves *Waves `json:"waves,omitempty"`

	// Renamed maps a resource's old name to its new one. An XR that has the
	// resource under the old name keeps it, and the template uses the new name.
	// +optional
	Renamed map[string]string `json:"renamed,omitempty"`

	// Readiness gives rules for whole kinds. A resource's own ready-when or
	// failed-when wins over its kind's.
	// +optional
	Readiness []ReadinessRule `json:"readiness,omitempty"`
}

// OnOutage says what a resource does when a value that it is made from goes missing.
// +kubebuilder:validation:Enum=Keep;Follow
type OnOutage string

// The ways to meet an outage.
const (
	OnOutageKeep   OnOutage = "Keep"
	OnOutageFollow OnOutage = "Follow"
)

// A ReadinessRule says when the resources of a kind are ready, or have failed.
// It needs at least one of readyWhen and failedWhen.
type ReadinessRule struct {
	// APIVersion is the kind's. The rule also covers the group's other versions,
	// unless they have a rule of their own.
	// +kubebuilder:validation:MinLength=1
	APIVersion string `json:"apiVersion"`

	// Kind is that of the resources.
	// +kubebuilder:validation:MinLength=1
	Kind string `json:"kind"`

	// ReadyWhen is a CEL expression over the observed object, which is self.
	// +optional
	ReadyWhen string `json:"readyWhen,omitempty"`

	// FailedWhen is a CEL expression over the observed object, which is self.
	// +optional
	FailedWhen string `json:"failedWhen,omitempty"`
}

// A SourceType is a place that a template can come from.
// +kubebuilder:validation:Enum=Inline;FileSystem;Environment
type SourceType string

// The places that a template can come from.
const (
	SourceInline      SourceType = "Inline"
	SourceFileSystem  SourceType = "FileSystem"
	SourceEnvironment SourceType = "Environment"
)

// A TemplateSource says where a template's text is.
type TemplateSource struct {
	// Source chooses among inline, fileSystem and environment.
	// +optional
	Source SourceType `json:"source,omitempty"`

	// Inline holds the template when source is Inline.
	// +optional
	Inline *Inline `json:"inline,omitempty"`

	// FileSystem names the template's files when source is FileSystem.
	// +optional
	FileSystem *FileSystem `json:"fileSystem,omitempty"`

	// Environment names the template's key when source is Environment.
	// +optional
	Environment *Environment `json:"environment,omitempty"`
}

// Inline is a template written in the Composition.
type Inline struct {
	// Template is the template's text.
	// +optional
	Template string `json:"template,omitempty"`

	// Templates count as one template, with a --- line between each two. They
	// are used when template is empty.
	// +optional
	Templates []string `json:"templates,omitempty"`

	// Options apply when the input has no options of its own.
	// +optional
	Options []string `json:"options,omitempty"`
}

// FileSystem is a template in the function's container.
type FileSystem struct {
	// DirPath is a file, or a folder whose files count as one template, in name
	// order. Hidden entries and editors' backups are left out.
	// +optional
	DirPath string `json:"dirPath,omitempty"`
}

// Environment is a template that an earlier step put in the environment.
type Environment struct {
	// Key holds the template, in the context's
	// apiextensions.crossplane.io/environment.
	// +optional
	Key string `json:"key,omitempty"`
}

// Delims mark a template's actions. They apply only when both are given.
type Delims struct {
	// Left opens an action.
	// +optional
	Left *string `json:"left,omitempty"`

	// Right closes an action.
	// +optional
	Right *string `json:"right,omitempty"`
}

// Waves says how a step's resources are ordered.
type Waves struct {
	// Infer makes a document depend on each composed resource that it needs a
	// value from without a guard.
	// +optional
	Infer bool `json:"infer,omitempty"`

	// Updates says when a live resource gets a change: at once (Immediate), or
	// when its predecessors are ready with theirs (Ordered).
	// +kubebuilder:default=Immediate
	// +optional
	Updates Updates `json:"updates,omitempty"`

	// Deletion says how resources go when the XR is deleted: all at once
	// (Unordered), or each before its predecessors (Reverse).
	// +kubebuilder:default=Unordered
	// +optional
	Deletion Deletion `json:"deletion,omitempty"`

	// Grace is how long a field is kept for a key that looks removed on purpose,
	// such as one tag of several. It is a duration such as 30s or 1h, and
	// defaults to 15m.
	// +optional
	Grace string `json:"grace,omitempty"`

	// Timeout is how long a resource may be waited for until it counts as
	// failed, such as 30m. A resource's annotation timeout overrides it.
	// +optional
	Timeout string `json:"timeout,omitempty"`
}

// Updates says when a live resource gets a change.
// +kubebuilder:validation:Enum=Immediate;Ordered
type Updates string

// The ways to update.
const (
	UpdatesImmediate Updates = "Immediate"
	UpdatesOrdered   Updates = "Ordered"
)

// Deletion says in which order the resources of a deleted XR go.
// +kubebuilder:validation:Enum=Unordered;Reverse
type Deletion string

// The ways to delete.
const (
	DeletionUnordered Deletion = "Unordered"
	DeletionReverse   Deletion = "Reverse"
)
