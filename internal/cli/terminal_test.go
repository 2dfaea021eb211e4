package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressShowsOnlyAfterASecond(t *testing.T) {
	for took, want := range map[time.Duration]string{
		900 * time.Millisecond:  "",
		1100 * time.Millisecond: "\r\x1b[KWorking: 25%\r\x1b[K",
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			progress, erase := drawProgress(&out, "Working")
			progress(1, 4)
			time.Sleep(took)
			if erase(); out.String() != want {
				t.Errorf("after %s: got %q, want %q", took, out.String(), want)
			}
		})
	}
}

func TestProgressShowsTheTimeUntilAPartIsDone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		_, erase := drawProgress(&out, "Reading")
		time.Sleep(2100 * time.Millisecond)
		if erase(); !strings.HasSuffix(out.String(), "Reading: 2s\r\x1b[K") {
			t.Errorf("got %q", out.String())
		}
	})
}
