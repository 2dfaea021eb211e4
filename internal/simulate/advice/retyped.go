package advice

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	yaml11 "go.yaml.in/yaml/v2"
	"go.yaml.in/yaml/v3"

	"github.com/syncwaves/function-sync-waves/internal/function"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
	"github.com/syncwaves/function-sync-waves/internal/simulate/pipeline"
)

// checkRetyped warns of a text that is printed with no quotes, and that YAML reads
// as a value which is written otherwise: 1.10 as 1.1, 012 as 10, or no as false.
func (a *Adviser) checkRetyped(call *pipeline.Call) {
	for _, d := range call.Documents {
		var root yaml.Node
		if d.PlaceOfLine == nil || !mayBeRetyped(d.Text) || yaml.Unmarshal([]byte(d.Text), &root) != nil {
			continue
		}
		eachPlainScalar(&root, "", func(key string, n *yaml.Node) {
			read, differs := readAs(n.Value)
			isOctalFileMode := strings.HasSuffix(strings.ToLower(key), "mode") && n.Value[0] == '0'
			if !differs || isOctalFileMode || isWrittenIn(call.Template, key, n.Value) {
				return
			}
			values := fmt.Sprintf("%s, which YAML reads as %s", n.Value, read)
			if d.Secret {
				values = "a text that YAML reads as another value"
			}
			a.Add(finding.Retyped.At(d.PlaceOfLine(n.Line), "%s gets %s. Print it with quote.", key, values).OnceForLine(key))
		})
	}
}

// mayBeRetyped spares most documents a second parse. A search of the whole text would take a tenth of a fleet's diff.
func mayBeRetyped(text string) bool {
	const beforeScalar, firstLetters = " \t\r\n\f[,", "0123456789+-._yYnNoO"
	for line := range strings.Lines(text) {
		for i := range len(line) {
			startsScalar := i == 0 || strings.IndexByte(beforeScalar, line[i-1]) >= 0
			if startsScalar && strings.IndexByte(firstLetters, line[i]) >= 0 && retypedScalar.MatchString(line[i:]) {
				return true
			}
		}
	}
	return false
}

var retypedScalar = regexp.MustCompile(`(?im)\A(` + strings.Join([]string{
	`[-+]?0[\dxob]`,                    // 012, 0x1f
	`\+\d`,                             // +1
	`[-+]?[\d_]*\.\d*0[\s,}\]]`,        // 1.10
	`[-+]?\d[\d.]*e[-+]?\d`,            // 12e3
	`\d+_`,                             // 1_000
	`\d{16}`,                           // more digits than a float holds
	`\.\d`,                             // .5
	`(y|n|yes|no|on|off)\s*($|[,}\]])`, // YAML 1.1's booleans
}, "|") + `)`)

func eachPlainScalar(n *yaml.Node, key string, visit func(key string, n *yaml.Node)) {
	if n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value != "" {
		visit(key, n)
	}
	for i, child := range n.Content {
		switch {
		case n.Kind != yaml.MappingNode:
			eachPlainScalar(child, key, visit)
		case i%2 == 1:
			eachPlainScalar(child, n.Content[i-1].Value, visit)
		}
	}
}

// readAs returns a plain scalar as Kubernetes' YAML reads it, and whether that has lost something.
func readAs(text string) (read string, differs bool) {
	var v any
	if yaml11.Unmarshal([]byte(text), &v) != nil {
		return "", false
	}
	read = fmt.Sprint(v)
	switch v := v.(type) {
	case bool:
		return read, !strings.EqualFold(read, text)
	case float64:
		return read, read != text && strconv.FormatFloat(v, 'f', -1, 64) != text
	case int, int64, uint64:
		return read, read != text
	default:
		return "", false
	}
}

// isWrittenIn reports whether the author wrote the value there, and so sees what it is.
func isWrittenIn(template []function.TemplatePart, key, value string) bool {
	return slices.ContainsFunc(template, func(part function.TemplatePart) bool {
		return strings.Contains(part.Text, key+": "+value) || strings.Contains(part.Text, "- "+value+"\n")
	})
}
