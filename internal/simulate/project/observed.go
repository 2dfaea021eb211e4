package project

import (
	"cmp"
	"sync"
	"time"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/later"
)

// An Observed object is one that is live at the start. A fleet's export is ten times as
// large as maps, so an object stays encoded, and is decoded when its XR is played.
type Observed struct {
	ID
	// ResourceName is the one that it has in its Composition, or empty.
	ResourceName string

	// document has no Object.
	document Document
	// owner is its controller. Without one it has no kind, and the name in the label that names the top XR.
	owner ID
	// claim is the name of its claim, or of its XR's.
	claim  string
	refs   []ID
	latest time.Time
}

// newObserved takes a document that is still encoded.
func newObserved(d Document) (*Observed, error) {
	apiVersion, kind, name := d.encoded.Get("apiVersion").Str(), d.encoded.Get("kind").Str(), d.encoded.Get("metadata", "name").Str()
	if apiVersion == "" || kind == "" || name == "" || kube.IsSecret(apiVersion, kind) {
		return prepareObserved(d.decoded())
	}
	return observedOf(d), nil
}

// prepareObserved takes a document that is decoded, and may change its Object.
func prepareObserved(d Document) (*Observed, error) {
	if err := d.prepareObject(); err != nil {
		return nil, err
	}
	encoded, err := d.Struct()
	if err != nil {
		return nil, err
	}
	d.Object, d.encoded = nil, object.Of(encoded)
	return observedOf(d), nil
}

func observedOf(d Document) *Observed {
	metadata, spec := d.encoded.Get("metadata"), d.encoded.Get("spec")
	labels, namespace := metadata.Get("labels"), metadata.Get("namespace").Str()
	o := &Observed{
		ID: IDOfEncoded(d.encoded), document: d,
		ResourceName: metadata.Get("annotations", kube.ResourceNameAnnotation).Str(),
		owner:        ID{Namespace: namespace, Name: labels.Get(kube.CompositeLabel).Str()},
		claim:        cmp.Or(spec.Get("claimRef", "name").Str(), labels.Get(kube.ClaimNameLabel).Str()),
		latest:       latestTime(time.Time{}, d.encoded),
	}
	for owner := range metadata.Get("ownerReferences").Items() {
		if owner.Get("controller").Bool() {
			o.owner = ID{kube.Group(owner.Get("apiVersion").Str()), owner.Get("kind").Str(), namespace, owner.Get("name").Str()}
			break
		}
	}
	if spec.Get("resourceRefs").Exists() || spec.Get("crossplane", "resourceRefs").Exists() {
		o.refs = ResourceRefs(d.decoded().Object)
	}
	return o
}

// Place returns the object's first line.
func (o *Observed) Place() message.Place { return o.document.Place }

// Document decodes the object.
func (o *Observed) Document() Document { return o.document.decoded() }

// Encoded returns the object as a request carries it.
func (o *Observed) Encoded() *structpb.Struct { return o.document.encoded.Packed() }

// Metadata returns a part of the object's metadata.
func (o *Observed) Metadata(path ...string) object.View {
	return o.document.encoded.Get("metadata").Get(path...)
}

func (o *Observed) labels() kube.Object {
	labels, _ := o.Metadata("labels").Any().(map[string]any)
	return labels
}

// WithoutManagedFields decodes the rest of the object, which is often the smaller half.
func (o *Observed) WithoutManagedFields() kube.Object {
	fieldsBut := func(v object.View, left string) map[string]any {
		fields := make(map[string]any, v.Len())
		for key, field := range v.Fields() {
			if key != left {
				fields[key] = field.Any()
			}
		}
		return fields
	}
	decoded := fieldsBut(o.document.encoded, "metadata")
	decoded["metadata"] = fieldsBut(o.Metadata(), "managedFields")
	return decoded
}

// IsSecret reports whether the object is a Kubernetes Secret.
func (o *Observed) IsSecret() bool { return o.Group == "" && o.Kind == "Secret" }

// MayHavePlaceholders is false for an object that an earlier simulation can't have shown one in.
func (o *Observed) MayHavePlaceholders() bool {
	return o.IsSecret() || later.IsFriendly(wire.Packed(o.Encoded()))
}

// LatestTime returns the last time at which an object, or one inside it, was created or changed a condition.
func LatestTime(o kube.Object) time.Time {
	encoded, _ := o.Struct() // What can't be encoded fails its first reconcile.
	return latestTime(time.Time{}, object.Of(encoded))
}

func latestTime(latest time.Time, v object.View) time.Time {
	for item := range v.Items() {
		latest = latestTime(latest, item)
	}
	for key, field := range v.Fields() {
		if key != "creationTimestamp" && key != "lastTransitionTime" {
			latest = latestTime(latest, field)
		} else if t, err := time.Parse(time.RFC3339, field.Str()); err == nil && t.After(latest) {
			latest = t.UTC()
		}
	}
	return latest
}

// Exports keeps the files of live state that were read, for the next project that names
// them. It is safe for concurrent use, and a nil one keeps nothing.
type Exports struct {
	reading sync.Mutex
	byPath  map[string][]*Observed
}

func (e *Exports) read(path string) ([]*Observed, error) {
	if e == nil {
		return readExport(path)
	}
	e.reading.Lock()
	defer e.reading.Unlock()
	if objects, known := e.byPath[path]; known {
		return objects, nil
	}
	objects, err := readExport(path)
	if err != nil {
		return nil, err
	}
	if e.byPath == nil {
		e.byPath = map[string][]*Observed{}
	}
	e.byPath[path] = objects
	return objects, nil
}

func readExport(path string) ([]*Observed, error) {
	documents, err := readPath(path)
	objects := make([]*Observed, len(documents))
	for i := 0; i < len(documents) && err == nil; i++ {
		objects[i], err = newObserved(documents[i])
	}
	return objects, err
}
