package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/encoding/textfile"
)

// These stop a wrong path, such as /, from filling the memory.
const (
	maxTextBytes = 16 << 20
	maxEntries   = 10000
)

// volumeData is the link that the kubelet swaps to update a mounted ConfigMap.
const volumeData = "..data"

const separator = string(filepath.Separator)

// A walker reads one tree into a snapshot.
type walker struct {
	snapshot
	textBytes int64
	// walked holds the real paths of the folders seen so far.
	walked map[string]bool
	// open holds the real paths of the folders that are being walked.
	open []string
}

// read returns a snapshot even with an error, to tell whether a change caused it.
func read(root string) (*snapshot, error) {
	w := &walker{snapshot: snapshot{blank: map[string]time.Time{}}, walked: map[string]bool{}}
	if err := w.visit(root, ""); err != nil {
		return &w.snapshot, err
	}
	if len(w.blank) == len(w.parts) {
		// Rendering nothing would make Crossplane delete every resource.
		return &w.snapshot, errors.New("it holds no templates (empty files, hidden files and editor backups don't count)")
	}
	return &w.snapshot, nil
}

// visit reads what is at location. Its name is empty for the root.
func (w *walker) visit(location, name string) error {
	info, err := w.stat(location)
	switch {
	case err != nil:
		return named(name, explainStat(location, err))
	case len(w.stamps) > maxEntries:
		return fmt.Errorf("the limit of %d files and folders is exceeded", maxEntries)
	case info.IsDir():
		return w.folder(location, name)
	case !info.Mode().IsRegular():
		return named(name, errors.New("it is a pipe, socket or device, not a regular file"))
	}
	text, err := w.text(location)
	if err != nil {
		return named(name, err)
	}
	if name == "" {
		name = filepath.Base(location)
	}
	if strings.TrimSpace(text) == "" {
		w.blank[name] = changeTime(info)
	}
	w.parts = append(w.parts, Part{Name: name, Text: text, File: true})
	return nil
}

func (w *walker) folder(location, name string) error {
	target, err := realPath(location)
	if err != nil {
		return named(name, err)
	}
	if w.walked[target] || w.leadsBack(target) {
		return nil
	}
	w.walked[target] = true
	w.open = append(w.open, target)
	defer func() { w.open = w.open[:len(w.open)-1] }()

	entries, err := w.entries(target)
	if err != nil {
		return named(name, err)
	}
	for _, entry := range slices.Sorted(maps.Keys(entries)) {
		if isIgnored(entry) {
			continue
		}
		if err := w.visit(entries[entry], path.Join(name, entry)); err != nil {
			return err
		}
	}
	return nil
}

// leadsBack reports whether target contains a folder that is being walked, so
// that the link to it is a loop.
func (w *walker) leadsBack(target string) bool {
	prefix := strings.TrimSuffix(target, separator) + separator
	return slices.ContainsFunc(w.open, func(folder string) bool { return strings.HasPrefix(folder, prefix) })
}

// entries returns the location of each entry of a folder, by name. The kubelet
// adds and removes a volume's visible links only after it has swapped the data,
// so we list the data instead of those links.
func (w *walker) entries(folder string) (map[string]string, error) {
	entries := map[string]string{}
	data := filepath.Join(folder, volumeData)
	info, err := w.stat(data)
	isVolume := err == nil && info.IsDir()
	if isVolume {
		if err := list(data, entries, false); err != nil {
			return nil, err
		}
	}
	return entries, list(folder, entries, isVolume)
}

func list(folder string, entries map[string]string, skipVolumeLinks bool) error {
	found, err := os.ReadDir(folder)
	for _, entry := range found {
		location := filepath.Join(folder, entry.Name())
		if skipVolumeLinks && entry.Type() == fs.ModeSymlink {
			if target, _ := os.Readlink(location); target == filepath.Join(volumeData, entry.Name()) {
				continue
			}
		}
		entries[entry.Name()] = location
	}
	return err
}

func (w *walker) text(location string) (string, error) {
	// Without O_NONBLOCK, a pipe that has just taken the file's place would hang us.
	file, err := os.OpenFile(location, os.O_RDONLY|syscall.O_NONBLOCK, 0) //nolint:gosec // The Composition chooses the path.
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	raw, err := io.ReadAll(io.LimitReader(file, maxTextBytes-w.textBytes+1))
	if err != nil {
		return "", err
	}
	w.textBytes += int64(len(raw))
	if w.textBytes > maxTextBytes {
		return "", fmt.Errorf("the limit of %d MiB for all of a source's files is exceeded", maxTextBytes>>20)
	}
	return textfile.DecodeLoosely(raw)
}

// isIgnored reports whether an entry is hidden, or an editor's backup.
func isIgnored(name string) bool {
	isAutosave := strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") || isAutosave
}

func realPath(location string) (string, error) {
	absolute, err := filepath.Abs(location)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func explainStat(location string, err error) error {
	if errors.Is(err, syscall.ELOOP) {
		return errors.New("it is a loop of symbolic links")
	}
	if target, linkErr := os.Readlink(location); linkErr == nil && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("it is a symbolic link to %q, which doesn't exist", target)
	}
	return err
}

// named puts the author's name for an entry in place of its full path, which
// changes with each update of a mounted ConfigMap.
func named(name string, err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = withPath.Err
	}
	if name == "" {
		return err
	}
	return fmt.Errorf("%q: %w", name, err)
}
