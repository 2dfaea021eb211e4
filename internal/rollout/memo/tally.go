package memo

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// A Tally counts the keys in a map that is used whole. Nothing reads those one by one, so a filter can't
// be asked about them. It counts in buckets, by each key's hash, so that a new key seldom hides a lost one.
type Tally struct {
	Address request.Address
	// OfEntries says that it counts only the keys right in the map, as a loop goes over them.
	OfEntries bool
	// Unlisted says that the findings don't list all of these keys. Only then is the tally stored.
	Unlisted bool

	counts [keyKinds][buckets]uint32
}

const buckets = 32

// A KeyKind is what a tally counts apart. The numbers are stored.
type KeyKind uint8

// The kinds. A key whose value is false, "" or [] is a BlankKey, and also one of the first two.
const (
	KeyWithGrace KeyKind = iota
	KeyWithoutGrace
	KeyOfMap
	BlankKey
	keyKinds
)

// Add counts the key at an address.
func (t *Tally) Add(key request.Address, kind KeyKind) {
	t.counts[kind][hash(string(key[len(t.Address):]))%buckets]++
}

// AnyKey returns the address that stands for the map's keys.
func (t *Tally) AnyKey() request.Address { return t.Address + "/*" }

// ByMap orders tallies by what they count.
func ByMap(a, b *Tally) int {
	return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(a.word(), b.word()))
}

func (t *Tally) word() string {
	if t.OfEntries {
		return entriesWord
	}
	return tallyWord
}

// Lacks returns a key for the buckets that have fewer keys than in an earlier tally, or "". It also reports whether all
// of those have a grace. A map that is set to false, "" or [] is removed on purpose, with whatever was inside it.
func (t *Tally) Lacks(earlier *Tally) (which string, hasGrace bool) {
	var fallen []byte
	hasGrace = true
	for place := range byte(BlankKey * buckets) {
		kind, bucket := KeyKind(place/buckets), place%buckets
		gained := func(kind KeyKind) int64 { return int64(t.counts[kind][bucket]) - int64(earlier.counts[kind][bucket]) }
		lost := -gained(kind)
		switch {
		case kind != KeyOfMap: // An empty map may have been filled.
			lost -= max(0, gained(KeyOfMap))
		case lost > 0 && gained(BlankKey) > 0 && !t.OfEntries:
			return "", false
		default:
			lost -= max(0, gained(BlankKey))
		}
		if lost > 0 {
			fallen, hasGrace = binary.AppendVarint(append(fallen, place), lost), hasGrace && kind == KeyWithGrace
		}
	}
	if len(fallen) == 0 {
		return "", false
	}
	return Key(string(fallen)), hasGrace
}

// With returns a tally that goes on counting the keys that an earlier one had.
func (t *Tally) With(earlier *Tally) *Tally {
	both := *t
	both.Unlisted = true
	for kind := range both.counts {
		for bucket, count := range earlier.counts[kind] {
			both.counts[kind][bucket] = max(both.counts[kind][bucket], count)
		}
	}
	return &both
}

// encodedCounts gives the place and the count of each bucket that isn't empty.
func (t *Tally) encodedCounts() string {
	var pairs []byte
	for place := range byte(keyKinds * buckets) {
		if count := t.counts[place/buckets][place%buckets]; count > 0 {
			pairs = binary.AppendUvarint(append(pairs, place), uint64(count))
		}
	}
	return base64.StdEncoding.EncodeToString(pairs)
}

// decodeCounts reports whether the text made sense.
func (t *Tally) decodeCounts(text string) bool {
	pairs, err := base64.StdEncoding.DecodeString(text)
	for err == nil && len(pairs) > 0 {
		place := pairs[0]
		count, length := binary.Uvarint(pairs[1:])
		if place >= byte(keyKinds*buckets) || length <= 0 || count > 1<<31 {
			return false
		}
		t.counts[place/buckets][place%buckets], pairs = uint32(count), pairs[1+length:]
	}
	return err == nil
}
