version: "2"

run:
  timeout: 15m
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - asasalint
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - nilnesserr
    - noctx
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
    - whitespace
  settings:
    depguard:
      rules:
        offline:
          files: ["**/internal/simulate/**", "**/internal/live/**"]
          deny:
            - pkg: github.com/syncwaves/function-sync-waves/internal/step
              desc: &seam the offline code reaches the stages through function.Explain
            - pkg: github.com/syncwaves/function-sync-waves/internal/template
              desc: *seam
            - pkg: github.com/syncwaves/function-sync-waves/internal/document
              desc: *seam
            - pkg: github.com/syncwaves/function-sync-waves/internal/rollout
              desc: *seam
            - pkg: github.com/syncwaves/function-sync-waves/internal/function/response
              desc: *seam
            - pkg: github.com/syncwaves/function-sync-waves/internal/server
              desc: *seam
        # A list of what is allowed also keeps out what would bring protobuf or provenance in with it.
        plan:
          files: ["**/internal/rollout/plan/*.go", "**/internal/rollout/graph/*.go", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/syncwaves/function-sync-waves/internal/kube/keys$
            - github.com/syncwaves/function-sync-waves/internal/limit$
            - github.com/syncwaves/function-sync-waves/internal/message$
            - github.com/syncwaves/function-sync-waves/internal/rollout/graph$
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # A table test is long and branches, but reads from top to bottom.
      - path: _test\.go
        linters: [gocognit]
      # Tests of suggestions misspell on purpose.
      - path: _test\.go
        linters: [misspell]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/syncwaves/function-sync-waves

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
