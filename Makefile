VERSION  ?= $(shell git describe --tags --match 'v*' --dirty 2>/dev/null || echo v0.0.0-dev)
ARCHES   ?= amd64 arm64
FUZZTIME ?= 30s
# RUN picks tests or benchmarks of the end-to-end suite, and E2EFLAGS adds flags of go test.
RUN      ?= .
E2EFLAGS ?=
# CI generates into other folders, to compare them with these.
CRDS     ?= package/input
SCHEMAS  ?= schemas

# The tests upgrade from this commit.
LAST_RELEASE := 7f82464

TOOLS   := $(CURDIR)/.tools/bin
XPKGS   := $(ARCHES:%=dist/function-sync-waves-%.xpkg)
MODULES := . test/e2e tools/image
SCRIPTS := action.sh .ci/run tools/fuzz tools/install tools/isolate tools/render tools/source-url

# grpcnotrace keeps gRPC's debug pages out. timetzdata puts in the time zones that date functions need, which
# the image and Windows lack. .goreleaser.yaml has the same flags.
TAGS  = grpcnotrace,timetzdata
BUILD = CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)'
E2E   = go test -C test/e2e -exec $(CURDIR)/tools/isolate -count=1 -timeout=30m

comma := ,
space := $(subst ,, )

.DEFAULT_GOAL := help
.PHONY: help build server last-release test race fuzz lint generate tidy render clean FORCE
.PHONY: xpkg xpkg-tools push archives publish
.PHONY: e2e e2e-bench e2e-tools alerts-test peer-test standin-test release-test bench bench-functions bench-offline load

help: ## List the targets
	@awk -F':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-16s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

build: ## Build bin/function, with the flags of a release
	$(BUILD) -tags $(TAGS) -o bin/function .

server: ## Build bin/server, the image's binary, which has only serve
	$(BUILD) -tags $(TAGS),serveonly -o bin/server .

last-release: bin/release-$(LAST_RELEASE) ## Build the last release as bin/last-release, to test upgrades from it
	ln -sf $(<F) bin/last-release

# It is named for its commit, so that a build of an earlier release is never taken for it.
bin/release-$(LAST_RELEASE):
	rm -rf dist/last-release && mkdir -p dist/last-release
	git archive $(LAST_RELEASE) | tar -x -C dist/last-release
	go build -C dist/last-release -trimpath -buildvcs=false -o $(CURDIR)/$@ .
	rm -rf dist/last-release

test: ## Run the tests that need only Go
	go test ./...

race: ## Run the concurrent tests under the race detector
	go test -race -run Concurren $$(grep -rlE '^func Test\w*Concurren' --include='*_test.go' . | xargs -n1 dirname | sort -u)

fuzz: ## Run every fuzz target for FUZZTIME
	tools/fuzz $(FUZZTIME)

lint: ## Run go vet and golangci-lint on every module, actionlint and shellcheck
	@tools/install golangci-lint actionlint shellcheck
	set -e; for module in $(MODULES); do (cd $$module && go vet ./... && $(TOOLS)/golangci-lint run ./...); done
	go vet -tags serveonly .
	$(TOOLS)/actionlint -shellcheck=$(TOOLS)/shellcheck
	$(TOOLS)/shellcheck $(SCRIPTS)

generate: ## Write the input's CRD and the JSON Schemas from their Go types
	@tools/install controller-gen
	$(TOOLS)/controller-gen crd paths=./input/... output:crd:dir=$(CRDS)
	go run ./internal/simulate/schemagen $(SCHEMAS)

tidy: ## Tidy every module's go.mod
	set -e; for module in $(MODULES); do go mod tidy -C $$module $(TIDYFLAGS); done

render: build ## Run crossplane render on example/flexible-server, before and after its server is ready
	@tools/install crossplane crossplane-core
	@tools/render

xpkg: $(XPKGS) ## Build the package for ARCHES into dist, without Docker

push: xpkg ## Push the package to REPOSITORY, tagged VERSION
	$(if $(REPOSITORY),,$(error Set REPOSITORY, as in REPOSITORY=registry.example.org/team/function-sync-waves))
	$(TOOLS)/crossplane xpkg push --package-files=$(subst $(space),$(comma),$(XPKGS)) $(REPOSITORY):$(VERSION)

