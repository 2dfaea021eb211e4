package project

import (
	"cmp"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// ExportedXRs returns the observed XRs that no other XR among them composes.
// Foreign are those of them that use a Composition which isn't at hand.
func (p *Project) ExportedXRs() (xrs, foreign []Document) {
	for _, o := range p.Observed {
		if !p.composes(o.ID) || p.isNested(o) {
			continue
		}
		d := o.Document()
		definition, used := p.DefinitionOf(d.Object), CompositionUsedBy(d.Object)
		isClaim := definition != nil && definition.IsClaim(d.Object) || d.Get("spec", "resourceRef") != nil
		switch {
		case isClaim:
		case used != "" && !slices.ContainsFunc(p.compositionsFor(o.ID), func(c *Composition) bool { return c.Name() == used }):
			foreign = append(foreign, d)
		default:
			xrs = append(xrs, d)
		}
	}
	return xrs, foreign
}

// isNested reports whether an observed XR is, or seems to be, composed by another that can be played.
func (p *Project) isNested(o *Observed) bool {
	owner := p.ownerOf(o)
	if owner.Kind == "" {
		return o.ResourceName != "" && p.nests(o.Kind)
	}
	clusterScoped := ID{owner.Group, owner.Kind, "", owner.Name}
	isObserved := p.index.byID[owner] != nil || p.index.byID[clusterScoped] != nil
	return owner != o.ID && isObserved && p.composes(owner)
}

// crossplaneField returns one of Crossplane's own texts in an XR's spec, where either version has it.
func crossplaneField(xr kube.Object, path ...string) string {
	return cmp.Or(xr.Map("spec", "crossplane").Str(path...), xr.Map("spec").Str(path...))
}

// CompositionUsedBy returns the name of the Composition that an XR refers to, or "".
func CompositionUsedBy(xr kube.Object) string { return crossplaneField(xr, "compositionRef", "name") }

// IsPinned reports whether an XR stays with its revision when its Composition is edited.
func IsPinned(xr kube.Object) bool {
	return crossplaneField(xr, "compositionUpdatePolicy") == "Manual"
}

// SelectsRevisionOf reports whether an XR's revision selector, if it has one, takes the revision that a Composition would make.
func SelectsRevisionOf(xr kube.Object, c *Composition) bool {
	revision := kube.Object{"metadata": kube.Copy(c.Get("metadata"))}
	revision.Set(c.Name(), "metadata", "labels", compositionNameLabel)
	return revision.HasLabels(xr.Map("spec", "crossplane", "compositionRevisionSelector", "matchLabels")) &&
		revision.HasLabels(xr.Map("spec", "compositionRevisionSelector", "matchLabels"))
}

const compositionNameLabel = "crossplane.io/composition-name"

// addRevisions takes the latest revision of each Composition for the Composition, unless that is at hand itself.
func (c *Catalog) addRevisions(documents []Document, named bool) {
	number := func(d Document) int64 {
		n, _ := d.Get("spec", "revision").(int64)
		return n
	}
	var revisions []Document
	for _, d := range documents {
		if d.Group() == crossplaneGroup && d.Kind() == kindRevision {
			revisions = append(revisions, d)
		}
	}
	slices.SortStableFunc(revisions, func(a, b Document) int { return cmp.Compare(number(b), number(a)) })
	for _, d := range revisions {
		name := cmp.Or(d.Str("metadata", "labels", compositionNameLabel), d.Name())
		if !slices.ContainsFunc(c.compositions, func(known *Composition) bool { return known.Name() == name }) {
			d.Object = d.Clone()
			d.Set(name, "metadata", "name")
			c.compositions = append(c.compositions, newComposition(d, named))
		}
	}
}
