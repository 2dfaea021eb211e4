package eval

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"

	"github.com/syncwaves/function-sync-waves/internal/template/value"
)

// fingerprinted gives volatile text a draft that stands for what else it is made
// from. So the draft of printf "%s-%s" $version uuidv4 changes with the version,
// and with nothing else.
func (c *call) fingerprinted(args []value.Value, v value.Value) value.Value {
	if _, isText := v.Data.(string); !isText || v.From.Incomplete() || v.Assembly() != nil {
		return v
	}
	// An argument's draft doesn't count: lower passes it on only if chance gave no capital.
	hasVolatile := slices.ContainsFunc(args, func(arg value.Value) bool { return arg.From.Volatile() })
	isOwnDraft := c.fn.Layout != LayoutNone || !hasVolatile
	if v.Draft() != "" && isOwnDraft {
		return v
	}
	sum := sha256.New()
	for _, arg := range args {
		if list, ok := arg.Data.([]any); ok && !arg.From.Volatile() && !arg.From.Secret() {
			for _, x := range list {
				writeSteady(sum, value.Elem(x))
			}
		}
		writeSteady(sum, arg)
	}
	return value.Drafted(v, value.Placeholder+hex.EncodeToString(sum.Sum(nil)[:8]))
}

// writeSteady leaves out maps, as one may be the whole request. It leaves out
// secrets, as the result may be all that a resource is to hold of one.
func writeSteady(w io.Writer, v value.Value) {
	x := v.Data
	if v.From.Volatile() {
		x = v.Draft()
	}
	switch x.(type) {
	case string, bool, int, int64, float64:
		if !v.From.Secret() {
			_, _ = fmt.Fprintf(w, "%#v,", x)
		}
	}
}
