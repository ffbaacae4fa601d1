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
        product:
          files:
            - "$all"
            - "!${base-path}/test/**"
            - "!${base-path}/game/internal/test/**"
            - "!$test"
          deny:
            - {pkg: "github.com/waystone-mmo/waystone/test/", desc: "only tests use the test helpers"}
            - {pkg: "github.com/waystone-mmo/waystone/game/internal/test/", desc: "only tests use the test helpers"}
        below-cli:
          files:
            - "${base-path}/web/**"
            - "${base-path}/views/**"
            - "${base-path}/static/**"
            - "${base-path}/game/**"
            - "${base-path}/internal/**"
            - "${base-path}/db/**"
            - "${base-path}/content/**"
            - "${base-path}/docs/**"
            - "!$test"
          deny:
            - {pkg: "github.com/waystone-mmo/waystone$", desc: "imports run downward only"}
            - {pkg: "github.com/waystone-mmo/waystone/cli", desc: "imports run downward only"}
            - {pkg: "github.com/waystone-mmo/waystone/pagetest", desc: "imports run downward only"}
            - {pkg: "github.com/waystone-mmo/waystone/content", desc: "the stock main hands the sample in"}
        web:
          files:
            - "${base-path}/web/**"
            - "${base-path}/views/**"
            - "!$test"
          deny:
            - {pkg: "github.com/waystone-mmo/waystone/game", desc: "web and game meet only in PostgreSQL and on the bus"}
        game:
          files:
            - "${base-path}/game/**"
            - "!$test"
          deny:
            - {pkg: "github.com/waystone-mmo/waystone/web", desc: "web and game meet only in PostgreSQL and on the bus"}
        components: # game/ui hands plugins the shared ones
          files:
            - "${base-path}/game/**"
            - "!${base-path}/game/ui/**"
            - "!$test"
          deny:
            - {pkg: "github.com/waystone-mmo/waystone/views", desc: "only web renders pages"}
        shared:
          files:
            - "${base-path}/internal/**"
            - "!$test"
          deny:
            - {pkg: "github.com/waystone-mmo/waystone/game", desc: "imports run downward only"}
            - {pkg: "github.com/waystone-mmo/waystone/web", desc: "imports run downward only"}
            - {pkg: "github.com/waystone-mmo/waystone/views", desc: "imports run downward only"}
        node:
          files:
            - "${base-path}/game/internal/**"
            - "!$test"
          deny:
            - {pkg: "github.com/waystone-mmo/waystone/game/server", desc: "imports run downward only"}
        net:
          files:
            - "${base-path}/game/internal/net/**"
            - "!$test"
          deny:
            - {pkg: "github.com/waystone-mmo/waystone/game/internal/node", desc: "imports run downward only"}
            - {pkg: "github.com/waystone-mmo/waystone/game/internal/engine", desc: "the port knows nothing of zones"}
        space:
          files:
            - "${base-path}/game/internal/space/**"
            - "!$test"
          deny:
            - {pkg: "github.com/waystone-mmo/waystone/game$", desc: "imports run downward only"}
            - {pkg: "github.com/waystone-mmo/waystone/game/internal/engine", desc: "imports run downward only"}
        plugin-api: # nothing of the server
          files:
            - "${base-path}/game/*.go"
            - "${base-path}/game/internal/backend/**"
            - "!$test"
          list-mode: strict
          allow:
            - $gostd
            - github.com/jackc/pgx/v5$
            - github.com/jackc/pgx/v5/pgconn
            - github.com/waystone-mmo/waystone/game/internal/backend
            - github.com/waystone-mmo/waystone/game/internal/space/movement
            - github.com/waystone-mmo/waystone/internal/rules
            - github.com/waystone-mmo/waystone/internal/text
        plugins: # and main, which use only what a studio's can
          files:
            - "${base-path}/game/plugins/**"
            - "${base-path}/cmd/waystone/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/waystone-mmo/waystone/content$ # the stock main hands the sample in
            - github.com/waystone-mmo/waystone/game$
            - github.com/waystone-mmo/waystone/game/login$
            - github.com/waystone-mmo/waystone/game/pages$
            - github.com/waystone-mmo/waystone/game/plugins/
            - github.com/waystone-mmo/waystone/game/ui$
          deny:
            - pkg: github.com/waystone-mmo/waystone/
              desc: this is not public
        engine:
          files:
            - "${base-path}/game/internal/engine/**"
            - "${base-path}/game/internal/space/**"
            - "${base-path}/game/internal/net/enet/**"
            - "${base-path}/game/internal/net/godot/**"
            - "!$test"
          deny:
            - {pkg: "net$", desc: "the engine and the protocols have no socket"}
            - {pkg: "net/http", desc: "the engine and the protocols have no socket"}
            - {pkg: "github.com/waystone-mmo/waystone/game/internal/net/transport", desc: "the engine and the protocols have no socket"}
            - {pkg: "github.com/waystone-mmo/waystone/game/internal/net/udp", desc: "the engine and the protocols have no socket"}
            - {pkg: "github.com/waystone-mmo/waystone/game/internal/node", desc: "imports run downward only"}
            - {pkg: "github.com/waystone-mmo/waystone/game/plugins", desc: "the engine knows no game"}
            - {pkg: "github.com/jackc/pgx", desc: "the tick never waits for the database"}
            - {pkg: "github.com/waystone-mmo/waystone/internal/store", desc: "the tick never waits for the database"}
        views:
          files:
            - "${base-path}/views/**"
            - "!$test"
          deny:
            - {pkg: "github.com/waystone-mmo/waystone/web", desc: "imports run downward only"}
            - {pkg: "github.com/jackc/pgx", desc: "handlers load the data; components never query"}
            - {pkg: "github.com/waystone-mmo/waystone/internal/store", desc: "handlers load the data; components never query"}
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
      - path: _templ\.go|_gen\.go|^internal/store/|^game/plugins/\w+/internal/store/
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
