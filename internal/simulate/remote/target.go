// Package remote calls a real composition function over gRPC without TLS: one
// that is serving already, or a program that it starts and stops.
//
// ParseFlag and Development give a Target, and Open gives the Function.
package remote

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A Target says where a function is. One of its fields is set.
type Target struct {
	// Address is host:port.
	Address string
	// Program is a path, or a name to look for on PATH. No shell reads it.
	Program string
}

func (t Target) String() string { return cmp.Or(t.Address, t.Program) }

// IsLoopback reports whether the target is an address on this machine.
func (t Target) IsLoopback() bool {
	host, _, _ := net.SplitHostPort(t.Address) // What has no host isn't loopback.
	ip, _ := netip.ParseAddr(host)             // A name gives the zero Addr.
	return host == "localhost" || ip.IsLoopback()
}

// ParseFlag reads the value of --function, NAME=TARGET. It starts nothing.
func ParseFlag(value string) (name string, target Target, err error) {
	name, text, _ := strings.Cut(value, "=")
	// A Windows path has a colon too.
	isAddress := strings.Contains(text, ":") && !strings.ContainsAny(text, `/\`)
	switch {
	case name == "" || text == "":
		return "", Target{}, fmt.Errorf("--function %q must be NAME=TARGET, where TARGET is host:port or a program", value)
	case isAddress, strings.Contains(text, "://"):
		if target, err = parseAddress(text); err != nil {
			return "", Target{}, fmt.Errorf("--function %q: %w", value, err)
		}
		return name, target, nil
	default:
		return name, Target{Program: text}, nil
	}
}

func parseAddress(text string) (Target, error) {
	host, port, err := net.SplitHostPort(strings.TrimPrefix(text, "dns:///"))
	if number, badPort := strconv.ParseUint(port, 10, 16); err != nil || badPort != nil || number == 0 {
		return Target{}, fmt.Errorf("%q isn't host:port, such as localhost:9443", text)
	}
	return Target{Address: net.JoinHostPort(cmp.Or(host, "localhost"), port)}, nil
}

// What crossplane render reads from a Function.
const (
	runtimeAnnotation = "render.crossplane.io/runtime"
	targetAnnotation  = "render.crossplane.io/runtime-development-target"
	defaultAddress    = "localhost:9443"
)

// IsFunction reports whether o is a Crossplane Function, as a functions.yaml holds.
func IsFunction(o kube.Object) bool {
	return o.Kind() == "Function" && o.Group() == "pkg.crossplane.io"
}

// Development returns the address that a Function's annotations give crossplane
// render for the Development runtime. It reports false for any other runtime or
// object. The target is never a program: a file can't make us run one.
func Development(function kube.Object) (Target, bool, error) {
	if !IsFunction(function) || function.Annotation(runtimeAnnotation) != "Development" {
		return Target{}, false, nil
	}
	target, err := parseAddress(cmp.Or(function.Annotation(targetAnnotation), defaultAddress))
	if err != nil {
		return Target{}, false, fmt.Errorf("annotation %s of Function %q: %w", targetAnnotation, function.Name(), err)
	}
	return target, true, nil
}
