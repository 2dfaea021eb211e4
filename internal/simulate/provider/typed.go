package provider

import (
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/simulate/schema"
)

func (r *Controlled) typeAt(path []string) schema.Type {
	if path[0] != ResourceKey {
		return schema.Any
	}
	return r.Schema.TypeAt(path[1:]...)
}

// supplyTyped makes up a value that the schema says is no text, and reports whether it did.
func (r *Controlled) supplyTyped(l *function.Lookup) bool {
	switch r.typeAt(l.Path) {
	case schema.Integer, schema.Number, schema.Boolean, schema.List:
	case schema.IntOrString:
		if l.Use != function.AsNumber {
			return false
		}
	default:
		return false
	}
	if !r.put(l.Path, r.sample(l.Path)) {
		return false
	}
	r.guesses[Field(l.Path)] = &Guess{Path: l.Path, Place: l.Place(), shape: typedShape, guarded: l.Use == function.AsCondition}
	return true
}

// lengthen gives a list that was made up the items up to one that a path asks for.
func (r *Controlled) lengthen(path []string) (lengthened bool) {
	for steps, key := range path {
		last, isIndex := kube.IndexOf(key)
		if !isIndex || !r.IsTypedGuess(path[:steps]) {
			continue
		}
		list, _ := r.Value(path[:steps]).([]any)
		for i := len(list); i <= last; i++ {
			item := append(slices.Clone(path[:steps]), kube.Index(i))
			if !r.put(item, r.sample(item)) {
				break
			}
			lengthened = true
		}
	}
	return lengthened
}

// sample is 1, true, or a list of one item, since a guard should open and a loop turn.
func (r *Controlled) sample(path []string) any {
	switch r.typeAt(path) {
	case schema.Integer, schema.Number, schema.IntOrString:
		return int64(1)
	case schema.Boolean:
		return true
	case schema.List:
		return []any{r.sample(append(slices.Clip(path), kube.Index(0)))}
	case schema.Map:
		return map[string]any{filler: r.token(path)}
	default:
		return r.token(path)
	}
}

// Typed reports whether the guess is a number, a boolean or a list, which doesn't show that it is made up.
func (g *Guess) Typed() bool { return g.shape == typedShape }

// IsTypedGuess reports whether the value at a lookup's path is such a guess, or a part of one.
func (r *Controlled) IsTypedGuess(path []string) bool { return r.hasGuessOn(path, (*Guess).Typed) }

// IsGuess reports whether the value at a lookup's path is made up, or is left out as none can be.
func (r *Controlled) IsGuess(path []string) bool {
	g := r.guesses[Field(path)]
	isOwnGuess := g != nil && g.shape != mapShape && g.Unfit != Unpublished
	return isOwnGuess || r.IsTypedGuess(path)
}

// IsFilled reports whether a value is a map that was made up.
func IsFilled(v any) bool {
	fields, _ := v.(map[string]any)
	return fields[filler] != nil
}
