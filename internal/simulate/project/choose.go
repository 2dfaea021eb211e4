package project

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// A Choice is the Compositions that Crossplane may give an XR.
type Choice struct {
	// Among are those of its kind that fit it best. Crossplane would pick any.
	Among []*Composition
	// Unmet is a reference or a selector of the XR's that none of its kind fits, or nil.
	Unmet []string
}

// Choose selects an XR's Composition, among those of its kind, as Crossplane does.
// Where Crossplane would pick any, it takes those nearest to a file.
func (c *Catalog) Choose(xr kube.Object, near string) Choice {
	var definition kube.Object
	if d := c.DefinitionOf(xr); d != nil {
		definition = d.Object
	}
	called := func(name string) func(*Composition) bool {
		return func(c *Composition) bool { return c.Name() == name }
	}
	enforced := definition.Str("spec", "enforcedCompositionRef", "name")
	ofKind := c.compositionsFor(IDOf(xr))
	asked, fits := askedBy(xr)
	fitting := narrow(ofKind,
		func(c *Composition) bool { return c.named },
		called(enforced),
		fits,
		called(definition.Str("spec", "defaultCompositionRef", "name")),
		func(c *Composition) bool { return filepath.Dir(c.Place.File) == filepath.Dir(near) },
	)
	for folder := filepath.Dir(near); len(fitting) > 1 && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		fitting = narrow(fitting, func(c *Composition) bool { return isWithin(c.Place.File, folder) })
	}
	choice := Choice{Among: slices.CompactFunc(fitting, func(a, b *Composition) bool { return kube.Equal(a.Object, b.Object) })}
	if enforced == "" && !slices.ContainsFunc(ofKind, fits) {
		choice.Unmet = asked
	}
	return choice
}

// askedBy returns the field by which an XR asks for some Compositions, and a test for those.
func askedBy(xr kube.Object) (path []string, fits func(*Composition) bool) {
	path = []string{"spec"}
	if xr.Map("spec", "crossplane") != nil {
		path = append(path, "crossplane")
	}
	if name := xr.Map(path...).Str("compositionRef", "name"); name != "" {
		return append(path, "compositionRef"), func(c *Composition) bool { return c.Name() == name }
	}
	labels := xr.Map(path...).Map("compositionSelector", "matchLabels")
	return append(path, "compositionSelector"), func(c *Composition) bool { return c.HasLabels(labels) }
}

// CompositionOf returns the one Composition that Choose leaves, with its steps read.
func (c *Catalog) CompositionOf(xr kube.Object, near string) (*Composition, error) {
	among := c.Choose(xr, near).Among
	if len(among) != 1 {
		return nil, fmt.Errorf("%d Compositions are for %s (%s): name the files to use, or set the XR's compositionRef", len(among), xr.Kind(), places(among))
	}
	return among[0], among[0].ReadSteps()
}

// isForNamed reports whether an XR may be given one of the Compositions at the user's paths.
func (c *Catalog) isForNamed(xr Document) bool {
	_, fits := askedBy(xr.Object)
	ofKind := c.compositionsFor(IDOf(xr.Object))
	return slices.ContainsFunc(narrow(ofKind, fits), func(c *Composition) bool { return c.named })
}

// Refusal says that an XR asks for a Composition that isn't there. Unmet must be set.
func (choice Choice) Refusal(place message.Place, xr kube.Object) finding.Finding {
	return finding.Refused.At(place, "the %s of %s fits no Composition, so Crossplane would compose nothing. Its kind has %s.",
		kube.Dotted(choice.Unmet...), IDOf(xr), places(choice.Among)).OnceForLine("selector")
}

func places(compositions []*Composition) string {
	return list(compositions, func(c *Composition) string { return c.Place.String() })
}

// Compositions returns those at the paths that the user gave.
func (c *Catalog) Compositions() []*Composition {
	return slices.DeleteFunc(slices.Clone(c.compositions), func(c *Composition) bool { return !c.named })
}

// AllCompositions returns those that only lie beside the user's paths too.
func (c *Catalog) AllCompositions() []*Composition { return c.compositions }