archives: ## Build the command's archives, their checksums and the krew manifest into dist/release
	@tools/install goreleaser
	$(TOOLS)/goreleaser release --clean --snapshot

publish: push ## Push the package, and make the release of the tag VERSION on GitHub
	@tools/install goreleaser
	GORELEASER_CURRENT_TAG=$(VERSION) $(TOOLS)/goreleaser release --clean

e2e: e2e-tools ## Run the suite on a real control plane (Linux)
	$(MAKE) xpkg ARCHES=$$(go env GOARCH)
	$(E2E) -parallel=16 -run='$(RUN)' . $(E2EFLAGS)

e2e-bench: e2e-tools ## Measure long and many rollouts on a real control plane (Linux)
	$(E2E) -run='^$$' -bench='$(RUN)' -benchtime=1x . -patience=15m $(E2EFLAGS)

e2e-tools: build server last-release
	@tools/install kubernetes crossplane crossplane-core crossplane-manifests function-go-templating function-environment-configs function-patch-and-transform

alerts-test: ## Test the Prometheus rules of example/operating
	@tools/install promtool
	$(TOOLS)/promtool test rules example/operating/alerts.promtool.yaml

peer-test: ## Compare responses with function-go-templating's (Linux)
	@tools/install function-go-templating
	PEER_BINARY=$(TOOLS)/function-go-templating go test -exec $(CURDIR)/tools/isolate -count=1 ./test/peer

standin-test: ## Compare simulate's stand-ins with the real functions (Linux)
	@tools/install function-environment-configs function-extra-resources function-patch-and-transform
	REAL_FUNCTIONS=$(TOOLS) go test -exec $(CURDIR)/tools/isolate -count=1 ./test/standin

release-test: archives build ## Try the archives, the completion and the GitHub Action as a user would (Linux)
	@tools/install bash-completion
	RELEASE_FOLDER=$(CURDIR)/dist/release go test -count=1 ./test/release

bench: server ## Compare CPU and memory with function-go-templating's (Linux)
	@tools/install function-go-templating
	go run -exec $(CURDIR)/tools/isolate ./test/bench -function bin/server -peer $(TOOLS)/function-go-templating

bench-functions: server ## Compare loops of each map, list and guard function with function-go-templating's (Linux)
	@tools/install function-go-templating
	go run -exec $(CURDIR)/tools/isolate ./test/bench -function bin/server -peer $(TOOLS)/function-go-templating -functions -rounds 1 -round 300ms

bench-offline: build last-release ## Time the offline commands on large inputs, beside the last release's (Linux)
	go run ./test/offline -function bin/function -old bin/last-release

load: server ## Measure ordinary calls beside runaway templates (Linux)
	go run -exec $(CURDIR)/tools/isolate ./test/load -function bin/server

clean: ## Remove what was built here. Tools stay in the user's cache.
	rm -rf bin dist .tools

# The go command knows when a binary is current, so make always asks it.
.PRECIOUS: dist/%/function
dist/%/function: FORCE
	GOOS=linux GOARCH=$* $(BUILD) -tags $(TAGS),serveonly -o $@ .

xpkg-tools:
	@tools/install crossplane

# A copy of package, with the repository that builds it as its source.
dist/package: FORCE
	rm -rf $@ && mkdir -p dist && cp -R package $@
	awk -v source="$$(tools/source-url)" '{print} /^  annotations:$$/ && source {print "    meta.crossplane.io/source: " source}' \
	  package/crossplane.yaml >$@/crossplane.yaml

dist/function-sync-waves-%.xpkg: dist/%/function dist/package xpkg-tools
	go run -C tools/image . -arch $* -binary $(CURDIR)/$< -output $(CURDIR)/dist/$*/runtime.tar
	rm -f $@
	$(TOOLS)/crossplane xpkg build --package-root=dist/package --embed-runtime-image-tarball=dist/$*/runtime.tar --package-file=$@
