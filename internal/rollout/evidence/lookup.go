package evidence

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/rollout/health"
	"github.com/syncwaves/function-sync-waves/internal/rollout/memo"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// mostObjects is how many of a lookup's objects a memo names, and how many of its unready ones.
const mostObjects = 8

// unreadyMark goes before the key of an unready object in a memo.
const unreadyMark = "!"

// A lookup is what one has found now.
type lookup struct {
	answered bool
	// objects has a memo.Key of each object's name, in order. unready has those of the unready ones, with their mark.
	objects, unready []string
}

func (s *Sources) lookup(a request.Address) lookup {
	l, known := s.lookups[a]
	if known {
		return l
	}
	var objects []object.View
	objects, l.answered = s.Objects(a)
	for _, obj := range objects {
		metadata := obj.Get("metadata")
		key := memo.Key(metadata.Get("namespace").Str(), metadata.Get("name").Str())
		l.objects = append(l.objects, key)
		if !health.IsReadyAndSynced(obj, s.Budget) {
			l.unready = append(l.unready, unreadyMark+key)
		}
	}
	slices.Sort(l.objects)
	slices.Sort(l.unready)
	if s.lookups == nil {
		s.lookups = map[request.Address]lookup{}
	}
	s.lookups[a] = l
	return l
}

func (l lookup) remembered(a request.Address) memo.Lookup {
	named := slices.Concat(l.objects[:min(len(l.objects), mostObjects)], l.unready[:min(len(l.unready), mostObjects)])
	return memo.Lookup{Address: a, Objects: strings.Join(named, ","), Unready: len(l.unready)}
}

func (l lookup) hasAllOf(was memo.Lookup) bool {
	isGone := func(key string) bool { return !slices.Contains(l.objects, strings.TrimPrefix(key, unreadyMark)) }
	return !slices.ContainsFunc(strings.Split(was.Objects, ","), isGone)
}

func (l lookup) hasAnyOf(was memo.Lookup) bool {
	return slices.ContainsFunc(l.objects, func(key string) bool { return strings.Contains(was.Objects, key) })
}

// hasTurnedUnready reports whether more objects are unready than were, or others.
func (l lookup) hasTurnedUnready(was memo.Lookup) bool {
	knowsWhich := strings.Count(was.Objects, unreadyMark) == was.Unready && l.hasAnyOf(was)
	isNew := func(key string) bool { return !strings.Contains(was.Objects, key) }
	return len(l.unready) > was.Unready || knowsWhich && slices.ContainsFunc(l.unready, isNew)
}

// pointsElsewhere reports whether a lookup now finds objects, and none of those that it did. One that
// is unready doesn't count yet: it may be the old one, made again under another name.
func (s *Sources) pointsElsewhere(a request.Address, before Before) bool {
	was, known := before.lookup(a)
	now := s.lookup(a)
	return known && len(now.objects) > 0 && !now.hasAnyOf(was) && !now.hasTurnedUnready(was)
}

// IsTroubled reports whether a composed resource isn't done and synced, or whether a lookup has an object that has turned unready.
func (s *Sources) IsTroubled(subject request.Address, before Before) bool {
	if name := subject.Resource(); name != "" {
		return !s.IsDoneAndSynced(name)
	}
	was, known := before.lookup(subject)
	return known && s.lookup(subject).hasTurnedUnready(was)
}
