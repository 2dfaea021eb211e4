package source

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

const (
	// maxCachedBytes bounds what a Loader remembers.
	maxCachedBytes = 32 << 20
	// maxAttempts bounds how often a folder that changes under us is read again.
	maxAttempts = 5
	// quietTime is how long files must have stayed as they are. A copy or a
	// checkout writes its next file sooner.
	quietTime = 200 * time.Millisecond
)

// A Loader reads templates from the file system, and remembers them until they
// change. It is safe for concurrent use.
type Loader struct {
	now func() time.Time

	mu     sync.RWMutex
	cached map[string]*snapshot
	bytes  int
}

// NewLoader returns a Loader that has read nothing yet.
func NewLoader() *Loader {
	return &Loader{now: time.Now, cached: map[string]*snapshot{}}
}

// Files returns the one file at path, or the files in that folder and its
// subfolders in name order, less hidden entries and editor backups. They are as
// they all stood at one moment. Callers share the result, and must not change it.
func (l *Loader) Files(path string, b *limit.Budget) ([]Part, error) {
	if path == "" {
		return nil, errors.New("fileSystem.dirPath is empty")
	}
	l.mu.RLock()
	known := l.cached[path]
	l.mu.RUnlock()
	if known != nil && known.settled && known.current() {
		return known.parts, nil
	}

	path = strings.Clone(path) // It may be part of a request's buffer.
	fresh, err := l.readAtRest(path, known, b)
	if err != nil {
		return nil, fmt.Errorf("cannot read templates from %q: %w", path, err)
	}
	l.remember(path, fresh)
	return fresh.parts, nil
}

func (l *Loader) remember(path string, s *snapshot) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if old := l.cached[path]; old != nil {
		l.bytes -= old.size()
	}
	l.bytes += s.size()
	if l.bytes > maxCachedBytes {
		clear(l.cached)
		l.bytes = s.size()
	}
	l.cached[path] = s
}

// readAtRest reads path once it has stopped changing. A mix of old and new files
// could lack a resource, which Crossplane would then delete. So could a file that
// is empty between being opened and written, which may take longer. known is
// what was last read, or nil.
func (l *Loader) readAtRest(path string, known *snapshot, b *limit.Budget) (*snapshot, error) {
	for range maxAttempts {
		started := l.now()
		s, err := read(path)
		s.settled = s.age(started) > timeGranularity
		wait := quietTime - s.age(started)
		for name, changed := range s.blank {
			young := timeGranularity - started.Sub(changed).Abs()
			if young > 0 && known.hasText(name) {
				return nil, fmt.Errorf("%q has just become empty, so it may be in the middle of a rewrite", name)
			}
			if err == nil && !known.isBlank(name) {
				wait = max(wait, young)
			}
		}
		if wait > 0 {
			if err := b.Pause(wait); err != nil {
				return nil, err
			}
		}
		if s.current() {
			return s, err
		}
	}
	return nil, errors.New("the files keep changing while they are read")
}
