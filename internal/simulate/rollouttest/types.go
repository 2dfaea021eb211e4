// Package rollouttest reads and runs RolloutTests, which play an XR's life in steps.
package rollouttest

import (
	"encoding/json"

	kjson "sigs.k8s.io/json"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// The type of a test's document.
const (
	APIVersion = "test.gotemplating.fn.crossplane.io/v1alpha1"
	Kind       = "RolloutTest"
)

// A RolloutTest is a test as it is written. The jsonschema tags are its descriptions for editors.
type RolloutTest struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Metadata   Metadata `json:"metadata"`
	Spec       Spec     `json:"spec"`
}

// Metadata names a test.
type Metadata struct {
	Name        string            `json:"name"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// A Spec is what a test starts from, and its steps.
type Spec struct {
	XR          FileOrObject `json:"xr" jsonschema:"The file of the XR or the claim, or the object itself. Paths start at the test's folder."`
	Statuses    FileOrObject `json:"statuses,omitempty" jsonschema:"What controllers report, by resource name, or a file of that: NAME: {status: {...}, connectionDetails: {...}}."`
	Fail        Texts        `json:"fail,omitempty" jsonschema:"Resources that don't turn ready until a step recovers them."`
	Composition Texts        `json:"composition,omitempty" jsonschema:"Files and folders with the Compositions. The default is the XR's folder."`
	Inputs
	Steps []Step `json:"steps" jsonschema:"Each step does something, lets the rollout settle, and checks the result. A first step that does nothing checks the first rollout."`
}

// Inputs are what the commands' input flags give.
type Inputs struct {
	XRD                 Texts             `json:"xrd,omitempty" jsonschema:"XRDs that don't lie beside the Composition."`
	Schemas             Texts             `json:"schemas,omitempty" jsonschema:"CRDs and XRDs to check what templates write and read against."`
	Functions           map[string]string `json:"functions,omitempty" jsonschema:"Real functions to run, by name: host:port, or a program to start."`
	Templates           string            `json:"templates,omitempty" jsonschema:"The folder that stands in for a FileSystem source's dirPath."`
	ObservedResources   Texts             `json:"observedResources,omitempty" jsonschema:"Files and folders with what is live at the start."`
	RequiredResources   Texts             `json:"requiredResources,omitempty" jsonschema:"Files and folders with objects that requirements may select."`
	FunctionCredentials Texts             `json:"functionCredentials,omitempty" jsonschema:"Files and folders with the Secrets that steps name."`
	ContextFiles        map[string]string `json:"contextFiles,omitempty" jsonschema:"The file of each key of the context."`
	ContextValues       kube.Object       `json:"contextValues,omitempty" jsonschema:"The value of each key of the context."`
	DefaultOptions      string            `json:"defaultOptions,omitempty" jsonschema:"Template options for a step whose input has none."`
}

// Files are the inputs of one part of a test, with their paths resolved.
type Files struct {
	Inputs
	Composition []string
	// Fallback has what a Composition that lies elsewhere needs, such as its XRD.
	Fallback []string
}

// A Step does its actions, in the order of these fields.
type Step struct {
	Name        string      `json:"name,omitempty" jsonschema:"What a failure calls the step."`
	Composition Texts       `json:"composition,omitempty" jsonschema:"Switch to the Compositions in these files and folders."`
	Patch       kube.Object `json:"patch,omitempty" jsonschema:"Change the XR, by a JSON merge patch."`
	Statuses    kube.Object `json:"statuses,omitempty" jsonschema:"What these resources report from now on."`
	Lose        Texts       `json:"lose,omitempty" jsonschema:"Delete these resources behind Crossplane's back."`
	Fail        Texts       `json:"fail,omitempty" jsonschema:"These resources are unready and without a status, until a step recovers them."`
	Unready     Texts       `json:"unready,omitempty" jsonschema:"These resources are unready but keep their values, until a step recovers them."`
	Recover     Texts       `json:"recover,omitempty" jsonschema:"End the trouble of these resources."`
	Outage      *Outage     `json:"outage,omitempty" jsonschema:"What lookups fail to find from now on. {} ends that."`
	Approve     Texts       `json:"approve,omitempty" jsonschema:"Approve these gates: GATE, or GATE=RELEASE."`
	Open        Texts       `json:"open,omitempty" jsonschema:"Take the condition of these gates to hold."`
	Thaw        Texts       `json:"thaw,omitempty" jsonschema:"Confirm what these resources wait with, by the tokens that are offered once the actions above have settled."`
	Wait        string      `json:"wait,omitempty" jsonschema:"Let this much time pass, such as 30m, once the step's other actions have settled."`
	Delete      bool        `json:"delete,omitempty" jsonschema:"Delete the XR. This must be the last step, and its only action."`
	Expect      *Expect     `json:"expect,omitempty" jsonschema:"What must hold once the rollout has settled."`
}

// An Outage is what lookups fail to find.
type Outage struct {
	Environment bool   `json:"environment,omitempty" jsonschema:"The environment is empty."`
	Lookup      string `json:"lookup,omitempty" jsonschema:"The requirement of this name finds nothing."`
}

// Expect is what must hold after a step. A list that is nil isn't checked.
type Expect struct {
	Order             []Texts                `json:"order,omitempty" jsonschema:"The step touches each of these resources in a later reconcile than the one before. An inner list may come in any order."`
	Created           Texts                  `json:"created,omitempty" jsonschema:"All that the step creates."`
	Changed           Texts                  `json:"changed,omitempty" jsonschema:"All that the step changes."`
	Replaced          Texts                  `json:"replaced,omitempty" jsonschema:"All that the step replaces."`
	Deleted           Texts                  `json:"deleted,omitempty" jsonschema:"All that the step deletes."`
	Unchanged         Texts                  `json:"unchanged,omitempty" jsonschema:"Live resources that the step never touches."`
	Held              Texts                  `json:"held,omitempty" jsonschema:"All that wait to be created."`
	Kept              Texts                  `json:"kept,omitempty" jsonschema:"All that are kept as they are, wholly or in some fields."`
	Frozen            Texts                  `json:"frozen,omitempty" jsonschema:"Another name for kept."`
	Resources         map[string]kube.Object `json:"resources,omitempty" jsonschema:"The fields that matter, by resource name. null means that the field, or the resource, is absent."`
	Status            kube.Object            `json:"status,omitempty" jsonschema:"The fields of the XR's status that matter."`
	ConnectionDetails kube.Object            `json:"connectionDetails,omitempty" jsonschema:"The XR's connection details that matter, in plain text."`
	Conditions        map[string]Condition   `json:"conditions,omitempty" jsonschema:"The XR's conditions, by type."`
	Converged         *bool                  `json:"converged,omitempty" jsonschema:"Whether the XR is ready, with nothing left to wait for."`
	Fatal             string                 `json:"fatal,omitempty" jsonschema:"A part of the message of a Fatal. Without this, a Fatal fails the test."`
	Warnings          Texts                  `json:"warnings,omitempty" jsonschema:"A part of each warning that simulate would give so far. [] means none."`
	Snapshot          string                 `json:"snapshot,omitempty" jsonschema:"A file with the XR's status and all its resources. --update writes it."`
}

// A Condition is what matters of one.
type Condition struct {
	Status  Truth  `json:"status,omitempty"`
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty" jsonschema:"A part of the message."`
}

// Texts is a list of strings, or one string.
type Texts []string

// UnmarshalJSON implements json.Unmarshaler.
func (t *Texts) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		*t = Texts{""}
		return json.Unmarshal(data, &(*t)[0])
	}
	return json.Unmarshal(data, (*[]string)(t))
}

// A FileOrObject is a file's path, or its content.
type FileOrObject struct {
	File   string
	Object kube.Object
}

// UnmarshalJSON implements json.Unmarshaler.
func (f *FileOrObject) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &f.File)
	}
	return kjson.UnmarshalCaseSensitivePreserveInts(data, &f.Object)
}

// A Truth is a condition's status. YAML reads True as a boolean unless it is quoted.
type Truth string

var truths = map[any]Truth{true: "True", false: "False", "True": "True", "False": "False", "Unknown": "Unknown"}

// UnmarshalJSON implements json.Unmarshaler.
func (t *Truth) UnmarshalJSON(data []byte) error {
	var v any
	err := json.Unmarshal(data, &v)
	*t = truths[v]
	return err
}
