version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errorlint
    - exptostd
    - funlen
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nakedret
    - nilerr
    - nilnesserr
    - nolintlint
    - reassign
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    # Imports run one way: ui, store, schemas, engine.
    depguard:
      rules:
        engine:
          files: ["${base-path}/engine/**", "!$test"]
          deny: [{ pkg: github.com/seam/seam/schemas }]
        engine-and-schemas:
          files: ["${base-path}/engine/**", "${base-path}/schemas/**", "!$test"]
          deny: [{ pkg: github.com/seam/seam/store }]
        below-ui:
          files: ["${base-path}/engine/**", "${base-path}/schemas/**", "${base-path}/store/**", "!$test"]
          deny: [{ pkg: github.com/seam/seam/ui }]
    errcheck:
      # Text goes to standard error, or through a buffer whose Flush is checked.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    funlen:
      lines: 70
      statements: 50
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: file-length-limit
          arguments: [{ max: 500 }]
  exclusions:
    rules:
      # A table of cases is long without being hard to follow.
      - path: _test\.go
        linters: [funlen]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/seam/seam]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
