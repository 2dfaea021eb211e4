package project

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/sample"
)

// madeUpName is that of an XR that is made from its XRD.
const madeUpName = "made-up"

// LeastXR makes up the smallest XR that a Composition's XRD allows. The error is for the user.
func (p *Project) LeastXR(c *Composition) (Document, error) {
	xr := Document{Object: c.Map("spec", "compositeTypeRef").Clone(), Place: c.Place, Composition: c, MadeUp: true}
	definition := p.DefinitionOf(xr.Object)
	if definition == nil {
		return Document{}, fmt.Errorf("Composition %s has no example XR, and no XRD to make one from. Add an XR beside it, or give its XRD with --xrd", c.Name())
	}
	if definition.IsClaim(xr.Object) {
		return Document{}, fmt.Errorf("the compositeTypeRef of Composition %s names the claim %s, so no XR can use it. The XRs' kind is %s", c.Name(), xr.Kind(), definition.CompositeKind)
	}
	if definition.claimKind != "" && definition.Scope() == LegacyCluster {
		// Such a Composition may count on its XR having a claim.
		xr.Object["kind"] = definition.claimKind
	}
	xr.Set(madeUpName, "metadata", "name")
	machinery := []string{"spec", "crossplane"}
	if definition.Scope() == LegacyCluster {
		machinery = machinery[:1]
	}
	spec := definition.specSchema(xr.Object)
	least := xr.withSpec(sample.Least(spec))
	least.Set(c.Name(), append(machinery, "compositionRef", "name")...)
	refusal := p.refusalOf(least)
	if refusal == nil {
		return least, nil
	}
	// A CEL rule may ask for one of several optional fields.
	for _, v := range sample.Variations(spec, least.Map("spec"), func(string) bool { return true }) {
		if varied := least.withSpec(v); p.refusalOf(varied) == nil {
			return varied, nil
		}
	}
	return Document{}, fmt.Errorf("Composition %s has no example XR, and its XRD refuses those that can be made up (%w). Add an XR beside it", c.Name(), refusal)
}

// Variations yields the XRs that the XRD allows and that differ from one in a single
// field, and last one that has every field. Only fields whose names matter are changed.
func (p *Project) Variations(xr Document, matters func(name string) bool) iter.Seq[Document] {
	return func(yield func(Document) bool) {
		definition := p.DefinitionOf(xr.Object)
		if definition == nil {
			return
		}
		offer := func(spec kube.Object) (goOn bool) {
			varied := xr.withSpec(spec)
			return p.refusalOf(varied) != nil || yield(varied)
		}
		spec := definition.specSchema(xr.Object)
		for _, v := range sample.Variations(spec, xr.Map("spec"), matters) {
			if !offer(v) {
				return
			}
		}
		offer(sample.Fullest(spec, xr.Map("spec"), matters))
	}
}

// withSpec returns an XR that is made up from another.
func (d Document) withSpec(spec kube.Object) Document {
	if !d.MadeUp {
		d.MadeUp, d.example = true, d.Object
	}
	d.Object = d.Clone()
	d.Object["spec"] = map[string]any(spec.Clone())
	return d
}

func (p *Project) refusalOf(xr Document) error {
	s, err := p.Schemas.Find(xr.APIVersion(), xr.Kind())
	if err != nil {
		return err
	}
	o := xr.Clone()
	delete(o, "status")
	if findings := s.CheckCreated(context.Background(), o, nil); len(findings) > 0 {
		return findings[0]
	}
	return nil
}

// MadeUpFields returns the values of an XR's spec that the user didn't write, by their dotted paths.
func (d Document) MadeUpFields() map[string]any {
	fields := map[string]any{}
	if !d.MadeUp {
		return fields
	}
	d.Map("spec").Walk(func(path []string, v any) {
		if path[0] != "crossplane" && path[0] != "compositionRef" && !kube.Equal(d.example.Map("spec").Get(path...), v) {
			fields["spec."+kube.Dotted(path...)] = v
		}
	})
	return fields
}

// Describe names an XR, and says of one that is made up what it has.
func (d Document) Describe() string {
	if !d.MadeUp {
		return IDOf(d.Object).String()
	}
	var differences []string
	for path, v := range d.MadeUpFields() {
		differences = append(differences, fmt.Sprintf("%s: %v", path, v))
	}
	slices.Sort(differences)
	d.example.Map("spec").Walk(func(path []string, _ any) {
		if d.Map("spec").Get(path...) == nil {
			differences = append(differences, "no spec."+kube.Dotted(path...))
		}
	})
	name := d.Kind() + " made up from its XRD"
	if d.example != nil {
		name = IDOf(d.example).String() + " varied by its XRD"
	}
	if len(differences) == 0 {
		return name
	}
	return name + ", with " + message.List(differences, 4)
}
