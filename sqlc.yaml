version: "2"
# A stock plugin with tables adds an entry like this at the end:
#
#  - engine: postgresql
#    schema: [game/tables.sql, game/plugins/NAME/schema]
#    queries: game/plugins/NAME/queries
#    gen: { go: { <<: *go, out: game/plugins/NAME/internal/store } }
sql:
  - engine: postgresql
    schema: db/schema
    queries: db/queries
    gen:
      go: &go
        package: store
        out: internal/store
        sql_package: pgx/v5
        emit_pointers_for_null_types: true
        omit_unused_structs: true
        omit_sqlc_version: true
        query_parameter_limit: 2
        overrides:
          - column: character*.choices
            go_type: { type: "map[string]string" }
          - column: character*.readings
            go_type: { type: Readings, import: github.com/waystone-mmo/waystone/internal/rules }
          - db_type: timestamptz
            go_type: time.Time
          - db_type: timestamptz
            nullable: true
            go_type: { type: Time, import: time, pointer: true }
          - db_type: pg_catalog.timestamptz
            go_type: time.Time
          - db_type: pg_catalog.timestamptz
            nullable: true
            go_type: { type: Time, import: time, pointer: true }
  - engine: postgresql
    schema: [game/tables.sql, game/plugins/party/schema]
    queries: game/plugins/party/queries
    gen: { go: { <<: *go, out: game/plugins/party/internal/store } }
  - engine: postgresql
    schema: [game/tables.sql, game/plugins/friends/schema]
    queries: game/plugins/friends/queries
    gen: { go: { <<: *go, out: game/plugins/friends/internal/store } }
  - engine: postgresql
    schema: [game/tables.sql, game/plugins/guild/schema]
    queries: game/plugins/guild/queries
    gen: { go: { <<: *go, out: game/plugins/guild/internal/store } }
  - engine: postgresql
    schema: [game/tables.sql, game/plugins/mail/schema]
    queries: game/plugins/mail/queries
    gen: { go: { <<: *go, out: game/plugins/mail/internal/store } }
  - engine: postgresql
    schema: [game/tables.sql, game/plugins/market/schema]
    queries: game/plugins/market/queries
    gen: { go: { <<: *go, out: game/plugins/market/internal/store } }
