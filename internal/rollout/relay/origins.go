package relay

import (
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/encoding/wire"
	"github.com/syncwaves/function-sync-waves/internal/rollout/evidence"
	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// Origins travel to later steps in the context, as a list with one text for each
// Evidence. A text has a line for each origin, read and test: a letter, flags
// and an address. Only steps of one reconcile read it, so its form may change.

// encodeOrigins returns origins as the context holds them.
func encodeOrigins(origins []evidence.Origin) []string {
	var lines [][]byte
	places := map[*evidence.Evidence]int{}
	for _, o := range origins {
		if _, known := places[o.Evidence]; !known {
			places[o.Evidence] = len(lines)
			lines = append(lines, encodeEvidence(o.Evidence))
		}
		at := places[o.Evidence]
		lines[at] = appendLine(lines[at], 'o', o.Address, o.Open, o.Waits, o.Secret, o.Volatile, o.Unwritten)
	}
	texts := make([]string, len(lines))
	for i := range lines {
		texts[i] = wire.String(lines[i])
	}
	return texts
}

func encodeEvidence(e *evidence.Evidence) []byte {
	const usualLine = 64
	text := make([]byte, 0, usualLine*(1+len(e.Reads)+len(e.Tests)))
	for _, r := range e.Reads {
		text = appendLine(text, 'r', r.Address, r.Tested, r.Unguarded, r.Written, r.Looped)
	}
	for _, t := range e.Tests {
		text = appendLine(text, 't', t.Subject.Child(t.Key), t.Holds, t.OneWay, t.Loop, t.OnStatus, t.OnConditions)
	}
	return text
}

func appendLine(text []byte, letter byte, a request.Address, flags ...bool) []byte {
	bits := byte(0)
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	return append(append(append(text, letter, 'A'+bits), a...), '\n')
}

// decodeOrigins passes over what it doesn't understand: any step may write to the context.
func decodeOrigins(texts []string) []evidence.Origin {
	var origins []evidence.Origin
	for _, text := range texts {
		e := &evidence.Evidence{}
		for line := range strings.SplitSeq(text, "\n") {
			if len(line) < 3 || line[2] != '/' {
				continue
			}
			a, flag := request.Address(line[2:]), func(i int) bool { return (line[1]-'A')&(1<<i) != 0 }
			switch line[0] {
			case 'o':
				origins = append(origins, evidence.Origin{
					Address: a, Evidence: e, Open: flag(0), Waits: flag(1), Secret: flag(2), Volatile: flag(3), Unwritten: flag(4),
				})
			case 'r':
				e.Reads = append(e.Reads, evidence.Read{Address: a, Tested: flag(0), Unguarded: flag(1), Written: flag(2), Looped: flag(3)})
			case 't':
				e.Tests = append(e.Tests, evidence.Test{
					Subject: a.Parent(), Key: a.Under(a.Parent()),
					Holds: flag(0), OneWay: flag(1), Loop: flag(2), OnStatus: flag(3), OnConditions: flag(4),
				})
			}
		}
	}
	return origins
}
