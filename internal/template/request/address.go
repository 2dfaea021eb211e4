package request

import (
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// An Address names a part of a source in a way that holds from call to call. It
// is a JSON pointer, in which * stands for any element or key:
//
//	/resources/db/resource/status/zones/*/name
//
// Memos store addresses, so their spelling may not change.
type Address string

// The addresses of the sources.
const (
	ComposedRoot Address = "/resources"
	StatusRoot   Address = "/status"
	ContextRoot  Address = "/context"
	RequiredRoot Address = "/required"
	DesiredRoot  Address = "/desired"
	// EnvironmentRoot is the environment, and FetchedRoot holds the answers to earlier steps' lookups.
	EnvironmentRoot Address = "/context/apiextensions.crossplane.io~1environment"
	FetchedRoot     Address = "/context/apiextensions.crossplane.io~1extra-resources"
	// XRConditions are the XR's own, which can be tested as a resource's can.
	XRConditions Address = "/status/conditions"
	// GivenRoot is followed by a step, and then by a key of the context as that step was given it.
	GivenRoot Address = "/given"
)

var (
	roots = [...]Address{
		Composed: ComposedRoot, AnyComposed: ComposedRoot, XRStatus: StatusRoot, Context: ContextRoot, Required: RequiredRoot, Desired: DesiredRoot,
		Spec: "/spec",
	}
	escaper   = strings.NewReplacer("~", "~0", "/", "~1", "*", "~2", "\n", "~3")
	unescaper = strings.NewReplacer("~0", "~", "~1", "/", "~2", "*", "~3", "\n")
)

// AddressOf returns the address of a path.
func AddressOf(p *value.Path) Address {
	if p.Label == "" {
		// Most paths are only on the way to another, so their addresses aren't made.
		p.Label = string(appendAddress(make([]byte, 0, 128), p))
	}
	return Address(p.Label)
}

func appendAddress(text []byte, p *value.Path) []byte {
	switch {
	case p.Label != "":
		return append(text, p.Label...)
	case p.Key == value.AllKeys:
		return appendAddress(text, p.Parent)
	case p.Parent != nil:
		return append(append(appendAddress(text, p.Parent), '/'), Escaped(p.Key)...)
	case p.Source.Name != "":
		return append(append(append(text, roots[p.Source.Kind]...), '/'), Escaped(p.Source.Name)...)
	default:
		return append(text, roots[p.Source.Kind]...)
	}
}

// Escaped returns a key as a step of an address.
func Escaped(key string) string {
	if key == value.AnyKey {
		return "*"
	}
	for i := range len(key) {
		if c := key[i]; c == '~' || c == '/' || c == '*' || c == '\n' {
			return escaper.Replace(key)
		}
	}
	return key
}

// Child returns the address of what is under those keys.
func (a Address) Child(keys ...string) Address {
	for _, key := range keys {
		a += "/" + Address(Escaped(key))
	}
	return a
}

// Keys returns the steps of the address, from the name of its source on.
func (a Address) Keys() []string { return a.appendKeys(nil) }

func (a Address) appendKeys(keys []string) []string {
	for key := range strings.SplitSeq(strings.TrimPrefix(string(a), "/"), "/") {
		if key == "*" {
			key = value.AnyKey
		} else if strings.Contains(key, "~") {
			key = unescaper.Replace(key)
		}
		keys = append(keys, key)
	}
	return keys
}

// Parent returns the address of the map or list that holds the part. A source has "".
func (a Address) Parent() Address { return a[:max(0, strings.LastIndexByte(string(a), '/'))] }

// Holds reports whether o is the same part, or is inside it.
func (a Address) Holds(o Address) bool {
	return strings.HasPrefix(string(o), string(a)) && (len(o) == len(a) || o[len(a)] == '/')
}

// Overlaps reports whether either address holds the other, be it by the hash of a key.
func (a Address) Overlaps(o Address) bool {
	if a.Holds(o) || o.Holds(a) {
		return true
	}
	if !strings.Contains(string(a), value.OfHash) && !strings.Contains(string(o), value.OfHash) {
		return false
	}
	steps, others := a.Keys(), o.Keys()
	shared := min(len(steps), len(others))
	return slices.EqualFunc(steps[:shared], others[:shared], func(x, y string) bool { return x == y || standsFor(x, y) || standsFor(y, x) })
}

func isHash(step string) bool { return strings.HasPrefix(step, value.OfHash) }

// standsFor reports whether a step is the hash of a key.
func standsFor(step, key string) bool {
	return isHash(step) && step[len(value.OfHash):] == value.KeyHash(key)
}

// IsSpeltOut reports whether the address names each key on its way, so that it leads to one place.
func (a Address) IsSpeltOut() bool {
	return !slices.ContainsFunc(a.Keys(), func(step string) bool { return step == value.AnyKey || isHash(step) })
}

// Under returns the key that follows root in the address, or "".
func (a Address) Under(root Address) string {
	if len(a) == len(root) || !root.Holds(a) {
		return ""
	}
	key := string(a.childOf(root)[len(root)+1:])
	if strings.IndexByte(key, '~') >= 0 {
		return unescaper.Replace(key)
	}
	return key
}

// childOf returns the start of the address that is one step longer than a root which holds it.
func (a Address) childOf(root Address) Address {
	if length := strings.IndexByte(string(a[len(root)+1:]), '/'); length >= 0 {
		return a[:len(root)+1+length]
	}
	return a
}

// Resource returns the name of the composed resource that the address is in, or "".
func (a Address) Resource() string { return a.Under(ComposedRoot) }

// Subject returns the address of the composed resource or the lookup that the address is in, or "".
func (a Address) Subject() Address {
	for _, root := range [...]Address{ComposedRoot, RequiredRoot, FetchedRoot} {
		if len(a) > len(root) && root.Holds(a) {
			return a.childOf(root)
		}
	}
	return ""
}

// Lookup returns the address of the lookup that the address is in, or "".
func (a Address) Lookup() Address {
	if ComposedRoot.Holds(a) {
		return ""
	}
	return a.Subject()
}

// InSpec reports whether the address is in the XR's spec.
func (a Address) InSpec() bool { return roots[Spec].Holds(a) }

// InStatus reports whether the address is in the status of a composed or looked-up object.
func (a Address) InStatus() bool {
	rest := strings.TrimPrefix(string(a[len(a.Subject()):]), "/items")
	rest = strings.TrimPrefix(strings.TrimPrefix(rest, "/*"), "/resource")
	return Address("/status").Holds(Address(rest))
}

// Within returns what follows a composed resource's own address, or else all of the address.
func (a Address) Within(resource string) string {
	inAny, composed := strings.CutPrefix(string(a), string(ComposedRoot)+"/")
	if rest, found := strings.CutPrefix(inAny, Escaped(resource)); composed && found {
		return rest
	}
	return string(a)
}

// Describe names the part and its source, for a message.
func (a Address) Describe() string {
	path, source := a.Split()
	if path == "" {
		return source
	}
	return path + " in " + source
}

// Split names the part, and apart from that its source. The part is "" for a whole source.
func (a Address) Split() (part, source string) {
	steps := a.Keys()
	path, source := steps[1:], "the desired state"
	switch root := Address("/" + steps[0]); {
	case root == GivenRoot && len(steps) > 2:
		return ContextRoot.Child(steps[2:]...).Split()
	case root == StatusRoot:
		source = "the XR's status"
	case EnvironmentRoot.Holds(a):
		path, source = steps[2:], "the environment"
	case a.Under(FetchedRoot) != "":
		path, source = steps[3:], "the required resources "+steps[2]
	case root == ContextRoot:
		source = "the context"
	case len(steps) == 1:
		return "", "the " + steps[0]
	case root == RequiredRoot:
		path, source = steps[2:], "the required resources "+steps[1]
	case root == ComposedRoot:
		path, source = steps[2:], steps[1]
		if len(path) > 0 && path[0] == "resource" {
			path = path[1:]
		}
	}
	for i, step := range path {
		if isHash(step) {
			path[i] = value.AnyKey
		}
	}
	return strings.ReplaceAll(strings.Join(path, "."), "."+value.AnyKey, value.AnyKey), source
}
