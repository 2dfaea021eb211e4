package applied

import (
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// SameValue reports whether applying the scalar next leaves the live one at that path as it is.
func SameValue(path []string, live, next *structpb.Value) bool {
	return comparison{}.at(path...).same(live, next)
}

// at returns the comparison for a field below the present one.
func (c comparison) at(path ...string) comparison {
	c.quantities = c.quantities || slices.ContainsFunc(path, kube.HoldsQuantities)
	return c
}

func (c comparison) same(live, next *structpb.Value) bool {
	if equal := proto.Equal(live, next); equal || !c.quantities {
		return equal
	}
	stored, isQuantity := kube.Amount(live.AsInterface())
	wanted, _ := kube.Amount(next.AsInterface())
	return isQuantity && stored == wanted
}
