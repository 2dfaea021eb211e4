package funcs

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"testing"
)

// A fakeResolver has each host's addresses, with spaces between them.
type fakeResolver map[string]string

func (r fakeResolver) LookupNetIP(_ context.Context, _, host string) (addresses []netip.Addr, err error) {
	listed, known := r[host]
	if !known {
		return nil, errors.New("read udp 192.0.2.9:40123: connection refused")
	}
	for text := range strings.FieldsSeq(listed) {
		addresses = append(addresses, netip.MustParseAddr(text))
	}
	return addresses, nil
}

func TestLowestAddress(t *testing.T) {
	dns := fakeResolver{
		"several": "192.0.2.10 192.0.2.9 192.0.2.100",
		"both":    "2001:db8::1 ::ffff:192.0.2.1 192.0.2.2",
		"six":     "2001:db8::2 2001:db8::1",
		"none":    "",
	}
	for host, want := range map[string]string{
		"several": "192.0.2.9",
		"both":    "192.0.2.1",
		"six":     "2001:db8::1",
		"none":    `DNS gave no address for "none"`,
		"unknown": `DNS gave no address for "unknown"`,
	} {
		got, err := lowestAddress(t.Context(), dns, host)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", host, got, want)
		}
	}
}
