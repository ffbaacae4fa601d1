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
          files:
            - "${base-path}/web/**"
            - "${base-path}/views/**"
            - "!$test"
          deny:
            - pkg: github.com/waystone-mmo/waystone/game
              desc: web and game meet only in PostgreSQL and on the bus
        game:
          files:
            - "${base-path}/game/**"
            - "!$test"
          deny:
            - pkg: github.com/waystone-mmo/waystone/web
              desc: web and game meet only in PostgreSQL and on the bus
            - pkg: github.com/waystone-mmo/waystone/views
              desc: only web renders pages
        shared:
          files:
            - "${base-path}/internal/**"
            - "!${base-path}/internal/cli/**"
            - "!$test"
          deny:
            - pkg: github.com/waystone-mmo/waystone/game/
              desc: what both halves share depends on neither
            - pkg: github.com/waystone-mmo/waystone/web
              desc: what both halves share depends on neither
            - pkg: github.com/waystone-mmo/waystone/views
              desc: what both halves share depends on neither
        plugin-api: # nothing of the server
          files:
            - "${base-path}/game/*.go"
            - "${base-path}/game/internal/backend/**"
            - "!$test"
          list-mode: strict
          allow:
            - $gostd
            - github.com/waystone-mmo/waystone/game/internal/backend
            - github.com/waystone-mmo/waystone/internal/text
        plugins: # and main, which use only what a studio's can
          files:
            - "${base-path}/game/plugins/**"
            - "${base-path}/cmd/waystone/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/waystone-mmo/waystone/game$
            - github.com/waystone-mmo/waystone/game/plugins/
          deny:
            - pkg: github.com/waystone-mmo/waystone/
              desc: this is not public
        engine:
          files:
            - "${base-path}/game/internal/zone/**"
            - "${base-path}/game/internal/content/**"
            - "${base-path}/game/internal/enet/**"
            - "${base-path}/game/internal/godot/**"
            - "${base-path}/game/internal/grid/**"
            - "${base-path}/game/internal/movement/**"
            - "${base-path}/game/internal/snapshot/**"
            - "${base-path}/game/internal/terrain/**"
            - "!$test"
          deny:
            - pkg: net$
              desc: the engine and the protocols have no socket
            - pkg: net/http
              desc: the engine and the protocols have no socket
            - pkg: github.com/waystone-mmo/waystone/game/internal/transport
              desc: the engine and the protocols have no socket
            - pkg: github.com/waystone-mmo/waystone/game/internal/udp
              desc: the engine and the protocols have no socket
            - pkg: github.com/jackc/pgx
              desc: the tick never waits for the database
            - pkg: github.com/waystone-mmo/waystone/internal/store
              desc: the tick never waits for the database
        views:
          files:
            - "${base-path}/views/**"
            - "!$test"
          deny:
            - pkg: github.com/jackc/pgx
              desc: handlers load the data; components never query
            - pkg: github.com/waystone-mmo/waystone/internal/store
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
    generated: disable
    presets: [std-error-handling, common-false-positives]
    rules:
      # Generated code answers only to depguard, whose findings begin with "import".
      - path: _templ\.go|_gen\.go|^internal/store/
        text: "^([^i]|i[^m])"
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
