package docs_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestExamplesRun runs the commands in the READMEs of the examples, but for Crossplane's own.
func TestExamplesRun(t *testing.T) {
	inTest, ran := strings.NewReplacer("go run .", program, "/tmp/", t.TempDir()+"/"), 0
	for _, p := range readPages(t) {
		if !strings.HasPrefix(p.path, filepath.Join(root, "example")) {
			continue
		}
		for _, block := range p.blocks {
			for line := range strings.Lines(block.text) {
				if block.language == "sh" && !strings.HasPrefix(line, "crossplane ") {
					run(t, block.place, root, inTest.Replace(strings.TrimSpace(line)), "...\n")
					ran++
				}
			}
		}
	}
	if ran == 0 {
		t.Error("found no command to run")
	}
}

func TestPagesShowRealOutput(t *testing.T) {
	for _, c := range []struct{ page, language, arguments string }{
		{"docs/guides/simulate.md", "text", "simulate example/flexible-server"},
		{"example/mattermost/README.md", "mermaid", "simulate example/mattermost --graph mermaid 2>/dev/null"},
	} {
		block := firstBlock(t, c.page, c.language)
		run(t, block.place, root, program+" "+c.arguments, block.text)
	}
}

// The guide's test passes, and fails as the page shows once it expects another id.
func TestGuideToTesting(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"xr.yaml", "xrd.yaml", "composition.yaml"} {
		writeFile(t, filepath.Join(folder, name), readFile(t, filepath.Join(root, "example", "flexible-server", name)))
	}
	test, failure := firstBlock(t, "docs/guides/test.md", "yaml"), firstBlock(t, "docs/guides/test.md", "text")
	writeFile(t, filepath.Join(folder, "rollout_test.yaml"), test.text)
	run(t, test.place, folder, program+" test", "...\n1 passed, 0 failed.\n")

	writeFile(t, filepath.Join(folder, "rollout_test.yaml"), strings.Replace(test.text, "serverId: /servers/orders", "serverId: /servers/shop", 1))
	run(t, failure.place, folder, program+" test # exits with 1", failure.text)
}

func firstBlock(t *testing.T, page, language string) excerpt {
	t.Helper()
	blocks := readPage(t, filepath.Join(root, page)).blocks
	i := slices.IndexFunc(blocks, func(block excerpt) bool { return block.language == language })
	if i < 0 {
		t.Fatalf("%s has no %s block", page, language)
	}
	return blocks[i]
}
