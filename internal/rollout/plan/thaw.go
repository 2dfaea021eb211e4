package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// A token stands for one action on one object. It is a hash of those, and of how many
// tokens for the same have been spent. So it stays the same while a wait does, and
// one that is left on the XR never matches again.

// tokenBytes is enough that no token matches by chance. It isn't a secret: whoever may annotate the XR may thaw.
const tokenBytes = 3

// SpentKey is what the spent tokens for an action on an object are counted under.
func SpentKey(name, uid string, action Action) string { return hash(4, name, uid, string(action)) }

func hash(bytes int, texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:bytes])
}

// token returns the entry of thaw that confirms an action, and the key that it is spent under.
func (f *facts) token(r *Resource, action Action) (entry, key string) {
	uid := f.XR.UID
	if r.Live != nil && action != Create {
		uid = r.Live.UID
	}
	key = SpentKey(r.Name, uid, action)
	return r.Name + "@" + hash(tokenBytes, key, strconv.Itoa(f.XR.Spent[key])), key
}

// confirmed returns the actions that the XR's annotation confirms, and their keys. A token is
// spent whether or not its action waits now, so that it can't act in a later outage.
func (f *facts) confirmed(r *Resource) (actions []Action, keys []string) {
	isNamed := slices.ContainsFunc(f.XR.Thaw, func(entry string) bool { return strings.HasPrefix(entry, r.Name+"@") })
	if !isNamed || r.Action == NoAction {
		return nil, nil
	}
	for _, action := range [...]Action{Create, Update, Replace, Delete, Finish} {
		if entry, key := f.token(r, action); slices.Contains(f.XR.Thaw, entry) {
			actions, keys = append(actions, action), append(keys, key)
		}
	}
	return actions, keys
}

// tokenFor returns "" unless a thaw would end all of a resource's waits.
func (p *secondPass) tokenFor(r *Resource, d *Decision) string {
	waits, action := d.Blocking(r), r.Action
	if len(waits) == 1 && waits[0].Rule == CloudUpdate {
		action = Finish
	}
	if len(waits) == 0 || slices.ContainsFunc(waits, func(w Wait) bool { return w.IgnoresThaw }) {
		return ""
	}
	entry, _ := p.token(r, action)
	return entry
}

// bareThaws returns the entries of thaw that have no token.
func (f *facts) bareThaws() []string {
	return slices.DeleteFunc(slices.Clone(f.XR.Thaw), func(entry string) bool {
		return strings.Contains(entry, "@") && !strings.ContainsAny(entry, "*?[")
	})
}
