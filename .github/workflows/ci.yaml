name: CI

on:
  push:
    branches: [main]
    tags: ["v[0-9]+.[0-9]+.[0-9]+", "v[0-9]+.[0-9]+.[0-9]+-*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The tests build the last release.
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache-dependency-path: "**/go.sum"
      - uses: mamba-org/setup-micromamba@v2
      - uses: actions/cache@v4
        with:
          path: ~/.cache/function-sync-waves
          key: tools-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('tools/install', 'tools/*/go.sum') }}
      - name: Allow the user namespace in which test servers run
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run

  # See docs/contributing/releasing.md.
  release:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # goreleaser reads the tags.
      # What is published comes from no cache.
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Log in to the registry
        env:
          XPKG_REPOSITORY: ${{ vars.XPKG_REPOSITORY }}
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          # A registry takes only lower case.
          repository=${XPKG_REPOSITORY:-ghcr.io/${GITHUB_REPOSITORY,,}}
          # The job's token can write to this repository, so no other registry gets it.
          if [[ $repository == ghcr.io/* && -z $PASSWORD ]]; then
            USERNAME=$GITHUB_ACTOR PASSWORD=$GITHUB_TOKEN
          fi
          docker login "${repository%%/*}" --password-stdin \
            --username "${USERNAME:?Set the secret REGISTRY_USERNAME.}" <<<"${PASSWORD:?Set the secret REGISTRY_PASSWORD.}"
          echo "REPOSITORY=$repository" >>"$GITHUB_ENV"
      - run: make publish
        env:
          VERSION: ${{ github.ref_name }}
          GITHUB_TOKEN: ${{ github.token }}
