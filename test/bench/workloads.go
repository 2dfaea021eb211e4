package main

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	fnv1 "github.com/crossplane/function-sdk-go/proto/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/syncwaves/function-sync-waves/test/measure"
)

//go:embed templates
var templates embed.FS

func templateText(name string) string {
	text, err := templates.ReadFile("templates/" + name + ".tmpl")
	if err != nil {
		panic(err) // The files are part of the binary.
	}
	return string(text)
}

type workload struct {
	name string
	// requests are sent in turn.
	requests []*fnv1.RunFunctionRequest
}

// midSized are Compositions of the size that most teams write. Each names its
// resources after $stack, which a platform sets for each of its copies.
var midSized = []string{"network", "database", "webapp"}

// builtInWorkloads that end in a number compose that many resources.
func builtInWorkloads() ([]workload, error) {
	const platforms = 60
	var compositions, large []string
	for _, name := range midSized {
		compositions = append(compositions, templateText("helpers")+`{{ $stack := "main" }}`+templateText(name))
	}
	for i := range platforms {
		large = append(large, platform(i))
	}
	queues, services := []string{templateText("queues")}, []string{templateText("services")}
	var workloads []workload
	for _, w := range []struct {
		name      string
		templates []string
		count     int
	}{
		{"queues-5", queues, 1},
		{"queues-50", queues, 10},
		{"queues-500", queues, 100},
		{"services-3", services, 1},
		{"services-30", services, 10},
		{"buckets-30", []string{templateText("buckets")}, 30},
		{"compositions", compositions, 1},
		{"platform", large, 1},
	} {
		next := workload{name: w.name}
		for _, template := range w.templates {
			request, err := measure.Inline(template, spec(w.count))
			if err != nil {
				return nil, err
			}
			next.requests = append(next.requests, request)
		}
		workloads = append(workloads, next)
	}
	return workloads, nil
}

// platform returns a large Composition whose text no other number gives. It has
// the mid-sized ones for each of several stacks, of which the XR turns some on.
func platform(number int) string {
	text := templateText("helpers")
	for _, stack := range []string{"main", "edge", "data", "tools", "audit"} {
		for _, name := range midSized {
			text += fmt.Sprintf("\n{{- if has %q .observed.composite.resource.spec.stacks }}{{ $stack := \"%[1]s%d\" }}\n%s{{- end }}", stack, number, templateText(name))
		}
	}
	return text
}

func spec(count int) measure.Object {
	services := make([]any, count)
	for i := range services {
		services[i] = measure.Object{"name": fmt.Sprintf("service-%d", i), "version": "1.4.2", "replicas": 1 + i%3}
	}
	return measure.Object{
		"region": "eu-north-1", "queues": count, "services": services, "stacks": []any{"main", "data"},
		"labels":   measure.Object{"owner": "payments", "stage": "production", "tier": "1"},
		"network":  measure.Object{"prefix": "10.40", "zones": []any{"a", "b"}},
		"database": measure.Object{"size": "medium", "databases": []any{"orders", "billing"}, "settings": measure.Object{"max_connections": 400}},
		"app":      measure.Object{"version": "2.7.0", "host": "shop.example.org", "env": measure.Object{"LOG_LEVEL": "info"}, "scaling": measure.Object{"max": 8}},
	}
}

// exampleWorkloads takes each folder of dir that has an XR, and a Composition
// for it that starts with an inline template.
func exampleWorkloads(dir string) ([]workload, error) {
	folders, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot list the examples: %w", err)
	}
	var workloads []workload
	for _, folder := range folders {
		input, xr := firstStep(readObjects(filepath.Join(dir, folder.Name())))
		if input == nil {
			continue
		}
		request, err := measure.Request(input, xr)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", folder.Name(), err)
		}
		workloads = append(workloads, workload{folder.Name(), []*fnv1.RunFunctionRequest{request}})
	}
	return workloads, nil
}

// readObjects passes over what isn't YAML, such as a template.
func readObjects(dir string) []unstructured.Unstructured {
	var objects []unstructured.Unstructured
	paths, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	for _, path := range paths {
		file, err := os.Open(filepath.Clean(path))
		if err != nil {
			continue
		}
		for decoder := yaml.NewYAMLToJSONDecoder(file); ; {
			var object measure.Object
			if decoder.Decode(&object) != nil {
				break
			}
			objects = append(objects, unstructured.Unstructured{Object: object})
		}
		_ = file.Close()
	}
	return objects
}

func firstStep(objects []unstructured.Unstructured) (input, xr measure.Object) {
	for _, composition := range objects {
		kind, _, _ := unstructured.NestedString(composition.Object, "spec", "compositeTypeRef", "kind")
		steps, _, _ := unstructured.NestedSlice(composition.Object, "spec", "pipeline")
		i := slices.IndexFunc(objects, func(o unstructured.Unstructured) bool { return o.GetKind() == kind && o.GetName() != "" })
		if i < 0 || len(steps) == 0 {
			continue
		}
		step, _ := steps[0].(measure.Object)
		if input, _ := step["input"].(measure.Object); input["source"] == "Inline" {
			return input, objects[i].Object
		}
	}
	return nil, nil
}
