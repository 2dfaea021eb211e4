package provider

import (
	"maps"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

// A Guess is a value that a template looked for and the user didn't give.
type Guess struct {
	// Path is the lookup's.
	Path  []string
	Place message.Place
	// Unfit says why no placeholder can serve. It is empty if one does.
	Unfit Unfitness

	shape shape
	// guarded says that the template copes with the value's absence, and flowed
	// that the placeholder went into a document.
	guarded, flowed bool
}

// OnlyTested reports whether the placeholder did nothing but decide a condition.
func (g *Guess) OnlyTested() bool { return g.guarded && !g.flowed && g.shape == textShape }

// An Unfitness says what a template does with a value that a placeholder can't be.
type Unfitness string

// The reasons to ask for a real value.
const (
	UsedAsList   Unfitness = "is used as a list"
	UsedAsNumber Unfitness = "is used as a number"
	TakenApart   Unfitness = "must have its real form"
	// Unpublished is for a connection detail of a resource with no connection Secret.
	Unpublished Unfitness = "is never published"
)

// A shape is what stands in for a value.
type shape uint8

const (
	noShape shape = iota
	textShape
	mapShape
	// listShape is a list whose items are guessed one by one.
	listShape
	// typedShape is a number, a boolean or a list, as the schema says.
	typedShape
)

// filler is the key that keeps a map from being empty, so that a guard on it opens.
const filler = "known-later"

// Guesses returns the resource's guesses, in the order of their paths.
func (r *Controlled) Guesses() []*Guess {
	var guesses []*Guess
	for _, field := range slices.Sorted(maps.Keys(r.guesses)) {
		guesses = append(guesses, r.guesses[field])
	}
	return guesses
}

// supply fills in one missing value, and reports whether it did.
func (r *Controlled) supply(l *function.Lookup) bool {
	if !r.reports(l.Path) || r.isOrdinarilyAbsent(l) || r.isGivenUp(l.Path) || r.recurs(l) || r.Value(l.Path) != nil {
		return false
	}
	if r.mirror(l.Path) || r.lengthen(l.Path) || r.supplyTyped(l) {
		return true
	}
	g := &Guess{Path: l.Path, Place: l.Place(), guarded: l.Use == function.AsCondition}
	r.guesses[Field(l.Path)] = g
	switch {
	case l.Path[0] == DetailsKey && r.Get("spec", "writeConnectionSecretToRef") == nil:
		g.Unfit = Unpublished
		return false
	case l.Use == function.AsMap || isAlwaysMap(l.Path) || r.typeAt(l.Path) == schema.Map:
		return r.reshape(g, mapShape)
	default:
		return r.reshape(g, textShape)
	}
}

// supplyList makes a list for a template that wants one item of it.
func (r *Controlled) supplyList(l *function.Lookup) bool {
	if !r.reports(l.Path) || l.Path[0] == DetailsKey || r.Value(l.Path) != nil {
		return false
	}
	if r.mirror(l.Path) || r.supplyTyped(l) {
		return true
	}
	if g := r.guesses[Field(l.Path)]; g != nil && g.Unfit != UsedAsList {
		return false
	}
	if !r.put(l.Path, []any{}) {
		return false
	}
	r.guesses[Field(l.Path)] = &Guess{Path: l.Path, Place: l.Place(), shape: listShape}
	return true
}

// tryAnother is for a placeholder that led to an error. In the place of a text it tries a map. If that
// fails too, the user is asked for the value, which meanwhile is left out if the template copes with that.
func (r *Controlled) tryAnother(g *Guess, failed message.Place) bool {
	if g.shape == textShape && g.Unfit == "" && g.Path[0] == ResourceKey && r.typeAt(g.Path) != schema.String {
		return r.reshape(g, mapShape)
	}
	g.Unfit, g.Place = TakenApart, failed
	if g.guarded {
		return r.reshape(g, noShape)
	}
	return !isAlwaysMap(g.Path) && r.reshape(g, textShape)
}

// reshape puts another stand-in in the place of a guess.
func (r *Controlled) reshape(g *Guess, to shape) bool {
	if g.shape == to {
		return false
	}
	if g.shape == mapShape && g.Path[0] == DetailsKey {
		delete(r.ConnectionDetails, filler)
	} else if g.shape != noShape {
		r.take(g.Path)
	}
	was := g.shape
	g.shape = to
	if to == noShape {
		return true
	}
	path := g.Path
	if to == mapShape {
		path = append(slices.Clip(path), filler)
	}
	if !r.put(path, r.token(g.Path)) {
		g.shape = noShape
	}
	return g.shape != was
}

// isGivenUp reports whether the path, or one that leads to it, was guessed and left absent.
func (r *Controlled) isGivenUp(path []string) bool {
	return r.hasGuessOn(path, func(g *Guess) bool { return g.shape == noShape })
}

// hasGuessOn reports whether the guess at a path, or at one that leads to it, matches.
func (r *Controlled) hasGuessOn(path []string, matches func(*Guess) bool) bool {
	for steps := range path {
		if g := r.guesses[Field(path[:steps+1])]; g != nil && matches(g) {
			return true
		}
	}
	return false
}

// recurs reports whether an expression has already asked for the same key further up.
// A helper that follows such keys would never end, if each turn got another placeholder.
func (r *Controlled) recurs(l *function.Lookup) bool {
	last := len(l.Path) - 1
	for steps, key := range l.Path[:last] {
		if g := r.guesses[Field(l.Path[:steps+1])]; g != nil && g.Place == l.Place() && key == l.Path[last] {
			return true
		}
	}
	return false
}

// mirror reports under atProvider what the spec has under forProvider, as providers do.
func (r *Controlled) mirror(path []string) bool {
	const depth = 4
	if len(path) < depth || !kube.HasPrefix(path, ResourceKey, "status", "atProvider") || r.Value(path[:depth]) != nil {
		return false
	}
	asked := r.Get("spec", "forProvider", path[depth-1])
	return asked != nil && r.Set(asked, path[1:depth]...)
}

// MayGet reports whether a lookup's path may yet get a value that nobody gave.
func (r *Controlled) MayGet(path []string) bool {
	switch {
	case len(path) == 0:
		return true
	case path[0] == DetailsKey:
		return !r.Real || !r.hasSecret
	default:
		return !r.Real && !r.isGivenAsNull(path[1:]) && r.Schema.CheckRead(path[1:]...) == nil
	}
}

// isGivenAsNull reports whether the user says that a field, or one that holds it, is absent.
func (r *Controlled) isGivenAsNull(path []string) bool {
	for steps, key := range path {
		if v, isGiven := r.Given.Fields.Map(path[:steps]...)[key]; isGiven && v == nil {
			return true
		}
	}
	return false
}

// reports says whether a controller or the API server may set the value at
// path. Anything else that is missing is the author's mistake.
func (r *Controlled) reports(path []string) bool {
	switch field := Field(path); {
	case !r.MayGet(path):
		return false
	case path[0] == DetailsKey:
		return true
	case kube.HasPrefix(path, ResourceKey, "status"):
		return !kube.HasPrefix(path[2:], "conditions")
	case slices.Equal(path, []string{ResourceKey, "metadata", "annotations", kube.ExternalNameAnnotation}):
		return r.IsManaged()
	case r.IsSecret():
		return r.Str("type") == "kubernetes.io/service-account-token" && kube.HasPrefix(path, ResourceKey, "data")
	case r.Kind() == "Service":
		return field == "spec.clusterIP"
	default:
		return r.Kind() == "PersistentVolumeClaim" && field == "spec.volumeName"
	}
}

// isOrdinarilyAbsent reports a guarded key of a status that the simulation has
// filled in whole, such as a finished Job's status.failed.
func (r *Controlled) isOrdinarilyAbsent(l *function.Lookup) bool {
	guarded := l.Use == function.AsCondition || l.Use == function.AsList
	return guarded && kube.HasPrefix(l.Path, ResourceKey, "status") && function.HasReadinessRule(r.Object)
}

func isAlwaysMap(path []string) bool {
	return slices.Contains([]string{DetailsKey, "status", "status.atProvider", "status.atProvider.manifest.status"}, Field(path))
}
