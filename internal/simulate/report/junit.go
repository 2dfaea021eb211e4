package report

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/syncwaves/function-sync-waves/internal/message/terminal"
	"github.com/syncwaves/function-sync-waves/internal/simulate/rollouttest"
)

// JUnit writes a suite for each file. Visible leaves no character that XML forbids.
func JUnit(w io.Writer, results []*rollouttest.Result) error {
	var files []string
	byFile := map[string][]*rollouttest.Result{}
	for _, r := range results {
		if byFile[r.Place.File] == nil {
			files = append(files, r.Place.File)
		}
		byFile[r.Place.File] = append(byFile[r.Place.File], r)
	}
	var suites junit.Testsuites
	for i, file := range files {
		suite := junit.Testsuite{Name: terminal.Visible(file), ID: i}
		var took time.Duration
		for _, r := range byFile[file] {
			suite.AddTestcase(testcase(r))
			took += r.Took
		}
		suite.Time = seconds(took)
		suites.AddSuite(suite)
	}
	return suites.WriteXML(w)
}

func testcase(r *rollouttest.Result) junit.Testcase {
	c := junit.Testcase{Name: terminal.Visible(cmp.Or(r.Name, r.Place.String())), Classname: terminal.Visible(r.Place.File), Time: seconds(r.Took)}
	switch {
	case r.Err != nil:
		c.Error = &junit.Result{Message: terminal.Visible(r.Err.Error())}
	case !r.Passed():
		p := &page{}
		p.mismatches(r)
		c.Failure = &junit.Result{Message: terminal.Visible(r.Step + ": " + r.Mismatches[0].Subject), Data: p.String()}
	}
	return c
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }
