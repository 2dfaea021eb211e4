//go:build linux

package release_test

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

func TestThePackagesSourceIsTheRemoteWithNoCredentials(t *testing.T) {
	released(t, "") // It needs make, and go test ./... needs only Go.
	const web = "https://git.example.org/team/waves"
	cases := map[string]struct{ remote, want string }{
		"HTTPS":               {"https://git.example.org/team/waves.git", web},
		"TrailingSlash":       {"https://git.example.org/team/waves/", web},
		"Port":                {"https://git.example.org:8443/team/waves", "https://git.example.org:8443/team/waves"},
		"Token":               {"https://s3cret@git.example.org/team/waves", web},
		"Password":            {"https://user:s3c@r?e#t@git.example.org/team/waves.git", web},
		"SSH":                 {"ssh://git@git.example.org:2222/team/waves.git", web},
		"SCP":                 {"git@git.example.org:team/waves.git", web},
		"PasswordWithASlash":  {remote: "https://first.last:123/s3cret@git.example.org/team/waves"},
		"TokenInAQuery":       {remote: "https://git.example.org/team/waves?token=s3cret"},
		"TextThatYAMLReads":   {remote: "https://git.example.org/team/waves\n  name: other"},
		"AliasOfAHost":        {remote: "work:team/waves"},
		"LocalPath":           {remote: "/home/user/waves"},
		"LocalPathWithAColon": {remote: "../old.copy:2/waves"},
		"FileURL":             {remote: "file:///home/user/waves"},
		"NoRemote":            {},
	}
	for name, tc := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clone := newShell(t)
			clone.run("git", "init")
			if tc.remote != "" {
				clone.run("git", "config", "remote.origin.url", tc.remote)
			}
			link(t, inProject("tools"), clone.path("tools"))
			if err := os.CopyFS(clone.path("package"), os.DirFS(inProject("package"))); err != nil {
				t.Fatal(err)
			}
			clone.run("make", "--file", inProject("Makefile"), "dist/package")

			want := metadataOf(t, clone.path("package/crossplane.yaml"))
			if tc.want != "" {
				want.Annotations["meta.crossplane.io/source"] = tc.want
			}
			if diff := cmp.Diff(want, metadataOf(t, clone.path("dist/package/crossplane.yaml"))); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func metadataOf(t *testing.T, file string) metav1.ObjectMeta {
	t.Helper()
	var object metav1.PartialObjectMetadata
	if err := yaml.Unmarshal([]byte(read(file)), &object); err != nil {
		t.Fatal(err)
	}
	return object.ObjectMeta
}
