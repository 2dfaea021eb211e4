package applied

import (
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// sameValue reports whether applying the scalar next leaves the live one at that path as it is.
func sameValue(at Path, live, next *structpb.Value) bool {
	if proto.Equal(live, next) {
		return true
	}
	return slices.ContainsFunc(at.Keys(), kube.HoldsQuantities) && kube.SameAmount(live.AsInterface(), next.AsInterface())
}
