# The command's archives, and the release on GitHub: see docs/contributing/releasing.md.
version: 2
project_name: function-sync-waves

# goreleaser empties this folder, and the packages are in the one above.
dist: dist/release

builds:
  # The flags are those of make build, so that the two share a build cache.
  - env: [CGO_ENABLED=0]
    flags: [-trimpath]
    tags: [grpcnotrace, timetzdata]
    ldflags: ["-s -w -X main.version=v{{ .Version }}"]
    # Each is a whole compilation in every run of CI. Windows on Arm runs the one for amd64.
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]

archives:
  # With no version in the name, releases/latest/download finds it. action.sh knows these names.
  - name_template: "{{ .ProjectName }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [LICENSE]

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: dist/*.xpkg

krews:
  # krew links the binary as kubectl-waves, and the name makes it the plugin.
  - name: waves
    homepage: '{{ trimsuffix .ReleaseURL (print "/releases/tag/" .Tag) }}'
    short_description: See and steer Crossplane rollouts in sync waves
    description: |
      Shows what a Crossplane XR that function-sync-waves composes is waiting
      for, waits for its rollout, approves its gates and confirms its deletions.
    # It is attached to the release, and goes to no index.
    skip_upload: true

release:
  prerelease: auto
  extra_files:
    - glob: dist/*.xpkg
    - glob: dist/release/krew/waves.yaml

changelog:
  # A first release would list every commit.
  disable: true
