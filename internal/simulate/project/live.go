package project

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// An ID tells an object from all others in a cluster.
type ID struct{ Group, Kind, Namespace, Name string }

// IDOf returns an object's ID.
func IDOf(o kube.Object) ID { return ID{o.Group(), o.Kind(), o.Namespace(), o.Name()} }

func (id ID) String() string { return id.Kind + " " + path.Join(id.Namespace, id.Name) }

// ConnectionSecretOf returns the Secret that an object writes its connection details to, if it does.
func ConnectionSecretOf(o kube.Object) (ID, bool) {
	ref := o.Map("spec", "writeConnectionSecretToRef")
	return ID{Kind: "Secret", Namespace: cmp.Or(o.Namespace(), ref.Str("namespace")), Name: ref.Str("name")}, ref.Str("name") != ""
}

// ResourceRefs returns the objects that an XR says it has composed.
func ResourceRefs(xr kube.Object) []ID {
	var ids []ID
	for _, ref := range append(xr.Maps("spec", "resourceRefs"), xr.Maps("spec", "crossplane", "resourceRefs")...) {
		ids = append(ids, ID{ref.Group(), ref.Kind(), cmp.Or(ref.Str("namespace"), xr.Namespace()), ref.Str("name")})
	}
	return ids
}

// ResourceName returns the name that a composed resource has in its Composition, or "".
func (d Document) ResourceName() string { return d.Annotation(kube.ResourceNameAnnotation) }

func needsName(d Document) error {
	return fmt.Errorf("%s: observed %s %s needs the annotation %s", d.Place, d.Kind(), d.Name(), kube.ResourceNameAnnotation)
}

// LiveXR returns the observed XR that a manifest or a claim stands for, or nil.
// Of a claim's XR, its resources may tell no more than the name.
func (p *Project) LiveXR(manifest kube.Object) kube.Object {
	definition := p.DefinitionOf(manifest)
	isClaim := definition != nil && definition.IsClaim(manifest)
	id := IDOf(manifest)
	names := func(name, namespace string) bool {
		return name == id.Name && (namespace == id.Namespace || id.Namespace == "" || namespace == "")
	}
	var named kube.Object
	candidates := p.index.byName[id.Name]
	if isClaim {
		candidates = p.index.byClaim[id.Name]
	}
	for _, d := range p.observedAt(candidates) {
		claim, labels := d.Map("spec", "claimRef"), d.Map("metadata", "labels")
		switch {
		case !isClaim && d.Group() == manifest.Group() && d.Kind() == manifest.Kind() && names(d.Name(), d.Namespace()),
			isClaim && d.Kind() == definition.CompositeKind() && names(claim.Str("name"), claim.Str("namespace")):
			return d.Whole().Object
		case isClaim && labels.Str(kube.CompositeLabel) != "" && names(labels.Str(kube.ClaimNameLabel), labels.Str(kube.ClaimNamespaceLabel)):
			named = kube.Object{"metadata": map[string]any{"name": labels.Str(kube.CompositeLabel)}}
		}
	}
	return named
}

// ownerOf says which XR composed an object, as far as the files tell: by an XR's
// resourceRefs, by its controller, or else by the label that names the top XR.
func (p *Project) ownerOf(d Document) ID {
	if lister, listed := p.index.listers[IDOf(d.Object)]; listed {
		return lister
	}
	for _, owner := range d.Maps("metadata", "ownerReferences") {
		if owner["controller"] == true {
			return ID{owner.Group(), owner.Kind(), d.Namespace(), owner.Str("name")}
		}
	}
	return ID{Namespace: d.Namespace(), Name: d.Str("metadata", "labels", kube.CompositeLabel)}
}

func (id ID) isOwner(xr ID, top bool) bool {
	sameNamespace := xr.Namespace == "" || id.Namespace == "" || id.Namespace == xr.Namespace
	if id.Kind == "" {
		return top && (id.Name == "" || id.Name == xr.Name && sameNamespace)
	}
	return id.Kind == xr.Kind && id.Name == xr.Name && sameNamespace
}

// ResourcesOf returns the observed resources that an XR composed. One that names
// no owner is the top XR's.
func (p *Project) ResourcesOf(xr kube.Object, top bool) ([]Document, error) {
	id := IDOf(xr)
	candidates := slices.Concat(p.index.byOwner[id.Name], p.index.byOwner[""])
	return p.resources(candidates, func(owner ID) bool { return owner.isOwner(id, top) })
}

// Orphans returns the observed resources whose XR isn't in the files, if all
// are of one XR, and that XR's name.
func (p *Project) Orphans() ([]Document, string, error) {
	names := map[string]bool{}
	var name string
	composed := slices.Concat(slices.Collect(maps.Values(p.index.byOwner))...)
	orphans, err := p.resources(composed, func(owner ID) bool {
		xrs := p.Observed
		if owner.Name != "" {
			xrs = p.observedAt(p.index.byName[owner.Name])
		}
		if slices.ContainsFunc(xrs, func(d Document) bool { return owner.isOwner(IDOf(d.Object), p.Composes(d.Object)) }) {
			return false
		}
		name, names[owner.Name] = owner.Name, true
		return true
	})
	if len(names) != 1 {
		return nil, "", nil
	}
	return orphans, name, err
}

func (p *Project) resources(candidates []int, wanted func(owner ID) bool) ([]Document, error) {
	var found []Document
	seen := map[string]Document{}
	var problem error
	slices.Sort(candidates)
	for _, d := range p.observedAt(candidates) {
		if !wanted(p.ownerOf(d)) {
			continue
		}
		name := d.ResourceName()
		switch first, twice := seen[name]; {
		case name == "":
			problem = cmp.Or(problem, needsName(d))
		case twice:
			problem = cmp.Or(problem, fmt.Errorf("%s: resource %q is observed already, at %s", d.Place, name, first.Place))
		default:
			seen[name], found = d, append(found, d.Whole())
		}
	}
	return found, problem
}

// ConnectionDetails returns the data of an observed object's connection Secret.
// It is nil if that wasn't given.
func (p *Project) ConnectionDetails(o kube.Object) (map[string][]byte, error) {
	if id, asked := ConnectionSecretOf(o); asked {
		for _, secret := range []kube.Object{p.FindObserved(id), p.FindRequired(id)} {
			if secret != nil {
				return secret.SecretData()
			}
		}
	}
	return nil, nil
}

// FindRequired returns the object of that identity that requirements may select, or nil.
func (p *Project) FindRequired(id ID) kube.Object {
	if i := slices.IndexFunc(p.Required, func(d Document) bool { return d.Name() == id.Name && IDOf(d.Object) == id }); i >= 0 {
		return p.Required[i].Object
	}
	return nil
}
