// Package apitest is a small API server for tests. It serves the kinds of the objects that
// it is given, with discovery, selectors, pages and merge patches, and counts its requests.
package apitest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/syncwaves/function-sync-waves/internal/kube"
)

// A Server takes a kind that starts with X for an XR's, and one that ends in Claim for a claim's.
type Server struct {
	// Kubeconfig is the path of one that leads here, with the namespace "default".
	Kubeconfig string

	*httptest.Server

	mu        sync.Mutex
	resources map[string][]metav1.APIResource
	// objects are by apiVersion and plural.
	objects   map[[2]string][]*stored
	forbidden []string
	requests  []string
}

// A stored object is encoded once, so that a benchmark measures the client.
type stored struct {
	kube.Object
	namespace, name string
	text            json.RawMessage
}

// Start returns a server that ends with the test.
func Start(tb testing.TB) *Server {
	tb.Helper()
	s, err := New(filepath.Join(tb.TempDir(), "kubeconfig"))
	tb.Cleanup(s.Close)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

// New returns a server, and writes its kubeconfig. It must be closed, even after an error.
func New(kubeconfig string) (*Server, error) {
	s := &Server{Kubeconfig: kubeconfig, resources: map[string][]metav1.APIResource{}, objects: map[[2]string][]*stored{}}
	s.Server = httptest.NewServer(http.HandlerFunc(s.serve))
	config := fmt.Sprintf("{current-context: test, contexts: [{name: test, context: {cluster: test}}], clusters: [{name: test, cluster: {server: %q}}]}", s.URL)
	if err := os.WriteFile(kubeconfig, []byte(config), 0o600); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func pluralOf(o kube.Object) string { return strings.ToLower(o.Kind()) + "s" }

// Put stores objects, in place of their namesakes.
func (s *Server) Put(objects ...kube.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range objects {
		s.put(o.Clone())
	}
}

func (s *Server) put(o kube.Object) {
	key := [2]string{o.APIVersion(), pluralOf(o)}
	if _, served := s.objects[key]; !served {
		resource := metav1.APIResource{Name: pluralOf(o), Kind: o.Kind(), Namespaced: o.Namespace() != ""}
		if strings.HasPrefix(o.Kind(), "X") {
			resource.Categories = []string{"composite"}
		} else if strings.HasSuffix(o.Kind(), "Claim") {
			resource.Categories = []string{"claim"}
		}
		s.resources[o.APIVersion()] = append(s.resources[o.APIVersion()], resource)
	}
	text, _ := json.Marshal(o) // It is JSON data.
	s.remove(o)
	s.objects[key] = append(s.objects[key], &stored{o, o.Namespace(), o.Name(), text})
}

// Remove deletes an object. Its kind stays.
func (s *Server) Remove(o kube.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove(o)
}

func (s *Server) remove(o kube.Object) {
	key, name, namespace := [2]string{o.APIVersion(), pluralOf(o)}, o.Name(), o.Namespace()
	s.objects[key] = slices.DeleteFunc(s.objects[key], func(old *stored) bool { return old.name == name && old.namespace == namespace })
}

// Forbid refuses requests such as "list secrets" from now on.
func (s *Server) Forbid(requests ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.forbidden = append(s.forbidden, requests...)
}

// Requests returns those for objects since the last call, such as "get xapps" or "patch xapps BODY". A later page is "page xapps".
func (s *Server) Requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	switch answer := s.answer(r).(type) {
	case []byte:
		_, _ = w.Write(answer) // The client may have gone.
	case int:
		w.WriteHeader(answer)
		fmt.Fprintf(w, `{"apiVersion": "v1", "kind": "Status", "status": "Failure", "code": %d, "message": "refused"}`, answer)
	default:
		_ = json.NewEncoder(w).Encode(answer) // As above.
	}
}

// answer returns a body, a value to encode, or an error's code.
func (s *Server) answer(r *http.Request) any {
	switch r.URL.Path {
	case "/api":
		return metav1.APIVersions{Versions: []string{"v1"}}
	case "/apis":
		return s.groups()
	}
	steps := strings.Split(strings.Trim(r.URL.Path, "/"), "/")
	apiVersion, rest := steps[1], steps[2:]
	if steps[0] == "apis" {
		apiVersion, rest = steps[1]+"/"+steps[2], steps[3:]
	}
	if len(rest) == 0 {
		return metav1.APIResourceList{GroupVersion: apiVersion, APIResources: s.resources[apiVersion]}
	}
	namespace := ""
	if rest[0] == "namespaces" {
		namespace, rest = rest[1], rest[2:]
	}
	return s.answerForKind(r, s.objects[[2]string{apiVersion, rest[0]}], namespace, rest)
}

func (s *Server) groups() (list metav1.APIGroupList) {
	for apiVersion := range s.resources {
		if group, version, named := strings.Cut(apiVersion, "/"); named {
			one := metav1.GroupVersionForDiscovery{GroupVersion: apiVersion, Version: version}
			list.Groups = append(list.Groups, metav1.APIGroup{Name: group, Versions: []metav1.GroupVersionForDiscovery{one}, PreferredVersion: one})
		}
	}
	return list
}

func (s *Server) answerForKind(r *http.Request, all []*stored, namespace string, rest []string) any {
	request := strings.ToLower(r.Method) + " " + rest[0]
	if r.URL.Query().Has("continue") {
		request = "page " + rest[0]
	} else if len(rest) == 1 {
		request = "list " + rest[0]
	}
	s.requests = append(s.requests, request)
	if slices.Contains(s.forbidden, request) {
		return http.StatusForbidden
	}
	all = slices.DeleteFunc(slices.Clone(all), func(o *stored) bool { return namespace != "" && o.namespace != namespace })
	if len(rest) == 1 {
		return page(r, all)
	}
	i := slices.IndexFunc(all, func(o *stored) bool { return o.Name() == rest[1] })
	if i < 0 {
		return http.StatusNotFound
	}
	if r.Method != http.MethodPatch {
		return []byte(all[i].text)
	}
	var patch json.RawMessage
	var changes kube.Object
	if json.NewDecoder(r.Body).Decode(&patch) != nil || json.Unmarshal(patch, &changes) != nil {
		return http.StatusBadRequest
	}
	s.requests[len(s.requests)-1] += " " + string(patch)
	all[i].Merge(changes)
	s.put(all[i].Object)
	return all[i].Object
}

func page(r *http.Request, all []*stored) any {
	query := r.URL.Query()
	byLabels, badLabels := labels.Parse(query.Get("labelSelector"))
	byFields, badFields := fields.ParseSelector(query.Get("fieldSelector"))
	limit, badLimit := strconv.Atoi(query.Get("limit"))
	if badLabels != nil || badFields != nil || badLimit != nil {
		return http.StatusBadRequest
	}
	start, _ := strconv.Atoi(query.Get("continue")) // The first page has none.
	var items []string
	next := ""
	for i := start; i < len(all) && next == ""; i++ {
		own := labels.Set{}
		for key, value := range all[i].Map("metadata", "labels") {
			own[key] = fmt.Sprint(value)
		}
		switch {
		case !byLabels.Matches(own) || !byFields.Matches(fields.Set{"type": all[i].Str("type")}):
		case len(items) == limit:
			next = strconv.Itoa(i)
		default:
			items = append(items, string(all[i].text))
		}
	}
	return fmt.Appendf(nil, `{"metadata": {"continue": %q}, "items": [%s]}`, next, strings.Join(items, ","))
}
