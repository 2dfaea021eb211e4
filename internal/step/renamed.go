package step

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/message"
)

// longestLoop bounds the text that shows a loop of names.
const longestLoop = 200

// checkRenamed makes sure that each name leads to one last name, and back to one first.
func checkRenamed(renamed map[string]string) error {
	if len(renamed) == 0 {
		return nil
	}
	olds, oldOf := slices.Sorted(maps.Keys(renamed)), map[string]string{}
	for _, old := range olds {
		switch name := renamed[old]; {
		case old == "":
			return errors.New("renamed has an empty old name: write each entry as OLD: NEW")
		case name == "":
			return fmt.Errorf("renamed.%s needs the resource's new name", old)
		case name == old:
			return fmt.Errorf("renamed.%s must be another name than %q", old, old)
		case oldOf[name] != "":
			return fmt.Errorf("renamed.%s and renamed.%s are both %q: if one name followed the other, rename the first to the second", oldOf[name], old, name)
		default:
			oldOf[name] = old
		}
	}
	seen := map[string]bool{}
	for _, old := range olds {
		var chain []string
		name := old
		for ; name != "" && !seen[name]; name = renamed[name] {
			seen[name] = true
			chain = append(chain, name)
		}
		if len(chain) > 0 && name == old {
			return fmt.Errorf("renamed has a loop, %s: a resource can't take a name that another has had", message.Shorten(strings.Join(append(chain, old), " to "), longestLoop))
		}
	}
	return nil
}
