package project

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// An observedIndex finds the few objects of a fleet that one XR needs. Each list is in the order of the files.
type observedIndex struct {
	lookupIndex[*Observed]

	byClaim map[string][]*Observed
	// byOwner has the composed resources by their XR's name, each under its namespace and under anyNamespace.
	byOwner map[namespacedName][]*Observed
	// listers has the XR whose resourceRefs list an object.
	listers map[*Observed]*ID
	// order has each object's place in the files.
	order map[*Observed]int
}

type namespacedName struct{ namespace, name string }

const anyNamespace = "*"

func (p *Project) loadObserved(paths []string, exports *Exports) error {
	objects, err := readEach(paths, func(path string) ([]*Observed, error) {
		objects, err := exports.read(path)
		p.warnIfEmpty(path, len(objects))
		return objects, err
	})
	if err != nil {
		return err
	}
	p.observe(objects)
	if len(paths) > 0 && len(objects) == 0 {
		// A kubectl that fails leaves an empty file.
		p.Findings.Add(finding.PartialExport.Says("The observed resources are empty, so no live XR is played. If there is none, leave --observed-resources out."))
	}
	isOfUse := func(o *Observed) bool { return o.ResourceName != "" || o.IsSecret() || p.composes(o.ID) }
	if len(objects) > 0 && !slices.ContainsFunc(objects, isOfUse) {
		return needsName(objects[0])
	}
	return nil
}

func needsName(o *Observed) error {
	return fmt.Errorf("%s: observed %s %s needs the annotation %s", o.Place(), o.Kind, o.Name, kube.ResourceNameAnnotation)
}

// observe makes those the objects that are live at the start.
func (p *Project) observe(objects []*Observed) {
	index := observedIndex{
		lookupIndex: newLookupIndex((*Observed).labels), byClaim: map[string][]*Observed{}, byOwner: map[namespacedName][]*Observed{},
		listers: map[*Observed]*ID{}, order: make(map[*Observed]int, len(objects)),
	}
	p.index, p.Observed, p.ObservedUntil = index, nil, time.Time{}
	for _, o := range objects {
		// Two exports may overlap.
		if first := index.byID[o.ID]; first != nil && kube.Equal(first[0].Document().Object, o.Document().Object) {
			continue
		}
		index.order[o], p.Observed = len(p.Observed), append(p.Observed, o)
		index.add(o.ID, o)
		if o.claim != "" {
			addTo(index.byClaim, o.claim, o)
		}
		if o.latest.After(p.ObservedUntil) {
			p.ObservedUntil = o.latest
		}
	}
	for _, xr := range p.XRs {
		index.addLister(new(IDOf(xr.Object)), ResourceRefs(xr.Object))
	}
	for _, xr := range p.Observed {
		index.addLister(&xr.ID, xr.refs)
	}
	for _, o := range p.Observed {
		if owner := p.ownerOf(o); p.isComposed(o) {
			addTo(index.byOwner, namespacedName{owner.Namespace, owner.Name}, o)
			addTo(index.byOwner, namespacedName{anyNamespace, owner.Name}, o)
		}
	}
}

func (index observedIndex) addLister(xr *ID, refs []ID) {
	for _, ref := range refs {
		for _, o := range index.byID[ref] {
			index.listers[o] = xr
		}
	}
}

func (p *Project) isComposed(o *Observed) bool {
	return o.ResourceName != "" || p.index.listers[o] != nil
}

// ownerOf says which XR composed an object, as far as the files tell: by an XR's
// resourceRefs, by its controller, or else by the label that names the top XR.
func (p *Project) ownerOf(o *Observed) ID { return *cmp.Or(p.index.listers[o], &o.owner) }

// mayBeSameNamespace lets a file leave a namespace out.
func mayBeSameNamespace(a, b string) bool { return a == b || a == "" || b == "" }

// refersTo reports whether what ownerOf gave stands for an XR. One with no kind can only be the top XR.
func (id ID) refersTo(xr ID, isTop bool) bool {
	isNamesake := id.Name == xr.Name && mayBeSameNamespace(id.Namespace, xr.Namespace)
	if id.Kind == "" {
		return isTop && (id.Name == "" || isNamesake)
	}
	return id.Kind == xr.Kind && isNamesake
}

