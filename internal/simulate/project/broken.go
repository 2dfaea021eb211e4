package project

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/syncwaves/function-sync-waves/internal/kube/keys"
	"github.com/syncwaves/function-sync-waves/internal/message"
	"github.com/syncwaves/function-sync-waves/internal/simulate/finding"
)

// A BrokenFile is one that looks like a manifest, and can't be read as one.
type BrokenFile struct {
	Path string
	Err  error
	// kinds are those that it may hold.
	kinds []string
}

// ErrHelmTemplate is what is wrong with a file that only Helm can read.
var ErrHelmTemplate = errors.New("is a template of a Helm chart")

var kindLine = regexp.MustCompile(`\bkind"?:\s*["']?(\w+)`)

// readIfManifest returns the objects in a file that lies in a folder, and passes over any other file.
func (p *Project) readIfManifest(path string) []Document {
	text, err := ReadText(path)
	if err != nil {
		// Its bytes may still show what it was meant to be.
		raw, errRaw := readBytes(path)
		if errRaw != nil {
			p.Broken = append(p.Broken, BrokenFile{Path: path, Err: err, kinds: []string{kindComposition}})
			return nil
		}
		text = string(raw)
	}
	if holdsOnlyCRDs(text) {
		p.crdFiles = append(p.crdFiles, path)
		return nil
	}
	isAPI := strings.Contains(text, "compositeTypeRef") || strings.Contains(text, kindDefinition)
	if !isAPI && !strings.Contains(text, "apiVersion") {
		return nil
	}
	hasActions := strings.Contains(text, "{{")
	var documents []Document
	if chart := chartOf(path); isAPI && hasActions && chart != "" {
		// Even one that is valid YAML has Helm's actions mixed with its own.
		err = message.Problem{Place: message.Place{File: path}, Cause: fmt.Errorf("it %w. Render that first: helm template %s | function-sync-waves check -", ErrHelmTemplate, chart)}
	} else if err == nil {
		documents, err = decodeAll(parseFile(path, text, func(repeated error) {
			if isAPI {
				// kubectl takes such a file, so it may well be in a cluster.
				p.Findings.Add(finding.UnusedInput.Quotes(repeated.Error()+", and only the last counts", message.PlacesOf(repeated)...))
			}
		}))
	}
	if i := slices.IndexFunc(documents, hasMisspeltKind); i >= 0 && err == nil {
		err = message.Problem{Place: documents[i].PlaceOf("kind"), Cause: message.Textf("it has a compositeTypeRef, but its kind is %q, not %s", documents[i].Kind(), kindComposition)}
		documents = nil
	}
	isOwnTemplate := !isAPI && (hasActions || strings.Contains(text, keys.Prefix))
	if err != nil && !isOwnTemplate {
		p.Broken = append(p.Broken, BrokenFile{Path: path, Err: err, kinds: kindsIn(text, isAPI)})
	}
	return slices.DeleteFunc(documents, func(d Document) bool { return d.Kind() == "" })
}

// kindsIn returns those that a text which isn't valid YAML may hold.
func kindsIn(text string, isAPI bool) (kinds []string) {
	if isAPI {
		kinds = []string{kindComposition}
	}
	for _, match := range kindLine.FindAllStringSubmatch(text, -1) {
		kinds = append(kinds, match[1])
	}
	return kinds
}

func hasMisspeltKind(d Document) bool {
	return d.Group() == crossplaneGroup && d.Get("spec", "compositeTypeRef") != nil && d.Kind() != kindComposition && d.Kind() != kindRevision
}

// chartOf returns the Helm chart among whose templates a file is, or "".
func chartOf(file string) string {
	for folder := range FoldersAbove(file) {
		if isWithin(file, filepath.Join(folder, "templates")) && exists(filepath.Join(folder, "Chart.yaml")) {
			return folder
		}
	}
	return ""
}

// reportBroken tells the files that may hold a Composition, an XRD, an XR or an EnvironmentConfig from those that are of no concern.
func (p *Project) reportBroken() {
	matters := []string{kindComposition, kindDefinition, kindEnvironment}
	for _, c := range p.compositions {
		matters = append(matters, c.kind)
	}
	for _, d := range p.definitions {
		matters = append(matters, d.claimKind)
	}
	for _, file := range p.Broken {
		rule := finding.Assumed
		switch {
		case errors.Is(file.Err, ErrHelmTemplate):
			rule = finding.NoXR
		case slices.ContainsFunc(file.kinds, func(kind string) bool { return slices.Contains(matters, kind) }):
			rule = finding.UnreadFile
		}
		f := rule.Quotes(file.Err.Error(), append(message.PlacesOf(file.Err), message.Place{File: file.Path})...)
		f.Message = "The file is passed over: " + f.Message
		p.Findings.Add(f)
	}
}
