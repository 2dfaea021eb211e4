package simulate_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/syncwaves/function-sync-waves/internal/simulate"
	"github.com/syncwaves/function-sync-waves/internal/simulate/diagram"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/project"
	"github.com/syncwaves/function-sync-waves/internal/simulate/report"
)

// FuzzSimulate checks that any files give an error or a story, and that no
// output of a story can act on a terminal.
func FuzzSimulate(f *testing.F) {
	xrs, err := filepath.Glob("../../example/*/xr.yaml")
	if err != nil || len(xrs) == 0 {
		f.Fatalf("no examples: %v", err)
	}
	for _, xr := range xrs {
		var text strings.Builder
		for _, name := range []string{"xr.yaml", "xrd.yaml", "composition.yaml"} {
			file, err := project.ReadText(filepath.Join(filepath.Dir(xr), name))
			if err != nil {
				f.Fatal(err)
			}
			text.WriteString("---\n" + file)
		}
		f.Add(text.String(), `server: {status: {atProvider: {id: "\e[2J"}, conditions: [1, {type: Ready, status: "True"}]}}`)
		f.Add(text.String(), "vpc: {status: {atProvider: []}, metadata: {name: 1}}\npostgres: {connectionDetails: {a: b}}")
	}
	f.Fuzz(func(t *testing.T, files, statuses string) {
		if strings.Contains(files, "getHostByName") || strings.Contains(files, "Development") {
			t.Skip("tests ask no name server, and call no function")
		}
		paths := project.Paths{Inputs: []string{filepath.Join(t.TempDir(), "all.yaml")}, Statuses: filepath.Join(t.TempDir(), "statuses.yaml")}
		for path, text := range map[string]string{paths.Inputs[0]: files, paths.Statuses: statuses} {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		p, err := project.Load(paths)
		// A mutated dirPath could name any folder of this machine.
		if err != nil || strings.Contains(files, "FileSystem") {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
		defer cancel()
		s := simulate.New(p, simulate.Options{})
		defer s.Close()
		rollouts, _ := s.Play(ctx, s.XRs(), simulate.WhatIf{Delete: true}, func(int, int) {})
		if len(rollouts) == 0 {
			return
		}
		rollout := rollouts[0]
		var data, others strings.Builder
		if err := report.JSON(&data, rollout, finding.Passed); err != nil || !json.Valid([]byte(data.String())) {
			t.Fatalf("invalid JSON (%v):\n%s", err, &data)
		}
		err = errors.Join(report.Text(&others, rollout, false), report.YAML(&others, rollout), diagram.Mermaid(&others, rollout.Order), diagram.DOT(&others, rollout.Order))
		if all := data.String() + others.String(); err != nil || strings.ContainsAny(all, "\x1b\x07\r\u009b") {
			t.Fatalf("error %v, or a control character in %q", err, all)
		}
	})
}
