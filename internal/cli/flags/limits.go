package flags

import (
	"fmt"
	"strconv"
	"time"

	"github.com/alecthomas/kong"

	"github.com/syncwaves/function-sync-waves/internal/limit"
)

// The highest values of the limit flags.
const (
	// DeepestNesting keeps a call far from Go's stack limit, which would end the process.
	DeepestNesting = 2000
	// LargestMessage is protobuf's, in MiB.
	LargestMessage = 2047
	LargestMemory  = 1 << 20
	MostHeavyCalls = 1024
)

func limitDefaults() kong.Vars {
	defaults := limit.Defaults()
	return kong.Vars{
		"time":     defaults.Time.String(),
		"memory":   strconv.FormatInt(defaults.Memory/limit.MiB, 10),
		"depth":    strconv.Itoa(defaults.Depth),
		"response": strconv.Itoa(defaults.Response / limit.MiB),
		"heavy":    strconv.Itoa(limit.DefaultHeavyCalls),
	}
}

// CheckRenderTime checks --max-render-time.
func CheckRenderTime(d time.Duration) error {
	if d <= 0 {
		return fmt.Errorf("--max-render-time must be above 0, not %s", d)
	}
	return nil
}

// CheckRange checks a flag that counts from 1. A nil value is one that wasn't given.
func CheckRange(flag string, value *int, highest int) error {
	if value != nil && (*value < 1 || *value > highest) {
		return fmt.Errorf("%s must be from 1 to %d, not %d", flag, highest, *value)
	}
	return nil
}
