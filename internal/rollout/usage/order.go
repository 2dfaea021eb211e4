package usage

import (
	"maps"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
)

// DeletionOrder says in which rounds an XR's resources go when it is deleted,
// by the Usages among them, the author's own too. Usages and barriers aren't
// listed. Stuck are the resources that a cycle of Usages keeps for ever.
func DeletionOrder(resources map[string]*fnv1.Resource) (rounds [][]string, stuck []string) {
	names, links := readResources(resources)
	users, uses := map[string]int{}, map[string][]string{}
	for _, l := range links {
		of, hasOf := names.find(l.of.ref)
		if by, hasBy := names.find(l.by.ref); hasOf && hasBy {
			users[of]++
			uses[by] = append(uses[by], of)
		}
	}
	var round, next []string
	var release func(name string)
	release = func(name string) {
		for _, of := range uses[name] {
			users[of]--
			switch {
			case users[of] > 0:
			case isBarrier(of):
				release(of)
			default:
				next = append(next, of)
			}
		}
	}
	all := slices.Sorted(maps.Values(names))
	for _, name := range slices.DeleteFunc(slices.Clone(all), func(name string) bool { return users[name] > 0 }) {
		if isBarrier(name) {
			release(name)
		} else {
			next = append(next, name)
		}
	}
	for len(next) > 0 {
		round, next = next, nil
		slices.Sort(round)
		rounds = append(rounds, round)
		for _, name := range round {
			release(name)
		}
	}
	for _, name := range all {
		if users[name] > 0 && !isBarrier(name) {
			stuck = append(stuck, name)
		}
	}
	return rounds, stuck
}

// A directory gives the resource name of an object, in any version.
type directory map[ref]string

func readResources(resources map[string]*fnv1.Resource) (directory, []link) {
	names := directory{}
	var links []link
	for name, resource := range resources {
		obj := object.Of(resource.GetResource())
		if r := refOf(obj); r.isUsage() {
			links = append(links, readLink(obj))
		} else {
			names[r.inAnyVersion()] = name
		}
	}
	return names, links
}

func (d directory) find(r ref) (string, bool) {
	r = r.inAnyVersion()
	if name, ok := d[r]; ok {
		return name, true
	}
	r.namespace = ""
	name, ok := d[r]
	return name, ok
}
