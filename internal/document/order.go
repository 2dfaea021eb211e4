package document

import (
	"errors"
	"strconv"
	"strings"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"

	"github.com/syncwaves/function-sync-waves/internal/encoding/object"
	"github.com/syncwaves/function-sync-waves/internal/kube"
	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
)

// The wrong value follows each of these.
const (
	badWave     = "the annotation sync-wave must be an integer, not "
	badBlocking = `the annotation blocking must be "true" or "false", not `
)

// ReadOrder reads the annotations of an observed object, or of one that an
// earlier step desired. With an error, it still returns what it could read.
func ReadOrder(annotations object.View) (Order, error) {
	order := Order{DependsOn: ParseNames(scalarText(annotations.Get(keys.DependsOn)))}
	var err error
	if blocking := annotations.Get(keys.Blocking); blocking.Exists() {
		var ok bool
		order.NonBlocking, ok = parseNonBlocking(scalarText(blocking))
		if !ok {
			err = errors.New(badBlocking + strconv.Quote(scalarText(blocking)))
		}
	}
	if wave := annotations.Get(keys.SyncWave); wave.Exists() {
		order.Wave, order.HasWave = parseWave(scalarText(wave))
		if !order.HasWave {
			err = errors.New(badWave + strconv.Quote(scalarText(wave)))
		}
	}
	return order, err
}

// ReadReadiness reads the annotations of an observed object, or of one that an
// earlier step desired.
func ReadReadiness(annotations object.View) kube.Readiness {
	mark, _ := parseReady(scalarText(annotations.Get(keys.Ready)))
	return kube.Readiness{
		Stated:     mark,
		ReadyWhen:  scalarText(annotations.Get(keys.ReadyWhen)),
		FailedWhen: scalarText(annotations.Get(keys.FailedWhen)),
	}
}

func scalarText(v object.View) string {
	switch v.Kind() {
	case object.Bool:
		return strconv.FormatBool(v.Bool())
	case object.Number:
		return strconv.FormatFloat(v.Float(), 'f', -1, 64)
	default:
		return v.Str()
	}
}

func parseWave(text string) (wave int64, ok bool) {
	wave, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	if err != nil {
		return 0, false
	}
	return wave, true
}

func parseNonBlocking(text string) (nonBlocking, ok bool) {
	blocking, ok := parseBool(text)
	return ok && !blocking, ok
}

func parseBool(text string) (value, ok bool) {
	text = strings.TrimSpace(text)
	value = strings.EqualFold(text, "true")
	return value, value || strings.EqualFold(text, "false")
}

func parseReady(text string) (mark fnv1.Ready, ok bool) {
	switch text {
	case "True", "true":
		return fnv1.Ready_READY_TRUE, true
	case "False", "false":
		return fnv1.Ready_READY_FALSE, true
	default:
		return fnv1.Ready_READY_UNSPECIFIED, text == "Unspecified" || text == "Unknown"
	}
}

// ParseNames reads a list that commas or line ends divide.
func ParseNames(text string) []string {
	var names []string
	for name := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		name = strings.TrimSpace(name)
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}
