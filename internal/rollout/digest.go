package rollout

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/protobuf/types/known/structpb"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/encoding/yamlio"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// hashBytes is how much of a hash goes into a revision or a step's key.
const hashBytes = 8

// crossplaneFields holds the fields of an XR's spec that are Crossplane's. It writes
// some of them during a rollout, which must not start another.
var crossplaneFields = []string{
	"crossplane",
	"claimRef", "resourceRefs", "environmentConfigRefs",
	"compositionRef", "compositionSelector", "compositionUpdatePolicy",
	"compositionRevisionRef", "compositionRevisionSelector",
	"publishConnectionDetailsTo",
}

// revisionOf hashes the template and the spec that the XR's user wrote.
func revisionOf(template [32]byte, spec object.View) string {
	// A v2 XR has no connection secret, so a field of that name is its user's.
	isV1 := !spec.Get("crossplane").Exists()
	return shortHash(appendFields(template[:], spec, func(key string) bool {
		if key == "writeConnectionSecretToRef" {
			return isV1
		}
		return slices.Contains(crossplaneFields, key)
	}))
}

// StepKey hashes the step's input. The template's digest stands in for inline
// text, which is most of it.
func StepKey(input object.View, digest [32]byte) string {
	text := make([]byte, 0, 256)
	for key, value := range input.Sorted() {
		text = appendText(text, key)
		if key == "inline" {
			text = append(text, digest[:]...)
		} else {
			text = appendCanonical(text, value)
		}
	}
	return shortHash(text)
}

// digestOf hashes a document without our annotations. A non-empty apiVersion takes the place of its own.
func digestOf(doc object.View, apiVersion string) string {
	if apiVersion != "" {
		other := doc.Struct()
		other.Fields["apiVersion"] = structpb.NewStringValue(apiVersion)
		doc = object.Of(other)
	}
	text := appendFields(nil, doc, func(key string) bool { return key == "metadata" })
	text = appendFields(text, doc.Get("metadata"), func(key string) bool { return key == "annotations" })
	return shortHash(appendFields(text, kube.Annotations(doc), func(key string) bool { return strings.HasPrefix(key, keys.Prefix) }))
}

func (c *call) digestOfText(text, apiVersion string) string {
	parsed, err := yamlio.ParseEncoded(text, c.Budget)
	if err != nil || !parsed.Object.Exists() {
		return shortHash([]byte(text))
	}
	return digestOf(parsed.Object, apiVersion)
}

func shortHash(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:hashBytes])
}

// appendCanonical appends an encoding that is the same for equal values, and only for them.
func appendCanonical(b []byte, v object.View) []byte {
	switch v.Kind() {
	case object.Map:
		return appendFields(b, v, func(string) bool { return false })
	case object.List:
		b = append(b, '[')
		for item := range v.Items() {
			b = appendCanonical(b, item)
		}
		return append(b, ']')
	case object.String:
		return appendText(b, v.Str())
	case object.Number:
		return binary.BigEndian.AppendUint64(append(b, '#'), math.Float64bits(v.Float()))
	case object.Bool:
		return strconv.AppendBool(b, v.Bool())
	default:
		return append(b, '~')
	}
}

func appendFields(b []byte, v object.View, skip func(key string) bool) []byte {
	b = append(b, '{')
	for key, value := range v.Sorted() {
		if !skip(key) {
			b = appendCanonical(appendText(b, key), value)
		}
	}
	return append(b, '}')
}

func appendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(append(b, '"'), uint64(len(text))), text...)
}
