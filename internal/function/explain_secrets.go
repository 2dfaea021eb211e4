package function

import (
	"context"

	"github.com/syncwaves/function-sync-waves/internal/document"
	"github.com/syncwaves/function-sync-waves/internal/document/stream"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/limit"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// SecretMark stands for a secret in a text of Document.Public.
const SecretMark = stream.Placeholder

// Printed returns the document as it was printed, or nil if it doesn't parse.
func (d *Document) Printed() kube.Object {
	return d.parseWithout(func(*value.Provenance) bool { return false })
}

// Public returns the document as it would be had each secret printed SecretMark, or
// nothing in place of whole lines. It is nil if that doesn't parse. So whatever
// differs from Printed is made from a secret, whether YAML reads it as a text, a
// number, a key or a list, and wherever an alias copies it.
func (d *Document) Public() kube.Object { return d.parseWithout((*value.Provenance).Secret) }

func (d *Document) parseWithout(hidden func(*value.Provenance) bool) kube.Object {
	if d.piece == nil || d.piece.Skipped {
		return nil
	}
	// The call has ended, and its own budget has bounded the text.
	budget := limit.NewBudget(context.Background())
	defer budget.Close()
	parsed := document.ParseWithout(d.piece, hidden, budget)
	if parsed == nil {
		return nil
	}
	return kube.FromStruct(parsed)
}

func (a Assumptions) secretAddresses() (addresses []request.Address) {
	for _, path := range a.Secrets {
		addresses = append(addresses, request.Address("").Child(path...))
	}
	return addresses
}
