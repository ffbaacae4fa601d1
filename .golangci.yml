version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - dupl
    - durationcheck
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nolintlint
    - revive
    - sloglint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    depguard:
      # The package boundaries that docs/architecture.md describes.
      rules:
        web:
          files: ["${base-path}/web/**", "${base-path}/views/**", "!$test"]
          deny:
            - pkg: github.com/waystone-mmo/waystone/game
              desc: web and game meet only in PostgreSQL and on the bus
        game:
          files: ["${base-path}/game/**", "!$test"]
          deny: &web
            - pkg: github.com/waystone-mmo/waystone/web
              desc: web and game meet only in PostgreSQL and on the bus
            - pkg: github.com/waystone-mmo/waystone/views
              desc: only web renders pages
        plugin-api:
          files: ["${base-path}/game/*.go", "!$test"]
          deny:
            - pkg: github.com/waystone-mmo/waystone/game/server
              desc: the plugin API imports nothing of the server
            - pkg: github.com/waystone-mmo/waystone/game/internal/transport
              desc: the plugin API imports nothing of the server
            - pkg: github.com/waystone-mmo/waystone/internal/store
              desc: the plugin API imports nothing of the server
        plugins:
          files: ["${base-path}/game/plugins/**", "${base-path}/cmd/waystone/**", "!$test"]
          deny:
            - pkg: github.com/waystone-mmo/waystone/internal
              desc: stock plugins and main use only what a studio's can
            - pkg: github.com/waystone-mmo/waystone/game/internal
              desc: stock plugins and main use only what a studio's can
            - pkg: github.com/waystone-mmo/waystone/game/server
              desc: stock plugins and main use only what a studio's can
            - pkg: github.com/waystone-mmo/waystone/web
              desc: stock plugins and main use only what a studio's can
            - pkg: github.com/waystone-mmo/waystone/views
              desc: stock plugins and main use only what a studio's can
        shared:
          files: ["${base-path}/internal/**", "!${base-path}/internal/cli/**", "!$test"]
          deny: *web
        views:
          files: ["${base-path}/views/**", "!$test"]
          deny:
            - pkg: github.com/jackc/pgx/v5/pgxpool
              desc: handlers load the data; components never query
    errcheck:
      exclude-functions:
        - (github.com/jackc/pgx/v5.Tx).Rollback
    misspell:
      ignore-rules: [cancelled, cancelling]
    staticcheck:
      # Errors may begin with a name, and those that players read are sentences.
      checks: [all, -ST1005, -QF1001, -QF1008]
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]
        - name: error-return
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unreachable-code
        - name: var-naming
  exclusions:
    generated: lax
    presets: [std-error-handling, common-false-positives]
    rules:
      - path: _test\.go
        linters: [bodyclose, dupl, errcheck]
      - path: _test\.go
        text: "^strings(builder|seq):" # speed, which a test has no need of

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/waystone-mmo/waystone]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
