package project

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// StandardInput is the path that stands for that.
const StandardInput = "-"

// largestInput is in bytes, and 0 for no limit.
var largestInput atomic.Int64

// LimitInput sets, for the whole process, how many MiB a file or a folder of objects may hold.
func LimitInput(mebibytes int) { largestInput.Store(int64(mebibytes) * limit.MiB) }

func checkSize(size int64) error {
	if largest := largestInput.Load(); largest > 0 && size > largest {
		return fmt.Errorf("it holds more than %d MiB: --max-input-size raises the limit", largest/limit.MiB)
	}
	return nil
}

// sizeOf passes over a file that can't be read, which is reported when it is.
func sizeOf(files ...string) (size int64) {
	for _, file := range files {
		if info, err := os.Stat(file); err == nil {
			size += info.Size()
		}
	}
	return size
}

// readStandardInput keeps what it has read, since a message may quote a line of it.
var readStandardInput = sync.OnceValues(func() ([]byte, error) { return readStream(os.Stdin) })

func readBytes(path string) ([]byte, error) {
	if path == StandardInput {
		return readStandardInput()
	}
	if size := sizeOf(path); size > 0 {
		if err := checkSize(size); err != nil {
			return nil, err
		}
		return os.ReadFile(path)
	}
	// A pipe has no size.
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readStream(file)
}

func readStream(r io.Reader) ([]byte, error) {
	if largest := largestInput.Load(); largest > 0 {
		r = io.LimitReader(r, largest+1)
	}
	raw, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	return raw, checkSize(int64(len(raw)))
}
