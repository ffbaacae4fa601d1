# Waystone on one host. Copy .env.example to .env, fill it in, then:
#
#   docker compose --profile game up -d
#
# Add --profile monitoring for Prometheus and Grafana.
name: waystone

x-waystone: &waystone
  # No image name: two services that build the same one at once can collide.
  build: ../..
  pull_policy: build
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Time to move or save every player.
  stop_grace_period: 60s
  depends_on:
    postgres: {condition: service_healthy}
  networks: [database, default]
  # Every setting in .env reaches both containers, a plugin's own included.
  env_file: [defaults.env, {path: .env, required: false}]
  volumes: ["./files:/files:ro"]
  logging: &logging
    driver: local # rotates, so logs cannot fill the database's disk

x-environment: &environment
  DATABASE_PASSWORD: ${DATABASE_PASSWORD:?set it in .env}
  # These are inside the containers. PORTAL_BIND, ADMIN_BIND and GAME_PORT are the host's.
  WAYSTONE_PORTAL_ADDR: :8082
  WAYSTONE_ADMIN_ADDR: :8081
  WAYSTONE_GAME_ADDR: :7777

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: waystone
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?set it in .env}
      POSTGRES_INITDB_ARGS: --data-checksums
    volumes: ["postgres:/var/lib/postgresql/data"]
    # No published port, and a network with no way out.
    networks: [database]
    healthcheck:
      # Over TCP, which the image's first-run server does not listen on.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, waystone]
      interval: 2s
      retries: 60
    logging: *logging

  web:
    <<: *waystone
    command: [web]
    environment: *environment
    ports:
      - ${PORTAL_BIND:-127.0.0.1:8082}:8082
      - ${ADMIN_BIND:-127.0.0.1:8081}:8081

  game:
    <<: *waystone
    profiles: [game]
    command: [game]
    environment:
      <<: *environment
      WAYSTONE_PUBLIC_ADDR: ${WAYSTONE_PUBLIC_ADDR:-${GAME_HOST:-127.0.0.1}:${GAME_PORT:-7777}}
      WAYSTONE_PRIVATE_ADDR: game:7777
    ports:
      - ${GAME_PORT:-7777}:7777/udp
      - ${GAME_PORT:-7777}:7777/tcp

  prometheus:
    image: prom/prometheus:v3.5.0
    profiles: [monitoring]
    restart: unless-stopped
    volumes:
      - ../monitoring/prometheus${WAYSTONE_TLS_CERT:+-https}${WAYSTONE_ACME_DOMAINS:+-https}.yml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus
    secrets: [metrics_token]
    ports: ["127.0.0.1:9090:9090"]
    logging: *logging

  grafana:
    image: grafana/grafana:12.1.0
    profiles: [monitoring]
    restart: unless-stopped
    # Read-only and on loopback, with no account and so no default password.
    environment:
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/waystone.json
    volumes:
      - ../monitoring/grafana/datasource.yml:/etc/grafana/provisioning/datasources/waystone.yml:ro
      - ../monitoring/grafana/provider.yml:/etc/grafana/provisioning/dashboards/waystone.yml:ro
      - ../monitoring/grafana/waystone.json:/etc/grafana/dashboards/waystone.json:ro
    ports: ["127.0.0.1:3000:3000"]
    logging: *logging

secrets:
  metrics_token: {environment: WAYSTONE_METRICS_TOKEN}

networks:
  database: {internal: true}

volumes:
  postgres:
  prometheus:
