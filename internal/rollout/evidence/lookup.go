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
	byKey            map[string]object.View
}

func (s *Sources) lookup(a request.Address) lookup {
	l, known := s.lookups[a]
	if known {
		return l
	}
	var objects []object.View
	objects, l.answered = s.Objects(a)
	l.byKey = make(map[string]object.View, len(objects))
	for _, obj := range objects {
		metadata := obj.Get("metadata")
		key := memo.Key(metadata.Get("namespace").Str(), metadata.Get("name").Str())
		l.objects, l.byKey[key] = append(l.objects, key), obj
		awaitsProvider := obj.Get("spec", "forProvider").Exists() && obj.Get("status").Len() == 0
		if awaitsProvider || !health.IsReadyAndSynced(obj, s.Budget) {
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

// objectsOf returns the objects that a memo names, or nil if those are all.
func (l lookup) objectsOf(was memo.Lookup) (old []object.View) {
	for key, obj := range l.byKey {
		if strings.Contains(was.Objects, key) {
			old = append(old, obj)
		}
	}
	if len(old) == len(l.byKey) {
		return nil
	}
	return old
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
	if !known {
		return false
	}
	now := s.lookup(a)
	return len(now.objects) > 0 && !now.hasAnyOf(was) && !now.hasTurnedUnready(was)
}

// IsTroubled reports whether a composed resource isn't done and synced, whether the XR isn't ready, or whether a lookup has an object that has turned unready.
func (s *Sources) IsTroubled(subject request.Address, before Before) bool {
	if name := subject.Resource(); name != "" {
		return !s.IsDoneAndSynced(name)
	}
	if subject == request.XRConditions {
		return !s.IsXRReady
	}
	was, known := before.lookup(subject)
	return known && s.lookup(subject).hasTurnedUnready(was)
}
