// Package keys names what this function reads from and leaves in Kubernetes
// objects. Clusters store these names, so none of them may change.
package keys

// Prefix starts every annotation of ours.
const Prefix = "gotemplating.fn.crossplane.io/"

// Annotations on a document.
const (
	ResourceName = Prefix + "composition-resource-name"
	Ready        = Prefix + "ready"
	SyncWave     = Prefix + "sync-wave"
	DependsOn    = Prefix + "depends-on"
	Blocking     = Prefix + "blocking"
	ReadyWhen    = Prefix + "ready-when"
	FailedWhen   = Prefix + "failed-when"
	Revision     = Prefix + "revision"
	Protect      = Prefix + "protect"
	Replace      = Prefix + "replace"
	Timeout      = Prefix + "timeout"
	OnOutage     = Prefix + "on-outage"
)

// Memo is the annotation in which the function remembers things on a resource.
const Memo = Prefix + "memo"

// Annotations on the XR.
const (
	TTL           = Prefix + "ttl"
	Thaw          = Prefix + "thaw"
	ApprovePrefix = "approve." + Prefix
)

// Keys of the pipeline's context.
const (
	WavesContext          = Prefix + "waves"
	RenamedContext        = Prefix + "renamed"
	EnvironmentContext    = "apiextensions.crossplane.io/environment"
	ExtraResourcesContext = "apiextensions.crossplane.io/extra-resources"
)

// MetaAPIVersion is the apiVersion of documents that instruct the function
// and compose nothing.
const MetaAPIVersion = "meta.gotemplating.fn.crossplane.io/v1alpha1"