// LiveXR returns the observed XR that a manifest or a claim stands for, or nil.
// Of a claim's XR, its resources may tell no more than the name.
func (p *Project) LiveXR(manifest kube.Object) kube.Object {
	id := IDOf(manifest)
	if definition := p.DefinitionOf(manifest); definition != nil && definition.IsClaim(manifest) {
		return p.xrOfClaim(id, definition.CompositeKind)
	}
	if exact := p.FindObserved(id); exact != nil {
		return exact
	}
	for _, o := range p.index.byKind[id.Kind] {
		if o.Name == id.Name && o.Group == id.Group && mayBeSameNamespace(o.Namespace, id.Namespace) {
			return o.Document().Object
		}
	}
	return nil
}

func (p *Project) xrOfClaim(claim ID, kind string) (onlyNamed kube.Object) {
	isClaim := func(name, namespace object.View) bool {
		return name.Str() == claim.Name && mayBeSameNamespace(namespace.Str(), claim.Namespace)
	}
	for _, o := range p.index.byClaim[claim.Name] {
		ref, labels := o.document.encoded.Get("spec", "claimRef"), o.Metadata("labels")
		if o.Kind == kind && isClaim(ref.Get("name"), ref.Get("namespace")) {
			return o.Document().Object
		}
		if name := labels.Get(kube.CompositeLabel).Str(); name != "" && isClaim(labels.Get(kube.ClaimNameLabel), labels.Get(kube.ClaimNamespaceLabel)) {
			onlyNamed = kube.Object{"metadata": map[string]any{"name": name}}
		}
	}
	return onlyNamed
}

// ResourcesOf returns the observed resources that an XR composed. One that names
// no owner is the top XR's.
func (p *Project) ResourcesOf(xr ID, isTop bool) ([]*Observed, error) {
	byOwner := p.index.byOwner
	candidates := slices.Concat(byOwner[namespacedName{cmp.Or(xr.Namespace, anyNamespace), xr.Name}], byOwner[namespacedName{anyNamespace, ""}])
	if xr.Namespace != "" {
		candidates = append(candidates, byOwner[namespacedName{"", xr.Name}]...)
	}
	slices.SortFunc(candidates, func(a, b *Observed) int { return p.index.order[a] - p.index.order[b] })
	resources := slices.DeleteFunc(candidates, func(o *Observed) bool { return !p.ownerOf(o).refersTo(xr, isTop) })
	return resources, checkResourceNames(resources)
}

// Orphans returns the observed resources whose XR isn't in the files, if all
// are of one XR, and that XR's name.
func (p *Project) Orphans() (orphans []*Observed, xr string, err error) {
	// An owner with no name may be any XR.
	byName := map[string][]*Observed{}
	for _, o := range p.Observed {
		addTo(byName, o.Name, o)
		if p.composes(o.ID) {
			addTo(byName, "", o)
		}
	}
	for _, o := range p.Observed {
		owner := p.ownerOf(o)
		isOwner := func(xr *Observed) bool { return owner.refersTo(xr.ID, p.composes(xr.ID)) }
		if !p.isComposed(o) || slices.ContainsFunc(byName[owner.Name], isOwner) {
			continue
		}
		if orphans != nil && owner.Name != xr {
			return nil, "", nil
		}
		orphans, xr = append(orphans, o), owner.Name
	}
	return orphans, xr, checkResourceNames(orphans)
}

// checkResourceNames fails unless each of one XR's resources has a name of its own.
func checkResourceNames(resources []*Observed) error {
	seen := map[string]*Observed{}
	for _, o := range resources {
		if o.ResourceName == "" {
			return needsName(o)
		}
		if first := seen[o.ResourceName]; first != nil {
			return fmt.Errorf("%s: resource %q is observed already, at %s", o.Place(), o.ResourceName, first.Place())
		}
		seen[o.ResourceName] = o
	}
	return nil
}

// ObservesResources reports whether any observed object is a composed resource.
func (p *Project) ObservesResources() bool {
	return slices.ContainsFunc(p.Observed, func(o *Observed) bool { return o.ResourceName != "" })
}

// FindObserved returns the observed object of that identity, or nil.
func (p *Project) FindObserved(id ID) kube.Object {
	if found := p.index.byID[id]; found != nil {
		return found[0].Document().Object
	}
	return nil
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
