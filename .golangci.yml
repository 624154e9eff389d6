version: "2"

run:
  tests: true
  build-tags: [cluster]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocritic
    - gomoddirectives
    - gosec
    - intrange
    - loggercheck
    - makezero
    - misspell
    - modernize
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    depguard:
      rules:
        record:
          list-mode: lax
          files: ["${config-path}/record/**", "!$test"]
          allow:
            - github.com/hooktrail/hooktrail/record$
            - github.com/hooktrail/hooktrail/record/
          deny:
            - pkg: github.com/hooktrail/hooktrail
              desc: record may import nothing of ours
            - pkg: k8s.io/client-go
              desc: any provider must be able to import record
            - pkg: sigs.k8s.io/controller-runtime
              desc: any provider must be able to import record
        internal:
          list-mode: lax
          files: ["${config-path}/internal/**", "!$test"]
          allow:
            - github.com/hooktrail/hooktrail/internal/
            - github.com/hooktrail/hooktrail/record$
            - github.com/hooktrail/hooktrail/record/
          deny:
            - pkg: github.com/hooktrail/hooktrail
              desc: internal may import record of ours, and no more
        recorder:
          list-mode: lax
          files: ["${config-path}/recorder/**", "!$test"]
          allow:
            - github.com/hooktrail/hooktrail/recorder
            - github.com/hooktrail/hooktrail/record$
            - github.com/hooktrail/hooktrail/record/
            - github.com/hooktrail/hooktrail/internal/
          deny:
            - pkg: github.com/hooktrail/hooktrail
              desc: recorder may import record and internal of ours, and no more
            - pkg: k8s.io/client-go
              desc: recorder does no I/O
            - pkg: sigs.k8s.io/controller-runtime
              desc: recorder does no I/O
            - pkg: net/http
              desc: recorder does no I/O
        webhook:
          list-mode: lax
          files: ["${config-path}/webhook/**", "!$test"]
          allow:
            - github.com/hooktrail/hooktrail/webhook
            - github.com/hooktrail/hooktrail/recorder
            - github.com/hooktrail/hooktrail/record$
            - github.com/hooktrail/hooktrail/record/
            - github.com/hooktrail/hooktrail/internal/
          deny:
            - pkg: github.com/hooktrail/hooktrail
              desc: webhook may import recorder, record and internal of ours, and no more
        injection:
          list-mode: lax
          files: ["${config-path}/internal/injection/**", "${config-path}/internal/audit/**"]
          deny:
            - pkg: github.com/hooktrail/hooktrail/internal/terraform
              desc: the core and the audit know nothing of Terraform's protocol
        cmd:
          list-mode: lax
          files: ["${config-path}/cmd/**", "!$test"]
          deny:
            - pkg: github.com/hooktrail/hooktrail/e2e
              desc: test code stays out of the binary
            - pkg: github.com/hooktrail/hooktrail/hack
              desc: build code stays out of the binary
    gosec:
      excludes:
        - G104 # errcheck reports unchecked errors.
        # Reading the files and running the programs that the user names is what a command-line tool is for.
        - G204
        - G304
        - G702
        - G703
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Tests and build tools handle made-up credentials and write public files.
      - path: (_test\.go$|^e2e/|^hack/)
        linters: [gosec]

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/hooktrail/hooktrail]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
