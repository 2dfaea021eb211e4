package memo

import (
	"encoding/base64"
	"encoding/binary"

	"github.com/syncwaves/function-sync-waves/internal/template/request"
)

// A Tally counts the keys in a map that is used whole. Nothing reads those one by one, so a filter can't
// be asked about them. It counts in buckets, by each key's hash, so that a new key seldom hides a lost one.
type Tally struct {
	Address request.Address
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

// Lacks reports whether a key of some kind is gone, which an earlier tally counted.
func (t *Tally) Lacks(kind KeyKind, earlier *Tally) bool {
	for bucket, count := range t.counts[kind] {
		if count < earlier.counts[kind][bucket] {
			return true
		}
	}
	return false
}

// HasBlankedMap reports whether an inner map has been set to false, "" or [], which removes its keys on purpose.
func (t *Tally) HasBlankedMap(earlier *Tally) bool {
	for bucket, count := range t.counts[KeyOfMap] {
		if count < earlier.counts[KeyOfMap][bucket] && t.counts[BlankKey][bucket] > earlier.counts[BlankKey][bucket] {
			return true
		}
	}
	return false
}

// Remember goes on counting the keys that an earlier tally had.
func (t *Tally) Remember(earlier *Tally) {
	t.Unlisted = true
	for kind := range t.counts {
		for bucket, count := range earlier.counts[kind] {
			t.counts[kind][bucket] = max(t.counts[kind][bucket], count)
		}
	}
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
