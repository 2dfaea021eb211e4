package funcs

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/template/eval"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

func dnsFuncs() table {
	return table{"getHostByName": {Params: params(eval.String), Scalar: true, Run: getHostByName}}
}

// getHostByName fails rather than give an empty address, which would change a live resource.
func getHostByName(c *eval.Call) (value.Value, error) {
	limits, host, from := c.Tracker.Budget().Limits(), c.String(0), c.Provenance()
	switch {
	case limits.NoDNS:
		return value.Value{}, eval.Discreet("the server makes no DNS look-ups, as it runs with --no-dns")
	case from.Secret():
		return value.Value{}, eval.Discreet("the name is made from a secret, which a DNS query would give away")
	case net.ParseIP(host) != nil:
		return value.Value{Data: host, From: from}, nil
	case host == "":
		return value.Value{}, eval.Discreet("the name is empty")
	case c.Tracker.AssumeAddress != nil:
		return value.Value{Data: c.Tracker.AssumeAddress(host), From: from}, nil
	}
	address, err := c.Detach(func([]any) (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), limits.Time)
		defer cancel()
		return lowestAddress(ctx, net.DefaultResolver, host)
	}, nil)
	return value.Value{Data: address, From: from}, err
}

type resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// lowestAddress gives the same one of a host's addresses on every call, in whichever
// order DNS lists them. IPv4 comes first.
func lowestAddress(ctx context.Context, r resolver, host string) (string, error) {
	addresses, err := r.LookupNetIP(ctx, "ip", host)
	if err != nil || len(addresses) == 0 {
		// The resolver's own error names ports, which would rewrite the XR's condition on every call.
		return "", fmt.Errorf("DNS gave no address for %q", host)
	}
	for i, address := range addresses {
		addresses[i] = address.Unmap()
	}
	return slices.MinFunc(addresses, netip.Addr.Compare).String(), nil
}
