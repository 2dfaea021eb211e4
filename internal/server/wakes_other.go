//go:build !linux

package server

import (
	"errors"
	"time"
)

// WakeLess works only on Linux.
func WakeLess() error { return errors.ErrUnsupported }

func cpuUsed() (time.Duration, error) { return 0, errors.ErrUnsupported }
